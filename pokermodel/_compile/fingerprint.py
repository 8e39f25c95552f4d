"""A digest of everything that a function's compiled code depends on.

Numba's own cache watches one source file, so it runs old code after an edit in another. This digest
follows the names that a function uses, through other functions, records, constants and tables.
"""

import ctypes
import functools
import hashlib
import inspect
import secrets
import sys
from collections.abc import Callable
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from pokermodel._compile.entry import EntryPoint
from pokermodel._compile.stopping import heed_stop
from pokermodel._compile.structs import Struct, StructClass

_CACHED: Any = type(functools.cache(print))
# Numba has its own versions of what it supports from these.
_KNOWN_TO_NUMBA = sys.stdlib_module_names | {"numpy", "numba", "scipy"}
_PLAIN = {str, bytes, int, float, bool, type(None)}
_THIS_PROCESS = secrets.token_hex()
_opaque: dict[int, object] = {}  # Kept alive, so that no other object takes one's id.


def is_ours(value: object) -> bool:
    """Whether this is a function or module whose source we compile ourselves."""
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0] not in _KNOWN_TO_NUMBA
    return isinstance(value, FunctionType) and str(value.__module__).partition(".")[0] not in _KNOWN_TO_NUMBA


def is_jitted(value: object) -> bool:
    """Whether this is a user's own `@njit` function."""
    return type(value).__name__ == "CPUDispatcher"


def _is_opaque(value: Any) -> bool:
    """Whether it may hold code that cannot be read from here, as `@vectorize` and `@jitclass` do."""
    if isinstance(value, np.ufunc):
        return getattr(np, value.__name__, None) is not value
    home = type(value).__module__
    if home.startswith("numba."):
        is_a_type = home.startswith("numba.core.types")
        return not (is_a_type or str(getattr(value, "__module__", "")).startswith("pokermodel."))
    return not isinstance(value, Enum) and home.partition(".")[0] not in {*_KNOWN_TO_NUMBA, "pokermodel"}


def names_in(code: CodeType) -> list[str]:
    """The global and attribute names that code uses, with those of its inner functions."""
    inner = [name for item in code.co_consts if isinstance(item, CodeType) for name in names_in(item)]
    return sorted({*code.co_names, *inner})


def members(kind: type[Struct]) -> dict[str, Any]:
    """A record's methods, properties and constants."""
    found: dict[str, Any] = {}
    for base in reversed(kind.__mro__[: kind.__mro__.index(Struct)]):
        found |= vars(base)
    return {
        name: member
        for name, member in found.items()
        if isinstance(member, FunctionType | property | int | float)
        and not name.startswith("__")
        and name not in kind._layout
    }


def fingerprint(*values: object) -> str:
    digest = hashlib.sha256()
    _feed(
        lambda piece: digest.update(piece if isinstance(piece, bytes) else repr(piece).encode()),
        values,
        [],
        {},
    )
    return digest.hexdigest()[:24]


def _feed(add: Callable[[object], None], value: Any, names: list[str], seen: dict[int, int]) -> None:
    """Give `add` what identifies a value. Of a module, only the attributes among `names` count."""
    if type(value) in _PLAIN:
        add(value)
        return
    if isinstance(value, EntryPoint | _CACHED):
        value = value.__wrapped__
    if is_jitted(value):
        fixed = [] if value._can_compile else value.nopython_signatures
        add(repr((value.targetoptions, value.locals, fixed)))
        value = value.py_func
    if value is heed_stop:  # Its machine code is not made from its Python.
        value = value.__name__
    if isinstance(value, StructClass) or (isinstance(value, FunctionType) and is_ours(value)):
        if id(value) in seen:
            add(seen[id(value)])
            return
        seen[id(value)] = len(seen)
    if isinstance(value, np.ndarray):
        add((value.dtype, value.shape))
        add(value.tobytes())
    elif isinstance(value, ModuleType) and is_ours(value):
        for name in names:
            if name in vars(value):
                rest = [other for other in names if other != name]
                _feed(add, (name, getattr(value, name)), rest, seen)
    elif (parts := _parts(value)) is not None:
        add((type(value).__name__, len(parts)))
        inner_names = names_in(value.__code__) if isinstance(value, FunctionType) else names
        for item in parts:
            _feed(add, item, inner_names, seen)
    elif _is_opaque(value):  # So code that uses it is compiled anew in each process.
        _opaque[id(value)] = value
        add((_THIS_PROCESS, id(value)))
    elif isinstance(value, type | FunctionType | ModuleType):
        add((getattr(value, "__module__", None), value.__name__))
    else:
        add(value)


def _parts(value: Any) -> list[Any] | None:
    """The values that a compound one is made of."""
    if isinstance(value, FunctionType) and is_ours(value):
        scope = value.__globals__  # Evaluating a name, unlike looking it up, carries out a lazy import.
        used = {name: eval(name, scope) for name in names_in(value.__code__) if name in scope}
        closed = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__module__, value.__qualname__, value.__code__, value.__defaults__, used, closed]
    if isinstance(value, CodeType):
        arguments = inspect.getargs(value)
        return [value.co_code, value.co_exceptiontable, value.co_names, value.co_consts, arguments]
    if isinstance(value, StructClass):
        return [value.__qualname__, value._writable, value._layout, members(value)]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, type) and issubclass(value, ctypes.Array):
        return [value._type_, value._length_]
    if isinstance(value, type) and issubclass(value, Enum):
        return [value.__qualname__, *value]
    if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
        return [value.__qualname__, value._fields, value.__new__.__defaults__]
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, frozenset):
        return sorted(value, key=repr)
    return [*getattr(value, "_fields", ()), *value] if isinstance(value, tuple | list) else None
