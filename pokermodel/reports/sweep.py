"""The public `sweep` function: it runs a sweep, and then writes its summary and its HTML report."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from pokermodel.base.errors import InputError, StrategyError
from pokermodel.experiments.simulate import Progress
from pokermodel.experiments.sweeps.folder import Chunk, SweepFolder, read_chunk
from pokermodel.experiments.sweeps.grid import SweepGrid, open_grid
from pokermodel.experiments.sweeps.running import check_same_results, describe_runs, fill, gather_code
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
    if finished.failure:
        raise finished.failure
    return Path(out)


class FinishedSweep(NamedTuple):
    grid: SweepGrid
    summary: pd.DataFrame
    failure: StrategyError | None  # To raise once the rest has been shown.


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
            failure = _write_failures(folder.path / "failures.csv", grid, failures)
            return FinishedSweep(grid, _write_report(folder, grid), failure)
        except InputError as error:
            if not folder.has_results:
                raise
            raise InputError(f"{error}\n{KEPT}") from error


def _write_failures(path: Path, grid: SweepGrid, failures: list[tuple[Chunk, str]]) -> StrategyError | None:
    if not failures:
        path.unlink(missing_ok=True)
        return None
    rows = [grid.point(at.cell) | {"run": run, "error": error} for at, error in failures for run in at.runs]
    write_file(path, table_bytes(pd.DataFrame(rows), ".csv"))
    return StrategyError(
        f"{len(rows):,} of {len(grid) * grid.runs:,} runs failed, and the others are kept. See {path}.\n"
        f"First, {describe_runs(grid, failures[0][0])}: {failures[0][1]}"
    )


def _write_report(folder: SweepFolder, grid: SweepGrid) -> pd.DataFrame:
    from pokermodel.reports.sweep_page import sweep_report

    summary = SweepSummary(grid)
    for chunk in folder.chunks(grid):
        summary.add(chunk.cell, read_chunk(folder, chunk, last_round=True, profit=None))
    table = summary.table()
    write_file(folder.path / "summary.csv", table_bytes(table, ".csv"))
    write_file(folder.path / "report.html", sweep_report(folder.manifest(), table))
    return table
