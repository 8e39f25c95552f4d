"""`pokermodel analyze`: how a set of strategies, or a payoff matrix, would evolve."""

from pathlib import Path
from typing import Any

import pandas as pd
import typer

from pokermodel import charts
from pokermodel.analysis.analysis import DEFAULT_HANDS, OPTIONS, Analysis
from pokermodel.analysis.analysis import analyze as run_analysis
from pokermodel.analysis.text import sections, terms, uncertainty_note
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import parse_number
from pokermodel.cli.options import DuplicateFlag, PluginFlag, WorkersFlag, flag, plot_flag, with_settings
from pokermodel.cli.output import JsonFlag, print_json, print_table, progress_bar, record
from pokermodel.experiments.matches.plan import MATCH_SETTINGS, spelt_out
from pokermodel.experiments.workers import parse_workers

_PRINTED_TIMES = 10


@with_settings(MATCH_SETTINGS, *OPTIONS.values())
def analyze(
    strategies: list[str] | None = typer.Argument(
        None, metavar="STRATEGY...", help="Two to twelve, like rational bluffer."
    ),
    matrix: Path | None = flag("FILE", "Payoffs in a CSV or xlsx file, not strategies."),
    hands: str | None = flag("N", f"Hands for each pair.  [default: {DEFAULT_HANDS}]"),
    warm_up: str | None = flag("N", "Hands before those, that teach but are not counted."),
    duplicate: DuplicateFlag = None,
    start: str | None = flag("SHARES", "Follow the replicator from a mix, like 5,3,2 or hawk=9,dove=1."),
    time: str | None = flag("X", "How long to follow it.  [default: to suit the payoffs]"),
    plot: Path | None = plot_flag("Draw the payoffs and the flow"),
    runs: str = flag("N", "Simulated runs to draw over the plot.", "3"),
    workers: WorkersFlag = None,
    as_json: JsonFlag = False,
    plugin: PluginFlag = None,
    **settings: Any,
) -> None:
    if files := [name for name in strategies or () if name.lower().endswith((".csv", ".tsv", ".xlsx"))]:
        raise InputError(f"{quote(files[0])} is a file, not a strategy. Put --matrix before it.")

    count, workers = parse_number(runs, "runs", minimum=0), parse_workers(workers)
    settings |= {"hands": hands, "warm_up": warm_up, "matrix": matrix, "workers": workers}
    with progress_bar("Hands") as progress:
        analysis = run_analysis(*strategies or (), duplicate=duplicate, progress=progress, **settings)
    course: dict[str, Any] = {"start": start, "time": time}
    path = analysis.trajectory(**course) if start is not None or time is not None else None
    if plot:
        with progress_bar("Runs") as progress:
            drawn = analysis.runs(**course, runs=count, workers=workers, progress=progress) if count else None
        charts.save_chart(charts.analysis_chart(analysis, path=path, runs=drawn), plot)
        made_by = {"strategies": strategies, "matrix": matrix, "settings": _settings_of(analysis, duplicate)}
        record(plot, "analyze", {**made_by, **course, "runs": count}, [matrix, *(plugin or ())])
    if as_json:
        steps = None if path is None else {"times": list(path.index), "shares": path.to_numpy().tolist()}
        print_json(analysis.to_dict() | {"trajectory": steps})
    else:
        _print_analysis(analysis, path)


def _settings_of(analysis: Analysis, duplicate: bool | None) -> dict[str, Any]:
    settings = analysis._evolution._asdict()
    if measured := analysis._payoffs.measured:
        settings |= {"hands": measured.plan.hands, "warm_up": measured.plan.warm_up, "duplicate": duplicate}
        settings |= spelt_out(measured.settings)
    return settings


def _print_analysis(analysis: Analysis, path: pd.DataFrame | None) -> None:
    is_measured = analysis.hands_won is not None  # A matrix's notes have been given as warnings.
    for line in filter(None, [terms(analysis), uncertainty_note(analysis)] if is_measured else []):
        print(line, end="\n\n")
    for section in sections(analysis).values():
        print(f"{section.title}. {section.help}")
        print_table(section.header, section.rows)
        print(*section.notes, "", sep="\n")
    if path is not None:
        print("The replicator's path.")
        rows = path.iloc[:: len(path) // _PRINTED_TIMES].itertuples()
        print_table(["time", *path], ([f"{time:g}", *(f"{s:.2%}" for s in shares)] for time, *shares in rows))
