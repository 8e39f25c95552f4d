"""Stepping through the hands of a visitor's hand history."""

import math
import secrets
from dataclasses import replace
from typing import NamedTuple, cast

import solara

from pokermodel.base.errors import InputError
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.file_players import FilePlayers
from pokermodel.dashboard.pages.table.shared import FinishedHand, HandChooser, HandDownload, Mode
from pokermodel.game.histories.equities import with_equities
from pokermodel.game.histories.notation import Section
from pokermodel.game.histories.reader import place_of, read_hand, sections
from pokermodel.game.records import DecisionRecord, Explanation, HandRecord

_INVITATION = (
    "Open a hand history from PokerStars, GGPoker or PartyPoker, an ACPC log, or a PHH file. "
    "Limit and no-limit hold'em are played through the engine, and every action is checked. "
    "You also get each player's figures, and see which of our bots they play like."
)


class _File(NamedTuple):
    identity: str
    name: str
    hands: list[tuple[Section, object]]


def use_uploaded() -> Mode:
    number, set_number = ui.use_kept("table file hand", 1)
    file, set_file = ui.use_kept("table file", cast(_File | None, None))
    job = ui.use_job("table file")
    title, hand = solara.use_memo(lambda: _read(file, number), [id(file), number])

    def receive(name: str, content: bytes) -> None:
        def read(report: ui.ProgressReporter) -> None:
            """The file on the screen stays until the new one has been read."""
            new = _File(secrets.token_hex(), name, sections(content, name))
            report(1, 1)
            set_number(1)
            set_file(new)

        job.start(read)

    controls = [
        ui.Row(ui.Upload("Open a hand history", receive, accept=".phh,.phhs,.txt,.log")),
        HandChooser(number, set_number, len(file.hands)) if file and len(file.hands) > 1 else None,
        ui.Row(HandDownload(hand, {"file": file.name, "hand": number})) if hand and file else None,
    ]
    results = [
        ui.JobStatus(job, "Reading"),
        FinishedHand(title, hand, []) if hand else ui.Note(title, kind="error"),
        ui.Note(hand.disagreement if hand else "", kind="warning"),
        FilePlayers(file.identity, file.name, file.hands)
        if file
        else ui.Panel("Bring your own hands", ui.Prose(_INVITATION)),
    ]
    return [*controls], results


def _read(file: _File | None, number: int) -> tuple[str, HandRecord | None]:
    """The hand with its title, or None with what is wrong."""
    if file is None:
        return "", None
    section, table = file.hands[min(number, len(file.hands)) - 1]
    try:
        hand = with_equities(read_hand(table, file.name, section))
    except InputError as error:
        return str(error), None
    return place_of(file.name, section), replace(hand, decisions=tuple(map(_explained, hand.decisions)))


def _explained(decision: DecisionRecord) -> DecisionRecord:
    """A file gives no reasons, so the figures that bear on the decision stand in their place."""
    if math.isnan(decision.equity):
        return decision
    numbers = {"equity against random hands": decision.equity}
    if decision.call:
        numbers["pot odds"] = decision.call / (decision.pot + decision.call)
    return replace(decision, explanation=Explanation("", numbers))
