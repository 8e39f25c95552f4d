from .analysis import Analysis as Analysis
from .analysis import analyze as analyze
from .kuhn import kuhn_exploitability as kuhn_exploitability
from .kuhn import kuhn_payoff as kuhn_payoff
from .push_fold import solve_push_fold as solve_push_fold
from .rest_points import RestPoint as RestPoint
from .solution import solve as solve
