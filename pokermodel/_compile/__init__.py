"""One source, two ways to run it: as plain Python, or compiled by Numba.

The rules of the game are ordinary functions over `Struct` records. `compiled` marks an entry point,
and whatever it calls is compiled with it. Strategies and learning rules are compiled on their own and
called through a `Hook`, which is a function pointer. So one compiled round serves every mix of strategies,
and can call plain Python too. Numba is imported only when something is first compiled or loaded.

Loop over seats with `short_range`, and mark a long phase `@not_inlined`. Both change only the speed.
`@compiled_when_needed` leaves a large part, such as equity after the flop, until a hand first reaches it.

Compiled code sees a record as a bare address, and relies on these rules:

- Python owns all memory. Compiled code counts no references. The `Run` and the `Lineup` keep alive every
  array, record and callback that it can reach. Never resize or replace an array while a `Span` shows it.
- Reading a record gives the record itself, and assigning one copies it. `row = state.rows[agent]` and
  `part(...)` share memory with their source, and must not outlive it.
- Each number has one name. The compiler is told that fields of different names never overlap, and that no
  field overlaps an item of an array of numbers. So never reach one number under two field names, or as both
  a field and an item, in one compiled function. Whole records may be copied as bytes.
- The engine's indices are not checked. Those in a strategy are, and its view is read-only.
- One thread at a time uses a `Run` or a `Lineup`. Another can end its play through `stop_when`.
"""

from pokermodel._compile.entry import cache_folder, compiled, compiled_when_needed, not_inlined
from pokermodel._compile.hooks import Hook, HookRunner, call
from pokermodel._compile.primitives import copy_bytes, part, prefetch, short_range
from pokermodel._compile.randomness import Generators, Rng
from pokermodel._compile.stopping import Stopped, heed_stop, stop_when, stoppable_pool
from pokermodel._compile.structs import Array, Ref, Span, Struct, array, grown, records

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
    "grown",
    "heed_stop",
    "not_inlined",
    "part",
    "prefetch",
    "records",
    "short_range",
    "stop_when",
    "stoppable_pool",
]
