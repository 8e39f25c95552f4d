"""Seating a compilable strategy: its `self` becomes a record, and its methods are compiled."""

import ctypes
import re
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, cast

from pokermodel._compile import Struct
from pokermodel._compile.hooks import compile_hook
from pokermodel._compile.structs import Lengths, Shape, StructClass
from pokermodel._compile.versions import UnsupportedNumba
from pokermodel.base import limits
from pokermodel.base.errors import StrategyError
from pokermodel.strategies.failures import place
from pokermodel.strategies.fields import fresh_copy, once_per_class, overridden_methods, own_fields
from pokermodel.strategies.strategy import Strategy, is_built_in
from pokermodel.strategies.view import View
from pokermodel.table.dealer import SelfReport, StrategyHooks, StrategyState

_PYTHON_ONLY = {"prepare", "explain", "_check", "_compilable"}
_WIDER = {"int": int, "float": float}


class _Code(NamedTuple):
    record: type[Struct]
    addresses: dict[str, int]


class CompiledPlayer:
    """A strategy that plays as machine code."""

    def __init__(self, prototype: Strategy, hooks: StrategyHooks) -> None:
        kind = type(prototype)
        self._prototype, self._hooks = prototype, hooks
        # A user's code is looked at anew each time, since a notebook may have changed what it refers to.
        self._record, addresses = (_compile_once if is_built_in(kind) else _compile)(kind)
        for name, address in addresses.items():
            getattr(hooks, name).address = address

    def set_initial_state(self) -> None:
        """Have every hand start from the prototype's present fields."""
        record = self._record()
        for name, value in vars(self._prototype).items():
            constant = vars(self._record).get(name)
            if isinstance(constant, int | float) and constant != value:
                raise TypeError(
                    f"{name} is compiled as a constant, so declare its type to set it: "
                    f"`{name}: {type(value).__name__} = {constant}`"
                )
        for name in record._layout:
            if hasattr(self._prototype, name):
                setattr(record, name, getattr(self._prototype, name))
        self._hooks.size = ctypes.sizeof(record)
        ctypes.memmove(ctypes.byref(self._hooks.initial_state), bytes(record), self._hooks.size)

    def current(self, state: StrategyState, seat: int) -> Strategy:
        """A Python copy of the strategy as it stands in a hand."""
        record, copy = self._record.from_buffer_copy(state), fresh_copy(self._prototype)
        for name, field in record._layout.items():
            if field.shape is not Shape.SPAN and name not in copy._settings:
                setattr(copy, name, getattr(record, name))
        return copy


def _compile(kind: type[Strategy]) -> _Code:
    fields = dict(own_fields(kind))
    while True:
        try:
            return _compile_with(kind, fields)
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
                    f"The strategy {kind.name} cannot be compiled: {_cause(error)}\n"
                    "Mend that, or remove @compilable to run it as plain Python."
                ) from error
            fields[narrow[1]] = _WIDER[narrow[2]]


def _compile_with(kind: type[Strategy], fields: dict[str, Any]) -> _Code:
    record = _record_of(kind, fields)
    limits.SCRATCH_BYTES.check(ctypes.sizeof(record))
    addresses = {
        name: compile_hook(getattr(kind, name), record, View, guarded=True, answers=name == "act")
        for name in overridden_methods(kind)
    }
    return _Code(record, addresses)


_compile_once = once_per_class(_compile)


def _record_of(kind: type[Strategy], fields: dict[str, Any]) -> type[Struct]:
    namespace: dict[str, Any] = {"__annotations__": fields, "__module__": kind.__module__}
    namespace["_object_fields"] = tuple(fields)
    for name in dir(kind):
        member = getattr(kind, name)
        is_code = isinstance(member, FunctionType | property | int | float) and name not in fields
        is_own = not name.startswith("__") and name not in _PYTHON_ONLY and name not in SelfReport._layout
        if isinstance(member, Lengths) or (
            is_code and is_own and member is not getattr(Strategy, name, None)
        ):
            namespace[name] = member
    return cast(type[Struct], StructClass(kind.__name__, (SelfReport,), namespace))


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
    if complaint.startswith("Cannot cast array"):
        complaint = "Only `prepare` can give a Span its array"
    if found := re.search(r'File "(.*)", line (\d+)', text):
        return complaint.replace(found[1], Path(found[1]).name)[:200] + place(found[1], found[2])
    return complaint[:200]
