"""A tournament with its folder of marks: the leaderboard, the tables, and a page for each entry."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from pokermodel import __version__
from pokermodel.analysis.heads_up import exploitability
from pokermodel.analysis.replicator import natural_time, trajectory
from pokermodel.base import limits
from pokermodel.base.text import Block, Heading, TextTable, Verbatim, counted
from pokermodel.cards.preflop import rank_name
from pokermodel.charts.evolution import path_chart
from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.matches.result import lettered_table
from pokermodel.experiments.places import PLACES_NOTE
from pokermodel.experiments.tournaments.records import (
    Exploitability,
    Fault,
    Marks,
    Standing,
    Terms,
    count_faults,
    plan_of,
)
from pokermodel.experiments.tournaments.running import Measurer
from pokermodel.files.writing import make_folder, provenance_text, table_bytes, write_file
from pokermodel.reports.page import Figure, Links, Part, report_html

_BANDS = ((1, 10), (11, 30), (31, 60), (61, 100), (101, 169))
_MOST_LINES = 8
_STEPS, _LONGEST_PATH, _SETTLED = 201, 10, 0.01


def measurer_for(terms: Terms, *, asked: bool) -> Measurer | str:
    """What gives an entry's exploitability, or why nothing can."""
    plan = plan_of(terms)
    if not asked:
        return "It was not asked for."
    if not plan.rules.game.measurable:
        return f"The game {plan.rules.game.name} is too large to solve."
    if plan.rules.rake:
        return "It is measured only in games with no rake."
    settings = {name: terms.settings[name] for name in plan.rules.game.stakes}
    settings["bankroll"] = plan.stack + plan.reserve
    settings |= {"game": plan.game, "stack_bb": plan.stack / plan.rules.unit, "quick": True}
    if not plan.rules.game.solvable:
        exploitability("rational", **settings)  # So that no entry's time goes on compiling, or on equities.
    return partial(exploitability, **settings)


def write_marks(marks: Marks, out: Path) -> None:
    (standings, _, terms, plan), folder = marks, make_folder(out / "entries")
    files = {each.name: _file_name(each.name) for each in marks.entries}
    for stale in set(folder.glob("*.html")) - {folder / name for name in files.values()}:
        stale.unlink()
    for each in marks.entries:
        write_file(folder / files[each.name], entry_page(each, marks))
    payoffs = _payoffs([each for each in standings if each.playing])
    population = _population(payoffs, [each.name for each in marks.entries if each.playing])
    rows = pd.DataFrame([each.to_dict() | {"bot": each.is_bot} for each in standings])
    tables = {
        "leaderboard": rows.astype({"place": "Int64"}),
        "payoffs": payoffs.reset_index(names="name", allow_duplicates=True),
        "population": population.reset_index(names="time", allow_duplicates=True),
    }
    bots = sorted(each.name for each in standings if each.is_bot)
    made_from = terms.model_dump() | {"entries": {each.name: each.digest for each in marks.entries}}
    record = provenance_text("tournament", made_from | {"bots": bots, "extra_matches": marks.extra_matches})
    for name, table in tables.items():
        write_file(out / f"{name}.csv", table_bytes(table.rename(columns=str), ".csv"))
        write_file(out / f"{name}.csv.json", record)
    parts = [
        *leaderboard_blocks(marks),
        Heading("Each entry's page"),
        Links({name: f"{folder.name}/{file}" for name, file in sorted(files.items())}),
        TextTable(f"Payoffs, in {plan.unit} a hand to each row", *lettered_table(payoffs, "+z.2f")),
        *(_population_parts(population) if len(population) else ()),
        _origin_text(plan),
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
    least = natural_time(matrix)  # One reckless entry sets it, so it ends before close contests are decided.
    times = np.linspace(0, _LONGEST_PATH * least, _STEPS)
    path = trajectory(matrix, start, times)
    settled = times[abs(path - path[-1]).max(axis=1) > _SETTLED].max(initial=least)
    times = np.linspace(0, settled, _STEPS)
    return pd.DataFrame(trajectory(matrix, start, times), times, names)


def _leaderboard(standings: list[Standing], plan: MatchPlan) -> TextTable:
    rows = []
    for each in standings:
        status = "" if each.is_bot else "faulty, withdrawn" if each.withdrawn else each.status
        faults = "" if each.is_bot or each.rejected else f"{count_faults(each.faults):,}"
        measured = "" if each.exploitability.value is None else _figure(each.exploitability, "≥ ")
        rows.append([str(each.place or ""), each.name, status, _score_text(each), faults, measured])
    header = ["place", "name", "status", f"{plan.unit} a hand", "faults", "exploitability"]
    return TextTable("", header, rows, text_columns=3)


def leaderboard_blocks(marks: Marks) -> Iterator[Block]:
    (standings, _, terms, plan), extra = marks, marks.extra_matches * marks.plan.hands
    more = f" Where places were in doubt, {extra:,} more hands were played." if extra else ""
    yield (
        f"Each pair: {plan.hands:,} hands of {plan.rules.game.name}, with stacks of {plan.stack:,} "
        f"chips and {terms.time_limit:g} s a decision (seed {terms.seed}).{more}"
    )
    yield _leaderboard(standings, plan)
    yield f"A score is the mean against all the others, with its 95% confidence interval. {PLACES_NOTE}"
    if any(each.exploitability.value is not None for each in standings):
        yield (
            f"Exploitability is the {plan.unit} a hand that a best reply wins from an entry, and ≥ marks a "
            "lower bound. Where it is missing, the entry's page says why."
        )
    for each in standings:
        if each.rejected:
            line = f" at line {each.rejected.line}" if each.rejected.line else ""
            yield f"{each.name} was rejected{line}. {each.rejected.message}"
        elif each.withdrawn:
            yield f"{each.name} was withdrawn, and its matches count for nobody. {each.withdrawn}"
    yield from left_out_text(marks)


def left_out_text(marks: Marks) -> Iterator[str]:
    return (f"{file} is not an entry. {reason}" for file, reason in marks.left_out.items())


def _population_parts(population: pd.DataFrame) -> Iterator[Part]:
    shown = population.max().nlargest(_MOST_LINES).index
    some = f" The {_MOST_LINES} that grew largest are drawn." if len(shown) < population.shape[1] else ""
    yield Heading("The class as a population")
    yield (
        "The entries start with equal shares, and each grows by what it wins against the present mix. An "
        f"entry that lives on weak ones fades when they do. The payoffs are taken as exact.{some}"
    )
    yield Figure("", path_chart(population[shown]))


def entry_page(entry: Standing, marks: Marks) -> str:
    return report_html(entry.name, [*entry_blocks(entry, marks), _origin_text(marks.plan)])


def _origin_text(plan: MatchPlan) -> str:
    """A page is sent on without the folder that records how it was made."""
    return f"Played by pokermodel {__version__}: {plan.rules.game.name}, with stacks of {plan.stack:,}."


def entry_blocks(entry: Standing, marks: Marks) -> Iterator[Block]:
    """One entry's report. It holds no seed and no other entry's cards."""
    standings, plan = marks.standings, marks.plan
    yield _verdict(entry, standings, plan)
    if entry.rejected:
        yield _fault(entry.rejected)
    if entry.warnings:
        yield from (Heading("Warnings"), *entry.warnings)
    if entry.faults:
        yield Heading("Faults")
        yield "A fault folds the hand. Of those of one kind at one line, the first is shown."
        yield from map(_fault, entry.faults)
    if entry.playing:
        if opponents := [each.name for each in standings if each.playing and each is not entry]:
            yield from (_by_opponent(entry, opponents, plan), _by_class(entry, opponents, plan))
        yield from (Heading("Exploitability"), _exploitability(entry, plan))
    if not entry.rejected:
        yield from (Heading("Corrected raises"), _corrected(entry))
    yield from _printed(entry)


def _score_text(entry: Standing) -> str:
    if entry.bb_per_hand is None or entry.high is None:
        return ""
    return f"{entry.bb_per_hand:+z.3f} ± {entry.high - entry.bb_per_hand:.3f}"


def _verdict(entry: Standing, standings: list[Standing], plan: MatchPlan) -> str:
    if entry.rejected:
        return "Status: rejected. It played no hands."
    faults = count_faults(entry.faults)
    status = f"Status: faulty, with {counted(faults, 'fault')}." if faults else "Status: ok."
    if entry.withdrawn:
        return f"{status} It was withdrawn, and has no score. {entry.withdrawn}"
    if entry.bb_per_hand is None:
        return f"{status} No opponent was left, so it has no score."
    ranked = sum(each.place is not None for each in standings)
    others = sum(each.place == entry.place for each in standings) - 1
    shared = f", shared with {counted(others, 'other')}" if others else ""
    place = f" That is place {entry.place} of {ranked}{shared}." if ranked > 1 else ""
    return (
        f"{status} {entry.file} won {_score_text(entry)} {plan.unit} a hand, in matches of {plan.hands:,} "
        f"hands of {plan.rules.game.name}.{place} Each ± is a 95% confidence interval."
    )


def _fault(fault: Fault) -> Verbatim:
    place = f" at line {fault.line}" if fault.line else ""
    times = f", {fault.count:,} times" if fault.count > 1 else ""
    lines = [fault.kind.capitalize() + place + times, fault.code and f"    {fault.code}", fault.message]
    return Verbatim("\n".join(filter(None, [*lines, fault.hand])))


def _by_opponent(entry: Standing, opponents: list[str], plan: MatchPlan) -> TextTable:
    rows = []
    for name in opponents:
        side = entry.sides[name]
        score = f"{side.bb_per_hand:+z.3f} ± {half_width(side.stderr, plan.rotations):.3f}"
        rows.append([name, score, f"{entry.matches[name] * plan.hands:,}", f"{count_faults(side.faults):,}"])
    return TextTable("By opponent", ["opponent", f"{plan.unit} a hand", "hands", "faults"], rows)


def _by_class(entry: Standing, opponents: list[str], plan: MatchPlan) -> TextTable:
    hands, chips = Counter[str](), Counter[str]()
    for name in opponents:
        for held, (count, won) in entry.sides[name].classes.items():
            hands[held] += count
            chips[held] += won

    groups = {held: [held] for held in sorted(hands, key=lambda held: -chips[held] / hands[held])}
    if plan.rules.holdem:
        bands = {f"{best} to {worst}": [*map(rank_name, range(best, worst + 1))] for best, worst in _BANDS}
        groups = {f"ranks {ranks} ({band[0]} to {band[-1]})": band for ranks, band in bands.items()}
    rows = []
    for name, group in groups.items():
        count, won = (sum(totals[held] for held in group) for totals in (hands, chips))
        rows.append([name, f"{count:,}", f"{won / count / plan.rules.unit:+z.3f}" if count else ""])
    return TextTable("By hand class", ["holding", "hands", f"{plan.unit} a hand"], rows)


def _exploitability(entry: Standing, plan: MatchPlan) -> str:
    measure = entry.exploitability
    if measure.value is None:
        return f"It was not measured. {measure.reason}"
    figure = _figure(measure, "at least ")
    return f"A best reply wins {figure} {plan.unit} a hand from it. {measure.reason}".strip()


def _figure(measure: Exploitability, bound: str) -> str:
    error = f" ± {half_width(measure.stderr, math.inf):.3f}" if measure.stderr else ""
    return f"{bound * (not measure.exact)}{measure.value:.3f}{error}"


def _corrected(entry: Standing) -> str:
    if not (sides := [side for side in entry.sides.values() if side.corrected]):
        return "None."
    return (
        f"Raises that were not allowed, and became the nearest legal action: "
        f"{sum(side.corrected for side in sides):,}. They are not faults. {sides[0].first_corrected}"
    )


def _printed(entry: Standing) -> Iterator[Block]:
    printed = {f"Against {name}": side.printed for name, side in entry.sides.items() if side.printed}
    if not printed and entry.printed_on_loading:
        printed = {"On loading": entry.printed_on_loading}
    yield Heading("Printed output")
    yield f"The first {limits.ENTRY_PRINTED.most:,} bytes of each match are kept." if printed else "None."
    for title, text in printed.items():
        yield from (f"{title}:", Verbatim(text.rstrip()))
