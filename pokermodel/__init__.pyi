from .base.errors import InputError as InputError
from .base.errors import StrategyError as StrategyError
from .cards.equity_calculator import equity as equity
from .experiments.fitting import fit as fit
from .experiments.matches.match import league as league
from .experiments.matches.match import match as match
from .experiments.player_stats import stats as stats
from .experiments.round_records import round_records as round_records
from .experiments.simulate import simulate as simulate
from .experiments.sweeps.folder import load_results as load_results
from .game.histories.reader import iter_hands as iter_hands
from .game.histories.reader import read_hands as read_hands
from .game.histories.writer import write_hands as write_hands
from .game.records import HandRecord as HandRecord
from .game.rules import Game as Game
from .population.agents import ConfidenceAgent as ConfidenceAgent
from .population.agents import PokerAgent as PokerAgent
from .population.agents import UrnAgent as UrnAgent
from .population.model import PokerModel as PokerModel
from .population.model import TableScheduler as TableScheduler
from .population.scenario.scenario import Scenario as Scenario
from .reports.sweep import sweep as sweep
from .solving.policy import Policy as Policy

__version__: str
