"""The main page: a population, live."""

from pokermodel.dashboard._live._page import Page

__all__ = ["Page"]
