"""C's `read` and `write`, with which compiled code uses a pipe and holds no lock. Neither runs uncompiled.

Each takes a file descriptor, an address and a size, and returns how many bytes it moved, or -1.
"""

import ctypes
import sys
from typing import Any

from llvmlite import binding
from numba.core import types


def _from_c(name: str) -> Any:
    function = ctypes.CDLL("ucrtbase")[f"_{name}"] if sys.platform == "win32" else ctypes.CDLL(None)[name]
    binding.add_symbol(symbol := f"pokermodel_{name}", ctypes.cast(function, ctypes.c_void_p).value)
    return types.ExternalFunction(symbol, types.intc(types.intc, types.int64, types.int64))


read, write = _from_c("read"), _from_c("write")
