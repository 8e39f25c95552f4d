"""Seating a plain Python strategy: the compiled table calls back into Python for each method."""

import ctypes
from collections.abc import Callable

from pokermodel._compile import HookRunner
from pokermodel.strategies.failures import FAULTS, as_action, failure
from pokermodel.strategies.fields import fresh_copy, overridden_methods
from pokermodel.strategies.plain_view import detached
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View
from pokermodel.table.dealer import SelfReport, StrategyHooks, StrategyState


class PythonPlayer:
    """A strategy that plays as plain Python."""

    def __init__(self, prototype: Strategy, hooks: StrategyHooks, runner: HookRunner) -> None:
        self._prototype, self._hooks = prototype, hooks
        self._seated: dict[int, Strategy] = {}
        for name in overridden_methods(type(prototype)):
            runner.bind_python(getattr(hooks, name), self._hook(name))

    def set_initial_state(self) -> None:
        """Have every hand start from the prototype's present fields."""
        self._hooks.size = ctypes.sizeof(SelfReport)
        _report(self._prototype, self._hooks.initial_state)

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
            try:
                answer = getattr(strategy, name)(seen)
                _report(strategy, report)
            except FAULTS as error:
                raise failure(prototype, error) from error
            view._scratch = seen._scratch
            return as_action(prototype, answer) if name == "act" else 0

        return step


def _report(strategy: Strategy, report: SelfReport) -> None:
    report.perceived_equity = strategy.perceived_equity
    report.represented_rank = strategy.represented_rank
    report.is_bluffing = strategy.is_bluffing
