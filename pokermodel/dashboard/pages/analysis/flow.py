"""The replicator's flow, with simulated runs over it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import solara

from pokermodel.analysis.analysis import Analysis
from pokermodel.analysis.finite_runs import agent_counts
from pokermodel.analysis.starts import parse_start
from pokermodel.base.errors import InputError
from pokermodel.charts.evolution import mix_at, path_chart, simplex_chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.widgets.links import live_link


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
        measured = analysis._payoffs.measured
        return analysis.to_dict() | {"settings": dict(measured.settings) if measured else {}, "start": start}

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
