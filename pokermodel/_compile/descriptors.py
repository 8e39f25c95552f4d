"""Letting plain Python call the compiled versions of a record's properties and methods, at the speed of C.

Each becomes a C function in a descriptor, as the attributes of a built-in type are. Where the compiled
version raises, or is given anything but an `int`, the Python original answers, so errors read the same.
It also answers for a record that fails its own `_is_sound()`, since the engine's indices are not checked.
"""

import ctypes
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from pokermodel._compile.cpython import emit_call, emit_data_of, emit_is_int
from pokermodel._compile.entry import compiled
from pokermodel._compile.fingerprint import members
from pokermodel._compile.jit import inner_dispatcher
from pokermodel._compile.lowering import WORD, Access, StructType, offset, struct_type
from pokermodel._compile.structs import Shape, Struct

_OBJECT = cgutils.voidptr_t
_GETTER = ir.FunctionType(_OBJECT, [_OBJECT, _OBJECT])
_METHOD = ir.FunctionType(_OBJECT, [_OBJECT, _OBJECT.as_pointer(), WORD, _OBJECT])
_FASTCALL_WITH_KEYWORDS = 0x82
_ORIGINAL = "_python_{}"
_definitions: list[ctypes.Structure] = []  # A descriptor points into its definition.


class _Definition(ctypes.Structure):
    """Both `PyMethodDef` and `PyGetSetDef`, whose third field is the setter."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int64),
        ("doc", ctypes.c_char_p),
        ("closure", ctypes.c_void_p),
    )


def use_compiled_members(subclass: type[Struct], kind: type[Struct]) -> None:
    """Give a subclass the compiled version of each public member of `kind` that gives a number."""
    originals = _numeric_members(kind)
    addresses = np.zeros(len(originals), np.int64)
    _find_functions(kind(), addresses)
    signature = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.c_void_p)
    for (name, member), address in zip(originals.items(), addresses.tolist(), strict=True):
        is_method = not isinstance(member, property)
        flags, doc = _FASTCALL_WITH_KEYWORDS * is_method, (member.__doc__ or "").encode()
        _definitions.append(_Definition(name.encode(), address, flags, doc))
        describe = signature(("PyDescr_NewMethod" if is_method else "PyDescr_NewGetSet", ctypes.pythonapi))
        setattr(subclass, _ORIGINAL.format(name), member)
        setattr(subclass, name, describe(subclass, ctypes.addressof(_definitions[-1])))


def _function_of(member: Any) -> Callable[..., Any]:
    return member.fget if isinstance(member, property) else member  # type: ignore[return-value]


def _numeric_members(kind: type[Struct]) -> dict[str, Any]:
    def is_numeric(member: Any) -> bool:
        hints = dict(getattr(_function_of(member), "__annotations__", {}))
        result = hints.pop("return", None)
        return isinstance(result, type) and issubclass(result, int | float) and set(hints.values()) <= {int}

    return {name: each for name, each in members(kind).items() if name[0] != "_" and is_numeric(each)}


@compiled
def _find_functions(record: Struct, addresses: np.ndarray) -> None:
    _define_functions(record, addresses)


@intrinsic
def _define_functions(_: Any, record: StructType, addresses: Any) -> Any:
    """Define a C function for each numeric member, and store its address."""
    checked = struct_type(record.kind, Access.READ_ONLY)
    originals = _numeric_members(record.kind)
    codes = [_compile(_function_of(member), checked) for member in originals.values()]
    guard = _compile(members(record.kind)["_is_sound"], checked)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(addresses)(context, builder, values[1]).data
        for index, ((name, member), code) in enumerate(zip(originals.items(), codes, strict=True)):
            kind = _GETTER if isinstance(member, property) else _METHOD
            function = ir.Function(builder.module, kind, f"python_{name}")
            function.linkage = "internal"
            _emit_function(context, ir.IRBuilder(function.append_basic_block()), name, code, guard)
            builder.store(builder.ptrtoint(function, WORD), builder.gep(data, [WORD(index)]))
        return context.get_dummy_value()

    return types.none(record, addresses), emit


def _compile(function: Callable[..., Any], record: StructType) -> Any:
    arguments = (record, *[types.int64] * (len(inspect.signature(function).parameters) - 1))
    dispatcher = inner_dispatcher(function)
    dispatcher.compile(arguments)
    return dispatcher.overloads[arguments]


def _emit_function(context: Any, builder: Any, name: str, code: Any, guard: Any) -> None:
    python, (owner, *call) = context.get_python_api(builder), builder.function.args
    is_method, original = builder.function.ftype == _METHOD, builder.append_basic_block("original")

    def require(condition: Any) -> None:
        onward = builder.append_basic_block()
        builder.cbranch(condition, onward, original)
        builder.position_at_end(onward)

    def result_of(code: Any, arguments: list[Any]) -> Any:
        context.add_linking_libs([code.library])
        status, result = context.call_internal_no_propagate(builder, code.fndesc, code.signature, arguments)
        with cgutils.if_unlikely(builder, status.is_python_exc):
            builder.ret(_OBJECT(None))
        require(builder.not_(status.is_error))
        return result

    arguments = [emit_data_of(builder, owner)]
    for field in code.signature.args[0].kind._layout.values():
        if field.shape is Shape.REF:
            pointer = builder.bitcast(offset(builder, arguments[0], field.offset), _OBJECT.as_pointer())
            require(cgutils.is_not_null(builder, builder.load(pointer)))
    require(result_of(guard, arguments))
    if is_method:
        given, count, keywords = call
        wanted = len(code.signature.args) - 1
        require(builder.icmp_signed("==", count, WORD(wanted)))
        require(cgutils.is_null(builder, keywords))
        for index in range(wanted):
            value = builder.load(builder.gep(given, [WORD(index)]))
            require(emit_is_int(context, builder, value))
            overflow = cgutils.alloca_once(builder, cgutils.int32_t)
            arguments.append(emit_call(builder, "PyLong_AsLongLongAndOverflow", WORD, value, overflow))
            require(cgutils.is_null(builder, builder.load(overflow)))
    builder.ret(python.from_native_value(code.signature.return_type, result_of(code, arguments)))

    builder.position_at_end(original)
    answer = python.object_getattr_string(owner, _ORIGINAL.format(name))
    if is_method:
        method, answer = answer, emit_call(builder, "PyObject_Vectorcall", _OBJECT, answer, *call)
        python.decref(method)
    builder.ret(answer)
