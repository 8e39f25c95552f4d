"""The colours, fonts and data helpers that all charts share.

The theme is applied when a chart is drawn. Charts do not call `configure_*`, so they can be combined.
"""

import json
import threading
from typing import Any

import altair as alt
import pandas as pd

Chart = alt.TopLevelMixin

# For marks that belong to no strategy. Each shows on both the light and the dark page.
ACCENT = "#1f9d74"
MUTED = "#8a918d"
GAIN = "#2b83c6"
LOSS = "#d55e00"

_FONT = "Inter, 'Segoe UI', 'Helvetica Neue', 'Noto Sans', Arial, 'Liberation Sans', sans-serif"
_row_limit_lock = threading.Lock()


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
