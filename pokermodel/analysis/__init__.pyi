from .analysis import Analysis as Analysis
from .analysis import analyze as analyze
from .rest_points import RestPoint as RestPoint
from .solution import kuhn_exploitability as kuhn_exploitability
from .solution import kuhn_payoff as kuhn_payoff
from .solution import solve as solve
from .solution import solve_push_fold as solve_push_fold
