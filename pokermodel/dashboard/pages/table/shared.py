"""What the modes of the table page share."""

import secrets
from collections.abc import Callable

import solara

from pokermodel._errors import InputError
from pokermodel.dashboard import _parts as ui
from pokermodel.dashboard._parts._layout import Child
from pokermodel.dashboard._table._drawing import DrawnTable
from pokermodel.dashboard._table._scene import scene
from pokermodel.game._records import HandRecord
from pokermodel.game.histories._writer import hand_text

Mode = tuple[list[Child], list[Child]]  # Its controls, and its results.


def HandChooser(number: int, on_number: Callable[[int], object], most: int) -> solara.Element:
    return ui.Stack(
        ui.NumberField("Hand", number, on_number, least=1, most=most, help=f"From 1 to {most:,}."),
        ui.Row(
            ui.Button("Previous hand", lambda: on_number(number - 1), disabled=number <= 1),
            ui.Button("Next hand", lambda: on_number(number + 1), kind="primary", disabled=number >= most),
        ),
    )


def HandDownload(hand: HandRecord | None) -> solara.Element:
    return ui.Download(
        "Download this hand",
        "hand.phh",
        lambda: hand_text(hand) if hand else "",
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
