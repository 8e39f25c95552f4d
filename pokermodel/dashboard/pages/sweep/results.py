"""The sweep page's results: lines for one swept name, or a heat map for two."""

from collections.abc import Callable

import solara

from pokermodel.base.plurals import counted
from pokermodel.charts.runs import MEASURES
from pokermodel.charts.sweeps import sweep_heat_map, sweep_leaders, sweep_lines
from pokermodel.charts.theme import Chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.sweep.form import Results
from pokermodel.dashboard.widgets.links import live_link
from pokermodel.experiments.sweeps.grid import describe
from pokermodel.files.writing import table_bytes

_LEADERS = {
    "share": "Who has the largest share",
    "alive": "Who has the most living agents",
    "deaths": "Who has the most deaths",
    "chips": "Who has the most chips",
}


@solara.component
def SweepResults(shown: Results, outcome: str, chosen: str, change: Callable[..., None]) -> solara.Element:
    """A heat map shows the `chosen` strategy, or else who leads in each cell."""
    grid, summary, router = shown.grid, shown.summary, solara.use_router()
    strategies = {"": "Whichever leads"} | {name: name for name in summary["strategy"].unique()}
    strategy, is_map = chosen if chosen in strategies else "", len(grid.axes) == 2

    def draw() -> Chart:
        if not is_map:
            return sweep_lines(summary, grid.axes[0], outcome)
        if strategy:
            return sweep_heat_map(summary, grid.axes[0], grid.axes[1], outcome, strategy)
        return sweep_leaders(summary, grid.axes[0], grid.axes[1], outcome)

    def watch(cell: int) -> None:
        router.push(live_link(grid.cell(int(cell)).scenario, play=True))

    def made_by() -> dict[str, object]:
        return {"settings": grid.to_dict()}

    chart = solara.use_memo(draw, [shown, outcome, strategy])
    title = _LEADERS[outcome] if is_map and not strategy else MEASURES[outcome].title
    cells = {cell: describe(grid.point(cell)) for cell in range(len(grid))}
    return ui.Panel(
        f"{title} at the last round",
        ui.Chart(chart, title, made_by=made_by, on_click=lambda row: watch(row["cell"])),
        ui.Columns(
            ui.Choice(
                "Outcome",
                outcome,
                lambda new: change(outcome=new),
                {name: name.capitalize() for name in MEASURES},
            ),
            ui.Select("Strategy", strategy, lambda new: change(strategy=new), strategies) if is_map else None,
            ui.Select("Watch a cell", None, watch, cells, placeholder="Choose…"),
            least=240,
        ),
        ui.Row(
            ui.Download("Results as CSV", "summary.csv", lambda: table_bytes(summary, ".csv")),
            ui.RecordDownload("summary.csv", made_by),
        ),
        help=f"{_caption(shown, strategy)} Click a {'cell' if is_map else 'point'} to watch its first run.",
    )


def _caption(shown: Results, strategy: str) -> str:
    fewest, most = shown.summary["runs"].min(), shown.summary["runs"].max()
    runs = f"{fewest:,} to " * int(fewest < most) + counted(most, "run")
    runs += " so far" * int(fewest < shown.grid.runs)
    if len(shown.grid.axes) == 1:
        return f"The mean of {runs}, with its 95% interval." if most > 1 else f"The result of {runs}."
    if strategy:
        return f"The mean for {strategy}, over {runs}."
    return f"The highest mean of {runs}. In a pale cell, the leader's 95% interval meets another's."
