"""Set up a sweep over one or two names, watch it fill in, and open any cell."""

from collections.abc import Callable
from typing import Any

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.charts.runs import MEASURES
from pokermodel.charts.sweeps import sweep_heat_map, sweep_lines
from pokermodel.charts.theme import Chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.sweep.form import (
    Results,
    SweepForm,
    Swept,
    check_playable,
    first_form,
    play,
    setting_of,
    suggest,
    sweepable,
)
from pokermodel.dashboard.widgets.editors import MixEditor, ScenarioField
from pokermodel.dashboard.widgets.layout import Child
from pokermodel.dashboard.widgets.links import live_link
from pokermodel.experiments.sweeps.grid import describe
from pokermodel.files.writing import table_bytes
from pokermodel.learning.registry import MIX_IS_IGNORED
from pokermodel.population.scenario.scenario import SETTINGS

_LEAD = "Vary one or two things, and see who is ahead at the end."
_MOST_RUNS = 10_000


class _SweepState:
    """What the page shows again when the visitor comes back from watching a cell."""

    def __init__(self) -> None:
        self.form = first_form()
        self.results: Results | None = None


@solara.component
def Page() -> solara.Element:
    kept = ui.per_tab(_SweepState)
    form, set_form = solara.use_state(kept.form)
    job = ui.use_job()
    kept.form, kept.results = form, job.result or kept.results
    size, problem, ignores_mix = solara.use_memo(lambda: _check(form), [form])

    def start() -> None:
        grid = form.grid().seeded()
        check_playable(grid)
        job.start(lambda report: play(grid, report))

    def change(**fields: Any) -> None:
        set_form(form._replace(**fields))

    population = form.settings["population"]
    runs_help = f"In each cell. This page deals up to {limits.LIVE_SWEEP_HANDS.most:,} hands in all."
    controls = [
        *_swept("Vary", "Values", form.first, lambda new: change(first=new), population),
        *_swept(
            "Also vary",
            "Its values",
            form.second,
            lambda new: change(second=new),
            population,
            optional=True,
        ),
        ui.NumberField(
            "Runs", form.runs, lambda runs: change(runs=runs), least=1, most=_MOST_RUNS, help=runs_help
        ),
        ui.Note(problem, kind="error"),
        ui.Note(MIX_IS_IGNORED if ignores_mix else ""),
        ui.Row(
            ui.Button("Run sweep", start, kind="primary", icon="play", disabled=bool(problem)),
            ui.Download("Sweep file", "sweep.toml", lambda: form.grid().dumps()),
        ),
        ui.Details("Scenario", *_scenario_fields(form, lambda settings: change(settings=settings))),
    ]
    shown = kept.results
    results = [
        ui.JobStatus(job, "Runs"),
        _Results(shown)
        if shown and len(shown.summary)
        else ui.Panel("Results", ui.Text(f"{size} Press Run sweep, and the chart fills in.", muted=True)),
    ]
    return ui.Workbench("Sweep", _LEAD, controls=controls, results=results)


def _check(form: SweepForm) -> tuple[str, str, bool]:
    """The sweep's size in words, what is wrong with it, and whether a rule ignores its mix."""
    try:
        check_playable(grid := form.grid())
    except InputError as error:
        return "", str(error), False
    return f"{len(grid):,} cells of {grid.runs:,} runs each.", "", grid.ignores_mix


def _swept(
    label: str,
    values_label: str,
    swept: Swept,
    on_swept: Callable[[Swept], None],
    population: dict[str, int],
    *,
    optional: bool = False,
) -> list[Child]:
    names = ({"": "none"} if optional else {}) | {name: name for name in sweepable(population)}
    setting = setting_of(swept.name, population)
    about = setting.help if setting else "How many agents start with this strategy."
    choice = ui.Select(
        label,
        swept.name,
        lambda name: on_swept(suggest(name, population)),
        names,
        help=about if swept.name else "A second name makes a heat map.",
        placeholder=swept.name,
    )
    allowed = f": {', '.join(setting.choices)}" if setting and setting.choices else ""
    values = ui.TextField(
        values_label,
        swept.values,
        lambda text: on_swept(swept._replace(values=text)),
        help=f"With commas between them{allowed}.",
    )
    return [choice, values if swept.name else None]


def _scenario_fields(form: SweepForm, on_settings: Callable[[dict[str, Any]], None]) -> list[Child]:
    settings = form.settings

    def setter(name: str) -> Callable[[Any], None]:
        return lambda value: on_settings({**settings, name: value})

    def field(name: str) -> solara.Element:
        is_swept = name in (form.first.name, form.second.name)
        return ScenarioField(name, settings[name], setter(name), disabled=is_swept, badge="swept" * is_swept)

    table = {name: settings[name] for name in ("game", "seats", "learning")}
    mix = MixEditor(settings["population"], setter("population"), **table)
    return [mix, *(field(name) for name in SETTINGS if name != "population")]


@solara.component
def _Results(shown: Results) -> solara.Element:
    grid, summary = shown.grid, shown.summary
    router = solara.use_router()
    outcome, set_outcome = solara.use_state("share")
    chosen, set_chosen = solara.use_state("")
    strategies = list(summary["strategy"].unique())
    strategy = chosen if chosen in strategies else strategies[0]
    is_map = len(grid.axes) == 2

    def draw() -> Chart:
        if is_map:
            return sweep_heat_map(summary, grid.axes[0], grid.axes[1], outcome, strategy)
        return sweep_lines(summary, grid.axes[0], outcome)

    def watch(cell: int) -> None:
        router.push(live_link(grid.cell(int(cell)).scenario, play=True))

    chart, title = solara.use_memo(draw, [shown, outcome, strategy]), MEASURES[outcome].title
    runs = " to ".join(f"{count:,}" for count in sorted({summary["runs"].min(), summary["runs"].max()}))
    what = (
        f"for {strategy}, over {runs} runs. Click a cell"
        if is_map
        else f"of {runs} runs, with its 95% interval. Click a point"
    )
    cells = {cell: describe(grid.point(cell)) for cell in range(len(grid))}
    return ui.Panel(
        f"{title} at the last round",
        ui.Chart(chart, title, on_click=lambda row: watch(row["cell"])),
        ui.Columns(
            ui.Choice("Outcome", outcome, set_outcome, {name: name.capitalize() for name in MEASURES}),
            ui.Select("Strategy", strategy, set_chosen, strategies) if is_map else None,
            ui.Select("Watch a cell", None, watch, cells, placeholder="Choose…"),
            least=240,
        ),
        ui.Row(ui.Download("Results as CSV", "summary.csv", lambda: table_bytes(summary, ".csv"))),
        help=f"The mean {what} to watch its first run.",
    )
