from ._errors import InputError as InputError
from ._errors import StrategyError as StrategyError

__version__: str
