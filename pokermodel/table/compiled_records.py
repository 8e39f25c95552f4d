"""Compiling a strategy or a learning rule: its `self` becomes a record, on which its methods are compiled."""

import ctypes
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, TypeVar, cast

from pokermodel._compile import Struct
from pokermodel._compile.structs import Lengths, Shape, StructClass
from pokermodel._compile.versions import UnsupportedNumba
from pokermodel.base import limits
from pokermodel.base.errors import StrategyError
from pokermodel.strategies.component import Component, family_head
from pokermodel.strategies.failures import place

C = TypeVar("C", bound=Component)
_PYTHON_ONLY = {"prepare", "explain", "_check", "_compilable"}
_WIDER = {"int": int, "float": float}


class Code(NamedTuple):
    record: type[Struct]
    addresses: dict[str, int]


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
