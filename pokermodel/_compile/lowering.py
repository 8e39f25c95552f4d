"""Teaching Numba about records and spans: their types, fields, methods, items and loops."""

import ctypes
import functools
import operator
from collections.abc import Callable
from enum import Enum
from types import FunctionType
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    NativeValue,
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from pokermodel._compile.fingerprint import fingerprint, members
from pokermodel._compile.structs import Shape, Struct, StructClass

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
    def iterator_type(self) -> "_SpanIteratorType":
        return _SpanIteratorType(self)


class _SpanIteratorType(types.SimpleIteratorType):
    def __init__(self, span: SpanType) -> None:
        self.span = span
        super().__init__(f"iterator over {span}", span.item.type)


register_model(StructType)(models.OpaqueModel)


@register_model(SpanType)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: SpanType) -> None:
        super().__init__(manager, span, [("data", types.voidptr), ("length", types.int64)])


@register_model(_SpanIteratorType)
class _SpanIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: _SpanIteratorType) -> None:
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


def _item_of(element: Any, access: Access) -> Item:
    """Describe a ctypes type to Numba."""
    size = ctypes.sizeof(element)
    if isinstance(element, StructClass):
        return Item(struct_type(element, access), size, 0)
    if issubclass(element, ctypes.Array):
        return Item(SpanType(_item_of(element._type_, access), access), size, element._length_)
    return Item(_NUMBERS[element], size, 0)


WORD = ir.IntType(64)


def offset(builder: Any, pointer: Any, distance: Any) -> Any:
    return builder.gep(pointer, [WORD(distance) if isinstance(distance, int) else distance], inbounds=True)


def make_span(context: Any, builder: Any, kind: SpanType, data: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [data, length], context.get_value_type(kind))


def _tagged(builder: Any, access: Any, name: str) -> Any:
    """Tell LLVM that accesses under different names never overlap, so values can stay in registers."""
    module = builder.module
    kind = module.add_metadata([name, module.add_metadata(["pokermodel"]), WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, WORD(0)]))
    return access


def load(context: Any, builder: Any, pointer: Any, item: Item, name: str = "[]") -> Any:
    """The number at an address, or a handle on the record or array that is there."""
    if isinstance(item.type, StructType):
        return pointer
    if isinstance(item.type, SpanType):
        return make_span(context, builder, item.type, pointer, WORD(item.length))
    typed = builder.bitcast(pointer, context.get_data_type(item.type).as_pointer())
    return context.data_model_manager[item.type].from_data(
        builder, _tagged(builder, builder.load(typed), name)
    )


def store(
    context: Any, builder: Any, pointer: Any, item: Item, given: Any, value: Any, name: str = "[]"
) -> None:
    """Write a number, or copy a record."""
    if isinstance(item.type, StructType) and getattr(given, "label", None) == item.type.label:
        cgutils.raw_memmove(builder, pointer, value, WORD(item.size), 1, align=1)
    elif isinstance(item.type, StructType | SpanType) or (
        item.type == types.int64 and isinstance(given, types.Float)  # Python would keep the fraction.
    ):
        raise errors.TypingError(f"cannot store a {given} in a field of type {item.type}")
    else:
        typed = builder.bitcast(pointer, context.get_data_type(item.type).as_pointer())
        data = context.get_value_as_data(builder, item.type, context.cast(builder, value, given, item.type))
        _tagged(builder, builder.store(data, typed), name)


def locate(context: Any, builder: Any, kind: SpanType, span: Any, index: Any) -> Any:
    """The address of an item. Outside trusted code, indices behave as they do in Python."""
    if kind.period:
        index = builder.srem(index, WORD(kind.period))
    if kind.access is not Access.TRUSTED:
        length = builder.extract_value(span, 1)
        index = builder.select(builder.icmp_signed("<", index, WORD(0)), builder.add(index, length), index)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            context.call_conv.return_user_exc(builder, IndexError, ("invalid index",))
    return offset(builder, builder.extract_value(span, 0), builder.mul(index, WORD(kind.item.size)))


def _is_index(span: Any, index: Any) -> bool:
    return isinstance(span, SpanType) and isinstance(
        index, types.Integer | types.IntEnumMember | types.Boolean
    )


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        span, index = arguments
        return span.item.type(span, types.int64) if _is_index(span, index) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        span, index, value = arguments
        if _is_index(span, index) and span.access is not Access.READ_ONLY:
            return types.none(span, types.int64, types.unliteral(value))
        return None


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return types.int64(*arguments) if isinstance(arguments[0], SpanType) else None


@lower_builtin(operator.getitem, SpanType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    return load(context, builder, locate(context, builder, kind, *values), kind.item)


@lower_builtin(operator.setitem, SpanType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, _, given = signature.args
    store(context, builder, locate(context, builder, kind, *values[:2]), kind.item, given, values[2])
    return context.get_dummy_value()


@lower_builtin(len, SpanType)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@lower_builtin("getiter", SpanType)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.span = values[0]
    iterator.index = cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", _SpanIteratorType)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind = signature.args[0].span
    iterator = context.make_helper(builder, signature.args[0], value=values[0])
    index = builder.load(iterator.index)
    more = builder.icmp_signed("<", index, builder.extract_value(iterator.span, 1))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(load(context, builder, locate(context, builder, kind, iterator.span, index), kind.item))
        builder.store(builder.add(index, WORD(1)), iterator.index)


_argument_type: Any = functools.cache(struct_type)
typeof_impl.register(Struct)(lambda record, _: _argument_type(type(record)))


@unbox(StructType)
def _unbox(_: StructType, record: Any, c: Any) -> Any:
    buffer = c.pyapi.alloca_buffer()
    c.pyapi.get_buffer(record, buffer)
    pointer = c.builder.load(c.builder.bitcast(buffer, cgutils.voidptr_t.as_pointer()))  # Py_buffer.buf
    c.pyapi.release_buffer(buffer)
    return NativeValue(pointer)


@functools.cache
def _place(record: StructType, name: str) -> tuple[Shape, Item, int] | None:
    """A field's shape, its Numba type with what is needed to load it, and its offset."""
    if (field := record.kind._layout.get(name)) is None:
        return None
    item = _item_of(field.element, record.access)
    if field.shape is Shape.SPAN:
        item = item._replace(type=SpanType(item, record.access, field.period))
    return field.shape, item, field.offset


def _stored(context: Any, builder: Any, pointer: Any, kind: Any) -> Any:
    """The place where a Ref or Span itself is kept."""
    return builder.bitcast(pointer, context.get_value_type(kind).as_pointer())


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    record, given = signature.args
    place = _place(record, name)
    if place is None or record.access is Access.READ_ONLY:
        raise errors.TypingError(f"{record.kind.__name__}.{name} cannot be changed")
    shape, item, start = place
    pointer = offset(builder, values[0], start)
    if shape in (Shape.SPAN, Shape.REF):
        _tagged(builder, builder.store(values[1], _stored(context, builder, pointer, item.type)), name)
    else:
        store(context, builder, pointer, item, given, values[1], name)


def register_attributes(dispatcher_of: Callable[[Any], Any]) -> None:
    """Register attribute access. Methods and properties are compiled by `dispatcher_of`."""

    def call_type(typing: Any, function: Any, arguments: tuple[Any, ...], keywords: Any) -> Any:
        return types.Dispatcher(dispatcher_of(function)).get_call_type(typing, arguments, keywords)

    def emit_call(context: Any, builder: Any, function: Any, kinds: Any, values: Any) -> Any:
        result = dispatcher_of(function).overloads[tuple(kinds)]
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, result.signature, values)

    @functools.cache
    def method_type(record: StructType, name: str) -> Any:
        function = members(record.kind)[name]

        class Method(AbstractTemplate):
            key = (record, name)

            def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
                return call_type(self.context, function, (record, *arguments), keywords).as_method()

        @lower_builtin((record, name), record, types.VarArg(types.Any))
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit_call(context, builder, function, signature.args, values)

        return types.BoundFunction(Method, record)

    @infer_getattr
    class Attributes(AttributeTemplate):
        key = StructType

        def generic_resolve(self, record: StructType, name: str) -> Any:
            if place := _place(record, name):
                return place[1].type
            member = members(record.kind).get(name)
            if isinstance(member, property):
                return call_type(self.context, member.fget, (record,), {}).return_type
            if isinstance(member, FunctionType):
                return method_type(record, name)
            return None if member is None else self.context.resolve_value_type(member)

    @lower_getattr_generic(StructType)
    def get(context: Any, builder: Any, record: StructType, value: Any, name: str) -> Any:
        if (place := _place(record, name)) is None:
            member = members(record.kind)[name]
            if isinstance(member, property):
                return emit_call(context, builder, member.fget, [record], [value])
            return context.get_constant(context.typing_context.resolve_value_type(member), member)
        shape, item, start = place
        pointer = offset(builder, value, start)
        if shape in (Shape.SPAN, Shape.REF):
            return _tagged(builder, builder.load(_stored(context, builder, pointer, item.type)), name)
        return load(context, builder, pointer, item, name)


class _ShortRange(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("short range", types.int64)


@register_model(_ShortRange)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: _ShortRange) -> None:
        super().__init__(manager, kind, [(n, types.EphemeralPointer(types.int64)) for n in ("index", "stop")])


@intrinsic
def short_range(_: Any, stop: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        numbers = context.make_helper(builder, signature.return_type)
        numbers.index = cgutils.alloca_once_value(builder, WORD(0))
        numbers.stop = cgutils.alloca_once_value(builder, values[0])
        return numbers._getvalue()

    return _ShortRange()(types.int64), emit


@lower_builtin("iternext", _ShortRange)
@iternext_impl(RefType.UNTRACKED)
def _next_number(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    numbers = context.make_helper(builder, signature.args[0], value=values[0])
    index, stop = builder.load(numbers.index), builder.load(numbers.stop)
    more = builder.icmp_signed("<", index, stop)
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(index)
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), numbers.index)
        builder.store(_disguised(builder, stop), numbers.stop)


def _disguised(builder: Any, number: Any) -> Any:
    """The same number, by way of no instructions. LLVM leaves a loop alone if it cannot count the passes."""
    same = builder.asm(ir.FunctionType(WORD, [WORD]), "", "=r,0", [number], side_effect=False)
    set.update(same.attributes, ("readnone", "nounwind", "willreturn"))  # llvmlite's `add` lacks the last.
    return same
