"""Sharing a first compile with another process. Numba uses one core, and the two meet in the disk cache."""

import multiprocessing
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import Any

from pokermodel._compile.entry import cache_folder, compiling_is_off
from pokermodel.base.slices import usable_cores

_HELPER = f"import sys; sys.path[:] = sys.argv[3:]; from {__name__} import serve; serve(*sys.argv[1:3])"
_first_time = True


@contextmanager
def compiling_beside(entry: Any, rest: Callable[[], object]) -> Iterator[None]:
    """Unless it is cached, compile a `compiled` function of records while another process calls `rest`.

    The block then loads what that process has finished, and compiles the remainder, so it never waits.
    """
    global _first_time
    wanted, _first_time = _first_time and _has_a_core_to_spare(), False
    with ExitStack() as stack:
        if wanted:
            with suppress(Exception):  # The usual way of compiling copes, or explains.
                _share(entry, rest, stack)
        yield


def _has_a_core_to_spare() -> bool:
    has_python = bool(sys.executable) and not getattr(sys, "frozen", False)
    return has_python and usable_cores() > 1 and not (compiling_is_off() or multiprocessing.parent_process())


def _share(entry: Any, rest: Callable[[], object], stack: ExitStack) -> None:
    dispatcher = entry.dispatcher
    from pokermodel._compile.jit import record_types  # It imports Numba.

    arguments = record_types(entry)
    if dispatcher.is_cached(arguments):
        return
    cache_folder().mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-c", _HELPER, rest.__module__, rest.__name__, *map(str, sys.path)]
    quiet = subprocess.DEVNULL
    helper = stack.enter_context(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))
    stack.callback(helper.kill)
    dispatcher.compile(arguments)


def serve(module: str, name: str) -> None:
    global _first_time
    _first_time = False
    getattr(import_module(module), name)()
