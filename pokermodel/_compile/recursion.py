"""Turning a user's endless recursion into an error, where compiled code would overrun its stack and crash."""

import ctypes
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils

from pokermodel._compile.spans import WORD

_MOST_BYTES = 500_000  # Half of the smallest usual stack, and room for thousands of calls.
_KEY = "pokermodel_stack_top"  # Under this key, each thread keeps the highest place at which it has recursed.

_allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
_address = _allocate()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_address))
binding.add_symbol(_KEY, _address)


def emit_depth_check(context: Any, builder: Any) -> None:
    module, pointer = builder.module, cgutils.voidptr_t
    key = module.globals.get(_KEY) or ir.GlobalVariable(module, pointer.pointee, _KEY)
    get = cgutils.get_or_insert_function(module, ir.FunctionType(pointer, [pointer]), "PyThread_tss_get")
    put = cgutils.get_or_insert_function(
        module, ir.FunctionType(ir.IntType(32), [pointer, pointer]), "PyThread_tss_set"
    )
    here = cgutils.alloca_once(builder, pointer.pointee)
    depth = builder.sub(builder.ptrtoint(builder.call(get, [key]), WORD), builder.ptrtoint(here, WORD))
    with cgutils.if_unlikely(builder, builder.icmp_signed("<", depth, WORD(0))):
        builder.call(put, [key, here])
    with cgutils.if_unlikely(builder, builder.icmp_signed(">", depth, WORD(_MOST_BYTES))):
        context.call_conv.return_user_exc(builder, RecursionError, ("maximum recursion depth exceeded",))
