"""`pokermodel sweep`: a grid or a table of scenarios, saved in a folder."""

import sys
import time
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pokermodel.base.errors import InputError
from pokermodel.cli.options import PluginFlag, WorkersFlag
from pokermodel.cli.output import print_message, print_table, progress_bar
from pokermodel.learning.registry import MIX_IS_IGNORED

if TYPE_CHECKING:
    from pokermodel.experiments.sweeps.grid import SweepGrid

_MOST_ROWS_PRINTED = 60
_ROWS_ABOVE_CORRELATIONS = 20
_LOG_SECONDS = 10


def sweep(
    file: Annotated[Path, typer.Argument(help="A scenario file with `runs`, and [sweep] lists or points.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder for results and report.")
    ] = None,
    runs: Annotated[
        int | None, typer.Option(metavar="N", help="Runs a cell, in place of the file's.")
    ] = None,
    points: Annotated[
        str | None,
        typer.Option(metavar="FILE|N", help="A CSV with a row a point, or how many to draw from [ranges]."),
    ] = None,
    workers: WorkersFlag = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the sweep and give its size.")] = False,
    plugin: PluginFlag = None,
) -> None:
    """Run a grid of scenarios, or any points. The same command continues or extends it."""
    if out is None and not dry_run:
        raise InputError("Name a folder for the results, with --out DIR.")

    from pokermodel.reports.sweep import KEPT, open_grid, run_sweep

    grid = open_grid(file, points=points, runs=runs)
    if grid.ignores_mix:
        print_message(MIX_IS_IGNORED)
    if dry_run or out is None:
        print(_size_text(grid) + (_done_text(grid, out) if out else ""))
        return
    print_message(_size_text(grid))
    try:
        with progress_bar("Runs") as bar:
            finished = run_sweep(grid, out, workers, scheduler, bar if sys.stderr.isatty() else _Log())
    except KeyboardInterrupt as interrupt:
        print_message(" ".join(["Stopped.", KEPT, *getattr(interrupt, "__notes__", ())]))
        raise typer.Exit(130) from None

    from pokermodel.reports.sweep_page import CORRELATIONS, correlation_table, summary_table

    seed = finished.grid.settings.get("seed", "swept")
    print(f"The last round's means ± their 95% confidence intervals (seed {seed})\n")
    header, correlations, texts = correlation_table(finished.grid, finished.summary)
    shown = _ROWS_ABOVE_CORRELATIONS if correlations else _MOST_ROWS_PRINTED
    print_table(*summary_table(finished.grid, finished.summary.head(shown)))
    if len(finished.summary) > shown:
        print(f"… and {len(finished.summary) - shown:,} more rows in {out / 'summary.csv'}")
    if correlations:
        print(f"\n{CORRELATIONS}\n")
        print_table(header, correlations, texts)
    print_message(f"Wrote {out / 'report.html'}")
    finished.raise_failures()


def _size_text(grid: "SweepGrid") -> str:
    size = grid.size()
    points = [f"{len(grid.points):,} points"] if grid.points else []
    shape = (
        " × ".join(points + [f"{len(axis.values):,} {axis.name}" for axis in grid.lists]) or "nothing swept"
    )
    return (
        f"{size.cells:,} cells ({shape}) × {grid.runs:,} runs = {size.runs:,} runs: "
        f"up to {size.most_hands:,} hands, and {size.rows:,} rows of results."
    )


def _done_text(grid: "SweepGrid", out: Path) -> str:
    from pokermodel.experiments.sweeps.folder import SweepFolder
    from pokermodel.experiments.sweeps.running import gather_code

    folder = SweepFolder(out)
    missing = folder.missing(folder.admit(grid, gather_code(grid)[1]))
    return f"\n{sum(len(part.runs) for part in missing):,} runs are still to do in {out}."


class _Log:
    """Progress as a line now and then, for a log file. The lines thin out as the hours pass."""

    def __init__(self) -> None:
        self._found: int | None = None
        self._first: tuple[float, int] | None = None  # Pace is timed from here, once workers have started.
        self._next_line = 0.0

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if self._found is None:
            self._found = done
            if done:
                print_message(f"{done:,} of {total:,} runs were done already.")
        elif self._first is None:
            if done > self._found:
                self._first, self._next_line = (now, done), now + _LOG_SECONDS
        elif now > self._next_line and done > self._first[1]:
            seconds, runs = now - self._first[0], done - self._first[1]
            left = timedelta(seconds=round(seconds * (total - done) / runs))
            print_message(f"{done:,} of {total:,} runs, {left} left")
            self._next_line = now + max(_LOG_SECONDS, seconds / 10)
