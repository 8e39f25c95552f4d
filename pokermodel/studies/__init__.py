"""Reproductions of published experiments, and a few of our own. `pokermodel study` runs them."""
