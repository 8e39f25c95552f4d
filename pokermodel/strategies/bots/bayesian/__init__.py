"""The Bayesian player. docs/reference/bayesian.md describes it."""

from pokermodel.strategies._bayesian._player import Bayesian

__all__ = ["Bayesian"]
