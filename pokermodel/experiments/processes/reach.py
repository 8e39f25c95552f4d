"""All the data that users' classes can reach: through attributes, globals, closures and their own modules."""

import builtins
import ctypes
import dis
import functools
import hashlib
import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, GetSetDescriptorType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from pokermodel._compile.fingerprint import names_in
from pokermodel.experiments.user_code import is_installed

# Libraries that keep nothing for their callers, apart from the two global random generators.
_STATELESS = {
    *("abc", "array", "bisect", "builtins", "cmath", "collections", "copy", "copyreg", "dataclasses"),
    *("enum", "fractions", "functools", "future", "heapq", "itertools", "math", "mesa", "numbers", "numpy"),
    *("operator", "pokermodel", "random", "re", "reprlib", "statistics", "string", "types", "typing"),
}
# What leads to state by a way that cannot be followed.
_BLIND_BUILT_INS = {"open", "input", "breakpoint", "globals", "eval", "exec", "__import__"}
_BLIND_NAMES = {"strategy_class", "load_plugin", "__globals__", "__getstate__", "__reduce__", "__reduce_ex__"}
_CLASS_MACHINERY = {"_abc_impl", "_settings", "_layout", "_fields_", "__annotate__", "__annotate_func__"}


class Unwatchable(Exception):
    """The code reaches something whose changes could not be seen, such as a file or an unknown library."""


def variables_of(function: FunctionType) -> dict[str, object]:
    """The globals, enclosing variables and default arguments that a function uses."""
    code, known = function.__code__, function.__globals__
    used = {name: known[name] for name in names_in(code) if name in known}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            used[name] = cell.cell_contents
    return used | {
        f"{function.__name__}'s default arguments": (function.__defaults__, function.__kwdefaults__)
    }


def patchable(kind: type) -> dict[str, object]:
    """What a script may have set on one of our own classes: plain public data, and methods of its own."""
    if _package(kind.__module__) != "pokermodel":
        return {}
    return {
        name: value
        for name, value in vars(kind).items()
        if (name[0] != "_" and type(value) in (list, dict, set, bool, int, float, str))
        or (isinstance(value, FunctionType) and _package(_home(value)) not in _STATELESS)
    }


class Reach(pickle.Pickler):
    """Pickles users' code as the data that it uses. The pickle is only hashed, and could not be loaded."""

    def __init__(self, roots: list[Any]) -> None:
        self.modules: set[str] = set()  # The user's own.
        self._packages = {_package(root.__module__) for root in roots if isinstance(root, type)}
        self._hash = hashlib.sha256()
        super().__init__(SimpleNamespace(write=self._hash.update), pickle.HIGHEST_PROTOCOL)
        self.dump([roots, random.getstate(), np.random.get_state()])

    def digest(self) -> bytes:
        return self._hash.digest()

    def reducer_override(self, item: Any) -> Any:
        contents = NotImplemented if item is list else self._contents(item)
        return NotImplemented if contents is NotImplemented else (list, (), [contents])

    def _contents(self, item: Any) -> Any:
        """What stands for an object, unless its usual pickle will do."""
        if isinstance(item, ModuleType):
            return _members(item) if self._is_users(item.__name__) else item.__name__
        if isinstance(item, type):
            if item.__module__.strip("_") != "ctypes" and self._is_users(item.__module__):
                return _members(item), item.__bases__, type(item)
            return id(item), patchable(item)
        if isinstance(item, FunctionType):
            return self._function(item)
        if isinstance(item, property):
            return item.fget, item.fset, item.fdel
        if isinstance(item, staticmethod | classmethod):
            return item.__func__
        if isinstance(item, functools.cached_property):
            return item.func
        if isinstance(item, MappingProxyType):
            return dict(item)
        if isinstance(item, GetSetDescriptorType) or type(item).__name__ == "CField":
            return None
        if isinstance(item, ctypes.Structure | ctypes.Array):
            return item.__reduce__()[1]  # It refuses one that holds pointers.
        if isinstance(item, np.memmap) or hasattr(type(item), "cache_info"):
            raise Unwatchable
        self._is_users(type(item).__module__)
        if callable(item) and (home := getattr(item, "__module__", None)):
            self._is_users(home)
        return NotImplemented

    def _function(self, function: FunctionType) -> object:
        if not self._is_users(_home(function)):
            return id(function), vars(function)  # It may be a library's wrapper of a user's.
        steps = list(_instructions(function.__code__))
        read = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
        imported = {_package(step.argval) for step in steps if step.opname == "IMPORT_NAME"}
        if read & _BLIND_BUILT_INS or imported - _STATELESS or _BLIND_NAMES & {*names_in(function.__code__)}:
            raise Unwatchable
        built_ins = [vars(builtins).get(name) for name in sorted(read)]  # A notebook adds some of its own.
        return id(function.__code__), variables_of(function), vars(function), built_ins

    def _is_users(self, module: str) -> bool:
        """False for a library that is known to keep no state. Any other library is refused."""
        package = _package(module)
        if package in _STATELESS:
            return False
        if module not in self.modules and package not in {"main", *self._packages} and is_library(module):
            raise Unwatchable
        self.modules.add(module)
        return True


def is_library(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    return module.partition(".")[0] in sys.stdlib_module_names or bool(file and is_installed(file))


def _home(function: FunctionType) -> str:
    """The module that wrote it. A wrapper's `__module__` names that of the function that it wraps."""
    return str(function.__globals__.get("__name__"))


def _package(module: str) -> str:
    return module.partition(".")[0].strip("_")


def _members(owner: type | ModuleType) -> dict[str, object]:
    if _BLIND_NAMES.intersection(vars(owner)) and isinstance(owner, type):
        raise Unwatchable
    return {
        name: value
        for name, value in vars(owner).items()
        if name not in _CLASS_MACHINERY and (name[:2] != "__" or isinstance(value, FunctionType))
    }


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)
