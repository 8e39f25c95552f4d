"""Charts of a match's running winnings, a league's standings, and players' styles."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from pokermodel.charts.theme import GAIN, LOSS, MUTED, Chart, colour_by_strategy, inline, scale_of
from pokermodel.experiments.matches.result import LeagueResult, MatchResult
from pokermodel.experiments.player_stats import PlayerStats
from pokermodel.game.records import printable

LEAGUE_NOTE = "Against all the others, with 95% confidence intervals"
_READ, _BOTS = "In the file", "Bots"
_LABEL_HEIGHT, _LETTER_WIDTH = 0.03, 0.009  # As shares of the axes.


def match_chart(result: MatchResult | LeagueResult) -> Chart:
    """A match's running winnings with their 95% band, or a league's table with its 95% intervals."""
    if isinstance(result, LeagueResult):
        return league_chart(result).properties(title="Mean winnings against the others, with 95% intervals")
    return winnings_chart(result).properties(title=alt.Title("Running winnings", subtitle=band_note(result)))


def band_note(result: MatchResult) -> str:
    sessions = len(result.sessions)
    return f"{f'The mean of {sessions:,} sessions, with' if sessions > 1 else 'With'} 95% confidence bands"


def winnings_chart(result: MatchResult) -> alt.LayerChart:
    chart = _running(result.running, list(result.players.index), result._plan.unit)
    return chart.properties(height=300, usermeta={"notes": [band_note(result)]})


def human_game_chart(totals: list[list[int]], names: list[str]) -> alt.LayerChart:
    """Running winnings in a game against the bots, from `totals[hand][player]` in chips."""
    rows = [(hand, *pair) for hand, row in enumerate(totals) for pair in zip(names, row, strict=True)]
    return _running(pd.DataFrame(rows, columns=["hand", "name", "winnings"]), names, "chips").properties(
        height=170
    )


def _running(frame: pd.DataFrame, names: list[str], unit: str) -> alt.LayerChart:
    hands = alt.Axis(format=",d", tickCount=min(5, int(frame["hand"].max())), tickMinStep=1, grid=False)
    base = alt.Chart(inline(frame)).encode(
        x=alt.X("hand:Q", title="Hand", axis=hands, scale=alt.Scale(nice=False)),
        color=colour_by_strategy(names, "name"),
    )
    height = alt.Y("winnings:Q", title=f"Winnings, in {unit}", axis=alt.Axis(format=",~r", tickCount=6))
    tooltip = ["name:N", alt.Tooltip("hand:Q", format=",d"), alt.Tooltip("winnings:Q", format="+,.1~f")]
    level = alt.Chart({"values": [{}]}).mark_rule(color=MUTED).encode(y=alt.YDatum(0))
    layers = [base.mark_line().encode(y=height, tooltip=tooltip), level]
    if "low" in frame:
        layers.insert(0, base.mark_area(opacity=0.16).encode(y="low:Q", y2="high:Q"))
    return alt.LayerChart(layer=layers, width=560)


def league_chart(result: LeagueResult) -> alt.LayerChart:
    names, title = list(result.players.index), f"{result._plan.unit.capitalize()} a hand"
    base = alt.Chart(inline(result.players.reset_index())).encode(
        y=alt.Y("name:N", title=None, sort=names, axis=alt.Axis(labelLimit=260))
    )
    bars = base.mark_bar(size=18).encode(
        x=alt.X("bb_per_hand:Q", title=title, axis=alt.Axis(tickCount=6)),
        color=colour_by_strategy(result.payoffs.index, "name", legend=None),
        tooltip=["name:N", alt.Tooltip("bb_per_hand:Q", title=title, format="+.3f")],
    )
    intervals = base.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q")
    return alt.LayerChart(
        layer=[bars, intervals], width=480, height=32 * len(names), usermeta={"notes": [LEAGUE_NOTE]}
    )


def styles_chart(players: Sequence[PlayerStats], bots: Sequence[PlayerStats]) -> alt.LayerChart:
    """A name with no room on either side of its mark is left to the tooltip. Bots are named first."""
    rows = [
        {"name": printable(player.name), "kind": kind, "hands": player.hands, **player.rates()}
        for kind, group in {_BOTS: bots, _READ: players}.items()
        for player in group
        if player.rates()["aggression"] is not None
    ]
    _place_names(rows)
    scale, axis = alt.Scale(domain=[0, 1], padding=12, nice=False), alt.Axis(format=".0%", tickCount=5)
    base = alt.Chart({"values": rows}).encode(
        x=alt.X("vpip:Q", title="Looseness (VPIP)", scale=scale, axis=axis),
        y=alt.Y("aggression:Q", title="Aggression", scale=scale, axis=axis),
    )
    marks = base.mark_point(filled=True, size=110, opacity=0.85).encode(
        color=alt.Color("kind:N", title=None, scale=scale_of({_READ: GAIN, _BOTS: LOSS})),
        shape=alt.Shape("kind:N", title=None, scale=scale_of({_READ: "circle", _BOTS: "diamond"})),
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
        for left, right in sorted([(x - width, x), (x, x + width)], reverse=x < 0.5):  # Inwards first.
            covers = any(abs(y - up) < _LABEL_HEIGHT and a < right and left < b for a, b, up in taken)
            if not covers and left >= -_LETTER_WIDTH and right <= 1:
                row.update(label=row["name"], flip=left < x)
                taken.append((left, right, y))
                break
