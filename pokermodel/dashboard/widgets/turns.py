"""Sharing the cores among tabs, first come first served."""

import threading
import time
from collections import deque

from pokermodel.base.cores import usable_cores

_LONGEST_TURN = 0.5  # Seconds. Work that overruns its turn goes on, but no longer keeps the others waiting.


class Turns:
    """Lets `at_once` threads work at a time. The others wait, and go in the order in which they asked."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._changed = threading.Condition()
        self._waiting: deque[int] = deque()
        self._started: dict[int, float] = {}

    def take(self) -> None:
        """Give up this thread's turn, if it has one, and wait for its next."""
        thread = threading.get_ident()
        with self._changed:
            self.leave()
            self._waiting.append(thread)
            while self._waiting[0] != thread or self._working() >= self._at_once:
                self._changed.wait(_LONGEST_TURN / 5)
            self._started[self._waiting.popleft()] = time.monotonic()
            self._changed.notify_all()

    def leave(self) -> None:
        with self._changed:
            self._started.pop(threading.get_ident(), None)
            self._changed.notify_all()

    def _working(self) -> int:
        return sum(time.monotonic() - start < _LONGEST_TURN for start in self._started.values())


# One core is left for the pages themselves.
TURNS = Turns(max(1, usable_cores() - 1))
