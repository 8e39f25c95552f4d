"""The page of decision tables and trees."""

from pokermodel.dashboard._decisions._page import Page

__all__ = ["Page"]
