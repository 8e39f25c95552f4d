"""Players among the bots, by how loose and how aggressive they are."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from pokermodel.charts.theme import GAIN, LOSS
from pokermodel.experiments.player_stats import PlayerStats
from pokermodel.game.story import printable

_KINDS = ["In the file", "Bots"]
_LABEL_HEIGHT, _LETTER_WIDTH = 0.03, 0.009  # As shares of the axes.


def styles_chart(players: Sequence[PlayerStats], bots: Sequence[PlayerStats]) -> alt.LayerChart:
    """A name with no room on either side of its mark is left to the tooltip. Bots are named first."""
    kinds = [(bot, _KINDS[1]) for bot in bots] + [(player, _KINDS[0]) for player in players]
    rows: list[dict[str, Any]] = [
        {
            "name": printable(p.name),
            "kind": kind,
            "hands": p.hands,
            "vpip": p.vpip,
            "aggression": p.aggression,
        }
        for p, kind in kinds
        if p.aggression is not None
    ]
    _place_names(rows)
    scale, axis = alt.Scale(domain=[0, 1], padding=12, nice=False), alt.Axis(format=".0%", tickCount=5)
    base = alt.Chart({"values": rows}).encode(
        x=alt.X("vpip:Q", title="Looseness (VPIP)", scale=scale, axis=axis),
        y=alt.Y("aggression:Q", title="Aggression", scale=scale, axis=axis),
    )
    marks = base.mark_point(filled=True, size=110, opacity=0.85).encode(
        color=alt.Color("kind:N", title=None, scale=alt.Scale(domain=_KINDS, range=[GAIN, LOSS])),
        shape=alt.Shape("kind:N", title=None, scale=alt.Scale(domain=_KINDS, range=["circle", "diamond"])),
        tooltip=[
            "name:N",
            alt.Tooltip("hands:Q", format=",d"),
            alt.Tooltip("vpip:Q", title="VPIP", format=".1%"),
            alt.Tooltip("aggression:Q", format=".1%"),
        ],
    )
    names = base.mark_text(
        align=alt.ExprRef("datum.flip ? 'right' : 'left'"), dx=alt.ExprRef("datum.flip ? -9 : 9")
    ).encode(text="label:N")
    return alt.LayerChart(layer=[marks, names], width=560, height=360)


def _place_names(rows: list[dict[str, Any]]) -> None:
    """Give each row its `label`, and say whether to `flip` that to the left."""
    taken = [(row["vpip"], row["vpip"], row["aggression"]) for row in rows]
    for row in rows:
        x, y, width = row["vpip"], row["aggression"], _LETTER_WIDTH * (len(row["name"]) + 2)
        row.update(label="", flip=False)
        for left, right in ((x, x + width), (x - width, x)):
            covers = any(abs(y - up) < _LABEL_HEIGHT and a < right and left < b for a, b, up in taken)
            if not covers and left >= -_LETTER_WIDTH and right <= 1:
                row.update(label=row["name"], flip=left < x)
                taken.append((left, right, y))
                break
