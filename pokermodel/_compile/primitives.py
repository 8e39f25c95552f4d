"""The few operations that cannot be compiled from their Python. `intrinsics` has their machine code."""

import ctypes
import functools
from typing import Any, TypeVar

from pokermodel._compile.structs import Array, Span, Struct, items_of

T = TypeVar("T")
C_HOOK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
LEAST_COPY = 64


def part(span: Array[T], start: int, length: int) -> Span[T]:
    """A stretch of a span, sharing its memory."""
    items: Any = span
    if not start and 0 <= length <= len(items):  # Plain Python strategies read such parts at every turn.
        return _beginning(items._type_, length).__get__(items)
    return items_of(items._type_, length).from_buffer(items, start * ctypes.sizeof(items._type_))


@functools.cache
def _beginning(element: Any, length: int) -> Any:
    return overlay(items_of(element, length), 0)


def overlay(kind: Any, start: int) -> Any:
    """A descriptor that shows any ctypes object, from byte `start` on, as this type. It checks no size."""
    fields = [("before", ctypes.c_char * start), ("field", kind)]
    return vars(type("Overlay", (ctypes.Structure,), {"_fields_": fields}))["field"]


def copy_bytes(target: Struct, source: Struct, size: int) -> None:
    """Copy the first `size` bytes of one record over another, or LEAST_COPY if that is more."""
    ctypes.memmove(ctypes.addressof(target), ctypes.addressof(source), max(size, LEAST_COPY))


def prefetch(span: Any, index: int) -> None:
    """Tell the processor that an item of a span will be needed soon."""


def short_range(stop: int) -> range:
    """`range`, for a loop of a few passes, such as one over the seats.

    The compiler prepares other loops for hundreds of passes, at a cost of more than a short one takes.
    """
    return range(stop)


def call_c(address: int, first: Struct, second: Struct) -> int:
    """Call a C function of two records."""
    return C_HOOK(address)(ctypes.addressof(first), ctypes.addressof(second))


def call_compiled(address: int, first: Struct, second: Struct) -> int:
    """Call a compiled function of two records, passing on its exception."""
    raise TypeError("Only compiled code can call a compiled hook.")
