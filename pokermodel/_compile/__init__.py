"""One source, two ways to run it: as plain Python, or compiled by Numba.

The rules of the game are ordinary functions over `Struct` records. `compiled` marks an entry point,
and whatever it calls is compiled with it. Strategies and learning rules are compiled on their own and
called through a `Hook`, which is a function pointer. So one compiled round serves every mix of strategies,
and can call plain Python too. Numba is imported only when something is first compiled or loaded.
"""

from pokermodel._compile.decorator import compiled, compiled_when_needed, not_inlined
from pokermodel._compile.entry import cache_folder
from pokermodel._compile.hooks import Hook, HookRunner, call
from pokermodel._compile.primitives import copy_bytes, part, prefetch, short_range
from pokermodel._compile.randomness import Generators, Rng
from pokermodel._compile.stopping import Stopped, heed_stop, stop_when, stoppable_pool
from pokermodel._compile.structs import Array, Ref, Span, Struct, array, records

__all__ = [
    "Array",
    "Generators",
    "Hook",
    "HookRunner",
    "Ref",
    "Rng",
    "Span",
    "Stopped",
    "Struct",
    "array",
    "cache_folder",
    "call",
    "compiled",
    "compiled_when_needed",
    "copy_bytes",
    "heed_stop",
    "not_inlined",
    "part",
    "prefetch",
    "records",
    "short_range",
    "stop_when",
    "stoppable_pool",
]
