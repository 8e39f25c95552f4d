"""Workers on this machine or a Dask cluster. Keep imports light: each new worker loads this."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from typing import Any

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from pokermodel._compile import stoppable_pool
from pokermodel.base.errors import InputError, quote

_CONNECT_SECONDS = 10


class LocalPool:
    """Each worker has an executor of its own, so a death spoils one task, and we know which.

    Loky's workers do not import the main script, which therefore needs no `if __name__` guard.
    """

    death: type[Exception] = BrokenProcessPool  # What a task's future raises if its worker died.

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._latest: dict[Any, Future[Any]] = {}

    def slots(self) -> int:
        """How many tasks to have under way."""
        return self._workers

    def submit(self, function: Callable[[Any], Any], task: Any) -> Future[Any]:
        for executor in [executor for executor, future in self._latest.items() if future.done()]:
            try:
                self._latest[executor] = future = executor.submit(function, task)
                return future
            except BrokenProcessPool:
                del self._latest[executor]
                executor.shutdown()
        with _interrupts_blocked():
            executor = ProcessPoolExecutor(1, initializer=_exit_with_parent, initargs=(os.getpid(),))
            self._latest[executor] = future = executor.submit(function, task)
        return future

    def close(self) -> None:
        """A busy worker is killed. An idle one exits as Python does, so a strategy's `atexit` runs."""
        with stoppable_pool(self._workers) as threads:
            list(threads.map(self._end, self._latest))

    def _end(self, executor: Any) -> None:
        executor.shutdown(kill_workers=not self._latest[executor].done())


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Block Ctrl-C. A process started meanwhile inherits the block, so it prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _exit_with_parent(parent: int) -> None:
    """Make a worker ignore Ctrl-C, and exit when its parent process ends, even if that is killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class DaskPool:
    """As `LocalPool`, on a cluster. Results come back through the scheduler, so no disk is shared.

    Dask itself retries a lost worker's task, until it has killed several.
    """

    def __init__(self, address: str, notify: Callable[[str], None]) -> None:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise InputError(
                "A scheduler needs Dask. Install pokermodel with its extra: pokermodel[dask]."
            ) from None
        if not isinstance(address, str) or not address.strip():  # Dask would start a cluster of its own.
            raise InputError(f"scheduler must be an address like tcp://127.0.0.1:8786, not {quote(address)}.")
        try:
            self._client = Client(address.strip(), timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {quote(address)}: {error}.") from None
        self.death: type[Exception] = KilledWorker
        self._executor = self._client.get_executor(pure=False)
        self._address, self._notify = address, notify
        self._threads: dict[str, int] | None = None

    def slots(self) -> int:
        try:
            present = self._client.sync(self._client.scheduler.ncores, callback_timeout=6 * _CONNECT_SECONDS)
        except Exception:
            raise self._lost() from None
        for worker in (self._threads or {}).keys() - present.keys():
            self._notify(f"The worker {worker} died or left. Its runs go to the others.")
        if not present and self._threads != present:
            self._notify("The cluster has no workers. Waiting for one.")
        self._threads = present
        return 2 * sum(present.values())  # A queued task for each thread hides the network's delay.

    def submit(self, function: Callable[[Any], Any], task: Any) -> Future[Any]:
        return self._executor.submit(function, task)

    @contextmanager
    def naming_a_loss(self) -> Iterator[None]:
        """Report a lost scheduler in one line, whichever call meets it, and without Dask's own tracebacks."""

        def is_connected(record: object = None) -> bool:
            return bool(self._client.status == "running")

        log = logging.getLogger("distributed.client")
        log.addFilter(is_connected)
        try:
            yield
        except Exception as error:
            if is_connected() and not isinstance(error.__cause__, CancelledError):
                raise
            raise self._lost() from None
        finally:
            self._client.close()
            log.removeFilter(is_connected)

    def _lost(self) -> InputError:
        return InputError(f"Lost the Dask scheduler at {self._address}.")


Pool = LocalPool | DaskPool
