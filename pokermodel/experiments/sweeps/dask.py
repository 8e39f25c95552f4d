"""Workers on a Dask cluster. Results come back through the scheduler, so no disk is shared."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

from pokermodel.base.errors import InputError, quote

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.5


class DaskPool:
    """A `Pool` on a Dask cluster. Dask itself retries a lost worker's task, until it has killed several."""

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
        self._next_poll = 0.0

    def slots(self) -> int:
        if time.monotonic() > self._next_poll:
            self._poll_workers()
            self._next_poll = time.monotonic() + _POLL_SECONDS
        return 2 * sum((self._threads or {}).values())  # A queued task per thread hides the network's delay.

    def _poll_workers(self) -> None:
        try:
            present = self._client.sync(self._client.scheduler.ncores, callback_timeout=6 * _CONNECT_SECONDS)
        except Exception:
            raise self._lost() from None
        for worker in (self._threads or {}).keys() - present.keys():
            self._notify(f"The worker {worker} died or left. Its runs go to the others.")
        if not present and self._threads != present:
            self._notify("The cluster has no workers. Waiting for one.")
        self._threads = present

    def submit(self, function: Callable[[Any], Any], task: Any) -> Future[Any]:
        return self._executor.submit(function, task)

    def close(self) -> None:
        self._client.close()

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
            self.close()
            log.removeFilter(is_connected)

    def _lost(self) -> InputError:
        return InputError(f"Lost the Dask scheduler at {self._address}.")
