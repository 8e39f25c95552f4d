"""The Bayesian player. docs/reference/bayesian.md describes it."""
