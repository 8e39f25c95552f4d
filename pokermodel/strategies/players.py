"""A strategy's players: an object for each, which shares what `prepare` has made and keeps the rest.

A `Prototype` is prepared and makes players. `Players` keeps one for each living agent at a table.
"""

import ctypes
import io
import pickle
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from copy import deepcopy
from operator import methodcaller
from types import MethodType
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import cloudpickle
import numpy as np

from pokermodel._compile import Generators, Struct
from pokermodel._compile.structs import dtype_of, items_of
from pokermodel.base import limits
from pokermodel.base.rng import subkey
from pokermodel.game.hand import row_of
from pokermodel.game.rules import Rules
from pokermodel.strategies.component import Component
from pokermodel.strategies.plugins import in_plugin_folder
from pokermodel.strategies.strategy import (
    Strategy,
    is_users,
    memory_record,
    remake,
    span_fields,
    tables_shape,
    zeroed_fields,
)
from pokermodel.strategies.view import View, view_bytes, view_from_bytes

_VALUES = (int, float, str, bytes, np.number, np.bool_, type(None))  # Equal ones are as good as the same.
_RECORDS = (ctypes.Array, Struct)
_UNSET = object()


def heads_up_supplies(strategy: Strategy, rules: Rules) -> dict[str, Any]:
    """The `memory` and `tables` of a strategy that plays outside a lineup, where agents are 0 and 1."""
    supplied = {"memory": (record * 2)()} if (record := memory_record(type(strategy))) else {}
    if shape := tables_shape(strategy, rules, 2):
        limits.RUN_BYTES.check(ctypes.sizeof(shape[0]) * shape[1] * shape[2])
        supplied["tables"] = (shape[0] * (shape[1] * shape[2]))()
    return supplied


class Prototype:
    """One copy of a strategy that is prepared, and never plays. Its players are made from it.

    Every player is also given what is `supplied`, such as its `memory`, and these `values` of parameters.
    With a `key`, that decides what `__init__` and `prepare` draw from `random`.
    """

    def __init__(
        self,
        strategy: Strategy,
        supplied: Mapping[str, Any] | None = None,
        values: Mapping[str, Any] | None = None,
        key: int | None = None,
    ) -> None:
        self._source, self.supplied, self.values = strategy, dict(supplied or {}), dict(values or {})
        self._key = key if is_users(type(strategy)) else None
        self.has_init = type(strategy).__init__ is not Strategy.__init__
        self.shared: set[str] = set()  # The fields that `prepare` has made.
        self.derives = False  # Whether it has worked something out from an evolving parameter.
        self._arrays: list[tuple[np.ndarray, np.ndarray]] = []
        self.strategy = self._construct(-1)
        self._note_scratch()

    def _drawing(self, stream: int) -> AbstractContextManager[None]:
        return nullcontext() if self._key is None else Generators(subkey(self._key, stream))

    def _construct(self, agent: int) -> Strategy:
        if self.has_init:
            with self._drawing(agent + 2):
                made = remake(self._source, {**self._source._given, **self.values})
        else:  # Mutation can reach values that it would refuse.
            vars(made := remake(self._source, self._source._given)).update(self.values)
        for name, zero in zeroed_fields(type(made)).items():
            vars(made).setdefault(name, zero())
        vars(made).update(self.supplied)
        return made

    def prepare(self, rules: Rules, players: Iterable[Strategy] = (), evolving: Collection[str] = ()) -> None:
        """Call `prepare`. These players get what it makes, in place of what they have left as it was."""
        strategy, fields, rules = self.strategy, vars(self.strategy), Rules.from_buffer_copy(rules)
        held, before = dict(fields), {name: self._for(strategy, name) for name in fields}
        own = fields.keys() - self.shared - self.supplied.keys() if self.has_init else ()
        was = {name: contents(strategy, name, self.outside()) for name in own}
        with self._drawing(0), in_plugin_folder(type(strategy)):
            read = _prepare(strategy, rules, watching=bool(evolving))
        if evolving and not strategy._prepare_for_any_values(rules):
            self.derives |= self.has_init or not read.isdisjoint({*evolving, "__dict__", "_given"})
        self.shared |= {
            name
            for name, value in fields.items()
            if value is not held.get(name, _UNSET)
            or not _is_same(value, before[name])
            or (name in was and was[name] != contents(strategy, name, self.outside()))
        }
        self._own_arrays()
        self._note_scratch()
        for player in players:
            has = vars(player)
            changed = {n for n in self.shared if not _is_same(has.get(n, _UNSET), before.get(n, _UNSET))}
            has["_changed"] = changed = changed.union(has.get("_changed", ()))
            has.update({name: self._for(player, name) for name in (self.shared - changed) & fields.keys()})

    def _own_arrays(self) -> None:
        """Compiled code keeps duplicate deals, so it must not reach another table through a global array."""
        kind = type(self.strategy)
        names = span_fields(kind) if kind._compilable and is_users(kind) else ()
        arrays = {name: getattr(self.strategy, name, None) for name in names}
        for array in arrays.values():
            if isinstance(array, np.ndarray) and not any(array is copy for _, copy in self._arrays):
                self._arrays = [(array, array.copy()), *(p for p in self._arrays if p[0] is not array)]
        vars(self.strategy).update({n: self._copy_of_array(a) for n, a in arrays.items() if a is not None})

    def _copy_of_array(self, array: object) -> Any:
        return next((copy for original, copy in self._arrays if original is array), array)

    def _note_scratch(self) -> None:
        fresh = {name: getattr(self.strategy, name) for name in type(self.strategy)._scratch}
        spans = span_fields(type(self.strategy))
        self._fresh = {name: v for name, v in fresh.items() if isinstance(v, _VALUES) or name in spans}
        self._fresh_copies = {name: value for name, value in fresh.items() if name not in self._fresh}

    def _for(self, player: Strategy, name: str, source: Strategy | None = None) -> Any:
        """A field as a player is to have it: its own copy of an `Array` or `Struct`, and its own method."""
        source = self.strategy if source is None else source
        value = vars(source)[name]
        if isinstance(value, MethodType) and value.__self__ is source:
            return MethodType(value.__func__, player)
        is_record = isinstance(value, _RECORDS) and name in zeroed_fields(type(source))
        return type(value).from_buffer_copy(value) if is_record else value

    def new_player(self, agent: int = 0) -> Strategy:
        fields = vars(self.strategy)
        if self.has_init:
            player = self._construct(agent)
            vars(player).update({name: self._copy_of_array(v) for name, v in vars(player).items()})
        else:
            player = object.__new__(type(self.strategy))
        names = self.shared & fields.keys() if self.has_init else fields
        vars(player).update({name: self._for(player, name) for name in names})
        return player

    def begin_hand(self, player: Strategy) -> None:
        """Start its scratch fields afresh."""
        player.__dict__.update(self._fresh)
        if self._fresh_copies:
            for name, value in self._fresh_copies.items():
                is_record = isinstance(value, _RECORDS)
                vars(player)[name] = type(value).from_buffer_copy(value) if is_record else deepcopy(value)

    def adopt(self, player: Strategy, agent: int, former: "Prototype") -> None:
        """Take over a player whose evolving values have changed. It keeps what it has set for itself."""
        before, after = former.new_player(agent), self.new_player(agent)
        for name in vars(after):
            is_untouched = _is_same(vars(player).get(name, _UNSET), vars(before).get(name, _UNSET))
            if not is_untouched and name not in self.shared and name in vars(before):
                new, old, own = (contents(each, name, self.outside()) for each in (after, before, player))
                is_untouched = new != old == own
            if is_untouched:
                vars(player)[name] = self._for(player, name, after)

    def copy_of(self, player: Strategy) -> Strategy:
        """A copy that can be asked anything, and leaves the player's own fields as they are."""
        copy = object.__new__(type(player))
        vars(copy).update({name: self._for(copy, name, player) for name in vars(player)})
        common = [*self.outside(), *vars(self.strategy).values()]
        for name, value in vars(copy).items():
            if not isinstance(value, (*_VALUES, *_RECORDS, MethodType)):
                with suppress(Exception):  # Such as an open file, which they then share.
                    vars(copy)[name] = unpickled(pickled(value, [player, *common]), [copy, *common])
        return copy

    def outside(self) -> list[Any]:
        """What a pickle of its players only refers to, since whoever opens that has its own."""
        return [*classes_of(self._source), *self.supplied.values(), memory_record(type(self._source))]


def _prepare(strategy: Strategy, rules: Rules, *, watching: bool) -> set[str]:
    """Call `prepare` and, if `watching`, return the names of the attributes that it reads."""
    kind, read = type(strategy), set[str]()

    def note(self: Strategy, name: str) -> Any:
        read.add(name)
        return kind.__getattribute__(self, name)

    if watching:
        members = {"__getattribute__": note, "name": kind.name}
        object.__setattr__(strategy, "__class__", type("_Watched", (kind,), members))
    try:
        strategy.prepare(rules)
    finally:
        object.__setattr__(strategy, "__class__", kind)
    return read


def _is_same(first: Any, second: Any) -> bool:
    if isinstance(first, _VALUES) and isinstance(second, _VALUES):
        return bool(first == second or (first != first and second != second))
    if isinstance(first, _RECORDS) and type(first) is type(second):
        return bytes(first) == bytes(second)
    if isinstance(first, MethodType) and isinstance(second, MethodType):
        return first.__func__ is second.__func__
    return first is second


class Evolving(NamedTuple):
    """Agents' own values of some parameters: `values[row, columns[name]]`."""

    values: np.ndarray
    columns: Mapping[str, int]


class Players:
    """A player is made when it is first needed, and dropped when a newborn has taken its row.

    If `prepare` or `__init__` works something out from evolving values, each set of them has a prototype.
    """

    def __init__(self, strategy: Strategy, supplied: Mapping[str, Any], evolving: Evolving | None) -> None:
        self._strategy, self._supplied, self.evolving = strategy, dict(supplied), evolving
        self._living: dict[int, tuple[int, Strategy, Prototype]] = {}  # By row, with the agent's number.
        self._variants = WeakValueDictionary[tuple[float, ...], Prototype]()

    def restart(self, key: int) -> None:
        """Start with no players, and a prototype that is still to be prepared."""
        self._key, self.prototype = key, Prototype(self._strategy, self._supplied, key=key)
        self.forget()

    def forget(self) -> None:
        self._living.clear()
        self._variants.clear()

    def supply(self, name: str, value: object) -> None:
        """Give every player this attribute."""
        self._supplied[name] = value
        for prototype in (self.prototype, *self._variants.values()):
            prototype.supplied[name] = vars(prototype.strategy)[name] = value
        for _, player in self:
            vars(player)[name] = value

    def prepare(self, rules: Rules) -> None:
        self._rules = rules
        families: dict[Prototype, list[Strategy]] = {self.prototype: []}
        for _, player, prototype in self._living.values():
            families.setdefault(prototype, []).append(player)
        for prototype, players in families.items():
            is_watched = self.evolving and prototype is self.prototype
            prototype.prepare(rules, players, self.evolving.columns if is_watched else ())  # type: ignore[union-attr]

    def __iter__(self) -> Iterator[tuple[int, Strategy]]:
        """Each agent's number, and its player."""
        return ((agent, player) for agent, player, _ in self._living.values())

    def find(self, agent: int) -> tuple[int, Strategy, Prototype]:
        """An agent's number, player and prototype."""
        row, values, wanted = row_of(agent), {}, self.prototype
        if self.evolving:
            numbers, settings = self.evolving.values[row].tolist(), self._strategy._settings
            values = {name: settings[name].kind(numbers[at]) for name, at in self.evolving.columns.items()}
            wanted = self._variant(values) if wanted.derives else wanted
        known, player, prototype = self._living.get(row, (None, None, wanted))
        if player is None or known != agent:
            player = wanted.new_player(agent)
        elif prototype is not wanted:
            wanted.adopt(player, agent, prototype)
        vars(player).update(values)
        self._living[row] = agent, player, wanted
        return self._living[row]

    def _variant(self, values: dict[str, float]) -> Prototype:
        if (variant := self._variants.get(key := tuple(values.values()))) is None:
            variant = self._variants[key] = Prototype(self._strategy, self._supplied, values, self._key)
            variant.prepare(self._rules)
        return variant

    def begin_hand(self, agent: int) -> Strategy:
        """The agent's player, ready for a hand."""
        found = self._living.get(row_of(agent))
        if found is None or found[0] != agent or self.evolving:
            found = self.find(agent)
        found[2].begin_hand(found[1])
        return found[1]

    def save(self) -> bytes:
        for _, player, prototype in self._living.values():
            prototype.begin_hand(player)  # So nothing in a scratch field need be pickled.
        return pickled((self.prototype, self._living, dict(self._variants)), self.prototype.outside())

    def load(self, saved: bytes) -> None:
        self.prototype, self._living, variants = unpickled(saved, self.prototype.outside())
        self._variants = WeakValueDictionary(variants)


def classes_of(component: Component) -> list[Any]:
    """Its class with its bases, and the types of its records and arrays."""
    return [*type(component).__mro__, *zeroed_fields(type(component)).values()]


def contents(holder: Component, name: str, outside: Iterable[Any] = ()) -> bytes | None:
    """What a field holds, where that can be told."""
    try:
        return pickled(getattr(holder, name, None), [holder, *classes_of(holder), *outside])
    except Exception:  # Such as an open file.
        return None


def pickled(value: object, outside: list[Any]) -> bytes:
    """A pickle of what players hold, views and records too. Of what is `outside` it has only the place."""
    places = {id(each): place for place, each in enumerate(outside) if not isinstance(each, _VALUES)}

    class Pickler(cloudpickle.Pickler):
        def persistent_id(self, value: object) -> int | None:
            return places.get(id(value))

        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, View):
                return view_from_bytes, view_bytes(value)
            if isinstance(value, _RECORDS):
                dtype_of(type(value))  # It refuses one that holds an address.
                return methodcaller("from_buffer_copy", bytes(value)), (type(value),)
            if isinstance(value, type) and issubclass(value, ctypes.Array):
                return items_of, (value._type_, value._length_)
            return super().reducer_override(value)

    Pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()


def unpickled(data: bytes, outside: list[Any]) -> Any:
    loader = type("Unpickler", (pickle.Unpickler,), {"persistent_load": outside.__getitem__})
    return loader(io.BytesIO(data)).load()
