"""Playing a strategy as plain Python: the table calls back into Python for each method."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

from pokermodel._compile import HookRunner
from pokermodel._compile.entry import blaming_numba
from pokermodel.base.limits import MOST_SEATS
from pokermodel.strategies.failures import as_action
from pokermodel.strategies.players import Players
from pokermodel.strategies.strategy import Strategy, overridden_methods
from pokermodel.strategies.view import View, detached
from pokermodel.table.dealer import PlayerFields, SelfReport, StrategyHooks, StrategyState


class PythonPlayers:
    """Has one strategy of a table play as plain Python. `Lineup.run` names it in whatever it raises."""

    def __init__(self, players: Players, hooks: StrategyHooks, runner: HookRunner) -> None:
        self._players, self._hooks, self._compiled = players, hooks, runner.compiled
        self._seated: list[Any] = [None] * MOST_SEATS
        hooks.own = PlayerFields()
        for name in overridden_methods(type(players.prototype.strategy)):
            if runner.compiled:
                getattr(hooks, name).address = _python_calls().hook_address(name)
            else:
                runner.bind_python(getattr(hooks, name), self._hook(name))

    def load_players(self) -> None:
        """Play on from the Python objects as they stand."""
        strategy, state = self._players.prototype.strategy, SelfReport()
        if self._compiled:
            state = _python_calls().initial_state(
                seated=self._seated,
                begin_hand=self._players.begin_hand,
                as_action=partial(as_action, strategy),
            )
        _report(strategy, state)
        self._state, self._hooks.size = state, ctypes.sizeof(state)
        ctypes.memmove(ctypes.byref(self._hooks.initial_state), bytes(state), self._hooks.size)

    def update_players(self) -> None:
        """The Python objects are always up to date."""

    def seated(self, state: StrategyState, agent: int, seat: int) -> Strategy:
        """A copy of a player as it stands in a hand."""
        return self._players.prototype.copy_of(self._seated[seat])

    def _hook(self, name: str) -> Callable[[int, int], int]:
        players, seated = self._players, self._seated

        def step(state_address: int, view_address: int) -> int:
            report, view = SelfReport.from_address(state_address), View.from_address(view_address)
            if not report.begun:
                seated[view.seat], report.begun = players.begin_hand(view.players[view.seat].agent), True
            strategy, seen = seated[view.seat], detached(view)
            answer = getattr(strategy, name)(seen)
            _report(strategy, report)
            view._scratch = seen._scratch
            return as_action(strategy, answer) if name == "act" else 0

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
