"""A strategy's wrong answers and exceptions, as errors that name it."""

import operator
import os
import traceback
from enum import Enum
from pathlib import Path

from pokermodel.base.errors import StrategyError, quote
from pokermodel.game.actions import CALL, FOLD, raise_to
from pokermodel.strategies.strategy import Strategy

_PACKAGE = str(Path(__file__).parent.parent) + os.sep


def as_action(strategy: Strategy, answer: object) -> int:
    if isinstance(answer, bool | Enum) or not hasattr(answer, "__index__"):
        raise StrategyError(
            f"The strategy {strategy!r} answered {quote(answer)}. "
            "`act` must return FOLD, CALL or raise_to(chips)."
        )
    action = operator.index(answer)
    return raise_to(action) if action > CALL else max(action, FOLD)


def failure(strategy: Strategy | str, error: Exception) -> StrategyError:
    """An exception in a strategy, with its name and, where Python knows it, the line."""
    label = strategy if isinstance(strategy, str) else repr(strategy)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(_PACKAGE)]
    place = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
    return StrategyError(f"The strategy {label} failed: {type(error).__name__}: {error}{place}")
