"""Stepping through the hands of a visitor's PHH file."""

from typing import NamedTuple, cast

import solara

from pokermodel.base.errors import InputError
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.shared import FinishedHand, HandChooser, HandDownload, Mode
from pokermodel.game.histories.reader import Section, place_of, read_hand, sections
from pokermodel.game.records import HandRecord

_INVITATION = (
    "Open a hand history in PHH: a `.phh` file of one hand, or a `.phhs` file of many. "
    "Limit and no-limit hold'em are played through the engine, and every action is checked."
)


class _File(NamedTuple):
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
            new = _File(name, sections(content, name))
            report(1, 1)
            set_number(1)
            set_file(new)

        job.start(read)

    controls = [
        ui.Row(ui.Upload("Open a hand history", receive, accept=".phh,.phhs")),
        HandChooser(number, set_number, len(file.hands)) if file and len(file.hands) > 1 else None,
        ui.Row(HandDownload(hand)) if hand else None,
    ]
    results = [
        ui.JobStatus(job, "Reading"),
        FinishedHand(title, hand, []) if hand else ui.Note(title, kind="error"),
        None if file else ui.Panel("Bring your own hands", ui.Prose(_INVITATION)),
    ]
    return [*controls], results


def _read(file: _File | None, number: int) -> tuple[str, HandRecord | None]:
    """The hand with its title, or None with what is wrong."""
    if file is None:
        return "", None
    section, table = file.hands[min(number, len(file.hands)) - 1]
    try:
        return place_of(file.name, section), read_hand(table, file.name, section)
    except InputError as error:
        return str(error), None
