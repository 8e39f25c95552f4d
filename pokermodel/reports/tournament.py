"""A tournament with its folder of marks: the leaderboard, the tables, and a page for each entry."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from openpyxl.utils import get_column_letter

from pokermodel.analysis.heads_up import exploitability
from pokermodel.analysis.replicator import natural_time, trajectory
from pokermodel.base.text import Heading, TextTable
from pokermodel.charts.evolution import path_chart
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.simulate import Progress
from pokermodel.experiments.tournaments.entries import Entry
from pokermodel.experiments.tournaments.records import (
    Exploitability,
    Standing,
    Terms,
    count_faults,
    parse_bots,
    plan_of,
)
from pokermodel.experiments.tournaments.running import Measurer, Tournament
from pokermodel.files.writing import make_folder, provenance_text, table_bytes, write_file
from pokermodel.reports.entry_page import entry_page, origin_text, score_text
from pokermodel.reports.page import Figure, Links, Part, report_html

_MOST_LINES = 8
_STEPS, _LONGEST_PATH, _SETTLED = 201, 10, 0.01


def play_tournament(
    entries: Sequence[Entry],
    bots: Sequence[str],
    terms: Terms,
    out: Path,
    *,
    workers: int,
    measure: bool,
    progress: Progress,
) -> list[Standing]:
    """Play what `out` does not hold yet, and return the standings, best first."""
    plan = plan_of(terms)
    tournament = Tournament(entries, parse_bots(bots, plan, [entry.name for entry in entries]), terms, out)
    obstacle = _obstacle(plan) if measure else "It was not asked for."
    standings = tournament.play(workers, progress, None if obstacle else _measurer(plan, terms))
    if obstacle:
        for standing in standings:
            standing.exploitability = Exploitability(reason=obstacle)
    return standings


def _obstacle(plan: MatchPlan) -> str:
    if not plan.rules.game.solvable:
        return f"The game {plan.rules.game.name} is too large to solve."
    return "It is measured only in games with no rake." if plan.rules.rake else ""


def _measurer(plan: MatchPlan, terms: Terms) -> Measurer:
    settings = {name: terms.settings[name] for name in plan.rules.game.stakes}
    settings["bankroll"] = plan.stack + plan.reserve
    return partial(
        exploitability, game=plan.game, stack_bb=plan.stack / plan.rules.unit, quick=True, **settings
    )


def write_marks(standings: list[Standing], terms: Terms, out: Path) -> None:
    plan, folder = plan_of(terms), make_folder(out / "entries")
    files = {each.name: _file_name(each.name) for each in standings if not each.is_bot}
    for stale in set(folder.glob("*.html")) - {folder / name for name in files.values()}:
        stale.unlink()
    for each in standings:
        if not each.is_bot:
            write_file(folder / files[each.name], entry_page(each, standings, plan))
    payoffs = _payoffs([each for each in standings if each.playing])
    population = _population(payoffs, [each.name for each in standings if each.playing and not each.is_bot])
    rows = pd.DataFrame([each.to_dict() | {"bot": each.is_bot} for each in standings])
    tables = {
        "leaderboard": rows.astype({"place": "Int64"}),
        "payoffs": payoffs.reset_index(names="name", allow_duplicates=True),
        "population": population.reset_index(names="time", allow_duplicates=True),
    }
    bots = sorted(each.name for each in standings if each.is_bot)
    made_from = {"entries": {each.name: each.digest for each in standings if not each.is_bot}, "bots": bots}
    record = provenance_text("tournament", terms.model_dump() | made_from)
    for name, table in tables.items():
        write_file(out / f"{name}.csv", table_bytes(table.rename(columns=str), ".csv"))
        write_file(out / f"{name}.csv.json", record)
    parts = [
        *_leaderboard_parts(standings, plan, terms),
        Heading("Each entry's page"),
        Links({name: f"{folder.name}/{file}" for name, file in sorted(files.items())}),
        *(_payoff_parts(payoffs, plan) if len(payoffs) > 1 else ()),
        *(_population_parts(population) if len(population) else ()),
        origin_text(plan),
    ]
    write_file(out / "leaderboard.html", report_html("Leaderboard", parts))


def _file_name(name: str) -> str:
    """The name itself where every file system keeps it apart from all others, and otherwise with a digest."""
    if re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9_-]{1,60}", name):
        return f"{name}.html"
    return "-".join([*re.findall(r"\w+", name[:50]), hashlib.sha256(name.encode()).hexdigest()[:6]]) + ".html"


def _payoffs(playing: list[Standing]) -> pd.DataFrame:
    names = [each.name for each in playing]
    rows = [[np.nan if name == e.name else e.sides[name].bb_per_hand for name in names] for e in playing]
    return pd.DataFrame(rows, names, names, dtype=float)


def _population(payoffs: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The entries' shares under the replicator equation, from an equal start. A copy ties with itself."""
    if len(names) < 2:
        return pd.DataFrame(columns=names)
    matrix, start = payoffs.loc[names, names].fillna(0).to_numpy(), np.full(len(names), 1 / len(names))
    times = np.linspace(0, _settling_time(matrix, start), _STEPS)
    return pd.DataFrame(trajectory(matrix, start, times), times, names)


def _settling_time(matrix: np.ndarray, start: np.ndarray) -> float:
    """One reckless entry sets the natural time, which then ends before the close contests are decided."""
    least = natural_time(matrix)
    times = np.linspace(0, _LONGEST_PATH * least, _STEPS)
    path = trajectory(matrix, start, times)
    return float(times[abs(path - path[-1]).max(axis=1) > _SETTLED].max(initial=least))


def terms_text(plan: MatchPlan, terms: Terms) -> str:
    return (
        f"Each pair: {plan.hands:,} hands of {plan.rules.game.name}, with stacks of {plan.stack:,} "
        f"and {terms.time_limit:g} s a decision (seed {terms.seed})."
    )


def leaderboard(standings: list[Standing], plan: MatchPlan) -> TextTable:
    rows = []
    for each in standings:
        status = "" if each.is_bot else "faulty, withdrawn" if each.withdrawn else each.status
        value, bound = each.exploitability.value, "" if each.exploitability.exact else "≥ "
        faults = "" if each.is_bot or each.rejected else f"{count_faults(each.faults):,}"
        measured = "" if value is None else f"{bound}{value:.3f}"
        rows.append([str(each.place or ""), each.name, status, score_text(each), faults, measured])
    header = ["place", "name", "status", f"{plan.unit} a hand", "faults", "exploitability"]
    return TextTable("", header, rows, text_columns=3)


def absences(standings: list[Standing]) -> Iterator[str]:
    for each in standings:
        if each.rejected:
            line = f" at line {each.rejected.line}" if each.rejected.line else ""
            yield f"{each.name} was rejected{line}. {each.rejected.message}"
        elif each.withdrawn:
            yield f"{each.name} was withdrawn. {each.withdrawn}"


def _leaderboard_parts(standings: list[Standing], plan: MatchPlan, terms: Terms) -> Iterator[Part]:
    yield (
        f"{terms_text(plan, terms)} A score is the mean against all the others, with its 95% confidence "
        "interval. Matches against a withdrawn entry count for nobody."
    )
    yield leaderboard(standings, plan)
    if any(each.exploitability.value is not None for each in standings):
        yield (
            f"Exploitability is the {plan.unit} a hand that a best reply wins from an entry, and ≥ marks a "
            "lower bound. Where it is missing, the entry's page says why."
        )
    yield from absences(standings)


def _payoff_parts(payoffs: pd.DataFrame, plan: MatchPlan) -> Iterator[Part]:
    letters = [get_column_letter(number) for number in range(1, len(payoffs) + 1)]
    rows = [
        [f"{letter}: {name}", *("" if pd.isna(value) else f"{value:+z.2f}" for value in row)]
        for letter, name, row in zip(letters, payoffs.index, payoffs.to_numpy(), strict=True)
    ]
    yield Heading("Payoffs")
    yield (f"The {plan.unit} a hand that each row won from each column.")
    yield TextTable("", ["", *letters], rows)


def _population_parts(population: pd.DataFrame) -> Iterator[Part]:
    shown = population.max().nlargest(_MOST_LINES).index
    some = f" The {_MOST_LINES} that grew largest are drawn." if len(shown) < population.shape[1] else ""
    yield Heading("The class as a population")
    yield (
        "The entries start with equal shares, and each grows by what it wins against the present mix. An "
        f"entry that lives on weak ones fades when they do. The payoffs are taken as exact.{some}"
    )
    yield Figure("", path_chart(population[shown]))
