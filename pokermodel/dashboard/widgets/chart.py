"""An Altair chart on a page. It is embedded once, and after that only its data are replaced."""

import json
from collections.abc import Callable
from typing import Any

import solara

from pokermodel.charts import theme
from pokermodel.dashboard.widgets.buttons import MadeBy, save_record
from pokermodel.dashboard.widgets.layout import Panel, vue


@solara.component
def Chart(
    chart: theme.Chart,
    label: str,
    *,
    made_by: MadeBy | None = None,
    fit: bool = True,
    scroll: bool = False,
    on_click: Callable[[dict[str, Any]], object] | None = None,
    on_point: Callable[[float, float], object] | None = None,
) -> solara.Element:
    """Draws a chart in the page's theme, with a menu that downloads it.

    Args:
        chart: A new chart that differs only in its data is cheap to draw.
        label: What a screen reader says, and the name and title of a download.
        made_by: The settings behind the chart, for the menu's record of how it was made.
        fit: Stretch a single or layered chart to the page's width. Otherwise it keeps its shape.
        scroll: Where it is too wide, scroll it sideways, rather than shrink it until it cannot be read.
        on_click: Gets the row of data behind the mark that was clicked.
        on_point: Gets the x and y of a click, in the units of the axes.
    """
    # Altair cannot compare the tables in charts. The memo holds the chart, so that no other takes its id.
    _, latest = solara.use_memo(lambda: (chart, _split_data(theme.chart_spec(chart))), [id(chart)])
    drawn, set_drawn = solara.use_state(0)
    sent = solara.use_ref((1, latest))
    if sent.current[0] == drawn and sent.current[1] != latest:  # Send only once the last is drawn.
        sent.current = (drawn + 1, latest)
    number, (spec, data) = sent.current
    return vue(
        "widgets/chart.vue",
        label=label,
        fit=fit,
        scroll=scroll,
        frame={"number": number, "spec": spec, "data": data},
        clickable=bool(on_click or on_point),
        recorded=bool(made_by),
        event_record=lambda name: save_record(name, made_by or {}),
        event_drawn=set_drawn,
        event_mark_clicked=lambda row: on_click and on_click(row),
        event_point_clicked=lambda point: on_point and on_point(float(point[0]), float(point[1])),
    )


def _split_data(spec: dict[str, Any]) -> tuple[str, str]:
    """A chart's design and its data, as JSON. Altair names data by their content; here they are numbered."""
    datasets = spec.pop("datasets", {})
    design, data = json.dumps(spec), {}
    for number, name in enumerate(sorted(datasets, key=design.find)):
        design = design.replace(json.dumps(name), f'"table{number}"')
        data[f"table{number}"] = datasets[name]
    return design, json.dumps(data)


def ChartPanel(title: str, chart: theme.Chart, *, help: str = "", **options: Any) -> solara.Element:
    """A card that holds a `Chart`, whose options it takes, under its own title."""
    return Panel(title, Chart(chart, title, **options), help=help)
