"""Python's C API, for compiled code that calls plain Python. None of this runs uncompiled.

An object is its address, and 0 means that an exception is set. Hold the interpreter's lock throughout.
"""

import ctypes
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from pokermodel._compile.lowering import WORD, offset

_OBJECT = _WHOLE = types.int64


def _function(name: str, result: Any, *arguments: Any) -> Any:
    return types.ExternalFunction(name, result(*arguments))


take_lock = _function("PyGILState_Ensure", types.intc)
give_lock = _function("PyGILState_Release", types.void, types.intc)
release = _function("Py_DecRef", types.void, _OBJECT)  # It ignores 0.
has_failed = _function("PyErr_Occurred", _OBJECT)
attribute = _function("PyObject_GetAttr", _OBJECT, _OBJECT, _OBJECT)
call_bare = _function("PyObject_CallNoArgs", _OBJECT, _OBJECT)
call_with = _function("PyObject_CallOneArg", _OBJECT, _OBJECT, _OBJECT)
list_item = _function("PyList_GetItem", _OBJECT, _OBJECT, _WHOLE)  # The list keeps the reference,
put_in_list = _function("PyList_SetItem", types.intc, _OBJECT, _WHOLE, _OBJECT)  # and takes this one.
new_int = _function("PyLong_FromLongLong", _OBJECT, _WHOLE)
as_float = _function("PyFloat_AsDouble", types.float64, _OBJECT)
as_wrapped_int = _function("PyLong_AsUnsignedLongLongMask", _WHOLE, _OBJECT)
as_clipped_int = _function("PyNumber_AsSsize_t", _WHOLE, _OBJECT, _OBJECT)  # Pass 0 second.
is_true = _function("PyObject_IsTrue", types.intc, _OBJECT)


def emit_data_of(builder: Any, record: Any) -> Any:
    """A ctypes object keeps the address of its data just after the header that every object has."""
    place = offset(builder, record, object.__basicsize__)
    return builder.load(builder.bitcast(place, cgutils.voidptr_t.as_pointer()))


def emit_is_int(context: Any, builder: Any, value: Any) -> Any:
    """Whether an object is an `int`, and not of a subclass such as `bool`."""
    place = offset(builder, value, object.__basicsize__ - ctypes.sizeof(ctypes.c_void_p))
    kind = builder.load(builder.bitcast(place, cgutils.voidptr_t.as_pointer()))
    return builder.icmp_unsigned("==", kind, context.get_python_api(builder).get_c_object("PyLong_Type"))


def emit_call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = cgutils.ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


@intrinsic
def is_int(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return emit_is_int(context, builder, builder.inttoptr(values[0], cgutils.voidptr_t))

    return types.boolean(_OBJECT), emit


@intrinsic
def record_in(_: Any, holder: Any, start: Any, like: Any) -> Any:
    """The record that lies `start` bytes into a ctypes object, and has the type of `like`."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = emit_data_of(builder, builder.inttoptr(values[0], cgutils.voidptr_t))
        return offset(builder, data, values[1])

    return like(_OBJECT, _WHOLE, like), emit


@intrinsic
def call_method(_: Any, owner: Any, name: Any, argument: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        pair = cgutils.alloca_once_value(builder, cgutils.pack_array(builder, [values[0], values[2]]))
        return emit_call(builder, "PyObject_VectorcallMethod", WORD, values[1], pair, WORD(2), WORD(0))

    return _OBJECT(_OBJECT, _OBJECT, _OBJECT), emit


@intrinsic
def raise_if(_: Any, failed: Any) -> Any:
    """Pass the exception that is set on to the Python that entered compiled code. This needs no lock."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        with cgutils.if_unlikely(builder, values[0]):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(types.boolean), emit
