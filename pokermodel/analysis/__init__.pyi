from ._analysis import Analysis as Analysis
from ._analysis import analyze as analyze
from ._findings import RestPoint as RestPoint
from ._kuhn import kuhn_exploitability as kuhn_exploitability
from ._kuhn import kuhn_payoff as kuhn_payoff
from ._push_fold import solve_push_fold as solve_push_fold
