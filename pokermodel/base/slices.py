"""Sharing the computer: its cores, and short slices of long work, between which Ctrl-C is heard."""

import gc
import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SLICE_SECONDS = 0.05
_MOST_GROWTH = 8  # From one slice to the next, since a very short slice is timed badly.


class Slicer:
    """Sizes each slice to last about `SLICE_SECONDS`, from the speed of the one before."""

    def __init__(self) -> None:
        self._speed = 1 / SLICE_SECONDS  # Units of work a second.

    def run(self, work: Callable[[int], int], units: int, seconds: float = math.inf) -> Iterator[int]:
        """Do so many units of work, such as rounds, and yield the number done after each slice.

        `work(n)` does up to n units and returns how many it did. The slices end early if that is 0,
        or once `seconds` have passed. What the caller does between slices does not affect their size.

        >>> sum(Slicer().run(lambda units: units, 1000))
        1000
        """
        deadline = time.perf_counter() + seconds
        while units > 0 and (began := time.perf_counter()) < deadline:
            fitting = int(self._speed * min(SLICE_SECONDS, deadline - began))
            if not (done := work(min(units, max(fitting, 1)))):
                return
            self._speed = min(done / max(time.perf_counter() - began, 1e-6), _MOST_GROWTH * self._speed)
            units -= done
            yield done


@contextmanager
def without_gc() -> Iterator[None]:
    """For work that makes many lasting objects, which the collector would go through again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def usable_cores() -> int:
    """The cores that it is allowed, which on a cluster may be few of those there are."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
