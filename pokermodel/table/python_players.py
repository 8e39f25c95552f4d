"""Seating a plain Python strategy: the table calls back into Python for each method."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

from pokermodel._compile import HookRunner
from pokermodel._compile.versions import blaming_numba
from pokermodel.base.limits import MOST_SEATS
from pokermodel.strategies.failures import as_action
from pokermodel.strategies.fields import copier, fresh_copy, overridden_methods
from pokermodel.strategies.plain_view import detached
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View
from pokermodel.table.dealer import SelfReport, StrategyHooks, StrategyState


class PythonPlayer:
    """A strategy that plays as plain Python. `Lineup.run` names it in whatever it raises."""

    def __init__(self, prototype: Strategy, hooks: StrategyHooks, runner: HookRunner) -> None:
        self._prototype, self._hooks, self._compiled = prototype, hooks, runner.compiled
        self._seated: list[Any] = [None] * MOST_SEATS
        for name in overridden_methods(type(prototype)):
            if runner.compiled:
                getattr(hooks, name).address = _python_calls().hook_address(name)
            else:
                runner.bind_python(getattr(hooks, name), self._hook(name))

    def set_initial_state(self) -> None:
        """Have every hand start from the prototype's present fields."""
        prototype, state = self._prototype, SelfReport()
        if self._compiled:
            state = _python_calls().initial_state(
                seated=self._seated, fresh_copy=copier(prototype), as_action=partial(as_action, prototype)
            )
        _report(prototype, state)
        self._state, self._hooks.size = state, ctypes.sizeof(state)
        ctypes.memmove(ctypes.byref(self._hooks.initial_state), bytes(state), self._hooks.size)

    def begin(self, state: StrategyState, seat: int, strategy: Strategy) -> None:
        """Have this copy of the strategy play the hand."""
        self._seated[seat], state.begun = strategy, True

    def current(self, state: StrategyState, seat: int) -> Strategy:
        return self._seated[seat]

    def _hook(self, name: str) -> Callable[[int, int], int]:
        prototype, seated = self._prototype, self._seated

        def step(state_address: int, view_address: int) -> int:
            report, view = SelfReport.from_address(state_address), View.from_address(view_address)
            if not report.begun:
                seated[view.seat], report.begun = fresh_copy(prototype), True
            strategy, seen = seated[view.seat], detached(view)
            answer = getattr(strategy, name)(seen)
            _report(strategy, report)
            view._scratch = seen._scratch
            return as_action(prototype, answer) if name == "act" else 0

        return step


def compiled_view_class() -> type[View]:
    """A `DetachedView` whose numbers come from compiled code."""
    return _python_calls().view_class()


def _python_calls() -> Any:
    """It needs Numba, which is imported only when something is compiled."""
    with blaming_numba():
        from pokermodel.table import python_calls
    return python_calls


def _report(strategy: Strategy, report: SelfReport) -> None:
    report.perceived_equity = strategy.perceived_equity
    report.represented_rank = strategy.represented_rank
    report.is_bluffing = strategy.is_bluffing
