"""What the modes of the table page share."""

import secrets
from collections.abc import Callable, Mapping

import solara

from pokermodel.base.errors import InputError
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.scene import DrawnTable, scene
from pokermodel.files.writing import provenance_comment
from pokermodel.game.histories.writer import hand_text
from pokermodel.game.records import HandRecord

Mode = tuple[list[ui.Child], list[ui.Child]]  # Its controls, and its results.


def HandChooser(number: int, on_number: Callable[[int], object], most: int) -> solara.Element:
    return ui.Stack(
        ui.NumberField("Hand", number, on_number, least=1, most=most, help=f"From 1 to {most:,}."),
        ui.Row(
            ui.Button("Previous hand", lambda: on_number(number - 1), disabled=number <= 1),
            ui.Button("Next hand", lambda: on_number(number + 1), kind="primary", disabled=number >= most),
        ),
    )


def HandDownload(hand: HandRecord | None, made_by: Mapping[str, object]) -> solara.Element:
    return ui.Download(
        "Download this hand",
        "hand.phh",
        lambda: provenance_comment("dashboard", made_by) + hand_text(hand) if hand else "",
        disabled=not (hand and hand.rules.holdem),
        help="A hold'em hand history, in PHH.",
    )


@solara.component
def FinishedHand(title: str, hand: HandRecord, names: list[str]) -> solara.Element:
    identity = solara.use_memo(secrets.token_hex, [hand])
    try:
        return DrawnTable(title, identity, scene(hand, names))
    except InputError as error:
        return ui.Stack(ui.Note(str(error), kind="error"))
