"""The `@compiled` decorator. It leaves importing Numba until the function is first called."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from pokermodel._compile.entry import EntryPoint, blaming_numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Compile a function, and the plain functions that it calls. It runs without the GIL."""
    return cast(F, EntryPoint(function, _compile))


def compiled_when_needed(function: F) -> F:
    """As `compiled`, but not as part of its callers, which may never reach it. It takes one record."""
    entry = EntryPoint(function, _compile)
    entry.deferred = True
    return cast(F, entry)


def not_inlined(function: F) -> F:
    """Keep a long loop's machine code apart from its caller's, so that it has the registers to itself."""
    vars(function)["inlined"] = False
    return function


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    with blaming_numba():
        from pokermodel._compile.jit import entry_dispatcher

        return entry_dispatcher(function)
