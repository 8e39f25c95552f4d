"""The sweep page."""

from pokermodel.dashboard._sweep._page import Page

__all__ = ["Page"]
