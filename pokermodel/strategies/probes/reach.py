"""What a strategy's steps can reach among all that outlasts a hand: to tell a log from a memory."""

from collections.abc import Hashable, Iterator
from enum import Enum
from inspect import signature
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from pokermodel.strategies.probes.contents import contents, globals_of, is_users
from pokermodel.strategies.probes.usage import usage
from pokermodel.strategies.strategy import Strategy

# Ways to reach a value without naming it, and to learn from outside the program.
_INDIRECT = {"getattr", "setattr", "hasattr", "vars", "globals", "eval", "exec", "__dict__", "attrgetter"}
_OUTSIDE = {"open", "load", "loadtxt", "read_text", "read_bytes", "read_csv", "exists", "environ", "getenv"}


class Reach:
    """The functions that some steps may call, and the names that those use."""

    def __init__(self, prototype: Strategy, *steps: str) -> None:
        self._prototype, self._functions = prototype, list[FunctionType]()
        self._kinds = [kind for kind in type(prototype).__mro__ if kind not in Strategy.__mro__]
        self.names = {*steps, "__getattr__", "__getattribute__", "__setattr__"}
        self.reads, self.sets = set(self.names), set[str]()
        while found := [function for function in self._called() if function not in self._functions]:
            self._functions += found
            for used in (usage(function.__code__) for function in found):
                self.names |= used.names
                self.reads |= used.reads
                self.sets |= used.sets
        # To add to an object with code of its own is to ask it.
        self.reads |= {name for name, value in self._values() if self._code_in(value)}
        self.is_known = not self.names & _INDIRECT and not self.reads & _OUTSIDE
        self.keeps_log = self.is_known and any(name not in self.reads for name, _ in self._values())

    def read_contents(self) -> dict[str, Hashable]:
        """By name, the lasting values that can affect these steps."""
        found: dict[str, Hashable] = {}
        for name, value in self._values():
            if name in self.reads and not _function(value):
                found[name] = found.get(name), contents(value, {}, tuple(sorted(self.names)))
        return found

    def is_deaf_to(self, other: "Reach") -> bool:
        """Whether nothing that the other steps may change is read by these."""
        if not self.is_known or other.names & _INDIRECT or other.sets & self.reads:
            return False
        mine, theirs = self._changeable(self.reads), other._changeable(other.names)
        return id(self._prototype) not in theirs and mine.keys().isdisjoint(theirs)

    def _values(self) -> Iterator[tuple[str, Any]]:
        """The fields, class members, globals and default arguments that are named."""
        named = [item for holder in (self._prototype, *self._kinds) for item in vars(holder).items()]
        for function in filter(is_users, self._functions):
            defaults = signature(function, follow_wrapped=False).parameters.values()
            named += [*globals_of(function).items(), *vars(function).items()]
            named += [(each.name, each.default) for each in defaults if each.default is not each.empty]
        for name, value in named:
            held = value.cell_contents if isinstance(value, CellType) else value
            if name in self.names and not any(held is kind for kind in self._kinds):
                yield name, held

    def _called(self) -> list[FunctionType]:
        return list({function: None for _, value in self._values() for function in self._code_in(value)})

    def _code_in(self, value: Any) -> list[FunctionType]:
        if isinstance(value, property):
            return [function for function in map(_function, (value.fget, value.fset)) if function]
        if function := _function(value):
            return [function]
        parts = self._parts(value)
        members = [each for part in parts if isinstance(part, type) for each in vars(part).values()]
        return [found for part in parts + members if (found := _function(part)) and is_users(found)]

    def _parts(self, value: Any) -> list[Any]:
        seen: dict[int, Any] = {}
        contents(value, seen, tuple(self.names))
        return [part for _, part in seen.values()]

    def _changeable(self, names: set[str]) -> dict[int, Any]:
        values = [value for name, value in self._values() if name in names and not _function(value)]
        parts = [part for value in values for part in self._parts(value) if not _is_fixed(part)]
        parts += [part.base for part in parts if isinstance(part, np.ndarray) and part.base is not None]
        return {id(part): part for part in parts}


def _function(value: Any) -> FunctionType | None:
    """The function that a member is, or that it wraps."""
    if isinstance(value, property):
        return _function(value.fget)
    if isinstance(value, FunctionType):
        return value
    inner = getattr(value, "__wrapped__", None) if callable(value) or type(value) is classmethod else None
    return _function(inner) if inner else None


def _is_fixed(value: Any) -> bool:
    """Whether it can be changed only through its parts, or by assigning to a name."""
    if isinstance(value, tuple | frozenset | range | Enum | ModuleType | type | FunctionType):
        return True
    return callable(value) and not is_users(type(value))
