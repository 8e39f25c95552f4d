"""What a strategy holds, in a form that can be compared: to tell its states apart, and notice a memory."""

import ctypes
import random
from collections import deque
from collections.abc import Hashable, Mapping
from functools import partial
from types import (
    BuiltinMethodType,
    CellType,
    FunctionType,
    GeneratorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np

from pokermodel._compile import Struct
from pokermodel._compile.fingerprint import is_ours, names_in
from pokermodel.strategies.fields import overridden_methods
from pokermodel.strategies.probes.draws import Draw
from pokermodel.strategies.strategy import Strategy

PLAIN = frozenset({int, float, bool, str, bytes, type(None), np.float64, np.int64, np.bool_})


def contents(value: Any, seen: dict[int, Any], names: tuple[str, ...] = ()) -> Hashable:
    """All that can be reached from a value. Of a module, only the attributes among `names` count."""
    if type(value) in PLAIN:
        return value if value == value else "nan"
    if id(value) in seen:
        return "again", seen[id(value)][0]
    seen[id(value)] = len(seen), value  # It is kept alive, so that no other object takes its id.
    if isinstance(value, Draw):
        return value.a, value.b, value.c, value.d, contents(value.span, seen)
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.tobytes()
    if isinstance(value, ctypes.Array | Struct):
        return bytes(value)
    if (parts := _parts(value, names)) is None:
        return repr(value)
    if isinstance(value, FunctionType):
        names = tuple(names_in(value.__code__))
    return type(value).__name__, *(contents(part, seen, names) for part in parts)


def lasting_contents(prototype: Strategy) -> dict[str, Hashable]:
    """By name, all that outlasts a hand: its fields, its classes' members, and the globals that they use."""
    named: dict[str, Any] = {}
    for kind in filter(is_users, reversed(type(prototype).__mro__)):
        for name, member in _members(kind).items():
            named |= globals_of(member) if isinstance(member, FunctionType) else {}
            named[name] = member
    code = (member.__code__ for member in named.values() if isinstance(member, FunctionType))
    names = tuple({name: None for each in code for name in names_in(each)})
    named |= {f"self.{name}": value for name, value in vars(prototype).items()}
    return {name: contents(value, {}, names) for name, value in named.items()}


def is_users(thing: type | FunctionType) -> bool:
    module = str(thing.__module__)
    return not module.startswith(("pokermodel.", "pandas.", "logging")) and is_ours(ModuleType(module))


def _members(kind: type) -> dict[str, Any]:
    return {name: member for name, member in vars(kind).items() if not name.startswith("__")}


def globals_of(function: FunctionType) -> dict[str, Any]:
    code = function.__code__
    used = {name: function.__globals__[name] for name in names_in(code) if name in function.__globals__}
    return used | dict(zip(code.co_freevars, function.__closure__ or (), strict=True))


def _parts(value: Any, names: tuple[str, ...]) -> list[Any] | None:
    """The values that a compound one is made of."""
    if isinstance(value, Mapping):
        return [part for item in value.items() for part in item]
    if isinstance(value, list | tuple | deque | set | frozenset):
        return list(value)
    if isinstance(value, np.ndarray):
        return list(value.flat)
    if isinstance(value, random.SystemRandom):
        return None
    if isinstance(value, random.Random):
        return [hash(value.getstate())]
    if isinstance(value, np.random.Generator | np.random.RandomState):
        return [value.bit_generator.state if isinstance(value, np.random.Generator) else value.get_state()]
    if isinstance(value, ModuleType):
        is_open = value.__name__ in ("random", "numpy", "numpy.random") or _is_users_module(value)
        return [vars(value)[name] for name in names if name in vars(value)] if is_open else []
    if isinstance(value, FunctionType):
        return (
            [globals_of(value), value.__defaults__, value.__kwdefaults__, vars(value)]
            if is_users(value)
            else []
        )
    if isinstance(value, GeneratorType):
        return [value.gi_frame.f_lasti, dict(value.gi_frame.f_locals)] if value.gi_frame else []
    if isinstance(value, type):
        return [_members(kind) for kind in value.__mro__ if is_users(kind)] + [value.__name__]
    if isinstance(value, MethodType | BuiltinMethodType):
        return [value.__name__, value.__self__]
    if isinstance(value, classmethod | staticmethod | property | partial | CellType):
        return [getattr(value, part, None) for part in ("__func__", "fget", "func", "args", "cell_contents")]
    if isinstance(value, Strategy) and overridden_methods(type(value)) != ["act"]:
        return [type(value), vars(value)]  # Unlike the other built-in ones, it reads what it wrote earlier.
    if isinstance(value, SimpleNamespace) or is_users(type(value)):
        slots = [getattr(value, slot, None) for slot in getattr(value, "__slots__", ())]
        return [type(value), getattr(value, "__dict__", None), slots]
    return None


def _is_users_module(module: ModuleType) -> bool:
    return is_ours(module) and not module.__name__.startswith(("pokermodel", "pandas"))
