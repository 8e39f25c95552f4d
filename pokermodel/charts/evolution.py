"""Charts of an analysis: the flow on the simplex, the replicator's path, and the payoff matrix."""

import itertools
import math
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from pokermodel.analysis.analysis import Analysis
from pokermodel.analysis.replicator import velocity
from pokermodel.base.errors import InputError
from pokermodel.charts.theme import (
    GAIN,
    INK,
    LOSS,
    MUTED,
    PAPER,
    Chart,
    colour_by_strategy,
    inline,
    scale_of,
    strategy_colours,
)

# The first strategy is at the top, the second on the left and the third on the right.
_CORNERS = np.array([[0.5, math.sqrt(3) / 2], [0, 0], [1, 0]])
_X, _Y = (-0.04, 1.04), (-0.09, 0.95)
_ARROWS_A_SIDE = 17
_MARKS = {"stable": "circle", "neutral": "diamond", "unstable": "cross", "undecided": "square"}
_REST = "#f06c9c"  # These colours are unlike those of the first three strategies.
_LINES = {"replicator": "#846ce4", "simulated runs": "#c98f0a", "at rest": _REST}


def mix_at(x: float, y: float) -> np.ndarray | None:
    """The mix at a point of `simplex_chart`, or None if the point is well outside the triangle."""
    shares = np.linalg.solve(np.vstack([_CORNERS.T, np.ones(3)]), [x, y, 1])
    return None if shares.min() < -0.03 else shares.clip(0) / shares.clip(0).sum()


def simplex_chart(
    analysis: Analysis,
    *,
    path: pd.DataFrame | None = None,
    runs: pd.DataFrame | None = None,
    size: int = 460,
) -> alt.LayerChart:
    """The flow and rest points of three strategies, with a `trajectory` and simulated `runs` drawn over them.

    `runs` may come from `Analysis.runs` or from `simulate`.
    """
    if len(analysis.strategies) != 3:
        raise InputError(f"A simplex shows 3 strategies, not {len(analysis.strategies)}.")
    outline = _at(np.eye(3)[[0, 1, 2, 0]], step=range(4)).mark_line(color=MUTED, strokeWidth=1.5)
    layers = [outline.encode(order="step:Q"), _arrows(analysis), _lines(analysis, path, runs)]
    if path is not None:
        layers.append(_at(path.to_numpy()[:1]).mark_circle(color=_LINES["replicator"], size=70, opacity=1))
    layers += [_rest_points(analysis), *_corner_names(analysis.strategies, size)]
    height = round(size * (_Y[1] - _Y[0]) / (_X[1] - _X[0]))
    return alt.LayerChart(layer=layers, width=size, height=height)


def _at(mixes: np.ndarray, **columns: Any) -> alt.Chart:
    x, y = (mixes @ _CORNERS).T
    return alt.Chart(inline(pd.DataFrame({"x": x, "y": y, **columns}))).encode(
        x=alt.X("x:Q", axis=None, scale=alt.Scale(domain=_X, nice=False)),
        y=alt.Y("y:Q", axis=None, scale=alt.Scale(domain=_Y, nice=False)),
    )


def _arrows(analysis: Analysis) -> alt.Chart:
    steps = itertools.product(range(_ARROWS_A_SIDE), repeat=2)
    grid = np.array([(a, b, _ARROWS_A_SIDE - 1 - a - b) for a, b in steps if a + b < _ARROWS_A_SIDE])
    mixes = (grid + 0.5) / (_ARROWS_A_SIDE + 0.5)
    right, up = (velocity(analysis._payoffs.advantages, mixes, analysis._evolution.mutation) @ _CORNERS).T
    speed = np.hypot(right, up)
    area = np.where(speed > 1e-9 * speed.max(), 60 + 340 * speed / (speed.max() or 1), 0)
    arrows = _at(mixes, angle=np.degrees(np.arctan2(right, up)) % 360, area=area)
    return arrows.mark_point(shape="arrow", filled=True, color=MUTED, opacity=0.55, aria=False).encode(
        angle=alt.Angle("angle:Q", scale=None), size=alt.Size("area:Q", scale=None)
    )


def _lines(analysis: Analysis, path: pd.DataFrame | None, runs: pd.DataFrame | None) -> alt.Chart:
    lines = []
    for group in analysis.rest_continua:
        corners = np.array([list(analysis.rest_points[place].shares.values()) for place in group])
        lines.append(("at rest", corners[[*range(len(corners)), 0]]))
    if runs is not None:
        if set(runs["strategy"]) != set(analysis.strategies):
            raise InputError("The runs are not of the three strategies that were analysed.")
        wide = runs.pivot(index=["run", "round"], columns="strategy", values="share")[analysis.strategies]
        lines += [("simulated runs", run.to_numpy()) for _, run in wide.groupby("run")]
    if path is not None:
        lines.append(("replicator", path.to_numpy()))
    lengths, kinds = [len(mixes) for _, mixes in lines], [kind for kind, _ in lines]
    chart = _at(
        np.vstack([np.empty((0, 3)), *(mixes for _, mixes in lines)]),
        kind=np.repeat(kinds, lengths),
        width=np.repeat([1.25 if kind == "simulated runs" else 3 for kind in kinds], lengths),
        line=np.repeat(range(len(lines)), lengths),
        step=range(sum(lengths)),
    )
    colours = scale_of({kind: colour for kind, colour in _LINES.items() if kind in kinds})
    return chart.mark_line().encode(
        stroke=alt.Stroke("kind:N", scale=colours, title=None, legend=alt.Legend(orient="top-left")),
        size=alt.Size("width:Q", scale=None),
        detail="line:N",
        order="step:Q",
    )


def _rest_points(analysis: Analysis) -> alt.Chart:
    points = analysis.rest_points
    kinds = [point.stability for point in points]
    words = [", ".join(f"{share:.0%} {name}" for name, share in point.shares.items()) for point in points]
    mixes = np.array([list(point.shares.values()) for point in points]).reshape(-1, 3)
    shapes = scale_of({kind: shape for kind, shape in _MARKS.items() if kind in kinds})
    legend = alt.Legend(orient="top-right", symbolStrokeWidth=0)
    marks = _at(mixes, stability=kinds, mix=words).mark_point(filled=True, color=_REST, size=170, opacity=1)
    return marks.encode(
        shape=alt.Shape("stability:N", scale=shapes, title="Rest points", legend=legend),
        tooltip=["mix:N", "stability:N"],
    )


def _corner_names(names: list[str], size: int) -> list[alt.Chart]:
    places: list[dict[str, Any]] = [
        {"align": "center", "dy": -20},
        {"align": "left", "dx": -8, "dy": 22},
        {"align": "right", "dx": 8, "dy": 22},
    ]
    return [
        _at(corner[None], name=[name])
        .mark_text(color=colour, fontSize=13, fontWeight=600, limit=size / 2 - 16, **place)
        .encode(text="name:N")
        for corner, (name, colour), place in zip(
            np.eye(3), strategy_colours(names).items(), places, strict=True
        )
    ]


def path_chart(path: pd.DataFrame, runs: pd.DataFrame | None = None) -> alt.LayerChart:
    """The replicator's shares over time, with simulated runs as thin lines."""
    long = pd.Series(path.rename_axis(index="time", columns="strategy").stack(), name="share").reset_index()
    base = alt.Chart().encode(
        x=alt.X(
            "time:Q",
            title="Replicator time",
            axis=alt.Axis(grid=False, tickCount=6),
            scale=alt.Scale(nice=False),
        ),
        y=alt.Y(
            "share:Q", title="Share", axis=alt.Axis(format="%", tickCount=5), scale=alt.Scale(domain=[0, 1])
        ),
        color=colour_by_strategy(
            path.columns, legend=alt.Legend(orient="bottom", direction="vertical", columns=2)
        ),
    )
    tooltip = ["strategy:N", alt.Tooltip("time:Q", format=".3~g"), alt.Tooltip("share:Q", format=".1%")]
    layers = [base.mark_line().encode(tooltip=tooltip).properties(data=inline(long))]
    if runs is not None:
        thin = base.mark_line(strokeWidth=1, opacity=0.45).encode(detail="run:N")
        layers.insert(0, thin.properties(data=inline(runs)))
    return alt.LayerChart(layer=layers, width=460, height=260)


def _payoff_tiles(analysis: Analysis) -> alt.LayerChart:
    names, values = analysis.strategies, analysis.payoffs.to_numpy().ravel()
    cells = pd.DataFrame(list(itertools.product(names, names)), columns=["row", "column"])
    reach = abs(values).max() or 1
    base = alt.Chart(inline(cells.assign(shade=values / reach, text=[f"{v:.4g}" for v in values]))).encode(
        x=alt.X("column:N", sort=names, title="Against", axis=alt.Axis(labelAngle=-30, labelLimit=220)),
        y=alt.Y("row:N", sort=names, title=None, axis=alt.Axis(labelLimit=220)),
    )
    shades = alt.Scale(domain=[-1.6, 0, 1.6], range=[LOSS, PAPER, GAIN], interpolate="rgb")
    tiles = base.mark_rect().encode(color=alt.Color("shade:Q", scale=shades, legend=None))
    figures = base.mark_text(color=INK).encode(text="text:N")
    return alt.LayerChart(layer=[tiles, figures], width=72 * len(names), height=36 * len(names))


def analysis_chart(
    analysis: Analysis, *, path: pd.DataFrame | None = None, runs: pd.DataFrame | None = None
) -> Chart:
    """The payoffs and the replicator's path, beside the simplex if there are three strategies."""
    path = analysis.trajectory() if path is None else path
    title = alt.Title(
        "The replicator's path", subtitle="" if runs is None else "Thin lines are simulated runs"
    )
    charts = [
        _payoff_tiles(analysis).properties(title="Payoffs"),
        path_chart(path, runs).properties(title=title),
    ]
    column: Any = alt.vconcat(*charts, spacing=28).resolve_scale(color="independent")
    if len(analysis.strategies) != 3:
        return column
    simplex = simplex_chart(analysis, path=path, runs=runs, size=560).properties(title="The flow")
    return alt.hconcat(simplex, column, spacing=36).resolve_scale(
        color="independent", stroke="independent", shape="independent"
    )
