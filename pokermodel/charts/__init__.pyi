from ._colours import strategy_colours as strategy_colours
from ._decisions import scores_chart as scores_chart
from ._decisions import tree_chart as tree_chart
from ._hands import push_fold_chart as push_fold_chart
from ._hands import starting_hands_chart as starting_hands_chart
from ._matches import match_chart as match_chart
from ._runs import run_chart as run_chart
from ._saving import save_chart as save_chart
