"""Seating a plain Python strategy: the compiled table calls back for each of its steps."""

import ctypes
import operator
import os
import traceback
from collections.abc import Callable
from enum import Enum
from pathlib import Path

from pokermodel._compile import Hooks
from pokermodel._errors import StrategyError, quote
from pokermodel.game._actions import CALL, FOLD, raise_to
from pokermodel.strategies._fields import fresh_copy, hooks_of
from pokermodel.strategies._strategy import Strategy
from pokermodel.strategies._table import Entrant, Mind, Report
from pokermodel.strategies._view import View, detached

_PACKAGE = str(Path(__file__).parent.parent) + os.sep


class PythonPlayer:
    """A strategy that plays as plain Python."""

    def __init__(self, prototype: Strategy, entrant: Entrant, hooks: Hooks) -> None:
        self._prototype, self._entrant = prototype, entrant
        self._seated: dict[int, Strategy] = {}
        for name in hooks_of(type(prototype)):
            hooks.bind_python(getattr(entrant, name), self._hook(name))

    def refresh(self) -> None:
        """Take the prototype's fields as the start of every hand."""
        self._entrant.size = ctypes.sizeof(Report)
        _report(self._prototype, self._entrant.fresh)

    def current(self, mind: Mind, seat: int) -> Strategy:
        return self._seated[seat]

    def _hook(self, name: str) -> Callable[[int, int], int]:
        prototype, seated = self._prototype, self._seated

        def step(mind_address: int, view_address: int) -> int:
            report, view = Report.from_address(mind_address), View.from_address(view_address)
            if not report.begun:
                seated[view.seat], report.begun = fresh_copy(prototype), True
            strategy, seen = seated[view.seat], detached(view)
            try:
                answer = getattr(strategy, name)(seen)
                _report(strategy, report)
            except Exception as error:
                raise failure(prototype, error) from error
            view._notes = seen._notes
            return as_action(prototype, answer) if name == "act" else 0

        return step


def _report(strategy: Strategy, report: Report) -> None:
    report.perceived_equity = strategy.perceived_equity
    report.represented_rank = strategy.represented_rank
    report.is_bluffing = strategy.is_bluffing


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
