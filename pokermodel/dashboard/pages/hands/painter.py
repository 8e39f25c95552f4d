"""Painting one player's range, which rewrites that player's part of the line of hands."""

from collections.abc import Callable

import solara

from pokermodel.base.errors import InputError
from pokermodel.cards.ranges import EMPTY, RANDOM, Range, parse_range, split_hands
from pokermodel.dashboard import widgets as ui

_HELP = "Drag to paint, and again to erase. Keys: arrows, Space, and Shift to drag."


def range_at(line: str, player: int) -> Range:
    """The range of a player, counted from 1. It is empty if the line gives none."""
    hands = split_hands(line)
    return parse_range(hands[player - 1]) if player <= len(hands) else EMPTY


def with_range(line: str, player: int, hand: Range) -> str:
    """The line with a new range for that player. It always has a `vs`, so that its commas make lists."""
    hands = split_hands(line)
    hands += [RANDOM.name] * (max(player, 2) - len(hands))
    hands[player - 1] = hand.name
    return " vs ".join(hands)


@solara.component
def Painter(line: str, players: int, set_line: Callable[[str], None]) -> solara.Element:
    chosen, set_chosen = ui.use_kept("hands painted player", 2)
    percent, set_percent = ui.use_kept("hands brush", 100)
    player = min(chosen, players)
    choice = ui.Select("Player", player, set_chosen, range(1, players + 1))
    try:
        hand = range_at(line, player)
    except InputError:
        return ui.Stack(choice, ui.Note("This range cannot be read. Correct it under Hands to paint it."))

    def replace(new: Range) -> None:
        set_line(with_range(line, player, new))

    return ui.Stack(
        ui.Row(
            choice, ui.Slider("Weight", percent, set_percent, least=5, most=100, step=5, shown=f"{percent}%")
        ),
        ui.RangeGrid(
            f"Player {player}'s range",
            hand.by_class(),
            lambda stroke: replace(hand.with_classes(stroke)),
            brush=percent / 100,
        ),
        ui.Row(
            ui.Button("Clear", lambda: replace(EMPTY), disabled=not hand.combos()),
            ui.Text(f"{hand.combos():,g} of 1,326 combos, or {hand.weights.mean():.1%}"),
        ),
        ui.Text(_HELP, muted=True),
    )
