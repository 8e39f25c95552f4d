"""What all charts share: fonts, data helpers, and a colour for each strategy.

The theme is applied when a chart is drawn. Charts do not call `configure_*`, so they can be combined.
"""

import colorsys
import itertools
import json
import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import altair as alt
import pandas as pd

from pokermodel.base.names import normalise

Chart = alt.TopLevelMixin

# For marks that belong to no strategy. Each shows on both the light and the dark page.
ACCENT = "#1f9d74"
MUTED = "#8a918d"
GAIN = "#2b83c6"
LOSS = "#d55e00"
# For cells that have colours of their own, and so look the same on both pages.
INK, PAPER = "#1b2420", "#f1f0ea"

_FONT = "Inter, 'Segoe UI', 'Helvetica Neue', 'Noto Sans', Arial, 'Liberation Sans', sans-serif"
_row_limit_lock = threading.Lock()
# The first three are Okabe and Ito's. Each later one was chosen to lie far from those before it, to normal
# vision and to the three kinds of colour blindness at once, and to show on both the light and the dark page.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#e6ab1f", "#b58cf0", "#843c54", "#84ccc0", "#b42400", "#f06c9c"),
    *("#544890", "#846ce4", "#906084", "#6ca8c0", "#84a854", "#607854", "#b4c078", "#3048c0", "#006c0c"),
)
# The criteria play only Kuhn poker, so they can share the colours of strategies that play only hold'em.
_HOLDEM = ("rational", "bluffer", "one-choice-random", "forgetful-random", "wheel-spin-random")
_BOTS = ("bayesian", "basic", "advanced", "medium", "utility", "threshold")
_CRITERIA = ("bernoulli", "maximax", "laplace", "hurwicz", "hodges-lehmann", "maximin", "minimax-regret")
_ANY_GAME = ("always-raise", "always-fold", "always-call", "equilibrium")
_OWN_COLOURS = {
    **dict(zip(_HOLDEM + _BOTS + _ANY_GAME, PALETTE, strict=False)),
    **dict(zip(_CRITERIA, PALETTE, strict=False)),
}


def theme(*, dark: bool = False) -> dict[str, Any]:
    """A Vega-Lite `config`."""
    surface, ink, soft, line = (
        ("#19211f", "#e9eeeb", "#a3b0aa", "#2b3633") if dark else ("#ffffff", "#1b2420", "#5a6560", "#e9e8e2")
    )
    labels = {"labelColor": soft, "labelFontSize": 12, "titleColor": soft, "titleFontSize": 12}
    return {
        "background": surface,
        "font": _FONT,
        "view": {"stroke": None, "continuousWidth": 520, "continuousHeight": 280},
        "title": {"color": ink, "subtitleColor": soft, "anchor": "start", "fontSize": 15, "offset": 10},
        "axis": {**labels, "titleFontWeight": 500, "gridColor": line, "domainColor": line, "tickColor": line},
        "axisY": {"domain": False, "ticks": False, "labelPadding": 6},
        "legend": {
            **labels,
            "labelColor": ink,
            "labelLimit": 320,
            "symbolStrokeWidth": 3,
            "symbolOpacity": 1,
        },
        "header": {**labels, "labelColor": ink},
        "mark": {"color": ACCENT},
        "line": {"strokeWidth": 2.25, "strokeJoin": "round"},
        "rule": {"color": soft},
        "text": {"color": ink, "fontSize": 12},
    }


def inline(frame: pd.DataFrame) -> dict[str, Any]:
    """A table as chart data that Altair's limit of 5,000 rows does not apply to."""
    return {"values": json.loads(frame.to_json(orient="records"))}


def chart_spec(chart: Chart) -> dict[str, Any]:
    """A chart as Vega-Lite, with no theme and however many rows it has."""
    with _row_limit_lock, alt.data_transformers.enable("default", max_rows=None), alt.theme.enable("none"):
        return chart.to_dict(validate=False)


def strategy_colours(labels: Iterable[str]) -> dict[str, str]:
    """A different colour for each label, in the order given.

    A built-in strategy keeps its own colour, whatever its parameters. A second version of it, or a strategy
    of your own, takes the first colour that is free.

    >>> strategy_colours(["bluffer(probability=0.3)", "rational"])
    {'bluffer(probability=0.3)': '#d55e00', 'rational': '#0072b2'}
    """
    ordered = list(dict.fromkeys(labels))
    owners: dict[str, str] = {}
    for label in sorted(ordered, key=lambda label: "(" in label):
        if own := _OWN_COLOURS.get(normalise(label.partition("(")[0])):
            owners.setdefault(own, label)
    kept = {label: colour for colour, label in owners.items()}
    free = (colour for colour in itertools.chain(PALETTE, _more_colours()) if colour not in owners)
    return {label: kept.get(label) or next(free) for label in ordered}


def _more_colours() -> Iterator[str]:
    """Hues a golden angle apart, for a chart with more lines than the palette has colours."""
    for step in itertools.count():
        shade = colorsys.hls_to_rgb(step * 0.381966 % 1, 0.4 + step * 0.0707 % 0.2, 0.6)
        yield "#" + bytes(round(255 * part) for part in shade).hex()


def scale_of(looks: Mapping[str, str]) -> alt.Scale:
    """The scale that gives each value its colour or shape."""
    return alt.Scale(domain=list(looks), range=list(looks.values()))


def colour_by_strategy(labels: Iterable[str], field: str = "strategy", **options: Any) -> alt.Color:
    """The colour encoding for a column of strategy labels."""
    return alt.Color(f"{field}:N", scale=scale_of(strategy_colours(labels)), title=None, **options)


def chart_json(chart: Chart) -> str:
    """The design that a page's `pm.Plot` draws."""
    return json.dumps(chart_spec(chart))
