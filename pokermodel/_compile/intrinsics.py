"""The machine-code version of each function in `primitives`, of `heed_stop` and of wrapping arithmetic."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from pokermodel._compile import stopping
from pokermodel._compile.lowering import WORD, locate, make_span, offset, short_range
from pokermodel._compile.primitives import LEAST_COPY

_CACHE_LINE = 64  # Bytes.
INTRINSICS: dict[str, Any] = {"short_range": short_range}
_BELL = "pokermodel_bell"  # Code refers to it by name, since its address differs in every process.
binding.add_symbol(_BELL, ctypes.addressof(stopping.BELL))


def _twin(typer: Callable[..., Any]) -> None:
    INTRINSICS[typer.__name__] = intrinsic(typer)


@_twin
def wrapping_add(_: Any, first: Any, second: Any) -> Any:
    return types.int64(types.int64, types.int64), lambda _, builder, __, values: builder.add(*values)


@_twin
def wrapping_multiply(_: Any, first: Any, second: Any) -> Any:
    return types.int64(types.int64, types.int64), lambda _, builder, __, values: builder.mul(*values)


@_twin
def part(_: Any, span: Any, start: Any, length: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return make_span(context, builder, span, locate(context, builder, span, *values[:2]), values[2])

    return span(span, types.int64, types.int64), emit


@_twin
def copy_bytes(_: Any, target: Any, source: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        # Most records fit in the head, and a copy of fixed size needs no call and no branch on the size.
        target, source, size = values
        head = WORD(LEAST_COPY)
        # Atomic words are not merged into one wide store, from which a field would be slow to read back.
        for byte in range(0, LEAST_COPY, 8):
            to, origin = (builder.bitcast(offset(builder, at, byte), WORD.as_pointer()) for at in values[:2])
            builder.store_atomic(builder.load_atomic(origin, "unordered", 8), to, "unordered", 8)
        with cgutils.if_unlikely(builder, builder.icmp_signed(">", size, head)):
            cgutils.raw_memcpy(builder, target, source, size, 1, align=8)
        return context.get_dummy_value()

    return types.none(target, source, types.int64), emit


@_twin
def prefetch(_: Any, span: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, as_data = flag(0), flag(3), flag(1)
        start, last = locate(context, builder, span, *values), span.item.size - 1
        for byte in (*range(0, last, _CACHE_LINE), last):
            builder.call(function, [offset(builder, start, byte), for_reading, keep_close, as_data])
        return context.get_dummy_value()

    return types.none(span, types.int64), emit


@_twin
def heed_stop(_: Any) -> Any:
    return types.none(), lambda context, builder, *_: emit_heed_stop(context, builder)


def emit_heed_stop(context: Any, builder: Any) -> Any:
    bell = builder.module.globals.get(_BELL) or ir.GlobalVariable(builder.module, WORD, _BELL)
    ringing = builder.load_atomic(bell, "monotonic", align=8)
    with cgutils.if_unlikely(builder, cgutils.is_true(builder, ringing)):
        emit_python_call(context, builder, stopping.check_in)
    return context.get_dummy_value()


def emit_python_call(context: Any, builder: Any, function: Callable[..., Any], text: str = "") -> Any:
    """Call a module's function, and pass on its exception. Given a text, it must return a whole number."""
    python, number = context.get_python_api(builder), cgutils.alloca_once_value(builder, WORD(0))
    lock = python.gil_ensure()
    kind = ir.FunctionType(python.pyobj, [python.cstring])
    load = cgutils.get_or_insert_function(builder.module, kind, "PyImport_AddModule")
    module = builder.call(load, [context.insert_const_string(builder.module, function.__module__)])
    arguments = [python.string_from_string(context.insert_const_string(builder.module, text))] if text else []
    answer = python.call_method(module, function.__name__, arguments)
    if text:
        with builder.if_then(cgutils.is_not_null(builder, answer)):
            builder.store(python.long_as_longlong(answer), number)
    for value in (*arguments, answer):
        python.decref(value)
    python.gil_release(lock)
    with builder.if_then(cgutils.is_null(builder, answer)):
        context.call_conv.return_exc(builder)
    return builder.load(number)


@_twin
def call_c(_: Any, address: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = ir.FunctionType(WORD, [cgutils.voidptr_t] * 2)
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), values[1:])

    return types.int64(types.int64, first, second), emit


@_twin
def call_compiled(_: Any, address: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return emit_call_by_address(context, builder, values[0], (first, second), values[1:])

    return types.int64(types.int64, first, second), emit


def emit_call_by_address(context: Any, builder: Any, address: Any, kinds: Any, values: Any) -> Any:
    convention = context.call_conv
    kind = convention.get_function_type(types.int64, kinds)
    answer = cgutils.alloca_once(builder, WORD)
    exception = cgutils.alloca_once(builder, kind.args[1].pointee)
    code = builder.call(builder.inttoptr(address, kind.as_pointer()), [answer, exception, *values])
    status = convention._get_return_status(builder, code, builder.load(exception))
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return builder.load(answer)
