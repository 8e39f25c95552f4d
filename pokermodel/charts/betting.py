"""What a strategy does at one point of the betting, on the 13×13 chart of starting hands."""

from collections.abc import Iterator
from typing import Any

import altair as alt
import pandas as pd

from pokermodel.analysis import heads_up
from pokermodel.cards.cards import CLASS_NAMES
from pokermodel.charts.theme import inline
from pokermodel.game.actions import CALL, FOLD, Action

MOVE_COLOURS = {"all-in": "#e8707a", "raise": "#f5bd6b", "call": "#6fd0ad", "fold": "#a9c7e8"}
_INK, _ABSENT, _SIDE = "#1b2420", "#f1f0ea", 0.94
_RARE = 0.1  # A raise that a hand makes less often, or comes to less often, gets no note.


def move_of(action: Action, all_in: int) -> str:
    return {FOLD: "fold", CALL: "call", all_in: "all-in"}.get(action, "raise")


def moves_of(play: heads_up.Chart, hand: str, all_in: int) -> dict[str, float]:
    """A hand's chance of each kind of move, once it is here."""
    moves = dict.fromkeys(MOVE_COLOURS, 0.0)
    for action, chances in play.chances.items():
        moves[move_of(action, all_in)] += chances[hand]
    return moves


def betting_chart(play: heads_up.Chart, all_in: int, title: str, *, size: int = 480) -> alt.LayerChart:
    """Each cell is split between the moves, and is as full as its hand is likely to have come this far."""
    cells = pd.DataFrame(_cell(play, place, hand, all_in) for place, hand in enumerate(CLASS_NAMES))
    bars = pd.DataFrame(_bars(play, all_in), columns=["move", "x", "x2", "y", "y2"])
    across, down = (alt.Scale(domain=[0, 12 + _SIDE], nice=False, reverse=flip) for flip in (False, True))

    x, y = alt.X("x:Q", axis=None, scale=across), alt.Y("y:Q", axis=None, scale=down)

    def boxes(data: pd.DataFrame) -> alt.Chart:
        return alt.Chart(inline(data)).encode(x=x, y=y, x2="x2:Q", y2="y2:Q")

    scale = alt.Scale(domain=list(MOVE_COLOURS), range=list(MOVE_COLOURS.values()))
    colour = alt.Color("move:N", scale=scale, legend=None)
    letters, middle = size / 42, size * _SIDE / 26
    words = alt.Chart(inline(cells)).encode(x=x, y=y)
    ink: dict[str, Any] = {"color": _INK, "dx": middle}
    tips = [alt.Tooltip("hand:N", title="Hand"), alt.Tooltip("reach:Q", title="Comes here", format=".1%")]
    tips += [alt.Tooltip(f"{move}:Q", title=move.capitalize(), format=".1%") for move in MOVE_COLOURS]
    layers = [
        boxes(cells).mark_rect(color=_ABSENT),
        boxes(bars).mark_rect().encode(color=colour),
        words.mark_text(**ink, dy=middle - letters / 2, fontSize=letters, fontWeight=600).encode(
            text="hand:N"
        ),
        words.mark_text(**ink, dy=middle + 0.6 * letters, fontSize=0.9 * letters).encode(text="note:N"),
        boxes(cells).mark_rect(opacity=0).encode(tooltip=tips),
    ]
    key = "Red goes all-in, orange raises, green calls or checks, and blue folds"
    return alt.LayerChart(layer=layers, width=size, height=size, title=alt.Title(title, subtitle=key))


def _cell(play: heads_up.Chart, place: int, hand: str, all_in: int) -> dict[str, Any]:
    """The note gives the raise that the hand makes most often, if that is most of its raises."""
    (y, x), moves = divmod(place, 13), moves_of(play, hand, all_in)
    raises = {to: each[hand] for to, each in play.chances.items() if move_of(to, all_in) == "raise"}
    usual = max(raises, key=raises.__getitem__, default=0)
    is_noted = moves["raise"] > _RARE and raises[usual] > moves["raise"] / 2
    note = f"to {usual}" if is_noted and play.reach[hand] > _RARE * max(play.reach.values()) else ""
    box = {"x": x, "x2": x + _SIDE, "y": y, "y2": y + _SIDE}
    return {"hand": hand, "reach": play.reach[hand], "note": note, **moves, **box}


def _bars(play: heads_up.Chart, all_in: int) -> Iterator[tuple[str, float, float, float, float]]:
    likeliest = max(play.reach.values())
    for place, hand in enumerate(CLASS_NAMES):
        left, bottom = float(place % 13), place // 13 + _SIDE
        for move, chance in moves_of(play, hand, all_in).items():
            if chance and play.reach[hand]:
                top = bottom - _SIDE * play.reach[hand] / likeliest
                yield move, left, (left := left + _SIDE * chance), top, bottom
