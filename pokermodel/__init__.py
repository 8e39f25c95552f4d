"""A laboratory for the evolution of poker strategies."""

import lazy_loader

__version__ = "2.0.0"

# The public names are listed in __init__.pyi, and imported on first use so that start-up stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
