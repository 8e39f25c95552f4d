"""`pokermodel analyze`: how a set of strategies, or a payoff matrix, would evolve."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokermodel.analysis.options import DEFAULT_HANDS, OPTIONS
from pokermodel.base.errors import InputError, quote
from pokermodel.cli.options import (
    DuplicateFlag,
    PluginFlag,
    WorkersFlag,
    plot_option,
    spelt_out,
    with_settings,
)
from pokermodel.cli.output import JsonFlag, print_json, print_message, print_table, progress_bar
from pokermodel.experiments.matches.plan import MATCH_SETTINGS
from pokermodel.files.writing import write_provenance

if TYPE_CHECKING:
    import pandas as pd

    from pokermodel.analysis.analysis import Analysis

_PRINTED_TIMES = 10


def _flag(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def _option(name: str, metavar: str) -> Any:
    return _flag(metavar, OPTIONS[name].help)


@with_settings(MATCH_SETTINGS)
def analyze(
    strategies: Annotated[
        list[str] | None, typer.Argument(metavar="STRATEGY...", help="Two to twelve, like rational bluffer.")
    ] = None,
    matrix: Annotated[Path | None, _flag("FILE", "Payoffs in a CSV or xlsx file, not strategies.")] = None,
    hands: Annotated[str | None, _flag("N", f"Hands for each pair.  [default: {DEFAULT_HANDS}]")] = None,
    warm_up: Annotated[str | None, _flag("N", "Hands before those, that teach but are not counted.")] = None,
    duplicate: DuplicateFlag = None,
    mutation: Annotated[str, _option("mutation", "X")] = str(OPTIONS["mutation"].default),
    start: Annotated[
        str | None, _flag("SHARES", "Follow the replicator from a mix, like 5,3,2 or hawk=9,dove=1.")
    ] = None,
    time: Annotated[str | None, _flag("X", "How long to follow it.  [default: to suit the payoffs]")] = None,
    agents: Annotated[str, _option("agents", "N")] = str(OPTIONS["agents"].default),
    selection: Annotated[str, _option("selection", "X")] = str(OPTIONS["selection"].default),
    process: Annotated[str, _option("process", "fermi|moran")] = OPTIONS["process"].default,
    plot: Annotated[Path | None, plot_option("Draw the payoffs and the flow")] = None,
    runs: Annotated[str, _flag("N", "Simulated runs to draw over the plot.")] = "3",
    workers: WorkersFlag = None,
    as_json: JsonFlag = False,
    plugin: PluginFlag = None,
    **settings: Any,
) -> None:
    """Work out how strategies evolve: payoffs, equilibria, invasion and fixation."""
    if files := [name for name in strategies or () if name.lower().endswith((".csv", ".tsv", ".xlsx"))]:
        raise InputError(f"{quote(files[0])} is a file, not a strategy. Put --matrix before it.")

    from pokermodel.analysis.analysis import analyze as run_analysis
    from pokermodel.base.settings import parse_number
    from pokermodel.experiments.workers import parse_workers

    count, workers = parse_number(runs, "runs", minimum=0), parse_workers(workers)
    settings |= {"hands": hands, "warm_up": warm_up, "mutation": mutation, "agents": agents}
    settings |= {"selection": selection, "process": process, "matrix": matrix, "workers": workers}
    with progress_bar("Hands") as progress:
        analysis = run_analysis(*strategies or (), duplicate=duplicate, progress=progress, **settings)
    course: dict[str, Any] = {"start": start, "time": time}
    path = analysis.trajectory(**course) if start is not None or time is not None else None
    if plot:
        from pokermodel.charts import analysis_chart, save_chart

        with progress_bar("Runs") as progress:
            drawn = analysis.runs(**course, runs=count, workers=workers, progress=progress) if count else None
        save_chart(analysis_chart(analysis, path=path, runs=drawn), plot)
        made_by = {
            "strategies": strategies,
            "settings": _settings_of(analysis, duplicate),
            **course,
            "runs": count,
        }
        write_provenance(plot, "analyze", made_by | {"matrix": matrix}, [matrix, *(plugin or ())])
        print_message(f"Wrote {plot}")
    if as_json:
        steps = None if path is None else {"times": list(path.index), "shares": path.to_numpy().tolist()}
        print_json(analysis.to_dict() | {"trajectory": steps})
    else:
        _print_analysis(analysis, path)


def _settings_of(analysis: "Analysis", duplicate: bool | None) -> dict[str, Any]:
    settings = analysis._evolution._asdict()
    if measured := analysis._payoffs.measured:
        settings |= {"hands": measured.plan.hands, "warm_up": measured.plan.warm_up, "duplicate": duplicate}
        settings |= spelt_out(MATCH_SETTINGS, measured.settings)
    return settings


def _print_analysis(analysis: "Analysis", path: "pd.DataFrame | None") -> None:
    from pokermodel.analysis.text import sections, terms, uncertainty_note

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
