"""A sweep's report, as one HTML page."""

import math
from collections.abc import Iterator

import pandas as pd

from pokermodel.base.settings import spell
from pokermodel.base.text import Heading, TextTable
from pokermodel.charts.runs import MEASURES
from pokermodel.charts.sweeps import sweep_heat_map, sweep_lines, sweep_scatter
from pokermodel.experiments.intervals import interval_text
from pokermodel.experiments.sweeps.axes import Axis
from pokermodel.experiments.sweeps.folder import Manifest
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.reports.page import Figure, Part, report_html

_MOST_PANELS = 24
_MOST_POINTS = 10_000
_MOST_ROWS = 1_000
_MOST_DOTS = 4_000
_LEAST_CORRELATED = 10  # Fewer cells than this say too little.
CORRELATIONS = (
    "Spearman's rank correlation of each swept number with each mean, over the cells. "
    "It misses an effect that rises and then falls."
)


def sweep_report(manifest: Manifest, summary: pd.DataFrame) -> str:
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
    rows = []
    for strategy, cells in summary.groupby("strategy", sort=False):
        if names and len(cells) >= _LEAST_CORRELATED:
            found = cells[[*names, *MEASURES]].astype(float).corr("spearman").loc[names, list(MEASURES)]
            for name, figures in zip(names, found.to_numpy().tolist(), strict=True):
                rows.append([str(strategy), name, *("-" if math.isnan(r) else f"{r:+z.2f}" for r in figures)])
    return TextTable("", ["strategy", "swept", *MEASURES], rows, text_columns=2)


def summary_table(grid: SweepGrid, summary: pd.DataFrame) -> TextTable:
    keys = [*dict(grid.axes), "strategy", "runs"]
    columns = [list(map(_short if grid.points else spell, summary[key])) for key in keys]
    for name in MEASURES:
        intervals = summary[[name, f"{name}_low", f"{name}_high"]].to_numpy().tolist()
        columns.append([interval_text(mean, low, high, name) for mean, low, high in intervals])
    return TextTable("", [*keys, *MEASURES], list(zip(*columns, strict=True)), len(keys) - 1)


def _short(value: object) -> str:
    """Scattered values have many digits, which summary.csv keeps."""
    return spell(float(f"{value:.5g}") if isinstance(value, float) else value)


def _scatter_charts(grid: SweepGrid, summary: pd.DataFrame) -> Iterator[Part]:
    drawn, axes = summary, _named(grid)[:_MOST_PANELS]
    if len(summary) > _MOST_DOTS:  # Not every Nth cell, which could keep in step with a design's pattern.
        cells = summary["cell"].drop_duplicates().sample(frac=_MOST_DOTS / len(summary), random_state=0)
        drawn = summary[summary["cell"].isin(cells)]
        yield (f"The charts show a sample of {len(cells):,} cells. summary.csv has them all.")
    yield ("A dot is one strategy in one cell. Within a panel, the other names vary too.")
    for outcome, measure in MEASURES.items():
        yield Figure(measure.title, sweep_scatter(drawn, axes, outcome))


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
        yield (f"The lines show {drawn['cell'].nunique():,} of the cells. summary.csv has them all.")
    for outcome, measure in MEASURES.items():
        yield Figure(measure.title, sweep_lines(drawn, along, outcome, others))
        if outcome == "share" and len(grid.axes) == 2:
            yield from _heat_maps(grid, summary)


def _heat_maps(grid: SweepGrid, summary: pd.DataFrame) -> Iterator[Part]:
    across, up = grid.axes
    for strategy in summary["strategy"].unique()[: min(_MOST_PANELS, 5 * _MOST_POINTS // len(grid))]:
        yield Figure(f"Share of {strategy}", sweep_heat_map(summary, across, up, "share", strategy))
