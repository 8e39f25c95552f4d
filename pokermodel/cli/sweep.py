"""`pokermodel sweep`: a grid or a table of scenarios, saved in a folder."""

from pathlib import Path

import typer

from pokermodel.base.errors import InputError
from pokermodel.base.text import Block
from pokermodel.cli.options import PluginFlag, WorkersFlag, flag
from pokermodel.cli.output import print_blocks, print_message, progress_bar
from pokermodel.experiments.sweeps.folder import SweepFolder
from pokermodel.experiments.sweeps.grid import SweepGrid, open_grid
from pokermodel.experiments.sweeps.running import gather_code
from pokermodel.learning.registry import MIX_IS_IGNORED
from pokermodel.reports.sweep import CORRELATIONS, KEPT, correlation_table, run_sweep, summary_table

_MOST_ROWS_PRINTED = 60
_ROWS_ABOVE_CORRELATIONS = 20


def sweep(
    file: Path = typer.Argument(..., help="A scenario file with `runs`, and [sweep] lists or points."),
    out: Path | None = flag("DIR", "The folder for results and report."),
    runs: int | None = flag("N", "Runs a cell, in place of the file's."),
    points: str | None = flag("FILE|N", "A CSV with a row a point, or how many to draw from [ranges]."),
    workers: WorkersFlag = None,
    scheduler: str | None = flag("ADDRESS", "Use the workers of this Dask scheduler."),
    dry_run: bool = typer.Option(False, "--dry-run", help="Check the sweep and give its size."),
    plugin: PluginFlag = None,
) -> None:
    if out is None and not dry_run:
        raise InputError("Name a folder for the results, with --out DIR.")

    grid = open_grid(file, points=points, runs=runs)
    if grid.ignores_mix:
        print_message(MIX_IS_IGNORED)
    if dry_run or out is None:
        print(_size_text(grid) + (_done_text(grid, out) if out else ""))
        return
    print_message(_size_text(grid))
    try:
        with progress_bar("Runs", logged=True) as progress:
            grid, summary, failure = run_sweep(grid, out, workers, scheduler, progress)
    except KeyboardInterrupt as interrupt:
        print_message(" ".join(["Stopped.", KEPT, *getattr(interrupt, "__notes__", ())]))
        raise typer.Exit(130) from None

    seed = grid.settings.get("seed", "swept")
    correlations = correlation_table(grid, summary)
    shown = _ROWS_ABOVE_CORRELATIONS if correlations.rows else _MOST_ROWS_PRINTED
    title = f"The last round's means ± their 95% confidence intervals (seed {seed})"
    blocks: list[Block] = [title, summary_table(grid, summary.head(shown))]
    if len(summary) > shown:
        blocks.append(f"… and {len(summary) - shown:,} more rows in {out / 'summary.csv'}")
    print_blocks([*blocks, CORRELATIONS, correlations] if correlations.rows else blocks)
    print_message(f"Wrote {out / 'report.html'}")
    if failure:
        raise failure


def _size_text(grid: SweepGrid) -> str:
    rows, hands = grid.size()
    points = [f"{grid.point_count:,} points"] if grid.points else []
    shape = (
        " × ".join(points + [f"{len(axis.values):,} {axis.name}" for axis in grid.lists]) or "nothing swept"
    )
    return (
        f"{len(grid):,} cells ({shape}) × {grid.runs:,} runs = {len(grid) * grid.runs:,} runs: "
        f"up to {hands:,} hands, and {rows:,} rows of results."
    )


def _done_text(grid: SweepGrid, out: Path) -> str:
    folder = SweepFolder(out)
    missing = folder.missing(folder.admit(grid, gather_code(grid)[1]))
    return f"\n{sum(len(part.runs) for part in missing):,} runs are still to do in {out}."
