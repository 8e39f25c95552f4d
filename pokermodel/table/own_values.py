"""Seating a strategy with the agent's own values of some parameters, in place of those that it was given."""

import ctypes
import functools
from collections import deque
from typing import Any

import numpy as np

from pokermodel._compile import Struct
from pokermodel._compile.hooks import compile_hook
from pokermodel.base.limits import MOST_SEATS
from pokermodel.game.rules import Rules
from pokermodel.strategies.failures import FAULTS, failure
from pokermodel.strategies.fields import fresh_copy, zeroed_fields
from pokermodel.strategies.strategy import Strategy, is_built_in, remake
from pokermodel.table.compiled_players import CompiledPlayer
from pokermodel.table.compiled_records import filled_record
from pokermodel.table.dealer import OwnValue, OwnValues, Seat
from pokermodel.table.lineup import Lineup
from pokermodel.table.own_seating import STATE_WORD, agent_in, write_own_values, write_prepared_record
from pokermodel.table.prepared_records import PreparedRecords, make_room

_TRIALS = 32
_MOST_KEPT_WORDS = 2**26


class OwnValuesDealer:
    """Gives one strategy of a lineup its agents' values, which are in these adjacent columns of `values`.

    If `prepare` or `__init__` works something out from them, the strategy is made again for each new set
    of values, and kept. A compilable strategy's `prepare` is compiled for that where it can be, and is
    trusted once its first results have matched Python's to the bit.
    """

    def __init__(self, lineup: Lineup, place: int, values: np.ndarray, columns: dict[str, int]) -> None:
        self._lineup, self._values, self._columns = lineup, values, columns
        self._prototype, self._player = lineup.strategies[place], lineup._players[place]
        self._own = lineup.table.strategies[place].own
        self._room = 2 * len(values) + MOST_SEATS
        self._prepared = functools.lru_cache(self._room)(self._make)
        self._own.prepared = self._kept = PreparedRecords()
        lineup.on_failure.append(self._repeat_failure)

    @property
    def compiled(self) -> bool:
        """Whether play goes on without Python, even as values mutate."""
        prepares_in_python = self._derives and not self._kept.compiled_prepare.address
        return not (self._own.hook.in_python or prepares_in_python)

    def prepare(self) -> None:
        """Called for each new set of rules."""
        prototype, player = self._prototype, self._player
        self._prepared.cache_clear()
        if prototype._prepare_for_any_values(self._rules()):
            self._derives = False
            player.set_initial_state()
        else:
            self._derives = _works_from(prototype, set(self._columns), self._rules())
        if not isinstance(player, CompiledPlayer):
            self._lineup.hooks.bind_python(self._own.hook, self._seat_in_python)
            return
        self._show_values(player._record)
        if self._derives:
            self._keep_records(player._record)
        hook = write_prepared_record if self._derives else write_own_values
        self._lineup.hooks.bind(self._own.hook, hook, OwnValues, Seat)

    def _rules(self) -> Rules:
        return Rules.from_buffer_copy(self._lineup.table.hand.rules)

    def _show_values(self, record: type[Struct]) -> None:
        own = self._own
        own.parameters = self._parameters = (OwnValue * len(self._columns))()
        for parameter, (name, column) in zip(self._parameters, self._columns.items(), strict=True):
            field = record._layout[name]
            parameter.word = STATE_WORD + field.offset // 8
            parameter.column, parameter.whole = column, field.element is ctypes.c_int64
        words: Any = np.frombuffer(self._lineup.table.seats, np.int64)  # type: ignore[call-overload]
        own.seat_integers, own.seat_floats = words, words.view(np.float64)
        own.values, own.columns = self._values, self._values.shape[1]

    def _keep_records(self, record: type[Struct]) -> None:
        kept, entry_words = self._kept, len(self._columns) + ctypes.sizeof(record) // 8
        count = min(self._room, _MOST_KEPT_WORDS // entry_words)
        make_room(kept, count, entry_words)
        self._alive: deque[Struct] = deque(maxlen=count + MOST_SEATS)  # They own their Spans' arrays.
        kept.value_bits, kept.trials = self._values.view(np.int64), _TRIALS
        kind: type = type(self._prototype)
        kept.compiled_prepare.address = _compiled_prepare(kind, record)
        start = self._unprepared({}) if kept.compiled_prepare.address else self._prototype
        kept.unprepared = np.frombuffer(filled_record(record, start), np.int64)  # type: ignore[call-overload]
        self._lineup.hooks.bind_python(kept.python_prepare, functools.partial(self._write_record, record))

    def _write_record(self, layout: type[Struct], _: int, seat_address: int) -> None:
        kept, seat = self._kept, Seat.from_address(seat_address)
        made = self._make(self._values_of(agent_in(seat)))
        try:
            record = filled_record(layout, made)
        except FAULTS as error:
            raise failure(self._prototype, error) from error
        state, size = ctypes.addressof(seat.state), ctypes.sizeof(record)
        if kept.trials:
            kept.trials -= 1
            if ctypes.string_at(state, size) != bytes(record):
                kept.compiled_prepare.address = kept.trials = 0
        ctypes.memmove(state, ctypes.addressof(record), size)
        self._alive.append(record)

    def _seat_in_python(self, _: int, seat_address: int) -> None:
        seat, player = Seat.from_address(seat_address), self._player
        assert not isinstance(player, CompiledPlayer)
        values = self._values_of(agent_in(seat))
        made = fresh_copy(self._prepared(values) if self._derives else self._prototype)
        vars(made).update(zip(self._columns, values, strict=True))
        player.begin(seat.state, seat.player_view.seat, made)

    def _repeat_failure(self) -> None:
        """Only Python can tell the line at which a compiled `prepare` has raised."""
        if self._kept.preparing:
            self._kept.preparing = False
            self._make(self._values_of(self._kept.agent))

    def _values_of(self, agent: int) -> tuple[float, ...]:
        row, settings = self._values[agent].tolist(), self._prototype._settings
        return tuple(settings[name].kind(row[column]) for name, column in self._columns.items())

    def _make(self, values: tuple[float, ...]) -> Strategy:
        try:
            made = self._unprepared(dict(zip(self._columns, values, strict=True)))
            made.prepare(self._rules())
        except FAULTS as error:
            raise failure(self._prototype, error) from error
        return made

    def _unprepared(self, values: dict[str, float]) -> Strategy:
        prototype = self._prototype
        if type(prototype).__init__ is Strategy.__init__:  # Mutation can reach values that it would refuse.
            vars(made := remake(prototype, prototype._given)).update(values)
        else:
            made = remake(prototype, {**prototype._given, **values})
        for name, zero in zeroed_fields(type(made)).items():
            vars(made).setdefault(name, zero())
        if "memory" in vars(prototype):
            vars(made)["memory"] = vars(prototype)["memory"]
        return made


@functools.lru_cache(64)
def _compiled_prepare(kind: type[Strategy], record: type[Struct]) -> int:
    """Its address, or 0 if it needs Python."""
    if is_built_in(kind) or kind.__init__ is not Strategy.__init__:
        return 0
    try:
        return compile_hook(kind.prepare, record, Rules, guarded=True)
    except Exception:  # `prepare` may be any Python at all.
        return 0


def _works_from(strategy: Strategy, parameters: set[str], rules: Rules) -> bool:
    """Whether the strategy may work something out from these parameters before play."""
    kind, read = type(strategy), set()
    if kind.__init__ is not Strategy.__init__:
        return True
    if kind.prepare is Strategy.prepare:
        return False

    def note(self: Strategy, name: str) -> Any:
        read.add(name)
        return kind.__getattribute__(self, name)

    watched: Strategy = object.__new__(type("_Watched", (kind,), {"__getattribute__": note}))
    vars(watched).update(vars(fresh_copy(strategy)))
    read.clear()
    watched.prepare(rules)
    return bool(read & {*parameters, "__dict__", "_given"})
