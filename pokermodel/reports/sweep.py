"""The public `sweep` function: it runs a sweep, and then writes its summary and its HTML report."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from pokermodel.base.errors import InputError, StrategyError
from pokermodel.experiments.simulate import Progress
from pokermodel.experiments.sweeps.folder import SweepFolder, read_chunk
from pokermodel.experiments.sweeps.grid import SweepGrid, open_grid
from pokermodel.experiments.sweeps.running import (
    Failure,
    check_same_results,
    describe_runs,
    fill,
    gather_code,
)
from pokermodel.experiments.sweeps.summary import SweepSummary
from pokermodel.experiments.workers import parse_workers
from pokermodel.files.writing import table_bytes, write_file
from pokermodel.population.scenario.scenario import Scenario, refuse_model_options
from pokermodel.strategies.component import KeptClasses

KEPT = "The finished runs are kept, and the same command continues from them."


def sweep(
    scenario: Scenario | str | PathLike[str],
    out: str | PathLike[str],
    *,
    over: Mapping[str, Iterable[Any]] | None = None,
    points: pd.DataFrame | Mapping[str, Iterable[Any]] | str | PathLike[str] | int | None = None,
    ranges: Mapping[str, Iterable[float]] | None = None,
    runs: int | None = None,
    every: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **others: Any,
) -> Path:
    """Run combinations of values, or any points, into the folder `out`. Return that, for `load_results`.

    The same call again continues a stopped sweep, or extends it to more runs. If any run fails, the
    others are still played and kept, and then a `StrategyError` is raised.

    Args:
        scenario: A `Scenario`, or the path of a sweep file, which the next five override.
        out: A new or empty folder, or one that holds this sweep.
        over: The values of each swept name, such as `rake`, `bluffer.probability` or `share.bluffer`.
        points: A DataFrame or CSV file with a row for each point and a column for each swept name, or the
            number of points to draw from `ranges`. Each point is run with every combination in `over`.
        ranges: The lowest and highest value of each name, for a Latin hypercube.
        runs: Runs of each combination: 20 by default.
        every: Record every so many rounds, with the first and last: 1 by default.
        workers: Processes on this machine: one for each core by default.
        scheduler: The address of a Dask scheduler, to use its workers instead.
        progress: Is called with the runs done and their total, and may raise to stop.
        others: Are refused, with advice on where they belong.
    """
    refuse_model_options(others)
    if others:
        raise TypeError(f"sweep takes no {min(others)!r}. Settings belong in its Scenario, or in `over`.")
    with (scenario._classes if isinstance(scenario, Scenario) else KeptClasses()).in_force():
        grid = open_grid(scenario, sweep=over, points=points, ranges=ranges, runs=runs, every=every)
        finished = run_sweep(grid, out, workers, scheduler, progress)
    finished.raise_failures()
    return finished.folder


class FinishedSweep(NamedTuple):
    folder: Path
    grid: SweepGrid
    summary: pd.DataFrame
    failures: list[Failure]

    def raise_failures(self) -> None:
        if self.failures:
            count = sum(len(failure.chunk.runs) for failure in self.failures)
            chunk, error = self.failures[0]
            raise StrategyError(
                f"{count:,} of {len(self.grid) * self.grid.runs:,} runs failed, and the others are kept. "
                f"See {self.folder / 'failures.csv'}.\nFirst, {describe_runs(self.grid, chunk)}: {error}"
            )


def run_sweep(
    grid: SweepGrid,
    out: str | PathLike[str],
    workers: int | None,
    scheduler: str | None,
    progress: Progress | None,
) -> FinishedSweep:
    if scheduler is not None and workers is not None:
        raise InputError("workers counts local processes, and scheduler uses a cluster's. Give only one.")
    where = parse_workers(workers) if scheduler is None else str(scheduler)
    folder, (code, digests) = SweepFolder(out), gather_code(grid)
    check_same_results(folder, grid, digests)
    with folder.writing(grid, digests) as grid:
        try:
            failures = fill(folder, grid, code, where, progress or (lambda done, total: None))
            _write_failures(folder, grid, failures)
            return FinishedSweep(folder.path, grid, _write_report(folder, grid), failures)
        except InputError as error:
            if not folder.has_results:
                raise
            raise InputError(f"{error}\n{KEPT}") from error


def _write_failures(folder: SweepFolder, grid: SweepGrid, failures: list[Failure]) -> None:
    rows = [
        {**grid.point(chunk.cell), "run": run, "error": error}
        for chunk, error in failures
        for run in chunk.runs
    ]
    if rows:
        write_file(folder.path / "failures.csv", table_bytes(pd.DataFrame(rows), ".csv"))
    else:
        (folder.path / "failures.csv").unlink(missing_ok=True)


def _write_report(folder: SweepFolder, grid: SweepGrid) -> pd.DataFrame:
    from pokermodel.reports.sweep_page import sweep_report

    summary = SweepSummary(grid)
    for chunk in folder.chunks(grid):
        summary.add(chunk.cell, read_chunk(folder, chunk, last_round=True, profit=None))
    table = summary.table()
    write_file(folder.path / "summary.csv", table_bytes(table, ".csv"))
    write_file(folder.path / "report.html", sweep_report(folder.manifest(), table))
    return table
