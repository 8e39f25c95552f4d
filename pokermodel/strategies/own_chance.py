"""Warning of a user's code that draws random numbers which the seed does not decide."""

import dis
import functools
import os
import random
import secrets
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from pokermodel._compile.fingerprint import is_jitted, is_ours
from pokermodel.base.errors import warn

_MAKERS = (random.Random, np.random.default_rng, np.random.RandomState)  # These repeat, if given a seed.


@functools.cache
def warn_of_own_chance(kind: type, owner: str, instead: str = "view.random()") -> None:
    """The code is read, not watched, since compiled code has generators that Python cannot see."""
    members = [
        (name, member)
        for base in kind.__mro__
        if _is_users(base)
        for name, member in vars(base).items()
        if name != "explain"  # It decides nothing.
    ]
    seen: set[FunctionType] = set()
    if source := next((found for name, member in members for found in _sources(name, member, seen)), None):
        warn(f"{owner} uses {source}, so a seed will not repeat its play. Use {instead}.")


def _is_users(value: Any) -> bool:
    return str(value.__module__).partition(".")[0] not in ("pokermodel", "mesa", "builtins")


def _sources(name: str, value: Any, seen: set[FunctionType]) -> Iterator[str]:
    """The names of the unseeded generators that a value is, or that its code reaches."""
    if is_jitted(value):
        value = value.py_func
    elif isinstance(value, property | staticmethod | classmethod):
        value = value.fget if isinstance(value, property) else value.__func__
    generator = getattr(value, "__self__", value) if callable(value) else value
    if (
        isinstance(generator, random.Random | np.random.Generator | np.random.RandomState)
        or any(value is source for source in (os.urandom, random.SystemRandom))
        or (isinstance(value, FunctionType) and value.__module__ == secrets.__name__)
    ):
        yield name
    elif isinstance(value, FunctionType) and is_ours(value) and _is_users(value) and value not in seen:
        seen.add(value)
        cells = zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
        known = value.__globals__ | {free: _contents(cell) for free, cell in cells}
        for used, found, is_called_bare in _references(value.__code__, known):
            if is_called_bare and any(found is maker for maker in _MAKERS):
                yield f"{used}()"
            yield from _sources(used, found, seen)


def _contents(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def _references(code: CodeType, known: dict[str, Any]) -> Iterator[tuple[str, Any, bool]]:
    """Each dotted name that code reads, its value, and whether it is called with no argument."""
    name, value = "", None
    for step in dis.get_instructions(code):
        if (
            name
            and isinstance(value, ModuleType)
            and step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
        ):
            name, value = f"{name}.{step.argval}", getattr(value, step.argval, None)
        elif step.opname not in ("PUSH_NULL", "EXTENDED_ARG"):
            if name:
                yield name, value, step.opname in ("PRECALL", "CALL") and step.arg == 0
            if name and isinstance(value, ModuleType) and step.opname == "STORE_FAST":
                known = known | {f"local {step.argval}": value}
            name, value = _loaded(step, known)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _references(inner, known)


def _loaded(step: dis.Instruction, known: dict[str, Any]) -> tuple[str, Any]:
    if step.opname == "IMPORT_NAME":
        return step.argval, sys.modules.get(step.argval)
    if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
        return step.argval, known.get(step.argval)
    if step.opname.startswith("LOAD_FAST"):
        return str(step.argval), known.get(f"local {step.argval}")
    return "", None
