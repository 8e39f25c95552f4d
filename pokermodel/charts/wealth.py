"""A stacked area chart of each strategy's share of the chips, which stays readable with many strategies."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from pokermodel.charts.colours import strategy_colour
from pokermodel.charts.theme import Chart, inline


def wealth_chart(frames: Mapping[str, pd.DataFrame]) -> Chart:
    """A titled panel for each frame of runs: the strategies' mean chips, stacked in the legend's order."""
    data = pd.concat(
        frame.groupby(["round", "strategy"], observed=True)["chips"].mean().reset_index().assign(panel=title)
        for title, frame in frames.items()
    ).astype({"strategy": str})
    labels = list(next(iter(frames.values()))["strategy"].unique())
    data["place"] = data["strategy"].map(labels.index)
    areas = alt.Chart(inline(data)).mark_area(stroke="white", strokeWidth=0.5)
    panel = areas.encode(
        x=alt.X(
            "round:Q", title="Round", axis=alt.Axis(tickCount=4, grid=False), scale=alt.Scale(nice=False)
        ),
        y=alt.Y("chips:Q", title="Share of the chips", stack="normalize"),
        color=strategy_colour(labels, "strategy"),
        order=alt.Order("place:Q", sort="descending"),
        tooltip=["strategy:N"],
    )
    titles = alt.Facet("panel:N", title=None, sort=list(frames))
    return panel.properties(width=340, height=220).facet(titles, columns=2)
