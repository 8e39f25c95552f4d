"""Altair charts as pure functions of data, for notebooks, the command line and the dashboard."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
