"""Starting, hearing and ending worker processes. They are forked where that is safe, else started anew."""

import multiprocessing
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

import psutil

from pokermodel._compile import stopping
from pokermodel.experiments.pools import interrupts_blocked
from pokermodel.experiments.processes.job import Job
from pokermodel.experiments.processes.serving import serve
from pokermodel.experiments.processes.shipping import ship

_HOLDERS_OF_LOCKS = ("pokermodel._compile", "pokermodel.cards", "numba", "llvmlite", "importlib")


class Worker:
    """A process, and the `tasks` that it is playing."""

    def __init__(self, context: Any, job: Job | bytes) -> None:
        self.tasks = range(0)
        self.pipe, self._far_end = context.Pipe()
        arguments = (self._far_end, job, psutil.Process().pid)
        self._process = context.Process(target=serve, args=arguments, daemon=True)

    def start(self) -> None:
        with self._far_end, interrupts_blocked(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*is multi-threaded")  # `can_fork` saw to that.
            self._process.start()

    def send(self, tasks: range) -> None:
        self.tasks = tasks
        with suppress(OSError):  # It has given up, as `answers` will find.
            self.pipe.send(tasks)

    def end(self) -> None:
        if self._process.is_alive():
            with suppress(psutil.Error):
                psutil.Process(self._process.pid).kill()
            self._process.join()
        self.pipe.close()


def can_fork() -> bool:
    """A fork has no other threads, so a lock that one of them held would stay locked in it for ever."""
    others = (frame for thread, frame in sys._current_frames().items() if thread != threading.get_ident())
    modules = {
        str(frame.f_globals.get("__name__")) for top in others for frame, _ in traceback.walk_stack(top)
    }
    return sys.platform == "linux" and not any(
        name.startswith(_HOLDERS_OF_LOCKS) for name in modules - {stopping.__name__}
    )


def seconds_worth_a_worker() -> float:
    """The work that pays for starting one. A new interpreter takes two or three seconds to load."""
    return 0.1 if can_fork() else 3.0


def start(job: Job, count: int, keep: Callable[[Worker], None]) -> bool:
    """Whether all could be started. None is in somebody's worker, or under a debugger or profiler."""
    if multiprocessing.parent_process() or sys.gettrace() or sys.getprofile():
        return False
    try:
        context, parcel = (multiprocessing.get_context("fork"), job) if can_fork() else (_loky(), ship(job))
        for _ in range(count):
            keep(worker := Worker(context, parcel))
            worker.start()
    except Exception:  # The job cannot be pickled, or the system has no room for a process.
        return False
    return True


def _loky() -> Any:
    """Its processes do not import the main script, which therefore needs no `if __name__` guard."""
    from loky.backend import get_context

    return get_context("loky")


def answers(workers: list[Worker], seconds: float) -> dict[int, Any] | None:
    """The results that come in within this time, by task. None if a worker has given up or died."""
    ready = wait([worker.pipe for worker in workers], seconds)
    found: dict[int, Any] = {}
    for worker in workers:
        if worker.pipe in ready:
            try:
                found |= dict(zip(worker.tasks, worker.pipe.recv(), strict=True))
            except (EOFError, OSError):
                return None
            worker.tasks = range(0)
    return found
