"""A tournament with its folder of marks: the leaderboard, the tables, and a page for each entry."""

import hashlib
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from pokermodel.analysis.heads_up import exploitability
from pokermodel.analysis.replicator import natural_time, trajectory
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.tournaments.entries import Entry
from pokermodel.experiments.tournaments.records import Exploitability, Terms
from pokermodel.experiments.tournaments.running import Measurer, Tournament
from pokermodel.experiments.tournaments.standings import Standing
from pokermodel.experiments.tournaments.terms import parse_bots, plan_of
from pokermodel.files.provenance import provenance_text
from pokermodel.files.writing import make_folder, table_bytes, write_file
from pokermodel.game.rules import HOLDEM_GAMES, KUHN_GAMES, SOLVED_GAMES
from pokermodel.reports.entry_page import entry_page
from pokermodel.reports.tournament_page import leaderboard_page

_STEPS, _LONGEST_PATH, _SETTLED = 201, 10, 0.01


def play_tournament(
    entries: Sequence[Entry],
    bots: Sequence[str],
    terms: Terms,
    out: Path,
    *,
    workers: int,
    measure: bool,
    progress: Callable[[int, int], None],
) -> list[Standing]:
    """Play what `out` does not hold yet, and return the standings, best first."""
    plan = plan_of(terms)
    tournament = Tournament(entries, parse_bots(bots, plan, [entry.name for entry in entries]), terms, out)
    obstacle = _obstacle(plan) if measure else "It was not asked for."
    standings = tournament.play(workers, progress, None if obstacle else _measurer(plan, terms))
    for standing in standings:
        if obstacle:
            standing.exploitability = Exploitability(reason=obstacle)
    return standings


def _obstacle(plan: MatchPlan) -> str:
    if plan.game not in SOLVED_GAMES:
        return f"The game {plan.game} is too large to solve."
    return "It is measured only in games with no rake." if plan.rules.rake else ""


def _measurer(plan: MatchPlan, terms: Terms) -> Measurer:
    blinds = ("small_blind", "big_blind", "ante")
    names = blinds if plan.game in HOLDEM_GAMES else ("deck",) * (plan.game in KUHN_GAMES)
    settings = {name: terms.settings[name] for name in names}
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
    links = {name: f"{folder.name}/{file}" for name, file in files.items()}
    write_file(out / "leaderboard.html", leaderboard_page(standings, payoffs, population, links, plan, terms))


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
