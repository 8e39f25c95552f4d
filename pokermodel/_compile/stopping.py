"""Stopping play from outside: by Ctrl-C, or from another thread with `stop_when`.

Compiled code cannot hear Python, so it looks at one number, the bell, after each decision and in each
pass of a user's loop. A background thread rings it, and compiled code then calls `check_in`, which may raise.
"""

import ctypes
import functools
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import Any

Condition = Callable[[], bool]
BELL = ctypes.c_int64()
_SECONDS_A_RING = 0.1
_RINGS_BEFORE_FORCE = 3


class Stopped(BaseException):
    """Play was asked to stop. It is not an Exception, so code that handles its own errors lets it pass."""


@dataclass(slots=True)
class _Work:
    describe: Callable[[], str]
    conditions: tuple[Condition, ...]
    rings: int = 0  # How often it has been called to stop.


_conditions: ContextVar[tuple[Condition, ...]] = ContextVar("conditions", default=())
_work: dict[int, _Work] = {}  # By thread.
_called: set[int] = set()  # The threads for which the bell is ringing.


@contextmanager
def stop_when(condition: Condition) -> Iterator[None]:
    """Any run or match played in this block raises `Stopped` soon after the condition comes true.

    Another thread asks the condition, so it should be quick and safe there, like an Event's `is_set`.
    """
    token = _conditions.set((*_conditions.get(), condition))
    try:
        yield
    finally:
        _conditions.reset(token)


@contextmanager
def stoppable_pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    """Threads whose play stops when the caller's would, and when the block is left."""
    left = threading.Event()
    with stop_when(left.is_set):
        context = copy_context()
    pool = ThreadPoolExecutor(
        workers, initializer=lambda: [name.set(value) for name, value in context.items()]
    )
    try:
        yield pool
    except KeyboardInterrupt as interrupt:
        _note_work(interrupt)
        raise
    finally:
        left.set()
        pool.shutdown(cancel_futures=True)


def run_stoppably(describe: Callable[[], str], function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function that plays. At any moment, `describe()` says whose code it is running, or nothing."""
    _start_ringing()
    thread, work = threading.get_ident(), _Work(describe, _conditions.get())
    if work.conditions and _is_unwanted(work):
        raise Stopped
    outer = _work.get(thread)
    try:
        _work[thread] = work
        return function(*arguments)
    except KeyboardInterrupt as interrupt:
        _note_work(interrupt)
        raise
    finally:
        if outer:
            _work[thread] = outer
        else:
            _work.pop(thread, None)


def at_work() -> str:
    """A sentence on whose code is running now, in any thread, or nothing."""
    names = sorted({work.describe() for work in list(_work.values())} - {""})
    return f"At work: {', '.join(names)}." if names else ""


def stop_all() -> None:
    """Stop whatever is being played now, in every thread."""
    for work in list(_work.values()):
        work.rings += 1


def heed_stop() -> None:
    """Raise if play is to stop. `intrinsics` has the compiled version."""
    if BELL.value:
        check_in()


def check_in() -> None:
    """Answer the bell. Merely running Python lets a waiting Ctrl-C be raised."""
    thread = threading.get_ident()
    _called.discard(thread)
    BELL.value = len(_called)
    if (work := _work.get(thread)) and work.rings:
        raise Stopped


def _note_work(interrupt: KeyboardInterrupt) -> None:
    if not hasattr(interrupt, "__notes__") and (note := at_work()):
        interrupt.add_note(note)


def _is_unwanted(work: _Work) -> bool:
    return bool(work.rings) or any(condition() for condition in work.conditions)


@functools.cache
def _start_ringing() -> None:
    threading.Thread(target=_ring, name="pokermodel bell", daemon=True).start()


def _ring() -> None:
    while True:
        time.sleep(_SECONDS_A_RING)
        _called.clear()
        _called.update([thread for thread, work in list(_work.items()) if _call(thread, work)])
        BELL.value = len(_called)


def _call(thread: int, work: _Work) -> bool:
    """Whether the bell is to ring for a thread. It always does for the main one, which alone hears Ctrl-C."""
    work.rings += _is_unwanted(work)
    if work.rings >= _RINGS_BEFORE_FORCE and _is_in_users_python(thread):
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Stopped))
    return work.rings > 0 or thread == threading.main_thread().ident


def _is_in_users_python(thread: int) -> bool:
    """Plain Python never looks at the bell, so an exception is forced on it, but never on the compiler."""
    packages: set[str] = set()
    for frame, _ in traceback.walk_stack(sys._current_frames().get(thread)):
        if frame.f_code is run_stoppably.__code__:
            return bool(packages - {"pokermodel"}) and not packages & {"numba", "importlib"}
        packages.add(str(frame.f_globals.get("__name__")).partition(".")[0])
    return False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_ringing.cache_clear)
