"""Lines, scatter plots and heat maps of a sweep's summary. Each mark's data include its `cell`."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from pokermodel.base.settings import spell
from pokermodel.charts.runs import style_of
from pokermodel.charts.theme import INK, MUTED, Chart, colour_by_strategy, inline, scale_of, strategy_colours
from pokermodel.experiments.sweeps.axes import Axis

_UPRIGHT_CHARACTERS = 28  # What fits across a phone.
_LABELLED_COLUMNS, _LABELLED_ROWS = 8, 20  # More leave no room for a figure in each cell on a phone.
_TIE, _CLEAR, _CLOSE = "(a tie)", "clear", "too close to call"
_FITTED = alt.ExprRef("min(13, bandwidth('x') / 3.2)")  # Only the browser knows how wide a cell is.
_FIGURES: dict[str, Any] = {"fontSize": _FITTED, "fontWeight": 600, "cursor": "pointer"}
_POINTS: dict[str, Any] = {"size": 70, "opacity": 1, "cursor": "pointer"}
_BROKEN = r"split(replace(datum.label, /([(,]) ?/g, '$1\n'), '\n')"  # A line for each parameter.


def sweep_lines(
    summary: pd.DataFrame, along: Axis | None, outcome: str, panels: Sequence[Axis] = ()
) -> Chart:
    """Each strategy's mean and 95% interval, in a panel for each combination of the values of `panels`.

    Numbers get lines and bands. Other values have no order, so they get a row of points and bars each.
    """
    data = _rows(summary, outcome, [axis for axis in (along, *panels) if axis])
    numbers = alt.Axis(format=style_of(outcome).axis_format, tickCount=5)
    scale = alt.Scale(domain=[0, 1], clamp=True) if outcome == "share" else alt.Undefined
    value: dict[str, Any] = {"title": style_of(outcome).title, "axis": numbers, "scale": scale}
    base = alt.Chart().encode(color=colour_by_strategy(data["strategy"]), tooltip=_tooltip(outcome))
    width = 320 if panels else 560
    if along and along.numeric:
        data["x"] = summary[along.name]
        base = base.encode(x=_across(along, "x"))
        band = base.mark_area(opacity=0.18).encode(y=alt.Y("low:Q", **value), y2="high:Q")
        means = base.encode(y=alt.Y("mean:Q", **value))
        layers, height = [band, means.mark_line(), means.mark_circle(**_POINTS)], 200 if panels else 320
    else:
        data["x"] = summary[along.name].map(spell) if along else ""
        order = list(map(spell, along.labels)) if along else [""]
        rows = alt.Axis(labelLimit=260, grid=True, tickBand="extent", labelPadding=10)
        base = base.encode(
            y=alt.Y("x:N", title=along.name if along else None, scale=alt.Scale(domain=order), axis=rows),
            yOffset=alt.YOffset("strategy:N", sort=list(data["strategy"].unique())),
        )
        bars = base.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", **value), x2="high:Q")
        layers = [bars, base.mark_circle(**_POINTS).encode(x=alt.X("mean:Q", **value))]
        height = len(order) * (26 + 8 * data["strategy"].nunique())
    data["panel"] = _names(summary, panels)
    titles = alt.Facet("panel:N", title=None, sort=list(data["panel"].unique()))
    panel = alt.layer(*layers, data=inline(data)).properties(width=width, height=height)
    return panel.facet(titles, columns=2).resolve_axis(x="independent") if panels else panel


def sweep_scatter(summary: pd.DataFrame, axes: Sequence[Axis], outcome: str) -> Chart:
    """Each strategy's mean in every cell, with a panel for each swept name. It suits scattered points."""
    data, measure = _rows(summary, outcome, axes), style_of(outcome)
    scale = alt.Scale(domain=[0, 1]) if outcome == "share" else alt.Undefined
    numbers = alt.Axis(format=measure.axis_format, tickCount=5)
    columns = 2 if len(axes) in (1, 2, 4) else 3
    dots = alt.Chart(width=780 // columns, height=200).mark_circle(
        size=40 if len(data) < 500 else 12, opacity=0.65
    )
    dots = dots.encode(
        y=alt.Y("mean:Q", title=outcome, axis=numbers, scale=scale),
        color=colour_by_strategy(data["strategy"]),
        tooltip=_tooltip(outcome),
    )
    panels = []
    for place, axis in enumerate(axes):
        data[f"x{place}"] = summary[axis.name] if axis.numeric else summary[axis.name].map(spell)
        panels.append(dots.encode(x=_across(axis, f"x{place}")))
    return alt.concat(*panels, data=inline(data), columns=columns)


def sweep_heat_map(summary: pd.DataFrame, across: Axis, up: Axis, outcome: str, strategy: str) -> Chart:
    """One strategy's mean in every cell of two swept names."""
    summary = summary[summary["strategy"] == strategy]
    shades = alt.Scale(scheme="viridis", domain=[0, 1] if outcome == "share" else alt.Undefined)
    legend = alt.Legend(format=style_of(outcome).axis_format)
    return (
        _tiles(_placed(summary, across, up, outcome), across, up)
        .mark_rect(cursor="pointer")
        .encode(
            color=alt.Color("mean:Q", title=outcome, scale=shades, legend=legend), tooltip=_tooltip(outcome)
        )
    )


def sweep_leaders(summary: pd.DataFrame, across: Axis, up: Axis, outcome: str) -> Chart:
    """The strategy with the highest mean in every cell of two swept names.

    A cell is pale if the leader's 95% interval meets another's, and grey if the highest means are equal.
    """
    rows = _placed(summary, across, up, outcome).sort_values("mean", ascending=False, kind="stable")
    is_behind = rows.duplicated("cell")
    data, rivals = rows[~is_behind].sort_values("cell"), rows[is_behind].groupby("cell")
    next_mean, next_high = (data["cell"].map(rivals[name].max()) for name in ("mean", "high"))
    is_clear, is_tie = next_mean.isna() | (data["low"] > next_high), np.isclose(data["mean"], next_mean)
    data = data.assign(strategy=data["strategy"].mask(is_tie, _TIE), lead=np.where(is_clear, _CLEAR, _CLOSE))
    colours = strategy_colours(summary["strategy"]) | ({_TIE: MUTED} if is_tie.any() else {})
    strength = alt.Opacity(
        "lead:N",
        scale=alt.Scale(domain=[_CLEAR, _CLOSE], range=[1, 0.35]),
        legend=alt.Legend(title="Lead", symbolType="square", symbolFillColor=MUTED, symbolStrokeWidth=0),
    )
    tiles = _tiles(data, across, up).encode(tooltip=[*_tooltip(outcome), alt.Tooltip("lead:N")])
    colour = alt.Color(
        "strategy:N", title="Leader", scale=scale_of(colours), legend=alt.Legend(symbolType="square")
    )
    layers = [tiles.mark_rect(cursor="pointer").encode(color=colour, opacity=strength)]
    if len(across.values) <= _LABELLED_COLUMNS and len(up.values) <= _LABELLED_ROWS:
        style = {"share": ".0%", "chips": ".3~s"}.get(outcome, ",.1~f")
        figures, clear = tiles.encode(text=alt.Text("mean:Q", format=style)), alt.datum.lead == _CLEAR
        halo: dict[str, Any] = {"stroke": INK, "strokeWidth": 3, "strokeJoin": "round", "opacity": 0.5}
        layers += [
            figures.transform_filter(clear).mark_text(aria=False, **halo, **_FIGURES),
            figures.transform_filter(clear).mark_text(color="white", **_FIGURES),
            figures.transform_filter(~clear).mark_text(**_FIGURES),
        ]
    return alt.layer(*layers)


def _placed(summary: pd.DataFrame, across: Axis, up: Axis, outcome: str) -> pd.DataFrame:
    places = {"x": summary[across.name].map(spell), "y": summary[up.name].map(spell)}
    return _rows(summary, outcome, [across, up]).assign(**places)


def _tiles(data: pd.DataFrame, across: Axis, up: Axis) -> alt.Chart:
    columns, rows = (list(map(spell, axis.labels)) for axis in (across, up))
    is_upright = across.numeric or len(columns) * max(map(len, columns)) <= _UPRIGHT_CHARACTERS
    slant = 0 if is_upright else -35 if len(columns) <= _LABELLED_COLUMNS else -90
    below = alt.Axis(labelAngle=slant, labelLimit=220, labelOverlap=is_upright, labelSeparation=3)
    beside = alt.Axis(labelExpr=_BROKEN, labelOverlap=True, labelLimit=220)
    return alt.Chart(inline(data), width=480, height=min(max(36 * len(rows), 300), 420)).encode(
        x=alt.X("x:N", title=across.name, scale=alt.Scale(domain=columns, paddingInner=0.02), axis=below),
        y=alt.Y("y:N", title=up.name, scale=alt.Scale(domain=rows[::-1], paddingInner=0.04), axis=beside),
    )


def _across(axis: Axis, field: str) -> alt.X:
    """Numbers that span several powers of ten get a logarithmic scale."""
    if not axis.numeric:
        return alt.X(f"{field}:N", title=axis.name, axis=alt.Axis(labelAngle=-35, labelLimit=220), sort=None)
    least, most = min(axis.values), max(axis.values)
    ticks = alt.Axis(grid=False, tickCount=6, tickMinStep=int(isinstance(axis.values[0], int)))
    is_wide = least > 0 and most >= 100 * least and sorted(axis.values)[len(axis.values) // 2] < most / 5
    scale = alt.Scale(domain=[least, most], type="log" if is_wide else "linear", nice=False, padding=10)
    return alt.X(f"{field}:Q", title=axis.name, axis=ticks, scale=scale)


def _rows(summary: pd.DataFrame, outcome: str, axes: Sequence[Axis]) -> pd.DataFrame:
    columns = {outcome: "mean", f"{outcome}_low": "low", f"{outcome}_high": "high"}
    rows = summary[["cell", "strategy", "runs", *columns]].rename(columns=columns)
    return rows.assign(settings=_names(summary, axes))


def _names(summary: pd.DataFrame, axes: Sequence[Axis]) -> list[str]:
    columns = [[f"{axis.name} = {spell(value)}" for value in summary[axis.name]] for axis in axes]
    return [", ".join(parts) for parts in zip(*columns, strict=True)] or [""] * len(summary)


def _tooltip(outcome: str) -> list[alt.Tooltip]:
    style = style_of(outcome).tooltip_format
    numbers = [alt.Tooltip(f"{name}:Q", format=style) for name in ("mean", "low", "high")]
    return [alt.Tooltip("settings:N"), alt.Tooltip("strategy:N"), *numbers, alt.Tooltip("runs:Q")]
