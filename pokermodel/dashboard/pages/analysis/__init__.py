"""Evolutionary analysis of strategies, or of a matrix."""

from pokermodel.dashboard._analysis._page import Page

__all__ = ["Page"]
