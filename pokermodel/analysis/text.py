"""Formatting an analysis as tables and sentences, for both the command line and the dashboard."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pokermodel.analysis.analysis import Analysis
from pokermodel.analysis.finite import STDERRS_IN_95
from pokermodel.analysis.rest_points import RestPoint
from pokermodel.experiments.matches.result import describe_match
from pokermodel.files.exact import show

_MOST_LISTED = 5
_MOST_POINTS = 40
_LONGEST_FRACTION = 7
_STABILITY = {
    "stable": "Stable: nearby mixes come back.",
    "neutral": "Neutral: nearby mixes stay near, and may circle.",
    "unstable": "Unstable: some nearby mixes leave.",
    "undecided": "Undecided: ties hide whether nearby mixes stay.",
}


class Section(NamedTuple):
    title: str
    help: str
    header: list[str]
    rows: list[list[str]]
    notes: Sequence[str] = ()


def sections(analysis: Analysis) -> dict[str, Section]:
    parts = (payoffs, hands_won, invasion, equilibria, rest_points, fixation, long_run)
    return {part.__name__: section for part in parts if (section := part(analysis))}


def terms(analysis: Analysis) -> str:
    """A sentence on the matches that measured the payoffs, or any notes on how a matrix was read."""
    measured = analysis._payoffs.measured
    return f"Each pair: {describe_match(measured.plan)}" if measured else " ".join(analysis._payoffs.notes)


def uncertainty_note(analysis: Analysis) -> str:
    """A sentence that lists the results which sampling error leaves undecided, or "" if none."""
    names, verdicts = analysis.strategies, analysis.invasion.to_numpy()
    pairs = np.argwhere(np.triu((verdicts == "open") | (verdicts.T == "open")))
    equilibria = any(point.open for point in analysis.equilibria) or analysis.possible_equilibria
    matters = {
        "who invades whom, between " + _listed([f"{names[a]} and {names[b]}" for a, b in pairs]): len(pairs),
        "which mixes are equilibria, or how stable they are": equilibria,
        "the rest points marked open": any(point.open for point in analysis.rest_points),
        "the fixation chances marked ?": analysis._may_equal_drift.any(),
    }
    if not any(matters.values()):
        return ""
    listed = "; ".join(matter for matter, is_open in matters.items() if is_open)
    return f"The payoffs' errors leave open: {listed}. More hands would narrow the errors."


def payoffs(analysis: Analysis) -> Section:
    table = analysis._payoffs
    if not table.measured:
        help = "What the row earns against the column."
        return _square(analysis, "Payoffs", help, lambda row, column: show(table.exact[row, column]))

    def cell(row: int, column: int) -> str:
        value, margin = table.values[row, column], STDERRS_IN_95 * table.stderrs[row, column]
        return f"{value:+.3f} ± {margin:.3f}" if margin else f"{value:+.3f}" if value else "0"

    help = f"{table.measured.plan.unit.capitalize()} a hand that the row wins from the column, ± 95%."
    return _square(analysis, "Payoffs", help, cell)


def hands_won(analysis: Analysis) -> Section | None:
    if analysis.hands_won is None:
        return None
    won, help = analysis.hands_won.to_numpy(), "The row's share against the column. A split pot counts half."
    return _square(analysis, "Hands won", help, lambda row, column: f"{won[row, column]:.1%}")


def invasion(analysis: Analysis) -> Section:
    verdicts, help = analysis.invasion.to_numpy(), "Can a few of the row spread among the column?"
    circles = [
        " beats ".join(str(analysis.strategies.index(n) + 1) for n in (*c, c[0])) for c in analysis.cycles
    ]
    notes = [f"They chase each other in a cycle: {_listed(circles)}."] if circles else []
    if analysis._payoffs.measured and (verdicts == "neutral").any():
        notes.append("Neutral pairs tied on every deal. More hands might still show a rare difference.")
    return _square(analysis, "Invasion", help, lambda row, column: verdicts[row, column] or "–", *notes)


def equilibria(analysis: Analysis) -> Section:
    help = "Symmetric Nash equilibria: mixes against which no strategy earns more than the mix does."
    section = _points(analysis, "Equilibria", help, analysis.equilibria, analysis.equilibrium_continua)
    if not analysis.possible_equilibria:
        return section
    mixes = _listed([" with ".join(names) for names in analysis.possible_equilibria])
    return section._replace(notes=[*section.notes, f"The errors also allow an equilibrium of {mixes}."])


def rest_points(analysis: Analysis) -> Section:
    help = "Mixes that the replicator leaves as they are."
    if mutation := analysis._evolution.mutation:
        help += f" With mutation at {mutation:g} they come from a numerical search, which may miss some."
    return _points(analysis, "Rest points", help, analysis.rest_points, analysis.rest_continua)


def fixation(analysis: Analysis) -> Section:
    _, agents, selection, process = analysis._evolution
    chances, unsure = analysis.fixation.to_numpy(), analysis._may_equal_drift
    help = (
        f"The chance that one of the row takes over from the column, among {agents:,} agents "
        f"({process.capitalize()} process, selection {selection:g}). Drift alone gives {1 / agents:.4g}."
    )

    def cell(row: int, column: int) -> str:
        return "–" if row == column else f"{chances[row, column]:.4g}{' ?' * int(unsure[row, column])}"

    notes = ["? The errors allow it to be above or below drift."] if unsure.any() else []
    return _square(analysis, "Fixation", help, cell, *notes)


def long_run(analysis: Analysis) -> Section:
    measured = analysis._payoffs.measured is not None
    rows = [
        [str(name), f"{share:.1%}", *([f"{low:.1%} to {high:.1%}"] if measured else [])]
        for name, share, low, high in analysis.long_run.itertuples()
    ]
    help = "The share of the time that each strategy rules that population, when mutants are rare."
    return Section("Long run", help, ["strategy", "share", *(["95% interval"] if measured else [])], rows)


def _square(
    analysis: Analysis, title: str, help: str, cell: Callable[[int, int], str], *notes: str
) -> Section:
    """A table with a row and a column for each strategy. Columns are numbered, since names can be long."""
    places = range(len(analysis.strategies))
    rows = [
        [f"{row + 1} {name}", *(cell(row, column) for column in places)]
        for row, name in enumerate(analysis.strategies)
    ]
    return Section(title, help, ["against", *(str(place + 1) for place in places)], rows, notes)


def _points(
    analysis: Analysis, title: str, help: str, points: list[RestPoint], groups: list[list[int]]
) -> Section:
    shown = points[:_MOST_POINTS]
    rows = [
        [
            f"{number}. {point.stability}{', open' * point.open}",
            *(_share(point, name) for name in point.shares),
        ]
        for number, point in enumerate(shown, 1)
    ]
    kinds = {point.stability for point in shown}
    notes = [" ".join(words for kind, words in _STABILITY.items() if kind in kinds)]
    if groups:
        blends = _listed([" and ".join(str(place + 1) for place in group) for group in groups])
        notes.append(f"Ties make a continuum. Every blend of these rows is one too: {blends}.")
    if len(points) > len(shown):
        notes.append(f"These are the first {len(shown)} of {len(points):,}. The JSON holds them all.")
    return Section(title, help, ["", *analysis.strategies], rows, notes)


def _share(point: RestPoint, name: str) -> str:
    share = point.shares[name]
    if point.exact and len(str(point.exact[name])) <= _LONGEST_FRACTION:
        return str(point.exact[name])
    if point.intervals and 0 < share < 1:
        return "{:.1%} ({:.0%} to {:.0%})".format(share, *point.intervals[name])
    return f"{share:.1%}" if share else "0"


def _listed(items: list[str]) -> str:
    more = f", and {len(items) - _MOST_LISTED} more" if items[_MOST_LISTED:] else ""
    return ", ".join(items[:_MOST_LISTED]) + more
