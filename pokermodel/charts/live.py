"""Charts of a run in progress. The dashboard streams in their data, and sets the ends of their axes."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from pokermodel.charts.runs import MANY_STRATEGIES, PLAIN_ZERO, ROUND_AXIS, band_of, over_rounds
from pokermodel.charts.theme import MUTED


def live_chart(labels: Sequence[str], measure: str) -> alt.LayerChart:
    """The tables `live`, `now` and `pinned` hold `round, strategy, value`, and `luck` also `low, high`.

    The table `blinds` holds `round, label`. The axes end at the parameters `horizon` and `top`, and the
    parameter `focus` may name one strategy to stand out.
    """
    across, up = (alt.Scale(domain=[0, alt.ExprRef(end)], nice=False) for end in ("horizon", "top"))

    def table(name: str, strength: float = 1) -> alt.Chart:
        opacity = alt.ExprRef(f"!focus || datum.strategy === focus ? {strength} : {strength / 8}")
        chart = over_rounds(alt.Chart(alt.NamedData(name)), labels, measure, across, up)
        return chart.encode(opacity=alt.value(opacity))

    change = alt.Chart(alt.NamedData("blinds")).encode(x="round:Q")
    layers = [
        band_of(table("luck", 0.15 if len(labels) < MANY_STRATEGIES else 0.05)),
        table("luck", 0.35).mark_line(strokeWidth=5),
        change.mark_rule(color=MUTED, strokeDash=[2, 3]),
        table("pinned").mark_line(strokeWidth=2, strokeDash=[5, 4]),
        table("live").mark_line(strokeWidth=2.5),
        table("now").mark_circle(size=60),
    ]
    if measure == "share":
        words = change.mark_text(angle=90, align="left", y=2, dy=-8, fontSize=11, opacity=0.75)
        layers.append(words.encode(text="label:N"))
    return alt.LayerChart(
        layer=layers,
        params=[alt.VariableParameter(name=name, value=0) for name in ("horizon", "top", "focus")],
        padding={"left": 46, "right": 14, "top": 10, "bottom": 38},
    )


def stack_chart(stacks: Mapping[int, int], colour: str) -> alt.Chart:
    """One agent's chips, by round."""
    frame = pd.DataFrame({"round": list(stacks), "stack": list(stacks.values())})
    return (
        alt.Chart(frame, height=120)
        .mark_area(color=colour, opacity=0.18, line={"color": colour}, point=len(frame) == 1)
        .encode(
            x=alt.X("round:Q", title="Round", axis=ROUND_AXIS, scale=alt.Scale(nice=False, zero=False)),
            y=alt.Y("stack:Q", title=None, axis=alt.Axis(format="~s", tickCount=3, labelExpr=PLAIN_ZERO)),
        )
    )
