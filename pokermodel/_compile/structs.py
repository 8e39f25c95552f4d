"""Records with named fields that Python and compiled code read alike."""

import ctypes
import functools
import inspect
from collections.abc import Callable, Iterator
from enum import Enum, IntEnum, auto
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, NamedTuple, TypeVar, get_args, get_origin

if TYPE_CHECKING:
    import numpy as np

T = TypeVar("T")

# The array that each of a learning rule's methods must change in place, by its position after `self`.
WRITTEN_ARGUMENT = {"start": 1, "update": 1, "choose": 2}
NOT_IN_PLACE = "assigning to `{0}` changes nothing for the agent. Change it in place, as in `{0}[k] = ...`"


class Shape(Enum):
    """How a field holds its element."""

    VALUE = auto()
    ARRAY = auto()
    SPAN = auto()
    REF = auto()


class Array(Generic[T]):
    """A field of fixed length, declared as `counts: Array[float] = array(17)`. Arrays can nest."""

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...


class Span(Array[T]):
    """A field that points to a NumPy array, seen as flat. The record keeps the array alive."""

    if TYPE_CHECKING:

        def __get__(self, record: object, owner: object) -> "Span[T]": ...
        def __set__(self, record: object, items: Any) -> None: ...


Ref = Annotated[T, Shape.REF]
"""A field that points to another record."""


class Lengths(tuple[int, ...]):
    """What `array` returns."""


def array(*lengths: int) -> Any:
    """The length of an `Array` field: one number for each level of nesting. It starts as zeros."""
    return Lengths(lengths)


class Field(NamedTuple):
    """A field's shape, and the ctypes type of what it holds."""

    shape: Shape
    element: Any
    offset: int = 0
    period: int = 0  # A Span that is annotated with one takes its indices modulo this.

    @property
    def storage(self) -> Any:
        if self.shape is Shape.SPAN:
            return _SpanStorage
        return ctypes.POINTER(self.element) if self.shape is Shape.REF else self.element


class _Owner(ctypes.Structure):
    """Sits at an array's address and holds the array. ctypes keeps alive whatever a field points to."""

    _fields_ = ()


class _SpanStorage(ctypes.Structure):
    _fields_ = (("start", ctypes.POINTER(_Owner)), ("length", ctypes.c_int64))


def _span_of(items: object, address: int, length: int) -> _SpanStorage:
    owner = _Owner.from_address(address)
    owner.items = items
    return _SpanStorage(ctypes.pointer(owner), length)


def _refusing_overflow(store: Callable[[Any, Any, Any], None]) -> Callable[[Any, Any, Any], None]:
    """ctypes would keep the lowest 64 bits of a larger number, and say nothing."""

    def checked(self: Any, place: Any, value: Any) -> None:
        if type(value) is int and not -(2**63) <= value < 2**63:
            raise OverflowError("a whole number past 64 bits cannot be kept in a Struct or an Array")
        store(self, place, value)

    return checked


@functools.cache
def items_of(element: Any, length: int) -> Any:
    """A ctypes array type that prints as a list."""
    members = {"_type_": element, "_length_": length, "__repr__": lambda items: repr(list(items))}
    if element is ctypes.c_int64:
        members["__setitem__"] = _refusing_overflow(ctypes.Array.__setitem__)
    return type("Array", (ctypes.Array,), members)


def field_of(annotation: Any, default: Any = None) -> Field:
    """The field that an annotation declares."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated and arguments[1] is not Shape.REF:
        return field_of(arguments[0])._replace(period=arguments[1])
    if origin is Annotated:
        return Field(Shape.REF, arguments[0])
    if origin is Span:
        return Field(Shape.SPAN, field_of(arguments[0]).element)
    if origin is Array:
        if not isinstance(default, Lengths) or not default:
            raise TypeError("an Array needs its length, as in `counts: Array[int] = array(4)`")
        return Field(Shape.ARRAY, items_of(field_of(arguments[0], Lengths(default[1:])).element, default[0]))
    if isinstance(annotation, StructClass):
        return Field(Shape.VALUE, annotation)
    if annotation is bool or annotation is float:
        return Field(Shape.VALUE, ctypes.c_bool if annotation is bool else ctypes.c_double)
    if annotation is int or (isinstance(annotation, type) and issubclass(annotation, IntEnum)):
        return Field(Shape.VALUE, ctypes.c_int64)
    raise TypeError(f"a field holds an int, float, bool, IntEnum, Struct or Array, not {annotation!r}")


def is_class_variable(annotation: Any) -> bool:
    return ClassVar in (annotation, get_origin(annotation))


def _pointer_property(stored: str, field: Field) -> property:
    """Show a Ref as the record that it points to, and a Span as a ctypes array."""
    if field.shape is Shape.REF:
        return property(
            lambda self: getattr(self, stored).contents,
            lambda self, record: setattr(self, stored, ctypes.pointer(record)),
        )
    size = ctypes.sizeof(field.element)

    def get(self: "Struct") -> Any:
        span = getattr(self, stored)
        items = (field.element * span.length).from_address(ctypes.c_int64.from_buffer(span).value)
        items.record = self  # So that the array outlives this view of it.
        return items

    def set_(self: "Struct", items: Any) -> None:
        if isinstance(items, ctypes.Array):
            setattr(self, stored, _span_of(items, ctypes.addressof(items), len(items)))
        elif items.dtype == dtype_of(field.element) and items.flags.c_contiguous:
            setattr(self, stored, _span_of(items, items.ctypes.data, items.nbytes // size))
        else:
            raise TypeError(f"a Span needs a contiguous array of {field.element.__name__}")

    return property(get, set_)


_StructureClass: Any = type(ctypes.Structure)


class StructClass(_StructureClass):
    """Lays a class out from its annotations."""

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> None:
        super().__init__(name, bases, namespace)
        own = {
            field: field_of(annotation, namespace.get(field))
            for field, annotation in inspect.get_annotations(cls, eval_str=True).items()
            if not is_class_variable(annotation)
        }
        for field in own:
            if namespace.get(field) and not isinstance(namespace[field], Lengths):
                raise TypeError(f"{name}.{field} cannot have a default: a Struct starts as zeros")
        pointers = {field for field in own if own[field].shape in (Shape.SPAN, Shape.REF)}
        stored = {field: f"{field}__" if field in pointers else field for field in own}
        cls._fields_ = [(stored[field], own[field].storage) for field in own]
        placed = {field: own[field]._replace(offset=getattr(cls, stored[field]).offset) for field in own}
        cls._layout = getattr(cls, "_layout", {}) | placed
        if not cls.__module__.startswith("pokermodel."):
            cls.__setattr__ = _refusing_overflow(ctypes.Structure.__setattr__)  # type: ignore[method-assign,assignment]
        for field in pointers:
            setattr(cls, field, _pointer_property(stored[field], own[field]))


if TYPE_CHECKING:

    class Struct(ctypes.Structure):
        _layout: ClassVar[dict[str, Field]]
        _writable: ClassVar[bool]

else:

    class Struct(ctypes.Structure, metaclass=StructClass):
        """A record of annotated fields, all zero at first. Its methods and properties compile with it."""

        # A record that stays writable when it is reached through a read-only one.
        _writable: ClassVar[bool] = False

        def __repr__(self) -> str:
            held = (name for name, field in self._layout.items() if field.shape in (Shape.VALUE, Shape.ARRAY))
            shown = (f"{name}={_field_text(self, name)}" for name in held if not name.startswith("_"))
            return f"{type(self).__name__}({', '.join(shown)})"


def _field_text(record: "Struct", name: str) -> str:
    """A field's value. An IntEnum is stored as a bare number, and shown by its name."""
    value = getattr(record, name)
    kind = next(
        filter(None, (inspect.get_annotations(base).get(name) for base in type(record).__mro__)), None
    )
    members: Any = kind if isinstance(kind, type) and issubclass(kind, IntEnum) else ()
    return next((member.name for member in members if member == value), repr(value))


@functools.cache
def dtype_of(element: Any) -> "np.dtype[Any]":
    """NumPy's own conversion from ctypes would leave out the fields that a record inherits."""
    import numpy as np

    if issubclass(element, ctypes.Array):
        return np.dtype((dtype_of(element._type_), element._length_))
    if not isinstance(element, StructClass):
        return np.dtype(element)
    fields = element._layout
    if any(field.shape in (Shape.SPAN, Shape.REF) for field in fields.values()):
        raise TypeError(f"{element.__name__} points to other memory, so it cannot be kept in an array")
    formats, offsets = zip(
        *((dtype_of(field.element), field.offset) for field in fields.values()), strict=True
    )
    layout: Any = {
        "names": list(fields),
        "formats": formats,
        "offsets": offsets,
        "itemsize": ctypes.sizeof(element),
    }
    return np.dtype(layout, align=True)


def records(kind: type[Struct], shape: int | tuple[int, ...]) -> "np.ndarray[Any, Any]":
    """A NumPy array of zeroed records, with a named column for each field."""
    import numpy as np

    return np.zeros(shape, dtype=dtype_of(kind))


def grown(rows: "np.ndarray[Any, Any]", length: int) -> "np.ndarray[Any, Any]":
    """A longer copy, whose new rows are zeros. Every `Span` of the old array must be pointed at it."""
    import numpy as np

    longer = np.zeros((length, *rows.shape[1:]), rows.dtype)
    longer[: len(rows)] = rows
    return longer
