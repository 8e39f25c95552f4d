"""Calling a `compiled_when_needed` function from compiled code, which asks Python for its address once."""

from importlib import import_module
from typing import Any, get_type_hints

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from pokermodel._compile.entry import EntryPoint
from pokermodel._compile.intrinsics import emit_call_by_address, emit_python_call
from pokermodel._compile.spans import WORD
from pokermodel._compile.types import struct_type


def address_of(path: str) -> int:
    """Compile or load the function at `module:name`."""
    module, name = path.split(":")
    entry = getattr(import_module(module), name)
    return machine_code(entry.dispatcher, record_types(entry))


def record_types(entry: EntryPoint) -> tuple[Any, ...]:
    """Numba's types for the arguments of a `compiled` function that takes only records."""
    hints = get_type_hints(entry.__wrapped__)
    return tuple(struct_type(kind) for name, kind in hints.items() if name != "return")


def machine_code(dispatcher: Any, arguments: tuple[Any, ...], returns: Any = None) -> int:
    """The address of a function's code for these types."""
    dispatcher.compile(arguments if returns is None else returns(*arguments))
    result = dispatcher.overloads[arguments]
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def deferred_call(entry: EntryPoint) -> Any:
    """What stands for the function in compiled code."""
    path = f"{entry.__wrapped__.__module__}:{entry.__wrapped__.__name__}"

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        known = ir.GlobalVariable(builder.module, WORD, builder.module.get_unique_name("address"))
        known.initializer, known.linkage = WORD(0), "internal"
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(known))):
            builder.store(emit_python_call(context, builder, address_of, path), known)
        emit_call_by_address(context, builder, builder.load(known), signature.args, values)
        return context.get_dummy_value()

    return intrinsic(lambda _, record: (types.none(record), emit))
