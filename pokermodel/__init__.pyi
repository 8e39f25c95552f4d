from ._errors import InputError as InputError
from ._errors import StrategyError as StrategyError
from ._sweep import sweep as sweep
from .cards._equity import equity as equity
from .experiments._league import league as league
from .experiments._match import match as match
from .experiments._round_records import round_records as round_records
from .experiments._simulate import simulate as simulate
from .experiments._sweeps._results import load_results as load_results
from .game._records import HandRecord as HandRecord
from .game.histories._reader import read_hands as read_hands
from .game.histories._writer import write_hands as write_hands
from .population._agents import ConfidenceAgent as ConfidenceAgent
from .population._agents import PokerAgent as PokerAgent
from .population._agents import UrnAgent as UrnAgent
from .population._model import PokerModel as PokerModel
from .population._scenario import Scenario as Scenario
from .population._scheduler import TableScheduler as TableScheduler

__version__: str
