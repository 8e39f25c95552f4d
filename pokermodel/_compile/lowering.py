"""Teaching Numba to read and write records, and to call their methods."""

import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import cgutils, errors, types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    typeof_impl,
    unbox,
)

from pokermodel._compile.fingerprint import members
from pokermodel._compile.spans import load, offset, store, tagged
from pokermodel._compile.structs import Shape, Struct
from pokermodel._compile.types import Access, Item, StructType, field_type, item_of, struct_type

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
    item = item_of(field.element, record.access)._replace(type=field_type(field, record.access))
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
        tagged(builder, builder.store(values[1], _stored(context, builder, pointer, item.type)), name)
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
            return tagged(builder, builder.load(_stored(context, builder, pointer, item.type)), name)
        return load(context, builder, pointer, item, name)
