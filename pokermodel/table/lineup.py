"""The strategies of one run or match, made ready to be called from the table."""

import ctypes
import pickle
from collections.abc import Callable, Sequence
from typing import Any

import cloudpickle
import numpy as np

from pokermodel._compile import HookRunner, Struct, records
from pokermodel._compile.stopping import run_stoppably
from pokermodel.base import limits
from pokermodel.base.errors import InputError, StrategyError, warn
from pokermodel.game.hand import NOBODY
from pokermodel.game.rules import Rules
from pokermodel.game.shoe import Shoe, shuffle
from pokermodel.strategies.chances import TableSupply
from pokermodel.strategies.failures import FAULTS, failure
from pokermodel.strategies.fields import memory_record, overridden_methods, zeroed_fields
from pokermodel.strategies.lost_changes import warn_of_lost_changes
from pokermodel.strategies.own_chance import warn_of_own_chance
from pokermodel.strategies.plugins import in_plugin_folder
from pokermodel.strategies.strategy import Strategy, is_built_in, remake
from pokermodel.table.compiled_players import CompiledPlayer
from pokermodel.table.dealer import PokerTable, StrategyHooks
from pokermodel.table.python_players import PythonPlayer


class Lineup:
    """Owns a `PokerTable`, the strategies that can sit at it, and their memory of `agents` agents.

    Strategies are known to the table by their place in the list. One thread at a time may use it.
    """

    def __init__(
        self, strategies: Sequence[Strategy], rules: Rules, agents: int, *, compiled: bool = True
    ) -> None:
        self.hooks = HookRunner(compiled=compiled)
        self.strategies = [remake(strategy, strategy._given) for strategy in strategies]
        self.on_failure: list[Callable[[], None]] = []  # Each may raise an error that says more.
        self.table = PokerTable(watched=NOBODY)
        self.hooks.bind(self.table.shuffler, shuffle, Shoe, Rules)
        self.table.strategies = self._strategy_hooks = (StrategyHooks * len(strategies))()
        for position, seat in enumerate(self.table.seats):
            seat.player_view._hand, seat.player_view.seat = self.table.hand, position
        has_flop = rules.holdem and rules.streets > 1
        self._equities = TableSupply(s.player_view._scratch.chances for s in self.table.seats if has_flop)
        self.memories = _allocate_memories(self.strategies, agents)
        self._players = [
            self._make_player(*pair) for pair in zip(self.strategies, self._strategy_hooks, strict=True)
        ]
        self.set_rules(rules)

    def _make_player(self, strategy: Strategy, hooks: StrategyHooks) -> CompiledPlayer | PythonPlayer:
        kind = type(strategy)
        if not is_built_in(kind):
            source: type = getattr(kind, "agent_class", kind)
            warn_of_own_chance(source, f"The strategy {kind.name}")
        self.table.anyone_observes |= "observe" in overridden_methods(kind)
        for name, zero in zeroed_fields(kind).items():
            vars(strategy).setdefault(name, zero())
        record = memory_record(kind)
        hooks.memory_kind = id(record or kind)
        if record:
            memory = self.memories[record]
            vars(strategy)["memory"] = (record * len(memory)).from_address(memory.ctypes.data)
        if kind._compilable and self.hooks.compiled:
            return CompiledPlayer(strategy, hooks)
        return PythonPlayer(strategy, hooks, self.hooks)

    @property
    def all_compiled(self) -> bool:
        return all(isinstance(player, CompiledPlayer) for player in self._players)

    @property
    def reusable(self) -> bool:
        """Whether `forget` wipes all that was learned. Plain Python can keep more, as in a list."""
        return all(strategy._compilable or is_built_in(type(strategy)) for strategy in self.strategies)

    def set_rules(self, rules: Rules) -> None:
        self.table.hand.rules = rules
        for strategy, player in zip(self.strategies, self._players, strict=True):
            try:
                with in_plugin_folder(type(strategy)):
                    run_stoppably(
                        f"the strategy {strategy!r}".__str__, strategy.prepare, Rules.from_buffer_copy(rules)
                    )
                player.set_initial_state()
            except InputError as error:
                raise InputError(f"{strategy!r}: {error}") from None
            except FAULTS as error:
                raise failure(strategy, error) from error
            if not is_built_in(type(strategy)):
                warn_of_lost_changes(strategy)

    def forget(self) -> None:
        """Wipe all memory of opponents, for a new run or session."""
        for memory in self.memories.values():
            memory.view(np.uint8).fill(0)

    def held_fields(self) -> dict[int, dict[str, Any]]:
        """By place, what users' plain strategies hold now, such as a list that has grown since `prepare`."""
        held = {}
        for place, strategy in enumerate(self.strategies):
            kind = type(strategy)
            if not (kind._compilable or is_built_in(kind) or hasattr(kind, "agent_class")):
                ours = {"memory" if memory_record(kind) else "", *zeroed_fields(kind)}
                held[place] = {name: value for name, value in vars(strategy).items() if name not in ours}
        return held

    def save_fields(self, *, strict: bool = False) -> dict[int, bytes]:
        """`held_fields`, pickled. What cannot be is left out with a warning or, if `strict`, raises."""
        saved = {}
        for place, fields in self.held_fields().items():
            try:
                saved[place] = cloudpickle.dumps(fields)
            except Exception as error:
                if strict:
                    raise
                warn(f"In the copy, {self.strategies[place]!r} starts again from `prepare`: {error}")
        return saved

    def load_fields(self, saved: dict[int, bytes]) -> None:
        for place, fields in saved.items():
            vars(self.strategies[place]).update(pickle.loads(fields))

    def seated(self, position: int) -> Strategy:
        """The strategy in a seat, as it stands in the present hand."""
        seat = self.table.seats[position]
        return self._players[seat.strategy].current(seat.state, position)

    def run(self, entry: Callable[..., Any], *arguments: Any, otherwise: str = "") -> Any:
        """Call a `compiled` function that plays at this table. An exception names the strategy at fault.

        Ctrl-C names the strategy at work or, between hands, `otherwise`.
        """
        self._equities.refresh()
        self.table.last_called = NOBODY
        try:
            return self.hooks.run(entry, *arguments, describe=lambda: self._at_work() or otherwise)
        except FAULTS as error:
            if isinstance(error, StrategyError) or self.table.last_called == NOBODY:
                raise
            for explain in self.on_failure:
                explain()
            raise failure(self.strategies[self.table.last_called], error) from error

    def _at_work(self) -> str:
        place = self.table.last_called
        return "" if place == NOBODY else f"the strategy {self.strategies[place]!r}"


def memory_bytes(strategies: Sequence[Strategy]) -> int:
    """What these strategies keep about each agent."""
    return sum(map(ctypes.sizeof, _memory_records(strategies)))


def _memory_records(strategies: Sequence[Strategy]) -> list[type[Struct]]:
    return list(dict.fromkeys(filter(None, (memory_record(type(strategy)) for strategy in strategies))))


def _allocate_memories(strategies: Sequence[Strategy], agents: int) -> dict[type[Struct], np.ndarray]:
    limits.RUN_BYTES.check(agents * memory_bytes(strategies))
    return {record: records(record, agents) for record in _memory_records(strategies)}
