"""Keeping a match on one core. Its dealer and entries take turns, and waking another core is slow."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

_THIS_THREAD = 0


class Cores:
    """It acts only on Linux, and with a worker for each core. Otherwise the system places them better."""

    def __init__(self, workers: int) -> None:
        self._all: set[int] = set()
        if sys.platform == "linux":
            self._all = os.sched_getaffinity(_THIS_THREAD)
        self._free = sorted(self._all) if workers == len(self._all) else []

    @contextmanager
    def one_for(self, pids: Callable[[], Sequence[int]]) -> Iterator[None]:
        """Keep the calling worker and these processes together. A process may be replaced meanwhile."""
        if not self._free:
            yield
            return
        core = self._free.pop()
        try:
            _place(pids(), {core})
            yield
        finally:
            _place(pids(), self._all)
            self._free.append(core)


def _place(pids: Sequence[int], cores: set[int]) -> None:
    if sys.platform == "linux":
        for pid in _THIS_THREAD, *pids:
            with suppress(OSError):
                os.sched_setaffinity(pid, cores)
