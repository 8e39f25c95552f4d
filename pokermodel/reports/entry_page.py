"""One entry's report, as blocks for a terminal or as a page. It holds no seed and no other entry's cards."""

from collections import Counter
from collections.abc import Iterator

from pokermodel import __version__
from pokermodel.base import limits
from pokermodel.base.text import Block, Heading, TextTable, Verbatim, counted
from pokermodel.cards.cards import RANKS
from pokermodel.cards.preflop import rank_name
from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.tournaments.records import Fault, Standing, count_faults
from pokermodel.reports.page import report_html

_BANDS = ((1, 10), (11, 30), (31, 60), (61, 100), (101, 169))
_RANKS = RANKS[::-1]


def entry_page(entry: Standing, standings: list[Standing], plan: MatchPlan) -> str:
    return report_html(entry.name, [*entry_blocks(entry, standings, plan), origin_text(plan)])


def origin_text(plan: MatchPlan) -> str:
    """A page is sent on without the folder that records how it was made."""
    return f"Played by pokermodel {__version__}: {plan.rules.game.name}, with stacks of {plan.stack:,}."


def entry_blocks(entry: Standing, standings: list[Standing], plan: MatchPlan) -> Iterator[Block]:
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
        opponents = [each.name for each in standings if each.playing and each is not entry]
        if opponents:
            yield from _by_opponent(entry, opponents, plan)
            yield from _by_class(entry, opponents, plan)
        yield from (Heading("Exploitability"), _exploitability(entry, plan))
    if not entry.rejected:
        yield from (Heading("Corrected raises"), _corrected(entry))
    yield from _printed(entry)


def score_text(entry: Standing) -> str:
    if entry.bb_per_hand is None or entry.high is None:
        return ""
    return f"{entry.bb_per_hand:+z.3f} ± {entry.high - entry.bb_per_hand:.3f}"


def _verdict(entry: Standing, standings: list[Standing], plan: MatchPlan) -> str:
    if entry.rejected:
        return "Status: rejected. The file did not load, so it played no hands."
    faults = count_faults(entry.faults)
    status = f"Status: faulty, with {counted(faults, 'fault')}." if faults else "Status: ok."
    if entry.withdrawn:
        return f"{status} It was withdrawn, and has no score. {entry.withdrawn}"
    if entry.bb_per_hand is None:
        return f"{status} No opponent was left, so it has no score."
    ranked = sum(each.place is not None for each in standings)
    place = f" That is place {entry.place} of {ranked}." if ranked > 1 else ""
    return (
        f"{status} It won {score_text(entry)} {plan.unit} a hand, over {plan.hands:,} hands of "
        f"{plan.rules.game.name} against each opponent.{place} Each ± is a 95% confidence interval."
    )


def _fault(fault: Fault) -> Verbatim:
    place = f" at line {fault.line}" if fault.line else ""
    times = f", {fault.count:,} times" if fault.count > 1 else ""
    lines = [fault.kind.capitalize() + place + times, fault.code and f"    {fault.code}", fault.message]
    return Verbatim("\n".join(filter(None, [*lines, fault.hand])))


def _by_opponent(entry: Standing, opponents: list[str], plan: MatchPlan) -> Iterator[Block]:
    rows = []
    for name in opponents:
        side = entry.sides[name]
        score = f"{side.bb_per_hand:+z.3f} ± {half_width(side.stderr, plan.rotations):.3f}"
        rows.append([name, score, f"{count_faults(side.faults):,}"])
    yield from (Heading("By opponent"), TextTable("", ["opponent", f"{plan.unit} a hand", "faults"], rows))


def _by_class(entry: Standing, opponents: list[str], plan: MatchPlan) -> Iterator[Block]:
    hands, chips = Counter[str](), Counter[str]()
    for name in opponents:
        for held, (count, won) in entry.sides[name].classes.items():
            hands[held] += count
            chips[held] += won

    def mean(classes: list[str], places: int) -> str:
        count = sum(hands[held] for held in classes)
        return (
            f"{sum(chips[held] for held in classes) / count / plan.rules.unit:+z.{places}f}" if count else ""
        )

    groups = {held: [held] for held in sorted(hands, key=lambda held: -chips[held] / hands[held])}
    if plan.rules.holdem:
        groups = {
            f"ranks {best} to {worst} ({rank_name(best)} to {rank_name(worst)})": [
                rank_name(rank) for rank in range(best, worst + 1)
            ]
            for best, worst in _BANDS
        }
    rows = [
        [name, f"{sum(hands[held] for held in group):,}", mean(group, 3)] for name, group in groups.items()
    ]
    yield from (Heading("By hand class"), TextTable("", ["holding", "hands", f"{plan.unit} a hand"], rows))
    if plan.rules.holdem:
        yield "Each class alone has few hands, so it is mostly luck. Suited hands are above the diagonal."
        grid = [[row, *(mean([_class_at(row, column)], 1) for column in _RANKS)] for row in _RANKS]
        yield TextTable("", ["", *_RANKS], grid)


def _class_at(row: str, column: str) -> str:
    if row == column:
        return row + column
    return f"{row}{column}s" if _RANKS.index(row) < _RANKS.index(column) else f"{column}{row}o"


def _exploitability(entry: Standing, plan: MatchPlan) -> str:
    measure = entry.exploitability
    if measure.value is None:
        return f"It was not measured. {measure.reason}"
    bound = "" if measure.exact else "at least "
    return (
        f"A best reply wins {bound}{measure.value:.3f} {plan.unit} a hand from it. {measure.reason}".strip()
    )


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
