"""Sharing the missing runs out among workers, and keeping what comes back."""

import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

from pokermodel.base.errors import InputError
from pokermodel.experiments.simulate import Progress, rows_per_run
from pokermodel.experiments.sweeps.digests import model_digest
from pokermodel.experiments.sweeps.folder import Folder, Part
from pokermodel.experiments.sweeps.grid import SweepGrid, describe
from pokermodel.experiments.sweeps.pools import Pool
from pokermodel.experiments.sweeps.results import stored_point
from pokermodel.experiments.sweeps.task import Task, TaskResult, work
from pokermodel.experiments.sweeps.user_code import UserCode
from pokermodel.files.writing import write_file

_TASK_ROWS = 200_000
_TASK_RUNS = 1_000
_LETHAL_RUNS = 3  # A cell is given up when so many of its runs have killed their workers.
_TICK_SECONDS = 0.2


class Failure(NamedTuple):
    part: Part
    error: str


class Dispatcher:
    """When a worker dies, its runs are tried again one by one. A run that kills a second one has failed."""

    def __init__(
        self, grid: SweepGrid, folder: Folder, code: UserCode, notify: Callable[[str], None]
    ) -> None:
        self._grid, self._folder, self._code, self._notify = grid, folder, code, notify
        self._waiting = deque(folder.missing(grid))
        self._under_way: dict[Future[TaskResult], Part] = {}
        self._suspects: set[Part] = set()
        self._lethal: Counter[int] = Counter()
        self._troubled_cells: set[int] = set()
        self.left = sum(len(part.runs) for part in self._waiting)
        self.failures: list[Failure] = []

    def run(self, pool: Pool, progress: Progress) -> None:
        total = len(self._grid) * self._grid.runs
        while self.left:
            progress(total - self.left, total)
            slots = pool.slots()
            while self._waiting and len(self._under_way) < slots:
                self._submit(pool, slots)
            if not self._under_way:
                time.sleep(_TICK_SECONDS)
            for future in wait(self._under_way, _TICK_SECONDS, FIRST_COMPLETED).done:
                self._collect(pool, future)
        progress(total, total)

    def _submit(self, pool: Pool, slots: int) -> None:
        part = self._waiting.popleft()
        if self._lethal[part.cell] >= _LETHAL_RUNS:
            self._fail(part, f"Not tried, since {_LETHAL_RUNS} runs of this cell killed their workers.")
            return
        cell, every = self._grid.cell(part.cell), self._grid.every
        fair_share = self.left // (2 * slots)  # Tasks shrink towards the end, so workers finish together.
        size = max(1, min(_TASK_RUNS, _TASK_ROWS // rows_per_run(cell.scenario, every), fair_share))
        part, rest = _cut(part, size)
        self._put_back(rest)
        point = stored_point(self._grid, part.cell)
        task = Task(
            cell.scenario.to_dict(), part.runs, every, cell.strategies, point, self._code, model_digest()
        )
        self._under_way[pool.submit(work, task)] = part

    def _collect(self, pool: Pool, future: Future[TaskResult]) -> None:
        part = self._under_way.pop(future)
        try:
            answer = future.result()
        except pool.death:
            self._mourn(part)
            return
        except Exception as error:
            cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            raise InputError(f"A worker could not take its task: {cause.rstrip('.: ')}.") from error
        done, rest = _cut(part, answer.done)
        failed, rest = _cut(rest, answer.failed)
        if done.runs:
            write_file(self._folder.file(done), answer.parquet)
            self.left -= answer.done
        if failed.runs:
            self._fail(failed, answer.error)
        self._put_back(rest)

    def _mourn(self, part: Part) -> None:
        if part in self._suspects:
            self._lethal[part.cell] += 1
            self._fail(part, "Its worker died, twice. It may have run out of memory, or crashed.")
            return
        self._notify(f"A worker died during {describe_runs(self._grid, part)}. Trying again.")
        singles = [Part(part.cell, run, run + 1) for run in reversed(part.runs)]
        self._suspects.update(singles)
        self._waiting.extendleft(singles)

    def _fail(self, part: Part, error: str) -> None:
        if part.cell not in self._troubled_cells:
            self._troubled_cells.add(part.cell)
            self._notify(f"Failed in {describe_runs(self._grid, part)}: {error}")
        self.failures.append(Failure(part, error))
        self.left -= len(part.runs)

    def _put_back(self, part: Part) -> None:
        if part.runs:
            self._waiting.appendleft(part)


def _cut(part: Part, count: int) -> tuple[Part, Part]:
    middle = min(part.start + count, part.stop)
    return part._replace(stop=middle), part._replace(start=middle)


def describe_runs(grid: SweepGrid, part: Part) -> str:
    runs = f"runs {part.start} to {part.stop - 1}" if part.runs[1:] else f"run {part.start}"
    return f"{runs} of {describe(grid.point(part.cell))}"
