"""Sharing numbered tasks with worker processes, in a way that a user's code cannot notice.

The caller plays the tasks in order, and workers start only if much is left. A worker gives up at anything
that would outlast its task: an error, a warning, output, a change to shared state, or an endless loop. All
workers are then dismissed, and the caller plays the rest itself, so those things happen as on one core.
"""

import math
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Self

from pokermodel._compile.stopping import run_stoppably
from pokermodel.base.slices import SLICE_SECONDS
from pokermodel.experiments.processes.job import Job

if TYPE_CHECKING:
    from pokermodel.experiments.processes.workers import Worker

_LEAST_SECONDS = 0.2  # With less than this left, not even a fork pays.
_BATCH_SECONDS = 0.1
_WORK_PER_OVERHEAD = 20  # A batch lasts at least so many times as long as the check that follows it.
_BATCHES_AHEAD = 32  # For each worker. Their results wait in memory until those before them are in.


class Crew:
    """Up to `cores` workers for the `count` tasks of a job. Leaving the `with` block ends them."""

    def __init__(self, job: Job, count: int, cores: int) -> None:
        self._job, self._count, self._cores = job, count, cores
        self._began = time.perf_counter()
        self._hire_at = _LEAST_SECONDS if cores > 1 else math.inf  # Seconds of work that are left.
        self._workers: list[Worker] = []
        self._answers: dict[int, Any] = {}
        self._due = self._unassigned = 0  # The next task to yield, and the first that nobody has taken.
        self._batch, self._state, self._playing = 1, b"", False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._dismiss()

    def results(self, play: Callable[[int], Any], waiting: Callable[[], None]) -> Iterator[Any]:
        """Each task's result, in order. `play` does one here, and calls `attend` as it goes.

        `waiting` is called about twenty times a second while only the workers play, and may raise to stop.
        """
        for task in range(self._count):
            self._due = task
            while self._workers and task not in self._answers:
                self._assign(self._cores)
                run_stoppably(self._job.describe, self._collect, SLICE_SECONDS)
                self._assign(self._cores)
                waiting()
            if task in self._answers:
                yield self._answers.pop(task)
                continue
            self._unassigned, self._playing = task + 1, True
            self.attend()
            result = play(task)
            self._playing = False
            if self._workers and self._job.state() != self._state:
                self._dismiss()
            yield result

    def attend(self) -> None:
        """While a task is played here, start workers if it is time, and keep the other cores busy."""
        if not self._playing:
            return
        pace = (time.perf_counter() - self._began) / (self._due + 1)  # The present task may last far longer.
        if pace * (self._count - self._unassigned) > self._hire_at:
            self._hire(pace)
        if self._workers:
            self._collect(0)
            self._assign(self._cores - 1)

    def _hire(self, pace: float) -> None:
        from pokermodel.experiments.processes import workers  # Small jobs are spared the import.

        left, each = self._count - self._unassigned, workers.seconds_worth_a_worker()
        self._hire_at = each * min(2, left)  # A lone worker helps only while a task is played here.
        if pace * left < self._hire_at:
            return
        wanted = min(self._cores, left, round(pace * left / each))
        self._hire_at, began = math.inf, time.perf_counter()
        self._state = self._job.state()
        least = _WORK_PER_OVERHEAD * (time.perf_counter() - began)
        self._batch = max(1, int(max(_BATCH_SECONDS, least) / pace))
        if self._state and not workers.start(self._job, wanted, self._workers.append):
            self._dismiss()

    def _assign(self, most_busy: int) -> None:
        idle = [worker for worker in self._workers if not worker.tasks]
        for worker in idle[: most_busy - len(self._workers) + len(idle)]:
            first, crew = self._unassigned, len(self._workers)
            if first < min(self._count, self._due + _BATCHES_AHEAD * self._batch * crew):
                fair_share = (self._count - first) // (2 * crew)  # So that all finish together.
                self._unassigned += max(1, min(self._batch, fair_share))
                worker.send(range(first, self._unassigned))

    def _collect(self, seconds: float) -> None:
        from pokermodel.experiments.processes.workers import answers

        if (found := answers(self._workers, seconds)) is None:
            self._dismiss()
        else:
            self._answers |= found

    def _dismiss(self) -> None:
        self._answers.clear()
        while self._workers:
            self._workers[-1].end()
            self._workers.pop()
