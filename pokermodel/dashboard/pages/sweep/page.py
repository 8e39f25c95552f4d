"""The sweep page: a form for one or two names, its sweep played in the server, and the chart filling in."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd
import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError, gathered_warnings
from pokermodel.base.names import choose
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import Setting, parse_number, spell
from pokermodel.base.text import counted
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.charts.runs import MEASURES
from pokermodel.charts.sweeps import sweep_heat_map, sweep_leaders, sweep_lines
from pokermodel.charts.theme import Chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.widgets.editors import MixEditor, ScenarioField, SweptField, Varied, label_of
from pokermodel.experiments.simulate import simulate_runs
from pokermodel.experiments.sweeps.axes import is_share, named_by, plain_setting, split_name
from pokermodel.experiments.sweeps.grid import SweepGrid, describe
from pokermodel.game.rules import GAMES
from pokermodel.learning.registry import MIX_IS_IGNORED, parse_rule
from pokermodel.population.scenario.lists import split_items
from pokermodel.population.scenario.scenario import FREEZE_OUT, SETTINGS, parse_setting
from pokermodel.reports.sweep import SweepSummary
from pokermodel.strategies.registry import label_in, parse_strategy

_MOST_RUNS = 10_000
_MOST_SUGGESTED = 5
_SUGGESTED: dict[str, Sequence[object]] = {
    "table_hands": (1, 3, 10, 30, FREEZE_OUT),
    "prizes": ("none", "65/35"),
}
_ADVICE = "Save the sweep file, and run it with `pokermodel sweep`."
Settings = Mapping[str, Any]
_LEAD = "Vary one or two things, and see who is ahead at the end."


class Swept(NamedTuple):
    """A name, which may be empty, and its values as they were typed."""

    name: str = ""
    values: str = ""


class SweepForm(NamedTuple):
    """What to run, and the `outcome` and `strategy` to draw."""

    settings: Settings
    first: Swept
    second: Swept
    runs: int
    outcome: str = "share"
    strategy: str = ""

    def with_settings(self, settings: Settings) -> "SweepForm":
        """The swept names follow their strategies, and are dropped with them or with their rule.

        An empty seed is drawn now, so that the form, its address and its file all have the one that is used.
        """
        followed = (_followed(swept, self.settings, settings) for swept in (self.first, self.second))
        kept = [swept for swept in followed if swept.name]
        first, second, *_ = (*(kept or [suggest(sweepable(settings)[0], settings)]), Swept())
        seed = draw_seed() if settings["seed"] is None else settings["seed"]
        return self._replace(settings={**settings, "seed": seed}, first=first, second=second)

    def grid(self) -> SweepGrid:
        if self.first.name == self.second.name:
            raise InputError(f"{self.first.name} is varied twice. Under “Also vary”, choose another or none.")
        over = {name: _split(text) for name, text in (self.first, self.second) if name}
        return SweepGrid.parse({**self.settings, "runs": self.runs, "sweep": over})


def _followed(swept: Swept, before: Settings, after: Settings) -> Swept:
    """A swept name after an edit of the settings, which may add, remove or change one strategy."""
    if swept.name in _rule_parameters(before):
        return swept if swept.name in _rule_parameters(after) else Swept()
    old, new = before["population"], after["population"]
    owner, own = split_name(swept.name)
    if not owner:
        return swept
    renamed = dict(zip(old, new, strict=True)) if len(old) == len(new) else {text: text for text in new}
    is_amount = owner == "population" or is_share(owner, old)
    for text in named_by(own if is_amount else owner, old)[:1]:
        if text in renamed:
            name = _short_name(renamed[text], new)
            return swept._replace(name=f"{owner}.{name}" if is_amount else f"{name}.{own}")
    return Swept()


def _short_name(text: str, population: Mapping[str, int]) -> str:
    """A strategy's label, without its parameters if it is the only one of its kind."""
    name = label_in(text).partition("(")[0]
    return name if named_by(name, population) == [text] else label_in(text)


def _split(text: str) -> list[str]:
    """Split typed values at the commas or semicolons that are outside brackets.

    If they are separated by ";" or ", ", then "1,000" stays one value, and is later refused as a number.
    """
    if "(" in text:
        return [value.strip() for value in split_items(text)]
    separator = r";|,(?!\d)|(?<!\d)," if re.search(r";|,\s", text) else ","
    return [value.strip() for value in re.split(separator, text) if value.strip()]


@dataclass(frozen=True, eq=False)  # Solara compares what it draws, and cannot compare tables.
class SweepSoFar:
    grid: SweepGrid
    summary: pd.DataFrame


def first_form() -> SweepForm:
    settings = {name: setting.default for name, setting in SETTINGS.items()}
    settings |= {"population": {"rational": 50, "bluffer": 50}, "rounds": 200, "seed": 1}
    return SweepForm(settings, Swept("bluffer.probability", "0, 0.1, 0.2, 0.4, 0.7, 1"), Swept(), 50)


def _rule_parameters(settings: Settings) -> dict[str, Setting]:
    """By swept name. A strategy that is called learning takes those names for its own."""
    if "learning" in map(label_in, settings["population"]):
        return {}
    return {f"learning.{name}": own for name, own in parse_rule(settings["learning"])._settings.items()}


def sweepable(settings: Settings) -> list[str]:
    population = settings["population"]
    names = {text: _short_name(text, population) for text in population}
    parameters = [f"{name}.{own}" for text, name in names.items() for own in parse_strategy(text)._settings]
    kinds = ["population", "share"] if is_share("share", population) else ["population"]
    counts = [f"{kind}.{name}" for kind in kinds for name in names.values()]
    others = [name for name in SETTINGS if name not in ("population", "blind_schedule", "evolve", "arrivals")]
    return [*parameters, *_rule_parameters(settings), *counts, *others]


def setting_of(name: str, settings: Settings) -> Setting | None:
    """The `Setting` behind a swept name, or None for a strategy's count."""
    (owner, own), population = split_name(name), settings["population"]
    if setting := (SETTINGS | _rule_parameters(settings)).get(name):
        return setting
    if is_share(owner, population):
        about = "This strategy's share of the agents at the start. Their total stays the same."
        return Setting(name, float, 0.5, about, 0, 1, (), optional=False)
    owners = [] if owner in ("", "population") else named_by(owner, population)
    return parse_strategy(owners[0])._settings.get(own) if owners else None


def suggest(name: str, settings: Settings) -> Swept:
    """Suggest values for a name that has just been chosen."""
    likely = _likely_values(setting_of(name, settings)) if name else ()
    return Swept(name, ", ".join(_playable(name, likely, settings)[:_MOST_SUGGESTED]))


def _playable(name: str, values: Sequence[object], settings: Settings) -> list[str]:
    """The values that suit the other settings. If none does, the fault lies elsewhere, and all are kept."""
    forms = {text: SweepForm(settings, Swept(name, text), Swept(), runs=1) for text in map(spell, values)}
    return [text for text, form in forms.items() if ui.attempt(playable_grid, form)[0]] or list(forms)


def _likely_values(setting: Setting | None) -> Sequence[object]:
    if setting is None:
        return 10, 25, 50, 100
    if setting.choices or setting.kind is bool:
        return setting.choices or (False, True)
    if (setting.minimum, setting.maximum) == (0, 1):
        return (0, 0.25, 0.5, 0.75, 1) if setting.default > 0.1 else (0, 0.02, 0.05, 0.1, 0.2)
    if setting.name in _SUGGESTED:
        return _SUGGESTED[setting.name]
    if setting.maximum == CLASS_COUNT:
        return 1, 40, 80, 120, CLASS_COUNT
    doubled = ((setting.default or 1) * factor for factor in (1, 2, 4))
    return [value for value in doubled if value <= (setting.maximum or value)]


def playable_grid(form: SweepForm) -> SweepGrid:
    """The form's sweep, if this page can play it."""
    limits.LIVE_CELLS.check(len(grid := form.grid().seeded()), advice=_ADVICE)
    _, hands = grid.size()
    limits.LIVE_SWEEP_HANDS.check(hands, advice=_ADVICE)
    for cell in grid.cells():
        ui.check_watchable(cell.scenario)
    return grid


def play(grid: SweepGrid, report: ui.ProgressReporter) -> SweepSoFar:
    """Run the sweep in passes that double each cell's runs, so a rough chart comes soon and then improves."""
    summary, cells, done = SweepSummary(grid), list(grid.cells()), 0

    def results() -> SweepSoFar:
        return SweepSoFar(grid, summary.table())

    def progress(finished: int, _: int) -> None:
        report(done + finished, len(cells) * grid.runs, results)

    runs = range(min(4, grid.runs))
    while runs:
        for number, _, scenario, strategies in cells:
            frame = simulate_runs(scenario, runs, max(scenario.rounds, 1), progress)
            last = frame[frame["round"] == scenario.rounds]
            summary.add(number, last.assign(strategy=strategies * len(runs)))
            done += len(runs)
        runs = range(runs.stop, min(2 * runs.stop, runs.stop + 500, grid.runs))
    return results()


def _values(form: SweepForm) -> dict[str, object]:
    swept = dict(zip(("vary", "values", "also_vary", "its_values"), (*form.first, *form.second), strict=True))
    settings = {name: plain_setting(name, value) for name, value in form.settings.items()}
    return {**swept, "runs": form.runs, **settings, "outcome": form.outcome, "strategy": form.strategy}


def to_query(form: SweepForm) -> dict[str, object]:
    first = _values(first_form())
    same_name = form.first.name == first["vary"]
    return ui.changed_query(_values(form), first if same_name else first | {"values": None})


def from_query(query: dict[str, str], _: object = None) -> SweepForm:
    form = first_form()
    given = ui.known_names(query, _values(form))
    settings = {name: parse_setting(name, given[name]) for name in SETTINGS if name in given}
    settings = {**form.settings, **settings}
    limits.LIVE_STRATEGIES.check(len(settings["population"]))

    def swept(name_key: str, values_key: str, usual: Swept) -> Swept:
        if name_key in given:
            usual = suggest(choose(given[name_key], sweepable(settings), "swept name"), settings)
        return usual._replace(values=given.get(values_key, usual.values))

    return SweepForm(
        settings,
        swept("vary", "values", form.first),
        swept("also_vary", "its_values", form.second),
        parse_number(given.get("runs", form.runs), "runs", minimum=1, maximum=_MOST_RUNS),
        choose(given.get("outcome", form.outcome), MEASURES, "outcome"),
        given.get("strategy", ""),
    ).with_settings(settings)


@solara.component
def _ResultsPanel(shown: SweepSoFar, form: ui.Form[SweepForm]) -> solara.Element:
    """A heat map shows the `chosen` strategy, or else who leads in each cell."""
    outcome, chosen = form.value.outcome, form.value.strategy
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
        router.push(ui.live_link(grid.cell(int(cell)).scenario, play=True))

    made_by = {"settings": grid.to_dict()}
    chart = solara.use_memo(draw, [shown, outcome, strategy])
    most = {"share": "largest share", "alive": "most living agents"}.get(outcome, f"most {outcome}")
    title = f"Who has the {most}" if is_map and not strategy else MEASURES[outcome].title
    cells = {cell: describe(grid.point(cell)) for cell in range(len(grid))}
    return ui.Panel(
        f"{title} at the last round",
        ui.Chart(chart, title, made_by=made_by, on_click=lambda row: watch(row["cell"])),
        ui.Columns(
            form.field(ui.Choice, "Outcome", "outcome", {name: name.capitalize() for name in MEASURES}),
            ui.Select("Strategy", strategy, lambda new: form.change(strategy=new), strategies)
            if is_map
            else None,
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


@solara.component
def Page() -> solara.Element:
    form, set_form, link_note = ui.use_address("sweep", first_form(), from_query, to_query)
    grid, problem, ignored = solara.use_memo(
        lambda: _grid_or_error(form), [to_query(form._replace(outcome="", strategy=""))]
    )
    job, fields = ui.use_job("sweep", settings=grid), ui.Form(form, set_form)

    def start() -> None:
        ui.check_fields()
        asked = playable_grid(form)
        loss = "The sweep that is running will be lost." if job.running and job.result else ""
        ui.confirm(loss, "Start again", lambda: job.start(lambda report: play(asked, report)))

    runs_help = f"In each cell. This page deals up to {limits.LIVE_SWEEP_HANDS.most:,} hands in all."
    controls = [
        fields.field(_SweptFields, "Vary", "first", "Values", form.settings),
        fields.field(_SweptFields, "Also vary", "second", "Its values", form.settings, optional=True),
        fields.field(ui.NumberField, "Runs", "runs", least=1, most=_MOST_RUNS, help=runs_help),
        ui.Note(problem, kind="error"),
        ui.Note(ignored),
        ui.Note(MIX_IS_IGNORED if grid and grid.ignores_mix else ""),
        ui.Row(
            ui.Button("Run sweep", start, kind="primary", icon="play", disabled=bool(problem), aim="sweep"),
            ui.Download("Sweep file", "sweep.toml", lambda: form.grid().seeded().dumps(), checked=True),
        ),
        ui.Details("Scenario", *_scenario_fields(form, lambda new: set_form(form.with_settings(new)))),
    ]
    if job.result and len(job.result.summary):
        shown = _ResultsPanel(job.result, fields)
    else:
        size = f"{counted(len(grid), 'cell')} of {counted(grid.runs, 'run')} each. " if grid else ""
        shown = ui.Panel("Results", ui.Text(f"{size}The chart fills in as the runs finish.", muted=True))
    results = [link_note, ui.JobStatus(job, "Runs"), ui.JobResult(job, shown, again=start if grid else None)]
    return ui.Workbench("Sweep", _LEAD, controls=controls, results=results)


def _grid_or_error(form: SweepForm) -> tuple[SweepGrid | None, str, str]:
    """Also gives the notes on settings that no cell reads."""
    grid, problem = ui.attempt(playable_grid, form)
    with gathered_warnings() as notes:
        if grid:
            grid.warn_of_ignored(SETTINGS)
    return grid, problem, " ".join(dict.fromkeys(notes))


def _SweptFields(
    label: str,
    swept: Swept,
    on_swept: ui.OnValue,
    values_label: str,
    settings: Settings,
    *,
    optional: bool = False,
) -> solara.Element:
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
    choices = tuple(GAMES) if swept.name == "game" else setting.choices if setting else ()
    allowed = f": {', '.join(_playable(swept.name, choices, settings))}" if choices else ""
    values = ui.TextField(
        values_label,
        swept.values,
        lambda text: on_swept(swept._replace(values=text)),
        help=f"With commas between them{allowed}.",
    )
    return ui.Stack(choice, values if swept.name else None)


def _scenario_fields(form: SweepForm, on_settings: Callable[[dict[str, Any]], None]) -> list[ui.Child]:
    settings, swept = form.settings, dict([form.first, form.second])
    names = {text: _short_name(text, settings["population"]) for text in settings["population"]}

    def setter(name: str) -> Callable[[Any], None]:
        return lambda value: on_settings({**settings, name: value})

    def parameters(owner: str) -> Varied:
        return {split_name(name)[1]: swept[name] for name in swept if split_name(name)[0] == owner}

    def field(name: str) -> solara.Element:
        if name in swept:
            return SweptField(label_of(name), swept[name])
        options = {"swept": parameters(name)} if name == "learning" and _rule_parameters(settings) else {}
        return ScenarioField(name, settings[name], setter(name), **options).key(name)

    table = {name: settings[name] for name in ("game", "seats", "learning")}
    if shares := [name for name in parameters("share") if is_share("share", names)]:
        help = f"The sweep sets the share of {' and '.join(shares)}. These counts give only the total"
        table |= {"badge": "swept", "help": f"{help}, and the proportions of the rest."}
    mix = MixEditor(
        settings["population"],
        setter("population"),
        swept=lambda text: parameters(names[text]),
        swept_counts=[text for text in names if names[text] in parameters("population")],
        **table,
    )
    return [mix, *(field(name) for name in SETTINGS if name != "population")]
