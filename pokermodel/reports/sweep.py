"""The public `sweep` function: it runs a sweep, and then writes its summary and its HTML report."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.base.errors import InputError, StrategyError
from pokermodel.base.settings import spell
from pokermodel.base.text import Heading, TextTable
from pokermodel.charts.runs import outcomes_of, style_of
from pokermodel.charts.sweeps import sweep_heat_map, sweep_lines, sweep_scatter
from pokermodel.experiments.intervals import interval_ends, interval_text
from pokermodel.experiments.simulate import Progress
from pokermodel.experiments.sweeps.axes import Axis
from pokermodel.experiments.sweeps.folder import Chunk, Manifest, SweepFolder, read_chunk
from pokermodel.experiments.sweeps.grid import SweepGrid, open_grid
from pokermodel.experiments.sweeps.running import check_same_results, describe_runs, fill, gather_code
from pokermodel.experiments.workers import parse_workers
from pokermodel.files.writing import table_bytes, write_file
from pokermodel.population.scenario.scenario import Scenario, refuse_model_options
from pokermodel.population.state import OUTCOMES, PROFIT, added_columns
from pokermodel.reports.page import Figure, Part, report_html
from pokermodel.strategies.component import KeptClasses

_MOST_PANELS = 24
_MOST_POINTS = 10_000
_MOST_ROWS = 1_000
_MOST_DOTS = 4_000
_LEAST_CORRELATED = 10  # Fewer cells than this say too little.
# Values are summed as whole multiples of 1 / _SCALE. Such sums are exact, so neither the order of the runs
# nor their division among files can change a digit.
_SCALE = 2**96
CORRELATIONS = (
    "Spearman's rank correlation of each swept number with each mean, over the cells. "
    "It misses an effect that rises and then falls."
)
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
        *_, failure = run_sweep(grid, out, workers, scheduler, progress)
    if failure:
        raise failure
    return Path(out)


def run_sweep(
    grid: SweepGrid,
    out: str | PathLike[str],
    workers: int | None,
    scheduler: str | None,
    progress: Progress | None,
) -> tuple[SweepGrid, pd.DataFrame, StrategyError | None]:
    """The grid with its seed, its summary, and any failure, to raise once the rest has been shown."""
    if scheduler is not None and workers is not None:
        raise InputError("workers counts local processes, and scheduler uses a cluster's. Give only one.")
    where = parse_workers(workers) if scheduler is None else str(scheduler)
    folder, (code, digests) = SweepFolder(out), gather_code(grid)
    check_same_results(folder, grid, digests)
    with folder.writing(grid, digests) as grid:
        try:
            failures = fill(folder, grid, code, where, progress or (lambda done, total: None))
            failure = _write_failures(folder.path / "failures.csv", grid, failures)
            return grid, _write_report(folder, grid), failure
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


class SweepSummary:
    """The last round's means and intervals, updated as runs arrive without storing them."""

    def __init__(self, grid: SweepGrid) -> None:
        self.grid, self._runs = grid, Counter[tuple[int, str]]()  # By cell and strategy.
        # By outcome, and then likewise: the count of the values, their sum, and their sum of squares.
        self._sums: dict[str, dict[tuple[int, str], Any]] = {name: {} for name in OUTCOMES}

    def add(self, cell: int, last_round: pd.DataFrame) -> None:
        """Take in more runs of a cell. An evolving parameter is NaN where its strategy has no agents."""
        keys = [(cell, strategy) for strategy in last_round["strategy"].unique()]
        self._runs.update(dict.fromkeys(keys, len(last_round) // len(keys)))
        for name in [*OUTCOMES, *added_columns(last_round.columns), *{PROFIT}.intersection(last_round)]:
            sums, by_run = self._sums.setdefault(name, {}), last_round[name].to_numpy(float)
            for key, values in zip(keys, by_run.reshape(-1, len(keys)).T.tolist(), strict=True):
                whole = [int(value * _SCALE) for value in values if math.isfinite(value)]
                powers = np.array([len(whole), sum(whole), sum(value**2 for value in whole)], object)
                sums[key] = sums.get(key, 0) + powers

    def table(self) -> pd.DataFrame:
        """A row for each cell and strategy, with the swept names, `runs`, and each outcome's 95% interval."""
        keys = sorted(self._runs, key=lambda key: key[0])
        rows = [(cell, *self.grid.point(cell).values(), name, self._runs[cell, name]) for cell, name in keys]
        table = pd.DataFrame(rows, columns=["cell", *dict(self.grid.axes), "strategy", "runs"])
        for name in sorted(self._sums, key=PROFIT.__eq__):
            moments = [_moments(*self._sums[name].get(key, (0, 0, 0))) for key in keys]
            count, mean, stderr = np.reshape(moments, (-1, 3)).T
            if name != PROFIT or (count == table["runs"]).all():  # Runs of 1.0 did not record it.
                low, high = interval_ends(mean, stderr, count, name)
                table = table.assign(**{name: mean, f"{name}_low": low, f"{name}_high": high})
        return table


def _moments(count: int, total: int, squares: int) -> tuple[int, float, float]:
    """The count, the mean and its standard error."""
    variance = (count * squares - total**2) / (count**2 * (count - 1) * _SCALE**2) if count > 1 else math.nan
    return count, total / (count * _SCALE) if count else math.nan, math.sqrt(variance)


def _write_report(folder: SweepFolder, grid: SweepGrid) -> pd.DataFrame:
    summary = SweepSummary(grid)
    for chunk in folder.chunks(grid):
        summary.add(chunk.cell, read_chunk(folder, chunk, last_round=True, profit=None))
    table = summary.table()
    write_file(folder.path / "summary.csv", table_bytes(table, ".csv"))
    write_file(folder.path / "report.html", _page(folder.manifest(), table))
    return table


def _page(manifest: Manifest, summary: pd.DataFrame) -> str:
    grid = manifest.grid
    done, total = summary.drop_duplicates("cell")["runs"].sum(), len(grid) * grid.runs
    lead = f"Means at the last round, with 95% confidence intervals: {grid.runs:,} runs of each cell."
    lost = f" {total - done:,} runs failed and are left out, which may bias the means; see failures.csv."
    settings = {**grid.settings, **{axis.name: _values_text(grid, axis) for axis in _named(grid)}}
    parts = [lead + (lost if done < total else ""), *_charts(grid, summary)]
    if (correlations := correlation_table(grid, summary)).rows:
        parts += [Heading("What matters"), CORRELATIONS, correlations]
    parts += [Heading("Results"), summary_table(grid, summary.head(_MOST_ROWS))]
    if len(summary) > _MOST_ROWS:
        parts.append(f"These are the first {_MOST_ROWS:,} rows. summary.csv has them all.")
    rows = [(name, spell(value)[:500]) for name, value in settings.items()]
    parts.append(TextTable("Scenario", ["setting", "value"], rows, text_columns=2))
    parts.append("Made with " + ", ".join(map(" ".join, manifest.versions.items())) + ".")
    title = f"Sweep of {', '.join(dict(_named(grid))) or 'one scenario'}"
    return report_html(title + (f" at {grid.point_count:,} points" if grid.points else ""), parts)


def _named(grid: SweepGrid) -> list[Axis]:
    """The axes, without the one that only numbers the points."""
    return grid.axes[1:] if grid.points else grid.axes


def _values_text(grid: SweepGrid, axis: Axis) -> str:
    if axis.numeric and len(axis.values) > 2 and axis not in grid.lists:
        return f"{len(axis.values):,} values from {spell(min(axis.values))} to {spell(max(axis.values))}"
    return " | ".join(map(spell, axis.labels))


def correlation_table(grid: SweepGrid, summary: pd.DataFrame) -> TextTable:
    """How the means go with each swept number. Only points have rows."""
    names = [axis.name for axis in _named(grid) if axis.numeric and len(axis.values) > 1 and grid.points]
    rows, outcomes = [], outcomes_of(summary)
    for strategy, cells in summary.groupby("strategy", sort=False):
        if names and len(cells) >= _LEAST_CORRELATED:
            found = cells[[*names, *outcomes]].astype(float).corr("spearman").loc[names, outcomes]
            for name, figures in zip(names, found.to_numpy().tolist(), strict=True):
                rows.append([str(strategy), name, *("-" if math.isnan(r) else f"{r:+z.2f}" for r in figures)])
    return TextTable("", ["strategy", "swept", *outcomes], rows, text_columns=2)


def summary_table(grid: SweepGrid, summary: pd.DataFrame) -> TextTable:
    keys = [*dict(grid.axes), "strategy", "runs"]
    columns = [list(map(_short if grid.points else spell, summary[key])) for key in keys]
    for name in (outcomes := outcomes_of(summary)):
        intervals = summary[[name, f"{name}_low", f"{name}_high"]].to_numpy().tolist()
        columns.append([interval_text(mean, low, high, name) for mean, low, high in intervals])
    return TextTable("", [*keys, *outcomes], list(zip(*columns, strict=True)), len(keys) - 1)


def _short(value: object) -> str:
    """Scattered values have many digits, which summary.csv keeps."""
    return spell(float(f"{value:.5g}") if isinstance(value, float) else value)


def _scatter_charts(grid: SweepGrid, summary: pd.DataFrame) -> Iterator[Part]:
    drawn, axes = summary, _named(grid)[:_MOST_PANELS]
    if len(summary) > _MOST_DOTS:  # Not every Nth cell, which could keep in step with a design's pattern.
        cells = summary["cell"].drop_duplicates().sample(frac=_MOST_DOTS / len(summary), random_state=0)
        drawn = summary[summary["cell"].isin(cells)]
        yield f"The charts show a sample of {len(cells):,} cells. summary.csv has them all."
    yield "A dot is one strategy in one cell. Within a panel, the other names vary too."
    for outcome in outcomes_of(summary):
        yield Figure(style_of(outcome).title, sweep_scatter(drawn, axes, outcome))


def _charts(grid: SweepGrid, summary: pd.DataFrame) -> Iterator[Part]:
    if summary.empty:
        return
    if grid.points:
        yield from _scatter_charts(grid, summary)
        return
    along = max(
        grid.axes, key=lambda axis: (axis.numeric and len(axis.values) > 1, len(axis.values)), default=None
    )
    others = [axis for axis in grid.axes if axis is not along]
    panel = summary.groupby([*dict(others)], sort=False).ngroup() if others else 0 * summary["cell"]
    drawn = summary[panel < _MOST_PANELS].head(_MOST_POINTS)
    if len(drawn) < len(summary):
        yield f"The lines show {drawn['cell'].nunique():,} of the cells. summary.csv has them all."
    for outcome in outcomes_of(summary):
        yield Figure(style_of(outcome).title, sweep_lines(drawn, along, outcome, others))
        if outcome == "share" and len(grid.axes) == 2:
            yield from _heat_maps(grid, summary)


def _heat_maps(grid: SweepGrid, summary: pd.DataFrame) -> Iterator[Part]:
    across, up = grid.axes
    for strategy in summary["strategy"].unique()[: min(_MOST_PANELS, 5 * _MOST_POINTS // len(grid))]:
        yield Figure(f"Share of {strategy}", sweep_heat_map(summary, across, up, "share", strategy))
