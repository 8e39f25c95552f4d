"""The 13×13 chart of starting hands, showing equities, a range, or how a strategy bets and where it loses.

Pairs are on the diagonal, and suited hands above it.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import altair as alt
import pandas as pd

from pokermodel.analysis import heads_up
from pokermodel.analysis.solution import Assessment, PushFoldPlay
from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import CLASS_NAMES
from pokermodel.cards.preflop import CLASS_EQUITY, CLASS_RANKS, CLASS_STDERR
from pokermodel.charts.theme import INK, PAPER, inline, scale_of
from pokermodel.game.actions import CALL, FOLD, Action

_WEAK, _STRONG, _PLAYED = "#eb9a5c", "#4a9fdc", "#4fc39b"
MOVE_COLOURS = {"all-in": "#e8707a", "raise": "#f5bd6b", "call": "#6fd0ad", "fold": "#a9c7e8"}
_SIDE = 0.94  # Of a cell, leaving a gap.
_RARE = 0.1  # A raise that a hand makes less often, or comes to less often, gets no note.


def _cells(**columns: Iterable[object]) -> pd.DataFrame:
    frame = pd.DataFrame({"hand": CLASS_NAMES, **columns})
    return frame.assign(row=frame.index // 13, column=frame.index % 13)


def _grid(cells: pd.DataFrame, colour: alt.Color, tips: list[alt.Tooltip], size: int) -> alt.LayerChart:
    """Cells named by `hand`, with a `note` under the name."""
    base = alt.Chart(inline(cells)).encode(
        x=alt.X("column:O", axis=None, scale=alt.Scale(paddingInner=0.06)),
        y=alt.Y("row:O", axis=None, scale=alt.Scale(paddingInner=0.06)),
        tooltip=[alt.Tooltip("hand:N", title="Hand"), *tips],
    )
    letters = size / 42
    raised = alt.ExprRef(f"datum.note ? {-0.5 * letters} : 0")
    names = base.mark_text(color=INK, fontSize=letters, fontWeight=600, dy=raised).encode(text="hand:N")
    notes = base.mark_text(color=INK, fontSize=0.9 * letters, dy=0.6 * letters).encode(text="note:N")
    tiles = base.mark_rect(cornerRadius=3).encode(color=colour)
    return alt.LayerChart(layer=[tiles, names, notes], width=size, height=size)


def starting_hands_chart(players: int = 2, *, size: int = 520) -> alt.LayerChart:
    """Each starting hand's equity against random hands, coloured by how it compares with an equal share."""
    if not isinstance(players, int) or not 2 <= players <= MOST_SEATS:
        raise InputError(f"players must be a whole number from 2 to {MOST_SEATS}, not {quote(players)}.")
    equity = CLASS_EQUITY[players]
    notes = [f"{100 * share:.1f}" for share in equity]
    cells = _cells(equity=equity, stderr=CLASS_STDERR[players], rank=CLASS_RANKS, note=notes)
    scale = alt.Scale(
        domain=[equity.min(), 1 / players, equity.max()], range=[_WEAK, PAPER, _STRONG], interpolate="rgb"
    )
    legend = alt.Legend(format=".0%", orient="bottom", direction="horizontal", gradientLength=size / 2)
    colour = alt.Color("equity:Q", scale=scale, legend=legend, title=f"An equal share is {1 / players:.1%}")
    tips = [
        alt.Tooltip("equity:Q", title="Equity", format=".2%"),
        alt.Tooltip("stderr:Q", title="Standard error", format=".3%"),
        alt.Tooltip("rank:Q", title="Rank heads-up"),
    ]
    title = alt.Title(f"Equity in per cent, with {players} players", subtitle="s is suited, and o is offsuit")
    return _grid(cells, colour, tips, size).properties(title=title)


def range_chart(chances: dict[str, float], title: str, *, size: int = 420) -> alt.LayerChart:
    """A range on the 13×13 chart. Hands that are played only some of the time show how often."""
    ordered = [chances[name] for name in CLASS_NAMES]
    notes = [f"{chance:.0%}" if 0 < chance < 1 else "" for chance in ordered]
    scale = alt.Scale(domain=[0, 1], range=[PAPER, _PLAYED], interpolate="rgb")
    colour = alt.Color("chance:Q", scale=scale, legend=None)
    tips = [alt.Tooltip("chance:Q", title="Chance", format=".1%")]
    heading = alt.Title(title, subtitle="Green hands go all-in, and pale hands fold")
    return _grid(_cells(chance=ordered, note=notes), colour, tips, size).properties(title=heading)


def leaks_chart(found: Assessment, *, size: int = 480) -> alt.LayerChart:
    """What a hold'em strategy gives away with each starting hand."""
    leaks = [found.leaks[name] for name in CLASS_NAMES]
    most = max(0.1, *map(abs, leaks))
    cells = _cells(leak=leaks, note=[f"{leak:z.{1 if most >= 10 else 2}f}" for leak in leaks])
    scale = alt.Scale(domain=[-most, 0, most], range=[_STRONG, PAPER, _WEAK], interpolate="rgb")
    tips = [alt.Tooltip("leak:Q", title="Leak", format=".3f")]
    title = alt.Title(
        f"Leaks of {found.strategy}, in big blinds", subtitle="Orange hands lose, and blue gain"
    )
    return _grid(cells, alt.Color("leak:Q", scale=scale, legend=None), tips, size).properties(title=title)


def push_fold_chart(play: PushFoldPlay) -> alt.HConcatChart:
    """The small blind's pushing range beside the big blind's calling range."""
    ranges = [range_chart(chances, title) for title, chances in play.ranges().items()]
    return alt.hconcat(*ranges, spacing=32, title=f"Push-fold with a stack of {play.stack_bb:g} big blinds")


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

    colour = alt.Color("move:N", scale=scale_of(MOVE_COLOURS), legend=None)
    letters, middle = size / 42, size * _SIDE / 26
    words = alt.Chart(inline(cells)).encode(x=x, y=y)
    ink: dict[str, Any] = {"color": INK, "dx": middle}
    tips = [alt.Tooltip("hand:N", title="Hand"), alt.Tooltip("reach:Q", title="Comes here", format=".1%")]
    tips += [alt.Tooltip(f"{move}:Q", title=move.capitalize(), format=".1%") for move in MOVE_COLOURS]
    layers = [
        boxes(cells).mark_rect(color=PAPER),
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
