"""Seating a strategy with the agent's own values of some parameters, in place of those that it was given."""

import ctypes
import functools
from typing import Any

import numpy as np

from pokermodel.base.limits import MOST_SEATS
from pokermodel.game.rules import Rules
from pokermodel.strategies.failures import FAULTS, failure
from pokermodel.strategies.fields import fresh_copy, zeroed_fields
from pokermodel.strategies.strategy import Strategy, remake
from pokermodel.strategies.view import View
from pokermodel.table.compiled_players import CompiledPlayer
from pokermodel.table.compiled_records import filled_record
from pokermodel.table.dealer import OwnValue, OwnValues, Seat
from pokermodel.table.lineup import Lineup

_SEAT_WORDS = ctypes.sizeof(Seat) // 8


def write_own_values(own: OwnValues, view: View) -> None:
    """Overwrite the parameters in the record of a compiled strategy that has just been seated."""
    row, seat = view._hand.players[view.seat].agent * own.columns, view.seat * _SEAT_WORDS
    for parameter in own.parameters:
        value = own.values[row + parameter.column]
        if parameter.whole:
            own.seat_integers[seat + parameter.word] = int(value)
        else:
            own.seat_floats[seat + parameter.word] = value


class OwnValuesDealer:
    """Gives one strategy of a lineup its agents' values, which are in these columns of `values`.

    That stays compiled unless `prepare` or `__init__` works something out from them. Then Python has to
    make and prepare the strategy for each set of values, and keeps those that were used last.
    """

    def __init__(self, lineup: Lineup, place: int, values: np.ndarray, columns: dict[str, int]) -> None:
        self._lineup, self._values, self._columns = lineup, values, columns
        self._prototype, self._player = lineup.strategies[place], lineup._players[place]
        self._own = lineup.table.strategies[place].own
        self._prepared = functools.lru_cache(2 * len(values) + MOST_SEATS)(self._make)

    @property
    def compiled(self) -> bool:
        return not self._own.hook.in_python

    def prepare(self) -> None:
        """Called for each new set of rules."""
        self._prepared.cache_clear()
        self._derives = _works_from(self._prototype, set(self._columns), self._rules())
        if isinstance(self._player, CompiledPlayer) and not self._derives:
            self._bind_compiled(self._player)
        else:
            self._lineup.hooks.bind_python(self._own.hook, self._seat_in_python)

    def _rules(self) -> Rules:
        return Rules.from_buffer_copy(self._lineup.table.hand.rules)

    def _bind_compiled(self, player: CompiledPlayer) -> None:
        own, seats = self._own, self._lineup.table.seats
        own.parameters = self._parameters = (OwnValue * len(self._columns))()
        for parameter, (name, column) in zip(self._parameters, self._columns.items(), strict=True):
            field = player._record._layout[name]
            parameter.word = (Seat._layout["state"].offset + field.offset) // 8
            parameter.column, parameter.whole = column, field.element is ctypes.c_int64
        words: Any = np.frombuffer(seats, np.int64)  # type: ignore[call-overload]
        own.seat_integers, own.seat_floats = words, words.view(np.float64)
        own.values, own.columns, own.hook.in_python = self._values, self._values.shape[1], False
        self._lineup.hooks.bind(own.hook, write_own_values, OwnValues, View)

    def _seat_in_python(self, _: int, view_address: int) -> None:
        table, seat = self._lineup.table, View.from_address(view_address).seat
        row, settings = self._values[table.hand.players[seat].agent].tolist(), self._prototype._settings
        values = tuple(settings[name].kind(row[column]) for name, column in self._columns.items())
        made: Any = self._prepared(values) if self._derives else self._prototype
        state = table.seats[seat].state
        if isinstance(self._player, CompiledPlayer):
            ctypes.memmove(ctypes.addressof(state), ctypes.addressof(made), ctypes.sizeof(made))
        else:
            self._player.begin(state, seat, _with_values(fresh_copy(made), self._columns, values))

    def _make(self, values: tuple[float, ...]) -> Any:
        """The prepared strategy with these values; for a compiled one, its record."""
        prototype = self._prototype
        try:
            if type(prototype).__init__ is Strategy.__init__:
                made = _with_values(remake(prototype, prototype._given), self._columns, values)
            else:
                made = remake(
                    prototype, {**prototype._given, **dict(zip(self._columns, values, strict=True))}
                )
            for name, zero in zeroed_fields(type(made)).items():
                vars(made).setdefault(name, zero())
            if "memory" in vars(prototype):
                vars(made)["memory"] = vars(prototype)["memory"]
            made.prepare(self._rules())
            return (
                filled_record(self._player._record, made)
                if isinstance(self._player, CompiledPlayer)
                else made
            )
        except FAULTS as error:
            raise failure(prototype, error) from error


def _with_values(strategy: Strategy, names: dict[str, int], values: tuple[float, ...]) -> Strategy:
    vars(strategy).update(zip(names, values, strict=True))
    return strategy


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
