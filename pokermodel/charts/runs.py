"""Charts of finished runs over time, from the table that `simulate` returns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import altair as alt
import numpy as np
import pandas as pd

from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.names import choose
from pokermodel.charts.theme import Chart, colour_by_strategy, inline
from pokermodel.experiments.intervals import interval_ends
from pokermodel.files.writing import MADE_BY, RECORD
from pokermodel.population.state import EXPLOITABILITY, moment_columns

_MOST_ROUNDS_DRAWN = 400
MANY_STRATEGIES = 8  # With so many, shares are small, and their axis ends where they do.
PLAIN_ZERO = "datum.value ? datum.label : '0'"  # Not "0k".
ROUND_AXIS = alt.Axis(format=",d", tickCount=5, tickMinStep=1, labelSeparation=8, grid=False)
EXPLOITABILITY_COLOUR = "#d1495b"


class _MeasureStyle(NamedTuple):
    title: str
    axis_format: str
    tooltip_format: str


MEASURES = {
    "share": _MeasureStyle("Strategy shares", ".1~%", ".1%"),
    "alive": _MeasureStyle("Living agents", ",~f", ",.1~f"),
    "deaths": _MeasureStyle("Deaths by strategy", ",~f", ",.1~f"),
    "chips": _MeasureStyle("Chips by strategy", "~s", ",.0f"),
}
_DRAWN = MEASURES | {"profit": _MeasureStyle("Profit by strategy, net of rebuys", "~s", "+,.0f")}
_DRAWN[EXPLOITABILITY] = _MeasureStyle("Exploitability of the learners", "~g", ".3f")
_DRAWN["raked"] = _MeasureStyle("Rake paid by strategy", "~s", ",.0f")
_DRAWN |= {
    f"place_{n}": _MeasureStyle(f"Finishes in place {n}", "~s", ",.1~f") for n in range(1, MOST_SEATS + 1)
}


def run_chart(
    frame: pd.DataFrame, *, measures: str | Sequence[str] = ("share", "deaths", "chips"), band: str = "runs"
) -> Chart:
    """Each strategy over the rounds: lines for one run, or the mean and a 95% band for many.

    Args:
        frame: The table that `simulate` returns.
        measures: A panel for each of `share`, `alive`, `deaths`, `chips` and `profit` that is named, or
            for another column of the results, such as `exploitability`, `mean_push` or `place_1`.
        band: `runs` holds the middle 95% of the runs; `mean` is the 95% confidence interval of their mean.
    """
    named = [measures] if isinstance(measures, str) else measures
    chosen = [choose(name, [*_DRAWN, *moment_columns(map(str, frame))], "measure") for name in named]
    band = choose(band, ("runs", "mean"), "band")
    if missing := [name for name in ("run", "round", "strategy", *chosen) if name not in frame]:
        call = "simulate(profit=True)" if missing[0] == "profit" else "simulate()"
        raise InputError(f"The table has no column {missing[0]!r}. Pass the table that {call} returns.")
    if frame.empty or not chosen:
        raise InputError("There is nothing to draw: give at least one row and one measure.")
    if frame.duplicated(["run", "round", "strategy"]).any():
        raise InputError("The table holds more than one scenario. Select the rows of one to draw them.")

    runs = frame["run"].nunique()
    shaded = "the middle 95% of runs" if band == "runs" else "its 95% confidence interval"
    note = f"The mean of {runs:,} runs, and {shaded}" if runs > 1 else ""
    labels = list(map(str, frame["strategy"].unique()))
    height = 300 if len(chosen) == 1 else 190
    panels = [
        _panel(summarise(frame, name, band=band), labels, name, note).properties(width=560, height=height)
        for name in chosen
    ]
    if RECORD in frame.attrs:  # For `save_chart`. Unlike `usermeta`, this may be part of a larger chart.
        panels[0].layer[0].description = f"{MADE_BY}{frame.attrs[RECORD]}"
    return panels[0] if len(panels) == 1 else alt.vconcat(*panels, spacing=28)


def outcomes_of(frame: pd.DataFrame) -> list[str]:
    return [name for name in (EXPLOITABILITY, *MEASURES) if name in frame and frame[name].notna().any()]


def style_of(name: str) -> _MeasureStyle:
    moment, _, parameter = name.partition("_")
    title = f"{'Mean' if moment == 'mean' else 'Standard deviation'} of {parameter}"
    return _DRAWN.get(name) or _MeasureStyle(title, "~g", ".3~g")


def summarise(frame: pd.DataFrame, measure: str, *, band: str = "runs") -> pd.DataFrame:
    """The columns `round, strategy, value, low, high`, for evenly spread rounds with the first and the last.

    A run that ended early keeps its last values. A parameter or exploitability counts only where it has one.
    """
    rounds, parts = np.unique(frame["round"][frame[measure].notna()]), []
    rounds = rounds[np.linspace(0, len(rounds) - 1, min(len(rounds), _MOST_ROUNDS_DRAWN)).round().astype(int)]
    for label, rows in frame.groupby("strategy", sort=False, observed=True):
        runs = rows.pivot(index="round", columns="run", values=measure).astype(float)
        if measure in (*moment_columns(map(str, frame)), EXPLOITABILITY):
            runs = runs.reindex(rounds).dropna(how="all")
        else:
            runs = runs.ffill().reindex(rounds, method="ffill")
        mean = runs.mean(axis=1)
        if band == "runs":
            low, high = (runs.quantile(end, axis=1) for end in (0.025, 0.975))
        else:
            low, high = interval_ends(mean, runs.sem(axis=1).fillna(0), runs.count(axis=1).clip(2), measure)
        parts.append(pd.DataFrame({"strategy": str(label), "value": mean, "low": low, "high": high}))
    return pd.concat(parts).rename_axis("round").reset_index()


def _panel(summary: pd.DataFrame, labels: list[str], measure: str, note: str) -> alt.LayerChart:
    up, is_crowded = alt.Scale(), summary["strategy"].nunique() >= MANY_STRATEGIES
    if measure == "share":
        top = min(float(summary["high"].max()), 1) if is_crowded else 1
        up = alt.Scale(domain=[0, top], nice=True, clamp=True)
    base = over_rounds(alt.Chart(inline(summary)), labels, measure, alt.Scale(nice=False), up)
    value = alt.Tooltip("value:Q", title=measure, format=style_of(measure).tooltip_format)
    layers = [base.mark_line().encode(tooltip=["strategy:N", "round:Q", value])]
    if note:
        layers.insert(0, band_of(base, 0.05) if is_crowded else band_of(base))
    title = alt.Title(style_of(measure).title, subtitle=note or alt.Undefined)
    return alt.LayerChart(layer=layers, title=title)


def over_rounds(
    chart: alt.Chart, labels: Iterable[str], measure: str, across: alt.Scale, up: alt.Scale
) -> alt.Chart:
    """The axes and colours that every chart of a run shares."""
    values = alt.Axis(format=style_of(measure).axis_format, tickCount=4, minExtent=36, labelExpr=PLAIN_ZERO)
    return chart.encode(
        x=alt.X("round:Q", title="Round", axis=ROUND_AXIS, scale=across),
        y=alt.Y("value:Q", title=None, axis=values, scale=up),
        color=colour_by_strategy(labels),
    )


def band_of(base: alt.Chart, opacity: float = 0.16) -> alt.Chart:
    low = base.encoding.y.copy()
    low.shorthand = "low:Q"
    return base.mark_area(opacity=opacity).encode(y=low, y2="high:Q")


def wealth_chart(frames: Mapping[str, pd.DataFrame]) -> Chart:
    """A titled panel for each frame of runs: the strategies' mean chips, stacked in the legend's order."""
    data = pd.concat(
        frame.groupby(["round", "strategy"], observed=True)["chips"].mean().reset_index().assign(panel=title)
        for title, frame in frames.items()
    ).astype({"strategy": str})
    labels = list(next(iter(frames.values()))["strategy"].unique())
    data["place"] = data["strategy"].map(labels.index)
    areas = alt.Chart(inline(data)).mark_area(stroke="white", strokeWidth=0.5)
    panel = over_rounds(areas, labels, "chips", alt.Scale(nice=False), alt.Scale()).encode(
        y=alt.Y("chips:Q", title="Share of the chips", stack="normalize"),
        order=alt.Order("place:Q", sort="descending"),
        tooltip=["strategy:N"],
    )
    titles = alt.Facet("panel:N", title=None, sort=list(frames))
    return panel.properties(width=340, height=220).facet(titles, columns=2)


def exploitability_chart(panels: Mapping[str, pd.Series], unit: str = "Big blinds") -> Chart:
    """A titled panel for each series by run and round."""
    frames = {title: each.rename("gain").reset_index().assign(strategy="") for title, each in panels.items()}
    x = alt.X("round:Q", title="Round", axis=ROUND_AXIS, scale=alt.Scale(nice=False))
    y, colour = alt.Y("value:Q", title=f"{unit} a hand"), alt.ColorValue(EXPLOITABILITY_COLOUR)
    return spread_panels(frames, "gain", alt.Chart().encode(x, y, color=colour), columns=4, height=130)


def spread_panels(
    frames: Mapping[str, pd.DataFrame], measure: str, axes: alt.Chart, columns: int, height: int
) -> Chart:
    """A titled panel for each frame: the mean, and the middle 95% of runs."""
    data = pd.concat(summarise(frame, measure).assign(panel=title) for title, frame in frames.items())
    panel = alt.layer(band_of(axes), axes.mark_line(), data=inline(data))
    titles = alt.Facet("panel:N", title=None, sort=list(frames))
    return panel.properties(width=720 // columns, height=height).facet(titles, columns=columns)
