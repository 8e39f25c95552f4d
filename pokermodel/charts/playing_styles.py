"""Players among the bots, by how loose and how aggressive they are."""

from collections.abc import Sequence

import altair as alt

from pokermodel.charts.theme import GAIN, LOSS
from pokermodel.experiments.player_stats import PlayerStats
from pokermodel.game.story import printable

_KINDS = ["In the file", "Bots"]
_LABEL_HEIGHT, _LETTER_WIDTH = 0.04, 0.011  # As shares of the axes.


def styles_chart(players: Sequence[PlayerStats], bots: Sequence[PlayerStats]) -> alt.LayerChart:
    """A name that would cover another is left to its mark's tooltip. The first player's always shows."""
    kinds = [(player, _KINDS[0]) for player in players] + [(bot, _KINDS[1]) for bot in bots]
    kinds.sort(key=lambda pair: (pair[0] not in players[:1], pair[1] != _KINDS[1]))
    rows, labels = [], list[tuple[float, float, float]]()
    for player, kind in kinds:
        if (y := player.aggression) is None:
            continue
        name, x = printable(player.name), player.vpip
        width = _LETTER_WIDTH * (len(name) + 3)
        left = x - width if x > 0.75 else x
        covers = any(abs(y - up) < _LABEL_HEIGHT and a < left + width and left < b for a, b, up in labels)
        labels += [] if covers else [(left, left + width, y)]
        figures = {"hands": player.hands, "vpip": x, "aggression": y}
        rows.append({"name": name, "label": "" if covers else name, "kind": kind, "flip": left < x} | figures)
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
