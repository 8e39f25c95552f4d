"""Running a sweep: gather the user's code, and have workers play the runs that the folder lacks."""

import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from pokermodel.base.errors import InputError, StrategyError
from pokermodel.experiments.pools import DaskPool, LocalPool, Pool
from pokermodel.experiments.simulate import (
    Progress,
    classes_in,
    recorded_rounds,
    rows_per_run,
    simulate_runs,
    tidy_frame,
)
from pokermodel.experiments.sweeps.folder import (
    MODEL,
    NETWORKX,
    Chunk,
    SweepFolder,
    checked_parquet,
    read_chunk,
    stored_point,
)
from pokermodel.experiments.sweeps.grid import SweepGrid, describe
from pokermodel.experiments.user_code import UserCode, install, model_digest, pack
from pokermodel.files.writing import write_file
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.start import start_run
from pokermodel.population.state import OUTCOMES, added_columns
from pokermodel.strategies.component import Component

_TASK_ROWS = 200_000
_TASK_RUNS = 1_000
_MOST_FATAL_RUNS = 3  # A cell is given up when so many of its runs have killed their workers.
_TICK_SECONDS = 0.2
_TASK_SECONDS = 2.0  # A worker reports back this often, so a stop loses little.
_registry_lock = threading.Lock()  # The threads of a Dask worker share one registry of strategies.


class _RunsTask(NamedTuple):
    """What a worker is sent: some runs of one cell."""

    settings: dict[str, Any]
    runs: range
    every: int
    strategies: list[str]
    point: dict[str, Any]
    code: UserCode
    model: str


class _TaskResult(NamedTuple):
    """The first `done` runs are in `parquet`, and the next `failed` met `error`. The rest were not tried."""

    done: int
    parquet: bytes = b""
    failed: int = 0
    error: str = ""


def _work(task: _RunsTask) -> _TaskResult:
    """Play runs in order until they are done, one fails, or time is up."""
    if task.model != model_digest():
        raise InputError("its pokermodel differs from the one that started the sweep")
    with _registry_lock:
        install(task.code)
        scenario = Scenario(**task.settings)
    marks, deadline = recorded_rounds(scenario, task.every), time.monotonic() + _TASK_SECONDS
    tallies: list[np.ndarray] = []
    run: Run | None = None
    failed, message = 0, ""
    for index in task.runs:
        try:
            with _registry_lock:
                install(task.code)
                run = start_run(scenario, index, reuse=run)
            tallies.append(run.play_to(marks))
        except (Exception, SystemExit) as error:
            is_ours = isinstance(error, StrategyError | InputError)
            message = str(error) if is_ours else f"{type(error).__name__}: {error}"
            failed = len(task.runs) if is_ours and run is None else 1  # No run of this cell can start.
        if failed or time.monotonic() > deadline:
            break
    if not tallies:
        return _TaskResult(0, b"", failed, message)
    frame = tidy_frame(np.stack(tallies), task.runs[: len(tallies)], marks, task.strategies, profit=True)
    if "rake" in task.point and "raked" not in frame:  # So that all the cells have the column.
        frame["raked"] = 0.0
    return _TaskResult(len(tallies), checked_parquet(frame.assign(**task.point)), failed, message)


class _RunQueue:
    """Keeps the workers busy until every run is saved or has failed.

    When a worker dies, its runs are retried one at a time. A run whose worker dies again has failed.
    """

    def __init__(self, grid: SweepGrid, folder: SweepFolder, code: UserCode) -> None:
        self._grid, self._folder, self._code = grid, folder, code
        self._waiting = deque(folder.missing(grid))
        self._under_way: dict[Future[_TaskResult], Chunk] = {}
        self._retried: set[Chunk] = set()
        self._fatal_runs: Counter[int] = Counter()
        self._failed_cells: set[int] = set()
        self.left = sum(len(chunk.runs) for chunk in self._waiting)
        self.failures: list[tuple[Chunk, str]] = []  # Each with its error.

    def run(self, pool: Pool, progress: Progress) -> None:
        total = len(self._grid) * self._grid.runs
        try:
            while self.left:
                progress(total - self.left, total)
                self._step(pool)
        except KeyboardInterrupt as interrupt:
            cells = [self._grid.cell(chunk.cell) for chunk in self._under_way.values()]
            if labels := dict.fromkeys(label for cell in cells for label in cell.scenario.population):
                interrupt.add_note(f"At work: runs of {', '.join(labels)}.")
            raise
        progress(total, total)

    def _step(self, pool: Pool) -> None:
        slots = pool.slots()
        while self._waiting and len(self._under_way) < slots:
            self._submit(pool, slots)
        if not self._under_way:
            time.sleep(_TICK_SECONDS)
        for future in wait(self._under_way, _TICK_SECONDS, FIRST_COMPLETED).done:
            self._collect(pool, future)

    def _submit(self, pool: Pool, slots: int) -> None:
        chunk = self._waiting.popleft()
        if self._fatal_runs[chunk.cell] >= _MOST_FATAL_RUNS:
            self._fail(chunk, f"Not tried, since {_MOST_FATAL_RUNS} runs of this cell killed their workers.")
            return
        cell, every = self._grid.cell(chunk.cell), self._grid.every
        fair_share = self.left // (2 * slots)  # Tasks shrink towards the end, so workers finish together.
        size = max(1, min(_TASK_RUNS, _TASK_ROWS // rows_per_run(cell.scenario, every), fair_share))
        chunk, rest = _cut(chunk, size)
        self._put_back(rest)
        point = stored_point(self._grid, chunk.cell)
        task = _RunsTask(
            cell.scenario.to_dict(), chunk.runs, every, cell.strategies, point, self._code, model_digest()
        )
        self._under_way[pool.submit(_work, task)] = chunk

    def _collect(self, pool: Pool, future: Future[_TaskResult]) -> None:
        chunk = self._under_way.pop(future)
        try:
            answer = future.result()
        except pool.death:
            self._retry_or_fail(chunk)
            return
        except Exception as error:
            cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            raise InputError(f"A worker could not take its task: {cause.rstrip('.: ')}.") from error
        done, rest = _cut(chunk, answer.done)
        failed, rest = _cut(rest, answer.failed)
        if done.runs:
            write_file(self._folder.file(done), answer.parquet)
            self.left -= answer.done
        if failed.runs:
            self._fail(failed, answer.error)
        self._put_back(rest)

    def _retry_or_fail(self, chunk: Chunk) -> None:
        if chunk in self._retried:
            self._fatal_runs[chunk.cell] += 1
            self._fail(chunk, "Its worker died, twice. It may have run out of memory, or crashed.")
            return
        _notify(f"A worker died during {describe_runs(self._grid, chunk)}. Trying again.")
        singles = [Chunk(chunk.cell, run, run + 1) for run in reversed(chunk.runs)]
        self._retried.update(singles)
        self._waiting.extendleft(singles)

    def _fail(self, chunk: Chunk, error: str) -> None:
        if chunk.cell not in self._failed_cells:
            self._failed_cells.add(chunk.cell)
            _notify(f"Failed in {describe_runs(self._grid, chunk)}: {error}")
        self.failures.append((chunk, error))
        self.left -= len(chunk.runs)

    def _put_back(self, chunk: Chunk) -> None:
        if chunk.runs:
            self._waiting.appendleft(chunk)


def _notify(message: str) -> None:
    print(message, file=sys.stderr)


def _cut(chunk: Chunk, count: int) -> tuple[Chunk, Chunk]:
    middle = min(chunk.start + count, chunk.stop)
    return chunk._replace(stop=middle), chunk._replace(start=middle)


def describe_runs(grid: SweepGrid, chunk: Chunk) -> str:
    runs = f"runs {chunk.start} to {chunk.stop - 1}" if chunk.runs[1:] else f"run {chunk.start}"
    return f"{runs} of {describe(grid.point(chunk.cell))}"


def gather_code(grid: SweepGrid) -> tuple[UserCode, dict[str, str]]:
    """What workers need of the user's code, and a digest of all the code that decides the results."""
    kinds: dict[type[Component], None] = {}
    digests = {MODEL: model_digest()}
    for cell in grid.cells():
        kinds |= dict.fromkeys(classes_in(cell.scenario))
        if cell.scenario.seating in ("small-world", "scale-free") and NETWORKX not in digests:
            digests[NETWORKX] = version("networkx")  # It draws these graphs.
    code, own = pack(kinds)
    return code, digests | own


def fill(
    folder: SweepFolder, grid: SweepGrid, code: UserCode, workers: int | str, progress: Progress
) -> list[tuple[Chunk, str]]:
    """Play the runs that the folder lacks. `workers` is their number, or a Dask scheduler's address."""
    queue = _RunQueue(grid, folder, code)
    pool: Pool = LocalPool(workers) if isinstance(workers, int) else DaskPool(workers, _notify)
    with pool.naming_a_loss() if isinstance(pool, DaskPool) else closing(pool):
        queue.run(pool, progress)
    return sorted(queue.failures)


def check_same_results(folder: SweepFolder, grid: SweepGrid, code: Mapping[str, str]) -> None:
    """If any code may have changed, play each cell's first stored run again, and refuse any difference."""
    grid = folder.admit(grid, code)
    if not folder.has_results or (old := folder.manifest()).code == code:
        return
    firsts = {chunk.cell: chunk for chunk in reversed(folder.chunks(grid))}
    for chunk in sorted(firsts.values()):
        cell, stored = grid.cell(chunk.cell), read_chunk(folder, chunk)
        stored = stored[stored["run"] == chunk.start]
        again = simulate_runs(cell.scenario, [chunk.start], grid.every)
        compared = ["round", *OUTCOMES, *(name for name in added_columns(stored.columns) if name in again)]
        if not all(np.array_equal(stored[name], again[name], equal_nan=True) for name in compared):
            changed = [name for name in code if old.code.get(name) != code[name]]
            release = f"pokermodel {old.versions.get('pokermodel')}"
            raise InputError(
                f"{folder.path} was begun with different code for {' or '.join(changed)}, and run "
                f"{chunk.start} of {describe(cell.point)} now gives other results. "
                f"Continue it with {release if MODEL in changed else 'that code'}, or name another folder."
            )
