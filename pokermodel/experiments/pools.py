"""The `Pool` interface, and a pool of local processes. Keep imports light: each new worker loads this."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, Protocol

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from pokermodel._compile import stoppable_pool


class Pool(Protocol):
    """Workers that take tasks. `death` is the exception that a task's future raises if its worker died."""

    death: type[Exception]

    def slots(self) -> int:
        """How many tasks to have under way."""

    def submit(self, function: Callable[[Any], Any], task: Any) -> Future[Any]: ...

    def close(self) -> None: ...


class LocalPool:
    """Each worker has an executor of its own, so a death spoils one task, and we know which.

    Loky's workers do not import the main script, which therefore needs no `if __name__` guard.
    """

    death: type[Exception] = BrokenProcessPool

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._latest: dict[Any, Future[Any]] = {}

    def slots(self) -> int:
        return self._workers

    def submit(self, function: Callable[[Any], Any], task: Any) -> Future[Any]:
        for executor in [executor for executor, future in self._latest.items() if future.done()]:
            try:
                self._latest[executor] = future = executor.submit(function, task)
                return future
            except BrokenProcessPool:
                del self._latest[executor]
                executor.shutdown()
        with interrupts_blocked():
            executor = ProcessPoolExecutor(1, initializer=exit_with_parent, initargs=(os.getpid(),))
            self._latest[executor] = future = executor.submit(function, task)
        return future

    def close(self) -> None:
        """A busy worker is killed. An idle one exits as Python does, so a strategy's `atexit` runs."""
        with stoppable_pool(self._workers) as threads:
            list(threads.map(self._end, self._latest))

    def _end(self, executor: Any) -> None:
        executor.shutdown(kill_workers=not self._latest[executor].done())


@contextmanager
def interrupts_blocked() -> Iterator[None]:
    """Block Ctrl-C. A process started meanwhile inherits the block, so it prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def exit_with_parent(parent: int) -> None:
    """Make a worker ignore Ctrl-C, and exit when its parent process ends, even if that is killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
