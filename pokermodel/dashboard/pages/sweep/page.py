"""Set up a sweep over one or two names, watch it fill in, and open any cell."""

from collections.abc import Callable, Mapping
from typing import Any

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError, gathered_warnings
from pokermodel.base.text import counted
from pokermodel.charts.runs import MEASURES
from pokermodel.charts.sweeps import sweep_heat_map, sweep_leaders, sweep_lines
from pokermodel.charts.theme import Chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.sweep.form import (
    MOST_RUNS,
    SweepForm,
    SweepSoFar,
    Swept,
    check_playable,
    first_form,
    from_query,
    play,
    setting_of,
    suggest,
    sweepable,
    to_query,
)
from pokermodel.dashboard.widgets.editors import MixEditor, ScenarioField
from pokermodel.dashboard.widgets.links import live_link
from pokermodel.experiments.sweeps.grid import SweepGrid, describe
from pokermodel.game.rules import GAMES
from pokermodel.learning.registry import MIX_IS_IGNORED
from pokermodel.population.scenario.scenario import SETTINGS

_LEADERS = {
    "share": "Who has the largest share",
    "alive": "Who has the most living agents",
    "deaths": "Who has the most deaths",
    "chips": "Who has the most chips",
}


@solara.component
def _ResultsPanel(
    shown: SweepSoFar, outcome: str, chosen: str, change: Callable[..., None]
) -> solara.Element:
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
        ui.TableDownload("Results as CSV", "summary.csv", lambda: summary, made_by),
        help=f"{_caption(shown, strategy)} Click a {'cell' if is_map else 'point'} to watch its first run.",
    )


def _caption(shown: SweepSoFar, strategy: str) -> str:
    fewest, most = shown.summary["runs"].min(), shown.summary["runs"].max()
    runs = f"{fewest:,} to " * int(fewest < most) + counted(most, "run")
    runs += " so far" * int(fewest < shown.grid.runs)
    if len(shown.grid.axes) == 1:
        return f"The mean of {runs}, with its 95% interval." if most > 1 else f"The result of {runs}."
    if strategy:
        return f"The mean for {strategy}, over {runs}."
    return f"The highest mean of {runs}. In a pale cell, the leader's 95% interval meets another's."


_LEAD = "Vary one or two things, and see who is ahead at the end."


@solara.component
def Page() -> solara.Element:
    form, set_form, link_note = ui.use_address("sweep", first_form(), from_query, to_query)
    grid, problem, ignored = solara.use_memo(
        lambda: _grid_or_error(form), [to_query(form._replace(outcome="", strategy=""))]
    )
    job = ui.use_job("sweep", settings=grid)

    def checked_grid() -> SweepGrid:
        ui.check_fields()
        return form.grid().seeded()

    def start() -> None:
        check_playable(asked := checked_grid())
        loss = "The sweep that is running will be lost." if job.running and job.result else ""
        ui.confirm(loss, "Start again", lambda: job.start(lambda report: play(asked, report)))

    def change(**fields: Any) -> None:
        set_form(lambda old: old._replace(**fields))

    runs_help = f"In each cell. This page deals up to {limits.LIVE_SWEEP_HANDS.most:,} hands in all."
    controls = [
        *_swept("Vary", "Values", form.first, lambda new: change(first=new), form.settings),
        *_swept(
            "Also vary",
            "Its values",
            form.second,
            lambda new: change(second=new),
            form.settings,
            optional=True,
        ),
        ui.NumberField(
            "Runs", form.runs, lambda runs: change(runs=runs), least=1, most=MOST_RUNS, help=runs_help
        ),
        ui.Note(problem, kind="error"),
        ui.Note(ignored),
        ui.Note(MIX_IS_IGNORED if grid and grid.ignores_mix else ""),
        ui.Row(
            ui.Button("Run sweep", start, kind="primary", icon="play", disabled=bool(problem), aim="sweep"),
            ui.Download("Sweep file", "sweep.toml", lambda: checked_grid().dumps()),
        ),
        ui.Details("Scenario", *_scenario_fields(form, lambda new: set_form(form.with_settings(new)))),
    ]
    if job.result and len(job.result.summary):
        shown = _ResultsPanel(job.result, form.outcome, form.strategy, change)
    else:
        shown = ui.Panel("Results", ui.Text(_invitation(grid, job.running), muted=True))
    results = [link_note, ui.JobStatus(job, "Runs"), ui.JobResult(job, shown, again=start if grid else None)]
    return ui.Workbench("Sweep", _LEAD, controls=controls, results=results)


def _grid_or_error(form: SweepForm) -> tuple[SweepGrid | None, str, str]:
    """Also gives the notes on settings that no cell reads."""
    try:
        check_playable(grid := form.grid().seeded())
    except InputError as error:
        return None, str(error), ""
    with gathered_warnings() as notes:
        grid.warn_of_ignored(SETTINGS)
    return grid, "", " ".join(dict.fromkeys(notes))


def _invitation(grid: SweepGrid | None, is_running: bool) -> str:
    if is_running:
        return "The chart fills in as the runs finish."
    if grid is None:
        return "Correct the settings, and press Run sweep."
    size = f"{counted(len(grid), 'cell')} of {counted(grid.runs, 'run')}{' each' * (len(grid) > 1)}"
    return f"{size}. Press Run sweep, and the chart fills in."


def _swept(
    label: str,
    values_label: str,
    swept: Swept,
    on_swept: Callable[[Swept], None],
    settings: Mapping[str, Any],
    *,
    optional: bool = False,
) -> list[ui.Child]:
    names = ({"": "none"} if optional else {}) | {name: name for name in sweepable(settings)}
    setting = setting_of(swept.name, settings)
    about = setting.help if setting else "How many agents start with this strategy."
    choice = ui.Select(
        label,
        swept.name,
        lambda name: on_swept(suggest(name, settings)),
        names,
        help=about if swept.name else "A second name makes a heat map.",
        placeholder=swept.name,
    )
    choices = GAMES if swept.name == "game" else setting.choices if setting else ()
    allowed = f": {', '.join(choices)}" if choices else ""
    values = ui.TextField(
        values_label,
        swept.values,
        lambda text: on_swept(swept._replace(values=text)),
        help=f"With commas between them{allowed}.",
    )
    return [choice, values if swept.name else None]


def _scenario_fields(form: SweepForm, on_settings: Callable[[dict[str, Any]], None]) -> list[ui.Child]:
    settings = form.settings

    def setter(name: str) -> Callable[[Any], None]:
        return lambda value: on_settings({**settings, name: value})

    def field(name: str) -> solara.Element:
        is_swept = name in (form.first.name, form.second.name)
        options = {"disabled": is_swept, "badge": "swept" * is_swept}
        # The key lets a refused value go when its field is swept, and can no longer be corrected.
        return ScenarioField(name, settings[name], setter(name), **options).key(f"{name} {is_swept}")

    table = {name: settings[name] for name in ("game", "seats", "learning")}
    mix = MixEditor(settings["population"], setter("population"), **table)
    return [mix, *(field(name) for name in SETTINGS if name != "population")]
