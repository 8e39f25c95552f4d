"""Charts whose data the browser supplies: those of a run in progress, and of a room's generations.

Each names the tables that it reads. The browser also sets the parameters: the axes end at `horizon` and
`top`, and `focus` may name one strategy to stand out.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import altair as alt
import pandas as pd

from pokermodel.charts import runs
from pokermodel.charts.runs import ROUND_AXIS
from pokermodel.charts.theme import LOSS, MUTED, colour_by_strategy

_ACROSS, _UP = (alt.Scale(domain=[0, alt.ExprRef(end)], nice=False) for end in ("horizon", "top"))
_ROUNDS = alt.X("round:Q", title="Round", axis=ROUND_AXIS, scale=_ACROSS)
_PADDING = {"left": 52, "right": 14, "top": 10, "bottom": 42}
_CURVE_PADDING = _PADDING | {"left": 46, "bottom": 38}
_ONE_MARK = alt.Chart(alt.sequence(0, 1))  # Streamed tables would replace one that was given here.


def _table(name: str, strength: float = 1) -> alt.Chart:
    opacity = alt.ExprRef(f"!focus || datum.strategy === focus ? {strength} : {strength / 8}")
    return alt.Chart(alt.NamedData(name)).encode(opacity=alt.OpacityValue(opacity))


def _streamed(layers: list[alt.Chart], padding: Any) -> alt.LayerChart:
    params = [alt.VariableParameter(name=name, value=0) for name in ("horizon", "top", "focus")]
    return alt.LayerChart(layer=layers, params=params, padding=padding)


def _lines(table: Callable[[str], alt.Chart]) -> list[alt.Chart]:
    """The pinned run's line, the live one's, and its latest point."""
    pinned = table("pinned").mark_line(strokeWidth=2, strokeDash=[5, 4])
    return [pinned, table("live").mark_line(strokeWidth=2.5), table("now").mark_circle(size=60)]


def live_chart(labels: Sequence[str], measure: str) -> alt.LayerChart:
    """The tables `live`, `now` and `pinned` hold `round, strategy, value`, and `luck` also `low, high`.

    The table `blinds` holds `round, label`.
    """

    def table(name: str, strength: float = 1) -> alt.Chart:
        return runs.over_rounds(_table(name, strength), labels, measure, _ACROSS, _UP)

    change = alt.Chart(alt.NamedData("blinds")).encode(x="round:Q")
    layers = [
        runs.band_of(table("luck", 0.15 if len(labels) < runs.MANY_STRATEGIES else 0.05)),
        table("luck", 0.35).mark_line(strokeWidth=5),
        change.mark_rule(color=MUTED, strokeDash=[2, 3]),
        *_lines(table),
    ]
    if measure == "share":
        words = change.mark_text(angle=90, align="left", y=2, dy=-8, fontSize=11, opacity=0.75)
        layers.append(words.encode(text="label:N"))
    return _streamed(layers, _CURVE_PADDING)


def _curve_layers(colour: str, figures: str) -> list[alt.Chart]:
    y = alt.Y("value:Q", title=None, axis=alt.Axis(format=figures, tickCount=3), scale=_UP)
    return _lines(lambda name: _table(name).encode(_ROUNDS, y, color=alt.ColorValue(colour)))


def live_bluffing_chart() -> alt.LayerChart:
    """The tables `live`, `now` and `pinned` hold `round, value`, and `level` the equilibrium's `value`."""
    level = alt.Chart(alt.NamedData("level")).encode(y="value:Q")
    layers = [
        level.mark_rule(color=MUTED, strokeWidth=1.5),
        level.mark_text(text="equilibrium", align="left", x="width", dx=8),
    ]
    return _streamed([*layers, *_curve_layers(LOSS, ".0%")], _CURVE_PADDING | {"right": 72})


def live_exploitability_chart() -> alt.LayerChart:
    """The tables `live`, `now` and `pinned` hold `round, value, least`.

    Where there is only a lower bound, `value` is null. Then no line is drawn, but the region above `least`.
    """
    pinned, live, now = layers = _curve_layers(runs.EXPLOITABILITY_COLOUR, "~f")
    for run, strength in ((pinned, 0.1), (live, 0.25)):
        bound = run.encode(
            y=alt.Y("least:Q", stack=None), y2=alt.Y2Value(0), opacity=alt.OpacityValue(strength)
        )
        layers.append(bound.mark_area())
    latest, inward = now.encode(y="least:Q"), alt.ExprRef("datum.round < horizon / 2 ? 54 : -6")
    layers += [
        latest.mark_rule(strokeWidth=5).encode(y2=alt.Y2Value(0), opacity=alt.OpacityValue(0.4)),
        latest.mark_text(text="at least", align="right", baseline="bottom", dy=-3, dx=inward, fontWeight=600),
    ]
    return _streamed(layers, _CURVE_PADDING)


def stack_chart(stacks: Mapping[int, int], colour: str) -> alt.Chart:
    """One agent's chips, by round."""
    frame = pd.DataFrame({"round": list(stacks), "stack": list(stacks.values())})
    axis = ROUND_AXIS.copy()
    axis["tickCount"] = min(5, max(len(frame) - 1, 1))  # Or a short life has ticks between its rounds.
    return (
        alt.Chart(frame, height=120)
        .mark_area(color=colour, opacity=0.18, line={"color": colour}, point=len(frame) == 1)
        .encode(
            x=alt.X("round:Q", title="Round", axis=axis, scale=alt.Scale(nice=False, zero=False)),
            y=alt.Y(
                "stack:Q", title=None, axis=alt.Axis(format="~s", tickCount=3, labelExpr=runs.PLAIN_ZERO)
            ),
        )
    )


class ParameterAxis(NamedTuple):
    """An end that is infinite follows the data. `equilibrium` is a value to mark."""

    name: str
    low: float
    high: float
    equilibrium: float | None = None

    def options(self) -> dict[str, Any]:
        """For the channel that shows it."""
        ends = {"domainMin": self.low, "domainMax": self.high}
        known: dict[str, Any] = {end: value for end, value in ends.items() if math.isfinite(value)}
        labels = "format(datum.value, abs(datum.value) < 1000 ? '~g' : '~s')"
        return {
            "title": self.name,
            "scale": alt.Scale(**known, zero=False, nice=len(known) < 2, clamp=True),
            "axis": alt.Axis(tickCount=5, labelExpr=labels, labelSeparation=6, titlePadding=8),
        }


def cloud_chart(labels: Sequence[str], across: ParameterAxis, up: ParameterAxis | None) -> alt.LayerChart:
    """The tables `agents`, `now` and, by `round`, the means `live` and `pinned` hold `strategy, x, y`.

    With no second parameter, `y` is from 0 to 1, and only keeps the marks apart.
    """
    x = alt.X("x:Q", **across.options())
    y = alt.Y("y:Q", **up.options()) if up else alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[0, 1]))

    def table(name: str, strength: float = 1) -> alt.Chart:
        return _table(name, strength).encode(x=x, y=y, color=colour_by_strategy(labels))

    layers = [table("agents", 0.42).mark_circle(size=24)]
    if up:
        layers += [
            table("pinned").mark_line(strokeWidth=1.5, strokeDash=[5, 4]).encode(order="round:Q"),
            table("live").mark_line(strokeWidth=2).encode(order="round:Q"),
        ]
    layers.append(table("now").mark_circle(size=150, stroke="white", strokeWidth=2))
    if up and across.equilibrium is not None and up.equilibrium is not None:
        place = _ONE_MARK.encode(x=alt.XDatum(across.equilibrium), y=alt.YDatum(up.equilibrium))
        layers += [
            place.mark_text(text="+", fontSize=30, baseline="middle"),
            place.mark_text(text="equilibrium", dy=18, fontWeight=600),
        ]
    return _streamed(layers, _PADDING if up else _PADDING | {"left": 14})


def parameter_chart(labels: Sequence[str], parameter: ParameterAxis) -> alt.LayerChart:
    """The tables `live`, `pinned` and `luck` hold `round, strategy, value, low, high`.

    A value is the agents' mean. `live` has lines at its `low` and `high`, and `luck` a band between them.
    """

    def table(name: str, strength: float = 1, field: str = "value") -> alt.Chart:
        return _table(name, strength).encode(
            color=colour_by_strategy(labels),
            x=_ROUNDS,
            y=alt.Y(f"{field}:Q", **parameter.options()).title(None),
        )

    layers = [
        table("luck", 0.15, "low").mark_area().encode(y2="high:Q"),
        table("luck", 0.35).mark_line(strokeWidth=5),
        *(table("live", 0.6, side).mark_line(strokeWidth=0.75) for side in ("low", "high")),
        *_lines(table)[:2],
    ]
    if parameter.equilibrium is not None:
        level = _ONE_MARK.encode(y=alt.YDatum(parameter.equilibrium))
        layers += [
            level.mark_rule(color=MUTED, strokeWidth=1.5),
            level.mark_text(text="equilibrium", align="right", x="width", dy=10),
        ]
    return _streamed(layers, _PADDING | {"left": 36})


def generations_chart(*, places: bool) -> alt.LayerChart:
    """For a projector, whose letters are `em` pixels high. Places are on a logarithmic scale, best on top.

    The tables `lines`, `dots` and `labels` hold `x, y`, and as needed `colour, faint, line, text`.
    """

    def em(size: float | str) -> alt.ExprRef:
        return alt.ExprRef(f"em * ({size})")

    across = alt.Scale(domain=[0.6, alt.ExprRef("horizon + 0.1")], nice=False)
    x = alt.X("x:Q", title="Generation", scale=across).axis(
        format="d", tickMinStep=1, grid=False, labelFontSize=em(0.8), titleFontSize=em(0.8)
    )
    y = alt.Y("y:Q", title=None, scale=_UP).axis(tickCount=4, labelFontSize=em(0.8))
    if places:
        y = y.scale(type="log", domain=[1, alt.ExprRef("top")], reverse=True, nice=False)
        y = y.axis(values=[1, 2, 3, 5, 10, 20, 50, 100], tickCount=20, format="d", labelFontSize=em(0.8))
    lines, dots, labels = (
        alt.Chart(alt.NamedData(name)).encode(x, y) for name in ("lines", "dots", "labels")
    )
    looks: dict[str, Any] = {
        "color": alt.Color("colour:N", scale=None),
        "opacity": alt.OpacityValue(alt.ExprRef("datum.faint ? 0.4 : 1")),
    }
    layers = [
        lines.mark_line(strokeWidth=em("datum.faint ? 0.07 : 0.22")).encode(detail="line:N", **looks),
        dots.mark_circle(size=em("em * (datum.faint ? 0.18 : 0.55)")).encode(**looks),
        labels.mark_text(align="left", dx=em(0.7), fontSize=em(0.9), fontWeight=700, limit=em(6.3)).encode(
            text="text:N"
        ),
    ]
    padding = alt.ExprRef("{left: 2.6 * em, right: 7 * em, top: 0.7 * em, bottom: 2.6 * em}")
    return _streamed(layers, padding).add_params(alt.param(name="em", value=16))
