"""One source, two ways to run it: as plain Python, or compiled by Numba.

The rules of the game are ordinary functions over `Struct` records. `compiled` marks an entry point,
and whatever it calls is compiled with it. Strategies and learning rules are compiled on their own and
reached through a `Hook`, so one round loop serves every mix, and a hook may as well be plain Python.
Numba is imported only when something is first compiled or loaded from the cache.
"""

from ._entry import cache_folder, compiled
from ._hooks import Hook, Hooks, call
from ._primitives import copy_bytes, part, prefetch, wrapping_add, wrapping_multiply
from ._structs import Array, Ref, Span, Struct, array, records

__all__ = [
    "Array",
    "Hook",
    "Hooks",
    "Ref",
    "Span",
    "Struct",
    "array",
    "cache_folder",
    "call",
    "compiled",
    "copy_bytes",
    "part",
    "prefetch",
    "records",
    "wrapping_add",
    "wrapping_multiply",
]
