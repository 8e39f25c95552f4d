"""Inside an entry's process: keeping what it prints, and the line that it is on if it hangs or dies."""

import faulthandler
import io
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import psutil

from pokermodel.base import limits
from pokermodel.experiments.tournaments.messages import PRINTED, TRACE

_TICK_SECONDS = 0.05


class _Printed(io.RawIOBase):
    """Writes the start of what is printed to a file, and drops the rest."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("ab", buffering=0)

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        if (room := limits.ENTRY_PRINTED.most - os.fstat(self._file.fileno()).st_size) > 0:
            self._file.write(data[:room])
        return len(data)


class Sentry:
    """Keeps the stack of any call that lasts in the trace file. It ends the process if the dealer dies."""

    def __init__(self, scratch: Path, dealer: int) -> None:
        self._trace, self._dealer = (scratch / TRACE).open("ab", buffering=0), psutil.Process(dealer)
        self._began, self._written, self._exit = 0.0, True, os._exit
        printed = _Printed(scratch / PRINTED)
        sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
        faulthandler.enable(self._trace)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, self._trace)  # For a loop in C, which stalls `_watch`.
            _limit_resources()
        os._exit = self._exit_with_trace
        threading.Thread(target=self._watch, daemon=True).start()

    def begin(self) -> None:
        if self._written:
            self._trace.truncate(0)
        self._began, self._written = time.perf_counter(), False

    def end(self) -> float:
        """The seconds since `begin`."""
        began, self._began = self._began, 0.0
        return time.perf_counter() - began

    def _write_trace(self) -> None:
        self._written = True
        self._trace.truncate(0)
        faulthandler.dump_traceback(self._trace)

    def _exit_with_trace(self, status: int) -> NoReturn:
        self._write_trace()
        self._exit(status)

    def _watch(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            if (began := self._began) and time.perf_counter() - began > _TICK_SECONDS / 2:
                self._write_trace()
                if not self._dealer.is_running():
                    self._exit(1)


def _limit_resources() -> None:
    """The dealer watches memory on every system. Where this works, it also stops one huge request."""
    if sys.platform != "win32":
        import resource

        for kind, most in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, 2 * limits.ENTRY_BYTES.most):
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, most))
