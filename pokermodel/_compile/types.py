"""Numba's types for records and spans. A record is one pointer, with no reference count."""

import ctypes
import functools
from enum import Enum
from typing import Any, NamedTuple

from numba.core import types
from numba.extending import models, register_model

from pokermodel._compile.fingerprint import fingerprint
from pokermodel._compile.structs import Field, Shape, Struct, StructClass

_NUMBERS = {ctypes.c_int64: types.int64, ctypes.c_double: types.float64, ctypes.c_bool: types.boolean}

# Types are pickled into the cache, so they name their class instead of holding it.
_classes: dict[str, type[Struct]] = {}


class Access(Enum):
    """What code may do with a record, and with all that it reaches through it."""

    TRUSTED = "trusted"
    CHECKED = "checked"
    READ_ONLY = "read-only"


class StructType(types.Type):
    def __init__(self, label: str, access: Access) -> None:
        self.label, self.access = label, access
        super().__init__(f"{access.value} {label}")

    @property
    def kind(self) -> type[Struct]:
        return _classes[self.label]


class Item(NamedTuple):
    """The Numba type of a span's items, their size in bytes, and their length if they are arrays."""

    type: Any
    size: int
    length: int


class SpanType(types.IterableType):
    """An `Array` or a `Span`: an address and a length."""

    def __init__(self, item: Item, access: Access, period: int = 0) -> None:
        self.item, self.access, self.period = item, access, period
        wrapping = f" modulo {period}" if period else ""
        super().__init__(f"{access.value} array of {item.type} ({item.size} bytes each){wrapping}")

    @property
    def iterator_type(self) -> "SpanIteratorType":
        return SpanIteratorType(self)


class SpanIteratorType(types.SimpleIteratorType):
    def __init__(self, span: SpanType) -> None:
        self.span = span
        super().__init__(f"iterator over {span}", span.item.type)


register_model(StructType)(models.OpaqueModel)


@register_model(SpanType)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: SpanType) -> None:
        super().__init__(manager, span, [("data", types.voidptr), ("length", types.int64)])


@register_model(SpanIteratorType)
class _SpanIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: SpanIteratorType) -> None:
        super().__init__(
            manager, iterator, [("span", iterator.span), ("index", types.EphemeralPointer(types.int64))]
        )


@functools.cache
def _label(kind: type[Struct]) -> str:
    label = f"{kind.__name__}_{fingerprint(kind)[:12]}"
    _classes[label] = kind
    return label


def struct_type(kind: type[Struct], access: Access = Access.TRUSTED) -> StructType:
    return StructType(
        _label(kind), Access.CHECKED if kind._writable and access is Access.READ_ONLY else access
    )


def item_of(element: Any, access: Access) -> Item:
    """Describe a ctypes type to Numba."""
    size = ctypes.sizeof(element)
    if isinstance(element, StructClass):
        return Item(struct_type(element, access), size, 0)
    if issubclass(element, ctypes.Array):
        return Item(SpanType(item_of(element._type_, access), access), size, element._length_)
    return Item(_NUMBERS[element], size, 0)


def field_type(field: Field, access: Access) -> Any:
    item = item_of(field.element, access)
    return SpanType(item, access, field.period) if field.shape is Shape.SPAN else item.type
