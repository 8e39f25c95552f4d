"""Everything needed to write a strategy. docs/reference/strategy-interface.md describes it."""

from pokermodel._compile import Array, Span, Struct, array
from pokermodel.base.settings import parameter
from pokermodel.game.actions import CALL, FOLD, Action, Kind, raise_to
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.pot_odds import pot_odds_action
from pokermodel.strategies.registry import import_built_ins, load_plugin, strategy_class
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View

__all__ = [
    "CALL",
    "FOLD",
    "Action",
    "Array",
    "Explanation",
    "Kind",
    "Span",
    "Strategy",
    "Street",
    "Struct",
    "View",
    "array",
    "compilable",
    "load_plugin",
    "parameter",
    "pot_odds_action",
    "raise_to",
    "scratch",
    "strategy_class",
]

import_built_ins()
del import_built_ins
