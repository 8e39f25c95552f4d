"""The strategies of one run or match, made ready to be called from the table."""

import ctypes
import functools
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from pokermodel._compile import Generators, HookRunner, Struct, grown, records
from pokermodel._compile.stopping import run_stoppably
from pokermodel.base import limits
from pokermodel.base.errors import StrategyError
from pokermodel.base.rng import subkey
from pokermodel.game.deck import Shoe, shuffle
from pokermodel.game.hand import GENERATION, NOBODY, row_of
from pokermodel.game.rules import Rules
from pokermodel.strategies.failures import FAULTS, blaming, describe_error, failure
from pokermodel.strategies.players import Evolving, Players
from pokermodel.strategies.strategy import (
    Strategy,
    is_built_in,
    is_users,
    memory_record,
    overridden_methods,
    tables_shape,
)
from pokermodel.strategies.view import TableSupply
from pokermodel.table.compiled_players import CompiledPlayers
from pokermodel.table.dealer import PokerTable, StrategyHooks
from pokermodel.table.python_players import PythonPlayers
from pokermodel.table.yardstick import local_reply_to

_PLAY_STREAM = -1  # Of a lineup's key. Making a strategy's players has the stream of its place.


class Lineup:
    """Owns a `PokerTable`, the strategies that can sit at it, and all that they keep for `agents` agents.

    Strategies are known to the table by their place in the list. The `key` decides what users' code draws
    from `random` and `numpy.random`. One thread at a time may use it.
    """

    def __init__(
        self,
        strategies: Sequence[Strategy],
        rules: Rules,
        agents: int,
        *,
        key: int = 0,
        evolving: Mapping[int, Evolving] | None = None,
        compiled: bool = True,
    ) -> None:
        self.hooks, self.strategies, self._agents = HookRunner(compiled=compiled), list(strategies), agents
        self.table = PokerTable(watched=NOBODY)
        self.hooks.bind(self.table.shuffler, shuffle, Shoe, Rules)
        self.table.strategies = (StrategyHooks * len(strategies))()
        for position, seat in enumerate(self.table.seats):
            seat.player_view._hand, seat.player_view.seat = self.table.hand, position
        has_flop = rules.holdem and rules.streets > 1
        self._equities = TableSupply(s.player_view._scratch.chances for s in self.table.seats if has_flop)
        limits.RUN_BYTES.check(memory_bytes(strategies, rules, agents))
        self.memories = {record: records(record, agents) for record in _memory_records(strategies)}
        self.tables: dict[int, np.ndarray] = {}  # By place: the strategy's records, [agent, record].
        self.generators: Generators | None = None
        self.table.hand.rules, self._key, self._used = rules, key, False
        self._players: list[Players] = []
        self._adapters: dict[int, CompiledPlayers | PythonPlayers] = {}
        for place, strategy in enumerate(strategies):
            kind, record = type(strategy), memory_record(type(strategy))
            self.table.anyone_observes |= "observe" in overridden_methods(kind)
            self.table.strategies[place].memory_kind = id(record or kind)
            if shape := tables_shape(strategy, rules, agents):
                self.tables[place] = records(shape[0], shape[1:])
            supplied = self._records_for(place)
            supplied |= {"_local_reply_to": local_reply_to} if hasattr(strategy, "_targets") else {}
            self._players.append(Players(strategy, supplied, (evolving or {}).get(place)))
            self._prepare(place, afresh=True)

    def _records_for(self, place: int) -> dict[str, Any]:
        """A strategy's `memory` and `tables`, if it has them."""
        kind, supplied = type(self.strategies[place]), {}
        if record := memory_record(kind):
            supplied["memory"] = _memory_of(record, self.memories[record])
        if place in self.tables and (record := memory_record(kind, "tables")):
            tables: Any = self.tables[place].reshape(-1)
            supplied["tables"] = (record * tables.size).from_buffer(tables.view(np.uint8))
        return supplied

    def grow(self, agents: int, evolving: Mapping[int, Evolving]) -> None:
        """Make room for so many agents. The players keep all that they hold."""
        for adapter in self._adapters.values():
            adapter.update_players()
        self.memories = {record: grown(memory, agents) for record, memory in self.memories.items()}
        self.tables |= {at: grown(own, agents) for at, own in self.tables.items() if len(own) == self._agents}
        self._agents, self._adapters = agents, {}
        for place, players in enumerate(self._players):
            players.evolving = evolving.get(place)
            for name, value in self._records_for(place).items():
                players.supply(name, value)
            self._seat(place)

    def _prepare(self, place: int, *, afresh: bool) -> None:
        players, strategy = self._players[place], self.strategies[place]
        with blaming(strategy):
            if afresh:
                players.restart(subkey(self._key, place))
            else:
                self._adapters[place].update_players()
            rules = Rules.from_buffer_copy(self.table.hand.rules)
            run_stoppably(f"the strategy {strategy!r}".__str__, players.prepare, rules)
        self._seat(place)

    def _seat(self, place: int) -> None:
        players, kind = self._players[place], type(self.strategies[place])
        prototype = players.prototype
        compiled = prototype.strategy._compilable and self.hooks.compiled and not prototype.derives
        if compiled and place not in self._adapters:
            self._adapters[place] = CompiledPlayers(players, self.table, place, self._agents, self.hooks)
        elif not compiled and not isinstance(self._adapters.get(place), PythonPlayers):
            self._adapters[place] = PythonPlayers(players, self.table.strategies[place], self.hooks)
        if is_users(kind):
            self.expect_users_code(plain=not compiled)
        with blaming(self.strategies[place]):
            self._adapters[place].load_players()

    def expect_users_code(self, *, plain: bool) -> None:
        """Have the key decide what such code draws in `run`. Built-in code draws nothing that way."""
        if self.generators is None or plain > self.generators.python:
            self.generators = Generators(subkey(self._key, _PLAY_STREAM), python=plain)

    def drawing(self) -> AbstractContextManager[None]:
        """A block for users' code that is called between hands."""
        return self.generators or nullcontext()

    def reseed(self, key: int) -> None:
        if self.generators:
            self.generators = Generators(subkey(key, _PLAY_STREAM), python=self.generators.python)

    @property
    def all_compiled(self) -> bool:
        return all(isinstance(adapter, CompiledPlayers) for adapter in self._adapters.values())

    def supply(self, place: int, name: str, value: object) -> None:
        """Give every player of a strategy this attribute."""
        self._players[place].supply(name, value)

    def set_rules(self, rules: Rules) -> None:
        self.table.hand.rules = rules
        self.prepare_again(range(len(self.strategies)))

    def prepare_again(self, places: Sequence[int]) -> None:
        """Tell these strategies of the table's new rules."""
        for place in places:
            self._prepare(place, afresh=False)

    def restart(self, key: int, rules: Rules | None = None) -> None:
        """Start a new run or session, with new players who know nothing."""
        has_new_rules = rules is not None and bytes(rules) != bytes(self.table.hand.rules)
        if not (self._used or has_new_rules) and key == self._key:
            return
        self.table.hand.rules, self._key, self._used = rules or self.table.hand.rules, key, False
        self.reseed(key)
        for memory in (*self.memories.values(), *self.tables.values()):
            memory.view(np.uint8).fill(0)
        for place, strategy in enumerate(self.strategies):
            if has_new_rules or is_users(type(strategy)):
                self._prepare(place, afresh=True)
            else:
                self._players[place].forget()

    def save(self) -> tuple[dict[int, bytes], Generators | None]:
        """What the players hold, for `load`. The built-in ones hold nothing but `memories` and `tables`."""
        saved = {}
        for place, strategy in enumerate(self.strategies):
            if not is_built_in(type(strategy)):
                self._adapters[place].update_players()
                try:
                    saved[place] = self._players[place].save()
                except FAULTS as error:
                    raise StrategyError(
                        f"The strategy {strategy!r} holds something that cannot be copied "
                        f"({describe_error(error)}). Keep that outside `self`, or write a `__getstate__`."
                    ) from error
        return saved, self.generators

    def load(self, saved: tuple[dict[int, bytes], Generators | None]) -> None:
        self._used = True
        for place, players in saved[0].items():
            self._players[place].load(players)
            self._seat(place)
        self.generators = saved[1]

    def seated(self, position: int) -> Strategy:
        """A copy of the player in a seat, as it stands in the present hand."""
        seat, agent = self.table.seats[position], self.table.hand.players[position].agent
        return self._adapters[seat.strategy].seated(seat.state, agent, position)

    def run(self, entry: Callable[..., Any], *arguments: Any, otherwise: str = "") -> Any:
        """Call a `compiled` function that plays at this table. An exception names the strategy at fault.

        Ctrl-C names the strategy at work or, between hands, `otherwise`.
        """
        self._equities.refresh()
        self.table.last_called, self._used = NOBODY, True
        try:
            with self.drawing():
                return self.hooks.run(entry, *arguments, describe=lambda: self._at_work() or otherwise)
        except FAULTS as error:
            if isinstance(error, StrategyError) or self.table.last_called == NOBODY:
                raise
            raise failure(self.strategies[self.table.last_called], error) from error

    def _at_work(self) -> str:
        place = self.table.last_called
        return "" if place == NOBODY else f"the strategy {self.strategies[place]!r}"


def _memory_of(record: type[Struct], array: np.ndarray) -> Any:
    """A strategy's `memory`: these records, found by an agent's number."""
    return _memory_type(record, len(array)).from_buffer(array.view(np.uint8))


@functools.lru_cache(64)
def _memory_type(record: type[Struct], agents: int) -> Any:
    base: Any = record * agents

    def place(index: Any) -> Any:
        return index if isinstance(index, slice) or index < GENERATION else row_of(index)

    members = {
        "__getitem__": lambda self, index: base.__getitem__(self, place(index)),
        "__setitem__": lambda self, index, value: base.__setitem__(self, place(index), value),
    }
    return type("Memory", (base,), members)


def memory_bytes(strategies: Sequence[Strategy], rules: Rules, agents: int) -> int:
    """What these strategies keep about so many agents, and for them."""
    shapes = filter(None, (tables_shape(strategy, rules, agents) for strategy in strategies))
    tables = sum(ctypes.sizeof(record) * count * size for record, count, size in shapes)
    return tables + agents * sum(map(ctypes.sizeof, _memory_records(strategies)))


def _memory_records(strategies: Sequence[Strategy]) -> list[type[Struct]]:
    return list(dict.fromkeys(filter(None, (memory_record(type(strategy)) for strategy in strategies))))
