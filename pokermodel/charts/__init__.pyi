from ._colours import strategy_colours as strategy_colours
from ._runs import run_chart as run_chart
from ._saving import save_chart as save_chart
