"""The 13×13 chart of starting hands, showing equities, a range, or how a strategy bets and where it loses.

Pairs are on the diagonal, and suited hands above it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from pokermodel.analysis.heads_up import HandChances
from pokermodel.analysis.solution import Assessment, PushFoldPlay
from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import CLASS_NAMES
from pokermodel.cards.preflop import CLASS_EQUITY, CLASS_RANKS, CLASS_STDERR
from pokermodel.charts.theme import INK, PAPER, inline
from pokermodel.game.actions import CALL, FOLD, Action

_WEAK, _STRONG, _PLAYED = "#eb9a5c", "#4a9fdc", "#4fc39b"
MOVE_COLOURS = {"all-in": "#e8707a", "raise": "#f5bd6b", "call": "#6fd0ad", "fold": "#a9c7e8"}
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


def move_cells(charts: Mapping[str, HandChances], all_in: int, *, cap: int = 0) -> list[dict[str, Any]]:
    """The rows of a `moves_chart`: a line of cards under each title or, in hold'em, the 13×13 chart.

    Places are shares of the chart. A hold'em cell is as full as its hand is likely to have come this far.
    """
    cells = []
    for line, (title, play) in enumerate(charts.items()):
        is_grid, likeliest = len(play.reach) == len(CLASS_NAMES), max(play.reach.values())
        columns, rows, gap = (13, 13, 0.06) if is_grid else (len(play.reach), len(charts), 0.3)
        verb = "bet" if "Facing" not in title else "call" if cap == 1 else "fold"
        heading = "" if is_grid else title if columns <= 4 else f"{title}: {verb}"
        for place, (hand, reach) in enumerate(play.reach.items()):
            (row, column), moves = divmod(place + line * columns, columns), dict.fromkeys(MOVE_COLOURS, 0.0)
            for action, chances in play.chances.items():
                moves[move_of(action, all_in)] += chances[hand]
            cell: dict[str, Any] = {"hand": hand, "reach": reach, **moves}
            cell |= {"x": column / columns, "x2": (column + 0.95) / columns}
            cell |= {"y": (row + gap) / rows, "y2": (row + 1) / rows}
            if is_grid:
                note = _usual_raise(play, hand, all_in) if reach > _RARE * likeliest else ""
                cell |= {"full": reach / likeliest, "note": note, "size": 0.022, "bold": 0.027}
            else:
                figure, size = moves.get(verb, moves["all-in"] + moves["raise"]), min(0.052, 0.3 / columns)
                words = (f"{verb} {figure:.0%}", "never here") if heading == title else (f"{figure:.0%}", "")
                note = words[not any(moves.values())]
                cell |= {"full": 1, "note": note, "size": size, "bold": 1.5 * size}
            cells.append(cell | {"title": heading * (not place)})
    return cells


def _usual_raise(play: HandChances, hand: str, all_in: int) -> str:
    """The raise that a hand makes most often, if that is most of its raises."""
    raises = {to: each[hand] for to, each in play.chances.items() if move_of(to, all_in) == "raise"}
    usual, total = max(raises, key=raises.__getitem__, default=0), sum(raises.values())
    return f"to {usual}" if total > _RARE and raises[usual] > total / 2 else ""


def moves_chart(cells: Sequence[Mapping[str, Any]] = ()) -> alt.LayerChart:
    """Each hand's cell is split between its moves. The table `cells` is from `move_cells`."""
    across, down = (alt.Scale(domain=[0, 1], nice=False, reverse=flip) for flip in (False, True))
    tips = [alt.Tooltip("hand:N", title="Hand"), alt.Tooltip("reach:Q", title="Comes here", format=".1%")]
    tips += [alt.Tooltip(f"{move}:Q", title=move.capitalize(), format=".1%") for move in MOVE_COLOURS]
    base = alt.Chart(alt.NamedData("cells")).encode(
        x=alt.X("x:Q", axis=None, scale=across), y=alt.Y("y:Q", axis=None, scale=down), tooltip=tips
    )
    bars, share, top = list[alt.Chart](), "0", "datum.y2 - datum.full * (datum.y2 - datum.y)"
    for move, colour in MOVE_COLOURS.items():  # Each starts at the left of its cell, under the one before.
        share += f" + datum['{move}']"
        bar = base.transform_calculate(x2=f"datum.x + (datum.x2 - datum.x) * ({share})", y=top)
        bars.insert(0, bar.mark_rect(color=colour).encode(x2="x2:Q", y2="y2:Q"))

    def em(size: str) -> alt.ExprRef:
        return alt.ExprRef(f"min(width, 1.1 * height) * ({size})")

    middle = base.transform_calculate(x="(datum.x + datum.x2) / 2", y="(datum.y + datum.y2) / 2")
    raised, heading = em("datum.note ? -datum.size / 2 : 0"), alt.ExprRef("clamp(height / 30, 12, 19)")
    layers = [
        base.mark_rect(color=PAPER).encode(x2="x2:Q", y2="y2:Q"),
        *bars,
        middle.mark_text(color=INK, fontWeight=700, fontSize=em("datum.bold"), dy=raised).encode(
            text="hand:N"
        ),
        middle.mark_text(color=INK, fontSize=em("datum.size"), dy=em("0.8 * datum.size")).encode(
            text="note:N"
        ),
        base.mark_text(align="left", baseline="bottom", dy=-3, fontSize=heading).encode(text="title:N"),
    ]
    return alt.LayerChart(layer=layers, datasets={"cells": list(cells)}, padding=2, height=280)


def betting_chart(play: HandChances, all_in: int, title: str) -> alt.LayerChart:
    key = "Red goes all-in, orange raises, green calls or checks, and blue folds"
    chart = moves_chart(move_cells({title: play}, all_in))
    return chart.properties(width=480, height=480, title=alt.Title(title, subtitle=key))
