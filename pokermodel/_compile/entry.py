"""The functions through which Python enters compiled code, and the settings that govern compiling."""

import functools
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs

from pokermodel.base.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])
_NEWEST_TRIED = (0, 68)
_LONGEST_WAIT_SECONDS = 60


class UnsupportedNumba(InputError):
    """This package extends Numba through interfaces that any release of it may change."""

    def __str__(self) -> str:
        newest = ".".join(map(str, _NEWEST_TRIED))
        return (
            f"pokermodel cannot compile with Numba {version('numba')}. Install numba=={newest}.*, "
            "or run slowly with compiled=False (for a command, set NUMBA_DISABLE_JIT=1)."
        )


@contextmanager
def blaming_numba() -> Iterator[None]:
    """For importing Numba and compiling the engine. Both work in the releases that have been tried."""
    try:
        yield
    except UnsupportedNumba:
        raise
    except Exception as error:
        is_tried = tuple(map(int, version("numba").split(".")[:2])) <= _NEWEST_TRIED
        if is_tried and type(error).__module__.startswith("numba"):
            raise  # A fault in an edit to the engine, which Numba's own report explains.
        raise UnsupportedNumba from error


class EntryPoint:
    """A function that is compiled, or loaded from the cache, at its first call, which imports Numba."""

    __wrapped__: Callable[..., Any]

    def __init__(self, function: Callable[..., Any], *, deferred: bool = False) -> None:
        functools.update_wrapper(self, function)
        self.deferred = deferred  # Whether compiled callers too leave it until it is called.
        self._dispatcher: Callable[..., Any] | None = None

    @property
    def dispatcher(self) -> Callable[..., Any]:
        """Not a `cached_property`: in Python 3.11 that holds a lock, which deadlocks with the compiler's."""
        if self._dispatcher is None and not compiling_is_off():
            with blaming_numba():
                self._dispatcher = import_module(f"{__package__}.jit").entry_dispatcher(self.__wrapped__)
        return self._dispatcher or self.__wrapped__

    def __call__(self, *arguments: Any) -> Any:
        """Where Numba cannot compile it, it runs as Python, since `compiled=False` must still work."""
        try:
            return self.dispatcher(*arguments)
        except UnsupportedNumba as error:
            warnings.warn(str(error), stacklevel=1)
        self._dispatcher = self.__wrapped__
        return self.dispatcher(*arguments)

    def __reduce__(self) -> str:
        return self.__wrapped__.__qualname__


def compiled(function: F) -> F:
    """Compile a function, and the plain functions that it calls. It runs without the GIL."""
    return cast(F, EntryPoint(function))


def compiled_when_needed(function: F) -> F:
    """As `compiled`, but not as part of its callers, which may never reach it. It takes one record."""
    return cast(F, EntryPoint(function, deferred=True))


def not_inlined(function: F) -> F:
    """Keep a long loop's machine code apart from its caller's, so that it has the registers to itself."""
    vars(function)["inlined"] = False
    return function


def compiling_is_off() -> bool:
    """Numba's own switch, for stepping through everything in a debugger."""
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


def cache_folder() -> Path:
    """Where compiled code is kept between runs: outside the package, which may be read-only."""
    return Path(os.environ.get("POKERMODEL_CACHE") or platformdirs.user_cache_dir("pokermodel"))


@contextmanager
def sole_maker(path: Path) -> Iterator[None]:
    """Wait while another process makes this file of the cache, and then keep the others waiting.

    It only saves work, so the block still runs if there can be no lock, or the other process is stuck.
    """
    from filelock import FileLock  # A full cache never needs it.

    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            held.enter_context(FileLock(path.with_suffix(".lock"), timeout=_LONGEST_WAIT_SECONDS))
        yield
