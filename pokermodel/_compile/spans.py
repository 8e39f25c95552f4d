"""Teaching Numba to index and loop over arrays and spans."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from pokermodel._compile.types import Access, Item, SpanIteratorType, SpanType, StructType

WORD = ir.IntType(64)


def offset(builder: Any, pointer: Any, distance: Any) -> Any:
    return builder.gep(pointer, [WORD(distance) if isinstance(distance, int) else distance], inbounds=True)


def make_span(context: Any, builder: Any, kind: SpanType, data: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [data, length], context.get_value_type(kind))


def tagged(builder: Any, access: Any, name: str) -> Any:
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
        builder, tagged(builder, builder.load(typed), name)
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
        tagged(builder, builder.store(data, typed), name)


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


@lower_builtin("iternext", SpanIteratorType)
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
