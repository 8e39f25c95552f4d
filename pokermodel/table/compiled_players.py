"""Playing a compilable strategy as machine code: its `self` becomes a record, and its methods are compiled.

A seat holds the record during a hand. Between hands, the fields that last are in a row for each agent.
Compilable learning rules are laid out and compiled by the same functions.
"""

import ctypes
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import FunctionType
from typing import Annotated, Any, NamedTuple, TypeVar, cast

import numpy as np

from pokermodel._compile import HookRunner, Struct, call
from pokermodel._compile.entry import UnsupportedNumba
from pokermodel._compile.hooks import compile_hook
from pokermodel._compile.structs import Lengths, Shape, StructClass, dtype_of
from pokermodel.base import limits
from pokermodel.base.errors import StrategyError
from pokermodel.game.hand import GENERATION, row_of
from pokermodel.strategies.component import Component, family_head
from pokermodel.strategies.failures import place
from pokermodel.strategies.players import Players
from pokermodel.strategies.policy_player import _GivenPolicy, plays_policy
from pokermodel.strategies.strategy import (
    Strategy,
    is_built_in,
    memory_record,
    once_per_class,
    overridden_methods,
    own_fields,
)
from pokermodel.strategies.view import View
from pokermodel.table.dealer import EvolvingField, PlayerFields, PokerTable, Seat, SelfReport, StrategyState

C = TypeVar("C", bound=Component)
# All other methods count in the key of the compile cache, with whatever they refer to.
_PYTHON_ONLY = {"prepare", "explain", "_behaviour", "_check", "_compilable", "_prepare_for_any_values"}
_WIDER = {"int": int, "float": float}
_SEAT_WORDS, _STATE_WORD = ctypes.sizeof(Seat) // 8, Seat._layout["state"].offset // 8
_FIRST_KEPT = ctypes.sizeof(SelfReport) // 8  # The lasting fields are the record's words from this one
_END_OF_KEPT = "_end_of_kept"  # up to this field.


class Code(NamedTuple):
    record: type[Struct]
    addresses: dict[str, int]


def once_if_built_in(compile_: Callable[[type[C]], Code]) -> Callable[[type[C]], Code]:
    """A user's class is looked at anew each time, since a notebook may have changed what it refers to."""
    once = once_per_class(compile_)

    def compiled(kind: type[C]) -> Code:
        if plays_policy(kind):  # All policies share one code, which would otherwise pile up.
            return once(cast("type[C]", _GivenPolicy))
        return once(kind) if is_built_in(kind) else compile_(kind)

    return compiled


def compile_class(
    kind: type[Component],
    base: type[Struct],
    fields: Mapping[str, Any],
    compile_methods: Callable[[type[Struct]], dict[str, int]],
) -> Code:
    """Lay the class out as a record that starts like `base`, and compile its methods for that record."""
    fields = dict(fields)
    while True:
        try:
            record = _record_of(kind, base, fields)
            limits.SCRATCH_BYTES.check(ctypes.sizeof(record))
            return Code(record, compile_methods(record))
        except UnsupportedNumba:
            raise
        except Exception as error:
            # In Python, a field that is declared an int keeps a fraction all the same. So it must here.
            narrow = re.search(rf"\b{kind.__name__}\.(\w+) cannot hold an? (float|int)", str(error))
            if (
                not narrow
                or fields.get(narrow[1]) not in (bool, int)
                or fields[narrow[1]] is _WIDER[narrow[2]]
            ):
                raise StrategyError(
                    f"The {kind._family} {kind.name} cannot be compiled: {_cause(error)}\n"
                    "Mend that, or remove @compilable to run it as plain Python."
                ) from error
            fields[narrow[1]] = _WIDER[narrow[2]]


def filled_record(layout: type[Struct], source: Component) -> Struct:
    """A record with the present fields of a Python object."""
    record = layout()
    for name, value in vars(source).items():
        constant = vars(layout).get(name)
        if isinstance(constant, int | float) and constant != value:
            raise TypeError(
                f"{name} is compiled as a constant, so declare its type to set it: "
                f"`{name}: {type(value).__name__} = {constant}`"
            )
    for name in record._layout:
        if hasattr(source, name):
            setattr(record, name, getattr(source, name))
    return record


def read_record(record: Struct, copy: C, names: Iterable[str] | None = None) -> C:
    """Give a Python object these fields of a record, or all. A number that is unchanged keeps its type."""
    spans = [name for name, field in record._layout.items() if field.shape is Shape.SPAN]
    held = filled_record(type(record), copy) if spans else record
    arrays = {_place_of(getattr(held, name)): getattr(copy, name) for name in spans if hasattr(copy, name)}
    for name in record._layout if names is None else names:
        value = getattr(record, name)
        if name not in spans and value != getattr(copy, name, None):
            vars(copy)[name] = value
        elif name in spans and _place_of(value) in arrays:  # Compiled code can point one Span at another.
            vars(copy)[name] = arrays[_place_of(value)]
    return copy


def _place_of(span: Any) -> tuple[int, int]:
    return ctypes.addressof(span), len(span)


def _record_of(kind: type[Component], base: type[Struct], fields: dict[str, Any]) -> type[Struct]:
    namespace: dict[str, Any] = {"__annotations__": fields, "__module__": kind.__module__}
    namespace["_object_fields"] = tuple(fields)
    for name in dir(kind):
        member = getattr(kind, name)
        is_code = isinstance(member, FunctionType | property | int | float) and name not in fields
        is_own = not name.startswith("__") and name not in _PYTHON_ONLY and name not in base._layout
        if isinstance(member, Lengths) or (
            is_code and is_own and member is not getattr(family_head(kind), name, None)
        ):
            namespace[name] = member
    return cast(type[Struct], StructClass(kind.__name__, (base,), namespace))


class CompiledPlayers:
    """Has one strategy of a table play as machine code."""

    def __init__(
        self, players: Players, table: PokerTable, place: int, agents: int, runner: HookRunner
    ) -> None:
        kind, self._players, self._hooks = type(players.prototype.strategy), players, table.strategies[place]
        self._record, addresses = compile_strategy(kind)
        for name, address in addresses.items():
            getattr(self._hooks, name).address = address
        own, end = self._hooks.own, self._record._layout.get(_END_OF_KEPT)
        own.words = end.offset // 8 - _FIRST_KEPT if end else 0
        self._lasting = _lasting_fields(kind)
        limits.RUN_BYTES.check(agents * 8 * own.words)
        # Each row starts with its agent's number plus one, or 0 while that has yet to play.
        own.rows = self.rows = np.zeros((agents if end else 0, 1 + own.words), np.int64)
        words: Any = np.frombuffer(table.seats, np.int64)  # type: ignore[call-overload]
        own.seat_integers, own.seat_floats = words, words.view(np.float64)
        if end:
            runner.bind(own.save, _save_fields, PlayerFields, Seat)
            table.anyone_observes = True
        if end or players.evolving:
            runner.bind(own.restore, _restore_fields, PlayerFields, Seat)
        if end and players.prototype.has_init:
            runner.bind_python(own.start, self._start)
        if players.evolving:
            self._show_values(*players.evolving)

    def _show_values(self, values: np.ndarray, columns: Any) -> None:
        own = self._hooks.own
        own.parameters = self._parameters = (EvolvingField * len(columns))()
        for parameter, (name, column) in zip(self._parameters, columns.items(), strict=True):
            field = self._record._layout[name]
            parameter.word = _STATE_WORD + field.offset // 8
            parameter.column, parameter.whole = column, field.element is ctypes.c_int64
        own.values, own.columns = values, values.shape[1]

    def _start(self, _: int, seat: int) -> None:
        agent = _agent_in(Seat.from_address(seat))
        self._write(agent, self._players.find(agent)[1])

    def _words(self, record: Struct) -> np.ndarray:
        return np.frombuffer(record, np.int64)[_FIRST_KEPT:][: self._hooks.own.words]  # type: ignore[call-overload, unused-ignore]

    def _write(self, agent: int, player: Strategy) -> None:
        self.rows[row_of(agent)] = agent + 1, *self._words(filled_record(self._record, player))

    def load_players(self) -> None:
        """Play on from the Python objects as they stand."""
        self._initial = filled_record(self._record, self._players.prototype.strategy)
        self._hooks.size = ctypes.sizeof(self._initial)
        ctypes.memmove(ctypes.byref(self._hooks.initial_state), bytes(self._initial), self._hooks.size)
        self.rows[:, 0] = 0
        for agent, player in self._players if len(self.rows) else ():
            self._write(agent, player)

    def update_players(self) -> None:
        """Bring the Python objects up to date. A player who is still as new needs none."""
        changed = (self.rows[:, 1:] != self._words(self._initial)).any(axis=1)
        changed[[row_of(agent) for agent, _ in self._players if len(self.rows)]] = True
        for row in self.rows[changed & (self.rows[:, 0] > 0)]:
            self._words(record := self._record())[:] = row[1:]
            read_record(record, self._players.find(int(row[0]) - 1)[1], self._lasting)

    def seated(self, state: StrategyState, agent: int, seat: int) -> Strategy:
        """A Python copy of a player as it stands in a hand."""
        prototype = self._players.prototype
        player = prototype.copy_of(self._players.find(agent)[1]) if len(self.rows) else prototype.new_player()
        return read_record(self._record.from_buffer_copy(state), player)


def _restore_fields(own: PlayerFields, seat: Seat) -> None:
    """Overwrite a new record with the player's lasting fields, and its agent's values of parameters."""
    agent, first = _agent_in(seat), seat.player_view.seat * _SEAT_WORDS
    if own.save.address:
        start = row_of(agent) * (1 + own.words)
        if own.start.address and own.rows[start] != agent + 1:
            call(own.start, own, seat)
        if own.rows[start] == agent + 1:
            for word in range(own.words):
                own.seat_integers[first + _STATE_WORD + _FIRST_KEPT + word] = own.rows[start + 1 + word]
    for parameter in own.parameters:
        value = own.values[row_of(agent) * own.columns + parameter.column]
        if parameter.whole:
            own.seat_integers[first + parameter.word] = int(value)
        else:
            own.seat_floats[first + parameter.word] = value


def _save_fields(own: PlayerFields, seat: Seat) -> None:
    agent, first = _agent_in(seat), seat.player_view.seat * _SEAT_WORDS + _STATE_WORD + _FIRST_KEPT
    start = row_of(agent) * (1 + own.words)
    own.rows[start] = agent + 1
    for word in range(own.words):
        own.rows[start + 1 + word] = own.seat_integers[first + word]


def _agent_in(seat: Seat) -> int:
    view = seat.player_view
    return view._hand.players[view.seat].agent


def _lasting_fields(kind: type[Strategy]) -> list[str]:
    """A built-in strategy changes only its scratch fields, so it needs no row."""
    return [] if is_built_in(kind) else [name for name in own_fields(kind) if name not in kind._scratch]


@once_if_built_in
def compile_strategy(kind: type[Strategy]) -> Code:
    def compile_methods(record: type[Struct]) -> dict[str, int]:
        for name in lasting:
            if record._layout[name].shape is not Shape.SPAN:
                dtype_of(record._layout[name].storage)  # It refuses a record that holds an address.
        return {
            name: compile_hook(getattr(kind, name), record, View, guarded=True, answers=name == "act")
            for name in overridden_methods(kind)
        }

    fields, lasting = dict(own_fields(kind)), _lasting_fields(kind)
    if memory_record(kind):
        memory = fields["memory"]
        fields["memory"] = Annotated[memory, GENERATION]
    if lasting or kind.__init__ is not Strategy.__init__:
        fields = {name: fields[name] for name in lasting} | {_END_OF_KEPT: int} | fields
    return compile_class(kind, SelfReport, fields, compile_methods)


def _cause(error: Exception) -> str:
    """The gist of Numba's long report: its first complaint, and the line that it is about."""
    from pokermodel._compile.checks import NO_WHOLE_ANSWER

    if NO_WHOLE_ANSWER in str(error):
        return "`act` must return FOLD, CALL or raise_to(chips), on every path."
    text = re.sub(r"\x1b\[[\d;]*m|_[0-9a-f]{12,}|checked ", "", str(error))
    lines = [line.strip() for line in text.splitlines()]
    complaint = next(
        (line for line in lines if line and not line.startswith("Failed in")), type(error).__name__
    )
    if field := re.match(r"Cannot resolve setattr: \(\w+\)\.(\w+)", complaint):
        complaint += f". Declare the field with its type, as in `{field[1]}: float = 0.0`"
    if re.match(r"Unknown attribute '\w+' of type [A-Z_]", complaint):
        complaint += ". Declare each field with its type; a list or dict needs plain Python"
    if complaint.startswith("No implementation of function"):
        tried = next((line[4:] for line in lines if line.startswith(">>> ")), "this call")
        complaint = "Compiled code cannot do " + re.sub(r" \(\d+ bytes each\)", "", tried)
        if "array of" in tried:
            complaint += ". Its arrays have only items, `len` and loops"
    if complaint.startswith("Cannot cast array"):
        complaint = "Only `prepare` can give a Span its array"
    if re.match(r"No conversion from .* to none for", complaint):
        return "a method returns a value, but must make its changes in place and return nothing."
    for file, number in re.findall(r'File "(.*)", line (\d+)', text):
        complaint = complaint.replace(file, Path(file).name)
        if Path(file).parent.name != "_compile":  # A line of the compiler's own would mislead.
            return complaint[:200] + place(file, number)
    return complaint[:200]
