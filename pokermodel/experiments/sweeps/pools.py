"""The `Pool` interface, and a pool of local processes. Keep imports light: each new worker loads this."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol

from loky import BrokenProcessPool, ProcessPoolExecutor

from pokermodel.experiments.processes.lifetime import exit_with_parent, interrupts_blocked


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
        for executor in self._latest:
            executor.shutdown(kill_workers=True)
