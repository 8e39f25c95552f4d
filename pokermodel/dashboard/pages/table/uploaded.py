"""Stepping through the hands of a visitor's hand history."""

import math
import secrets
from dataclasses import replace
from typing import NamedTuple, cast

import solara

from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.text import counted
from pokermodel.charts.matches import styles_chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.scene import FinishedHand, HandChooser, HandDownload, Mode
from pokermodel.experiments.player_stats import COLUMNS, HANDS, KEY, OPPONENT, Stats, bot_stats
from pokermodel.game.histories.equities import with_equities
from pokermodel.game.histories.notation import Section
from pokermodel.game.histories.reader import each_hand, place_of, read_hand, sections
from pokermodel.game.records import DecisionRecord, Explanation, HandRecord

_MOST_SHOWN = 20
_FEW_HANDS = 100


_INVITATION = (
    "Open a hand history from PokerStars, GGPoker, PartyPoker or PokerNow, an ACPC log, or a PHH file. "
    "Limit and no-limit hold'em are played through the engine, and every action is checked. "
    "You also get each player's figures, and see which of our bots they play like."
)


class _Upload(NamedTuple):
    """The files that were opened together."""

    identity: str
    name: str
    hands: list[tuple[object, str, Section]]  # The arguments of `read_hand`.
    refusals: list[str]


def _opened(files: list[tuple[str, bytes]], report: ui.ProgressReporter) -> _Upload:
    """A file that cannot be read is named, and the others are kept."""
    hands: list[tuple[object, str, Section]] = []
    refusals = []
    for done, (name, content) in enumerate(sorted(files), 1):
        try:
            hands += [(table, name, section) for section, table in sections(content, name)]
        except InputError as error:
            refusals.append(str(error))
        report(done, len(files))
    if not hands:
        raise InputError(refusals[0] if refusals else "There is no hand in what you opened.")
    name = hands[0][1] + f" and {counted(len(files) - 1, 'other')}" * (len(files) > 1)
    return _Upload(secrets.token_hex(), name, hands, refusals)


def use_uploaded() -> Mode:
    number, set_number = ui.use_kept("table file hand", 1)
    file, set_file = ui.use_kept("table file", cast(_Upload | None, None))
    job = ui.use_job("table file")
    title, hand = solara.use_memo(lambda: _read(file, number), [id(file), number])

    def receive(files: list[tuple[str, bytes]]) -> None:
        def read(report: ui.ProgressReporter) -> None:
            """The file on the screen stays until the new one has been read."""
            new = _opened(files, report)
            set_number(1)
            set_file(new)

        job.start(read)

    refusals = file.refusals if file else []
    controls = [
        ui.Row(ui.UploadFiles("Open hand histories", receive, accept=".phh,.phhs,.txt,.log,.csv")),
        HandChooser(number, set_number, len(file.hands)) if file and len(file.hands) > 1 else None,
        ui.Row(HandDownload(hand, {"file": file.name, "hand": number})) if hand and file else None,
    ]
    results = [
        ui.JobStatus(job, "Reading"),
        ui.Note(
            f"{counted(len(refusals), 'file')} left out. {refusals[0]}" if refusals else "", kind="warning"
        ),
        FinishedHand(title, hand, []) if hand else ui.Note(title, kind="error"),
        ui.Note(hand.disagreement if hand else "", kind="warning"),
        _FilePlayers(file) if file else ui.Panel("Bring your own hands", ui.Prose(_INVITATION)),
    ]
    return [*controls], results


def _read(file: _Upload | None, number: int) -> tuple[str, HandRecord | None]:
    """The hand with its title, or None with what is wrong."""
    if file is None:
        return "", None
    table, name, section = file.hands[min(number, len(file.hands)) - 1]
    try:
        hand = with_equities(read_hand(table, name, section))
    except InputError as error:
        return str(error), None
    return place_of(name, section), replace(hand, decisions=tuple(map(_explained, hand.decisions)))


def _explained(decision: DecisionRecord) -> DecisionRecord:
    """A file gives no reasons, so the figures that bear on the decision stand in their place."""
    if math.isnan(decision.equity):
        return decision
    numbers = {"equity against random hands": decision.equity}
    if decision.call:
        numbers["pot odds"] = decision.call / (decision.pot + decision.call)
    return replace(decision, explanation=Explanation("", numbers))


@solara.component
def _FilePlayers(file: _Upload) -> solara.Element:
    identity, name, hands, _ = file

    def count(report: ui.ProgressReporter) -> Stats:
        stats = Stats()
        for done, (table, place, section) in enumerate(hands, 1):
            stats.add(*each_hand([(section, table)], place))
            report(done, len(hands))
        return stats

    job = ui.use_result(count, [identity], "table file players")
    stats: Stats | None = None if job.running or job.stale else job.result
    if stats is None:
        return ui.Stack(ui.JobStatus(job, "Counting the players' hands"))
    notes = [ui.Note(warning.replace("`", ""), kind="warning") for warning in stats.warnings()]
    return ui.Stack(*notes, *([_figures(stats), _Styles(identity, name, stats)] if stats.hands else []))


def _figures(stats: Stats) -> solara.Element:
    players = stats.players
    some = f" These are the {_MOST_SHOWN} of {len(players):,} players with the most hands."
    return ui.Panel(
        "Players",
        ui.Table(COLUMNS, [player.row() for player in players[:_MOST_SHOWN]]),
        ui.Text(KEY, muted=True),
        help=f"From {counted(stats.hands, 'hand')}." + some * (len(players) > _MOST_SHOWN),
    )


@solara.component
def _Styles(identity: str, name: str, stats: Stats) -> solara.Element:
    (((game, most), _),) = stats.tables.most_common(1)
    seats, players = min(most, MOST_SEATS), stats.players[:_MOST_SHOWN]
    job = ui.use_result(lambda report: bot_stats(game, seats, report), [game, seats], "table file bots")
    bots = [] if job.running or job.stale else job.result or []
    chart = solara.use_memo(lambda: styles_chart(players, bots), [identity, id(job.result), len(bots)])
    few = f"A player's place is rough until it has {_FEW_HANDS} hands or so. "
    return ui.Panel(
        "Whom they play like",
        ui.Chart(
            chart,
            "Looseness and aggression",
            made_by=lambda: {"file": name, "hands": stats.hands, "bots": {"game": game, "seats": seats}},
        ),
        ui.JobStatus(job, "Playing the bots"),
        ui.Text(
            few * (players[-1].hands < _FEW_HANDS) + "A player who never bet or called is not drawn.",
            muted=True,
        ),
        help=f"Each bot plays {HANDS} hands of {game} against “{OPPONENT}”, {seats} to a table.",
    )
