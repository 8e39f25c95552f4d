"""The 13×13 chart of starting hands: pairs on the diagonal, and suited hands above it."""

from collections.abc import Iterable

import altair as alt
import pandas as pd

from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import CLASS_NAMES
from pokermodel.cards.preflop import CLASS_EQUITY, CLASS_RANKS, CLASS_STDERR
from pokermodel.charts.theme import inline
from pokermodel.solving.push_fold import PushFoldPlay

# The cells have colours of their own, so the same ink reads on a light page and a dark one.
_INK, _PAPER = "#1b2420", "#f1f0ea"
_WEAK, _STRONG, _PLAYED = "#eb9a5c", "#4a9fdc", "#4fc39b"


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
    names = base.mark_text(color=_INK, fontSize=letters, fontWeight=600, dy=raised).encode(text="hand:N")
    notes = base.mark_text(color=_INK, fontSize=0.9 * letters, dy=0.6 * letters).encode(text="note:N")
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
        domain=[equity.min(), 1 / players, equity.max()], range=[_WEAK, _PAPER, _STRONG], interpolate="rgb"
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
    scale = alt.Scale(domain=[0, 1], range=[_PAPER, _PLAYED], interpolate="rgb")
    colour = alt.Color("chance:Q", scale=scale, legend=None)
    tips = [alt.Tooltip("chance:Q", title="Chance", format=".1%")]
    heading = alt.Title(title, subtitle="Green hands go all-in, and pale hands fold")
    return _grid(_cells(chance=ordered, note=notes), colour, tips, size).properties(title=heading)


def push_fold_chart(play: PushFoldPlay) -> alt.HConcatChart:
    """The small blind's pushing range beside the big blind's calling range."""
    ranges = [range_chart(chances, title) for title, chances in play.ranges().items()]
    return alt.hconcat(*ranges, spacing=32, title=f"Push-fold with a stack of {play.stack_bb:g} big blinds")
