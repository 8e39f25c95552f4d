"""Sharing runs or sessions among cores: threads for compiled code, and processes for plain Python."""

import functools
import pickle
import sys
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from typing import Any

import numpy as np

from pokermodel._compile.stopping import heed_stop, run_stoppably, stoppable_pool
from pokermodel.base import limits
from pokermodel.base.errors import InputError, StrategyError, gathered_warnings, warn
from pokermodel.base.settings import parse_number
from pokermodel.base.slices import SLICE_SECONDS, usable_cores
from pokermodel.experiments.pools import LocalPool
from pokermodel.experiments.user_code import ClassPickler, UserCode, install, pack
from pokermodel.strategies.component import Component
from pokermodel.strategies.strategy import is_built_in, register

_BATCHES_EACH = 50  # For each worker, so that all finish at about the same time.
_LARGEST_BATCH = 32
_BATCHES_AHEAD = 32  # For each worker. Their results wait in memory until those before them are in.
_Played = tuple[list[np.ndarray], list[str]]  # A batch's results, and its warnings.
_Submit = Callable[[Sequence[Any]], Future[_Played]]


class Workload(ABC):
    """Tasks that do not depend on each other, such as runs. `progress` may raise to stop them."""

    def __init__(self, total: int, progress: Callable[[int, int], None] | None = None) -> None:
        self.done, self._total, self.progress = 0, total, progress
        self.under_way: dict[Any, int] = {}  # The work done in this process on tasks not yet taken.
        self.own, self._caller = threading.local(), threading.current_thread()

    @abstractmethod
    def play(self, task: Any) -> np.ndarray:
        """A task's result. Several threads may call this at once, each with its `own` things."""

    @abstractmethod
    def take(self, task: Any, result: np.ndarray) -> None:
        """Called in the caller's thread and in the tasks' order, so no sum depends on the workers."""

    @abstractmethod
    def recipe(self) -> tuple[list[type[Component]], Callable[[], "Workload"]]:
        """The classes that the workload uses, and what makes it again in a process that has them."""

    def report(self) -> None:
        if self.progress and threading.current_thread() is self._caller:
            self.progress(self.done + sum(self.under_way.copy().values()), self._total)


def parse_workers(workers: object) -> int:
    """How many workers to use: by default, one for each core that this process may run on."""
    if workers is None:
        return usable_cores()
    return parse_number(workers, "workers", minimum=1, maximum=limits.WORKERS.most)


def play_tasks(workload: Workload, tasks: Sequence[Any], workers: int | None, *, compiled: bool) -> None:
    """Compiled tasks use every core by default. Plain Python leaves this process only when asked to."""
    count = 1 if workers is None and not compiled else min(parse_workers(workers), len(tasks))
    if count <= 1:
        for task in tasks:
            workload.take(task, workload.play(task))
            workload.report()
    elif compiled:
        with stoppable_pool(count) as threads:
            _hand_out(workload, tasks, lambda batch: threads.submit(_play_batch, workload, batch), 2 * count)
    else:
        _play_in_processes(workload, tasks, count)


def _hand_out(workload: Workload, tasks: Sequence[Any], submit: _Submit, slots: int) -> None:
    """Keep so many batches under way, and give the workload their results."""
    size = min(max(len(tasks) // (_BATCHES_EACH * slots), 1), _LARGEST_BATCH)
    batches = (tasks[start : start + size] for start in range(0, len(tasks), size))
    ahead: deque[tuple[Sequence[Any], Future[_Played]]] = deque()
    busy: set[Future[_Played]] = set()
    while True:
        while len(busy) < slots and len(ahead) < _BATCHES_AHEAD * slots and (batch := next(batches, None)):
            ahead.append((batch, future := submit(batch)))
            busy.add(future)
        if not ahead:
            return
        finished, busy = wait(busy, SLICE_SECONDS, FIRST_COMPLETED)
        for future in finished:
            for message in future.result()[1]:  # An error does not wait for its turn.
                warn(message)
        while ahead and ahead[0][1] not in busy:
            done, future = ahead.popleft()
            for task, result in zip(done, future.result()[0], strict=True):
                workload.take(task, result)
        heed_stop()
        workload.report()


def _play_batch(workload: Workload, batch: Sequence[Any]) -> _Played:
    with gathered_warnings() as warnings:
        return [workload.play(task) for task in batch], list(dict.fromkeys(warnings))


def _play_in_processes(workload: Workload, tasks: Sequence[Any], workers: int) -> None:
    kinds, make = workload.recipe()
    kinds = [kind for kind in dict.fromkeys(kinds) if not is_built_in(kind)]
    # The classes go in the workload's own pickle, so that they still share their globals with an agent class.
    sources = pack(kinds)[0]._replace(classes=pickle.dumps([]))
    try:
        parcel = ClassPickler((kinds, make)).output
    except Exception as error:
        raise InputError(f"Your code cannot be sent to workers: {error}. Use one worker.") from error
    names = ", ".join(f"the {kind._family} {kind.name}" for kind in kinds)
    play = functools.partial(_play_in_worker, sources, parcel.getvalue())
    with closing(LocalPool(workers)) as pool:
        try:
            run_stoppably(
                lambda: names, _hand_out, workload, tasks, functools.partial(pool.submit, play), workers
            )
        except pool.death as error:
            raise StrategyError("A worker died. It may have run out of memory, or crashed.") from error


def _play_in_worker(sources: UserCode, parcel: bytes, batch: Sequence[Any]) -> _Played:
    sys.stdout = sys.stderr  # The caller's standard output may be kept for JSON.
    install(sources)
    return _play_batch(_unpacked(parcel), batch)


@functools.cache
def _unpacked(parcel: bytes) -> Workload:
    kinds, make = pickle.loads(parcel)
    for kind in kinds:
        register(kind)
    with gathered_warnings():  # The caller has had these.
        return make()
