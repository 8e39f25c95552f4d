"""Decision tables and trees under seven criteria, in exact fractions and with every tie."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
