"""Marking the entry points of compiled code."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs

F = TypeVar("F", bound=Callable[..., Any])


class EntryPoint:
    """A function that is compiled, or loaded from the cache, when it is first called."""

    __wrapped__: Callable[..., Any]

    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)

    @functools.cached_property
    def dispatcher(self) -> Callable[..., Any]:
        if compiling_is_off():
            return self.__wrapped__
        from pokermodel._compile.jit import entry_dispatcher

        return entry_dispatcher(self.__wrapped__)

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)

    def __reduce__(self) -> str:
        return self.__wrapped__.__qualname__


def compiled(function: F) -> F:
    """Compile a function, and the plain functions that it calls. It runs without the GIL."""
    return cast(F, EntryPoint(function))


def compiling_is_off() -> bool:
    """Numba's own switch, for stepping through everything in a debugger."""
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


def cache_folder() -> Path:
    """Where compiled code is kept between runs: outside the package, which may be read-only."""
    return Path(os.environ.get("POKERMODEL_CACHE") or platformdirs.user_cache_dir("pokermodel"))
