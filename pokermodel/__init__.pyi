from ._errors import InputError as InputError
from ._errors import StrategyError as StrategyError
from .cards._equity import equity as equity

__version__: str
