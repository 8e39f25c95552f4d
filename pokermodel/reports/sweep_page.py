"""A sweep's report, as one HTML page."""

from collections.abc import Iterator

import pandas as pd

from pokermodel.base.settings import spell
from pokermodel.charts.runs import MEASURES
from pokermodel.charts.saving import chart_html
from pokermodel.charts.sweeps import sweep_heat_map, sweep_lines
from pokermodel.experiments.intervals import interval_text
from pokermodel.experiments.sweeps.folder import Manifest
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.reports.page import heading_html, paragraph_html, report_html, table_html

_MOST_PANELS = 24
_MOST_POINTS = 10_000
_MOST_ROWS = 1_000


def sweep_report(manifest: Manifest, summary: pd.DataFrame) -> str:
    grid = manifest.grid
    done, total = summary.drop_duplicates("cell")["runs"].sum(), len(grid) * grid.runs
    lead = f"Means at the last round, with 95% confidence intervals: {grid.runs:,} runs of each cell."
    lost = f" {total - done:,} runs failed and are left out, which may bias the means; see failures.csv."
    left_out = f"These are the first {_MOST_ROWS:,} rows. summary.csv has them all."
    settings = {**grid.settings, **{axis.name: " | ".join(map(spell, axis.labels)) for axis in grid.axes}}
    parts = [
        paragraph_html(lead + (lost if done < total else "")),
        *_charts(grid, summary),
        heading_html("Results"),
        table_html(*summary_table(grid, summary.head(_MOST_ROWS))),
        paragraph_html(left_out) if len(summary) > _MOST_ROWS else "",
        heading_html("Scenario"),
        table_html(["setting", "value"], [(name, spell(value)[:500]) for name, value in settings.items()], 2),
        paragraph_html("Made with " + ", ".join(map(" ".join, manifest.versions.items())) + "."),
    ]
    return report_html(f"Sweep of {', '.join(dict(grid.axes)) or 'one scenario'}", parts)


def summary_table(grid: SweepGrid, summary: pd.DataFrame) -> tuple[list[str], list[tuple[str, ...]], int]:
    """The header and rows of a table for people, and how many of its columns are text."""
    keys = [*dict(grid.axes), "strategy", "runs"]
    columns = [list(map(spell, summary[key])) for key in keys]
    for name in MEASURES:
        intervals = summary[[name, f"{name}_low", f"{name}_high"]].to_numpy().tolist()
        columns.append([interval_text(mean, low, high, name) for mean, low, high in intervals])
    return [*keys, *MEASURES], list(zip(*columns, strict=True)), len(keys) - 1


def _charts(grid: SweepGrid, summary: pd.DataFrame) -> Iterator[str]:
    if summary.empty:
        return
    along = max(
        grid.axes, key=lambda axis: (axis.numeric and len(axis.values) > 1, len(axis.values)), default=None
    )
    others = [axis for axis in grid.axes if axis is not along]
    panel = (
        summary.groupby([axis.name for axis in others], sort=False).ngroup()
        if others
        else 0 * summary["cell"]
    )
    drawn = summary[panel < _MOST_PANELS].head(_MOST_POINTS)
    if len(drawn) < len(summary):
        yield paragraph_html(
            f"The lines show {drawn['cell'].nunique():,} of the cells. summary.csv has them all."
        )
    for outcome, measure in MEASURES.items():
        yield heading_html(measure.title) + chart_html(sweep_lines(drawn, along, outcome, others))
        if outcome == "share" and len(grid.axes) == 2:
            yield from _heat_maps(grid, summary)


def _heat_maps(grid: SweepGrid, summary: pd.DataFrame) -> Iterator[str]:
    across, up = grid.axes
    for strategy in summary["strategy"].unique()[: min(_MOST_PANELS, 5 * _MOST_POINTS // len(grid))]:
        yield heading_html(f"Share of {strategy}")
        yield chart_html(sweep_heat_map(summary, across, up, "share", strategy))
