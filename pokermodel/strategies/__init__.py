"""Everything needed to write a strategy. docs/reference/strategy-interface.md describes it."""

from pokermodel._compile import Array, Span, Struct, array
from pokermodel._settings import parameter
from pokermodel.game._actions import CALL, FOLD, Action, Kind, raise_to
from pokermodel.game._rules import Street
from pokermodel.strategies._pot_odds import pot_odds_action
from pokermodel.strategies._registry import import_built_ins, load_plugin, strategy_class
from pokermodel.strategies._strategy import Explanation, Strategy, compilable
from pokermodel.strategies._view import View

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
    "strategy_class",
]

import_built_ins()
del import_built_ins
