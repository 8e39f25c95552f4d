"""The analysis page's results: the flow chart and the tables."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import solara

from pokermodel.analysis.analysis import Analysis
from pokermodel.analysis.finite import agent_counts
from pokermodel.analysis.replicator import parse_start
from pokermodel.analysis.text import Section, terms
from pokermodel.base.errors import InputError
from pokermodel.charts.evolution import mix_at, path_chart, simplex_chart
from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.widgets.links import live_link
from pokermodel.files.writing import installed_versions


@solara.component
def Flow(analysis: Analysis, typed: str, set_start: Callable[[str], None]) -> solara.Element:
    names, is_poker, router = analysis.strategies, analysis.hands_won is not None, solara.use_router()
    start = typed if _fits(typed, names) else _as_text(analysis._start(None))
    asked = [analysis._payoffs, analysis._evolution.mutation, start]
    job = ui.use_result(lambda report: analysis.runs(start, workers=1, progress=report), asked, "flow")
    runs = None if job.stale else job.result

    def draw() -> tuple[Any, Any]:
        path = analysis.trajectory(start)
        triangle = simplex_chart(analysis, path=path, runs=runs, size=440) if len(names) == 3 else None
        return triangle, path_chart(path, runs)

    triangle, lines = solara.use_memo(draw, [*asked, runs is None])

    def watch(mix: object) -> None:
        router.push(live_link(analysis.scenario(mix), play=True))

    def watch_typed() -> None:
        ui.check_fields()
        watch(start)

    def made_by() -> dict[str, object]:
        return _record(analysis) | {"start": start}

    def pick(x: float, y: float) -> None:
        if (mix := mix_at(x, y)) is not None:
            (watch if is_poker else set_start)(_as_text(mix))

    def read(text: str) -> None:
        if text.strip():
            parse_start(text, names)
        set_start(text)

    caption = "Thick lines are the replicator's path."
    if runs is not None:
        agents, selection = runs.attrs["agents"], runs.attrs["selection"]
        caption += f" Thin lines are runs of {agents:,} agents who imitate, at selection {selection:g}."
    over_time = ui.Panel(
        "Over time",
        ui.Chart(lines, "Shares over time", made_by=made_by),
        ui.JobStatus(job, "Simulating runs"),
        ui.Row(ui.Button("Simulate the runs", job.again)) if job.unfinished and job.again else None,
        ui.TextField("Starting mix", start, read, help="A weight for each strategy, in order."),
        ui.Row(ui.Button("Watch a live run from it", watch_typed, icon="play")) if is_poker else None,
        help=caption,
    )
    if triangle is None:
        return over_time
    click = "to start a live run from that mix" if is_poker else "to start from that mix"
    flow = ui.Panel(
        "The flow",
        ui.Chart(triangle, "The flow of the three strategies", made_by=made_by, fit=False, on_point=pick),
        help=f"Each point is a mix, and the arrows show how it changes. Click {click}.",
        classes="simplex",
    )
    return ui.Columns(flow, over_time, least=420)


def _fits(start: str, names: list[str]) -> bool:
    """A mix that was typed for other strategies may not."""
    try:
        parse_start(start, names)
    except InputError:
        return False
    return True


def _as_text(shares: np.ndarray) -> str:
    return ", ".join(map(str, agent_counts(shares, 100)))


_LISTS_OF_MIXES = ("equilibria", "rest_points")


@dataclass(frozen=True, eq=False)
class AnalysisResults:
    """The tables' text is slow to make, so the background job makes it."""

    analysis: Analysis
    sections: dict[str, Section]
    uncertainty_note: str


def _record(analysis: Analysis) -> dict[str, object]:
    measured = analysis._payoffs.measured
    return analysis.to_dict() | {"settings": dict(measured.settings) if measured else {}}


def _exported(analysis: Analysis) -> str:
    return json.dumps(_record(analysis) | {"versions": installed_versions()}, indent=1)


def panels(found: AnalysisResults, start: str, on_start: Callable[[str], None]) -> list[ui.Child]:
    analysis = found.analysis
    colours = strategy_colours(analysis.strategies)
    colours |= {f"{number} {name}": colours[name] for number, name in enumerate(analysis.strategies, 1)}

    def panel(name: str) -> ui.Child:
        if not (section := found.sections.get(name)):
            return None
        rows = [[cell.replace("± ", "±\N{NO-BREAK SPACE}") for cell in row] for row in section.rows]
        table = ui.Table(section.header, rows, colours=colours, stacked=name in _LISTS_OF_MIXES)
        return ui.Panel(
            section.title, table, *(ui.Text(note, muted=True) for note in section.notes), help=section.help
        )

    def side_by_side(*names: str) -> ui.Child:
        return ui.tag(
            "div", *map(panel, names), classes="tables", style=f"--count: {len(analysis.strategies)}"
        )

    export = ui.Download("Export as JSON", "analysis.json", lambda: _exported(analysis))
    return [
        ui.Note(found.uncertainty_note, kind="warning"),
        ui.Note(" ".join(analysis._payoffs.notes), kind="warning"),
        Flow(analysis, start, on_start),
        side_by_side("payoffs", "hands_won"),
        panel("equilibria"),
        side_by_side("fixation", "invasion"),
        panel("long_run"),
        panel("rest_points"),
        ui.Row(ui.Text(terms(analysis), muted=True) if analysis._payoffs.measured else None, export),
    ]
