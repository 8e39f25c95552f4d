"""The analysis page: strategies or a matrix, its link, and the flow chart and tables that follow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import solara

from pokermodel.analysis.analysis import DEFAULT_HANDS, OPTIONS, Analysis, EvolutionOptions, parse_evolution
from pokermodel.analysis.finite import agent_counts
from pokermodel.analysis.payoffs import FEWEST_HANDS, Payoffs, grid_payoffs, measure_payoffs
from pokermodel.analysis.replicator import parse_start
from pokermodel.analysis.text import Section, sections, terms, uncertainty_note
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import parse_number
from pokermodel.charts.evolution import mix_at, path_chart, simplex_chart
from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.widgets.editors import (
    ScenarioField,
    SettingField,
    StrategyList,
    UploadNotes,
    sheet_text,
)
from pokermodel.experiments.simulate import Progress
from pokermodel.files.exact import show
from pokermodel.files.grids import parse_grid
from pokermodel.files.sheets import read_sheet
from pokermodel.population.scenario.scenario import SETTINGS, Scenario, parse_setting
from pokermodel.strategies.registry import parse_strategy

_STAKES = ("small_blind", "big_blind", "ante", "stack", "rake", "seed")
_GAME_SETTINGS = ("game", "buy_in_bb", *_STAKES)
_ROCK_PAPER_SCISSORS = "strategy,rock,paper,scissors\nrock,0,-1,2\npaper,2,0,-1\nscissors,-1,2,0"
_POKER_NAMES = ("strategies", "hands", *_GAME_SETTINGS)
_LISTS_OF_MIXES = ("equilibria", "rest_points")


class AnalysisQuestion(NamedTuple):
    """Strategies in a game or, if `is_matrix`, the text of a matrix."""

    strategies: tuple[str, ...] = ("rational", "bluffer", "wheel-spin-random")
    settings: Mapping[str, Any] = {"seed": 1}
    hands: int = DEFAULT_HANDS
    is_matrix: bool = False
    matrix: str = _ROCK_PAPER_SCISSORS

    def with_settings(self, **changes: Any) -> "AnalysisQuestion":
        """An empty seed is drawn now, so that the page and its address say which was used."""
        settings = {**self.settings, **changes}
        return self._replace(settings=settings | ({"seed": draw_seed()} if settings["seed"] is None else {}))

    @property
    def in_use(self) -> object:
        """The part that the payoffs depend on."""
        return self.matrix if self.is_matrix else (self.strategies, self.settings, self.hands)

    def payoffs(self, progress: Progress) -> Payoffs:
        if self.is_matrix:
            return _matrix("The matrix", self.matrix.encode())
        return measure_payoffs(self.strategies, self.settings, hands=self.hands, workers=1, progress=progress)


_CYCLE = Scenario.preset("cycle")
_CYCLE_SETTINGS = {name: getattr(_CYCLE, name) for name in ("game", "buy_in_bb", "seed")}
EXAMPLES = {
    "A cycle in push-fold": AnalysisQuestion(tuple(_CYCLE.population), _CYCLE_SETTINGS),
    "Pot-odds players": AnalysisQuestion(),
    "Rock, paper, scissors": AnalysisQuestion(is_matrix=True),
    "Hawks and doves": AnalysisQuestion(is_matrix=True, matrix="strategy,hawk,dove\nhawk,-2,2\ndove,0,1"),
}


class AnalysisView(NamedTuple):
    """All that the page's controls hold. An empty `start` leaves the starting mix to the analysis."""

    question: AnalysisQuestion
    evolution: EvolutionOptions = EvolutionOptions()
    start: str = ""


FIRST_VIEW = AnalysisView(next(iter(EXAMPLES.values())))


def example_of(question: AnalysisQuestion) -> str | None:
    return next((name for name, known in EXAMPLES.items() if known.in_use == question.in_use), None)


def matrix_text(name: str, content: bytes) -> str:
    """A matrix, as the editor shows it and as it is saved."""
    payoffs = _matrix(name, content)
    rows = [[label, *map(show, row)] for label, row in zip(payoffs.names, payoffs.exact, strict=True)]
    return sheet_text([["strategy", *payoffs.names], *rows], payoffs.notes)


def _matrix(place: str, content: bytes) -> Payoffs:
    limits.DRAWN_NODES.check(sum(len(line.cells) for line in read_sheet(content, place).lines), place)
    grid = parse_grid(content, place, is_game=True)
    limits.PAGE_ANALYSED.check(len(grid.rows), place, "The command line takes more.")
    return grid_payoffs(grid, place)


def to_query(view: AnalysisView) -> dict[str, object]:
    question = view.question
    if question.is_matrix:
        asked: dict[str, object] = {"matrix": question.matrix}
    else:
        asked = {"strategies": ";".join(question.strategies), "hands": question.hands, **question.settings}
    defaults = {name: SETTINGS[name].default for name in _GAME_SETTINGS} | FIRST_VIEW.evolution._asdict()
    query = ui.changed_query(
        asked | view.evolution._asdict() | {"start": view.start},
        defaults | {"hands": DEFAULT_HANDS, "start": ""},
    )
    return {} if view == FIRST_VIEW else query


def from_query(query: dict[str, str], current: AnalysisView) -> AnalysisView:
    """What a link asks for. One of a matrix leaves the strategies as they are, and the other way round."""
    given = ui.known_names(query, [*_POKER_NAMES, "matrix", "start", *OPTIONS])
    evolution = parse_evolution({name: given[name] for name in OPTIONS if name in given})
    if "matrix" not in given:
        question = _poker_question(given)._replace(matrix=current.question.matrix)
    elif stray := [name for name in _POKER_NAMES if name in given]:
        raise InputError(f"{stray[0]} does not apply to a matrix.")
    else:
        question = current.question._replace(is_matrix=True, matrix=given["matrix"])
    return AnalysisView(question, evolution, given.get("start", ""))


def _poker_question(given: dict[str, str]) -> AnalysisQuestion:
    question = FIRST_VIEW.question
    if "strategies" in given:
        limits.PAGE_ANALYSED.check(len(texts := given["strategies"].split(";")))
        question = AnalysisQuestion(tuple(repr(parse_strategy(text)) for text in texts))
    hands = parse_number(
        given.get("hands", question.hands), "hands", minimum=FEWEST_HANDS, maximum=limits.PAGE_PAIR_HANDS.most
    )
    settings = {name: parse_setting(name, given[name]) for name in _GAME_SETTINGS if name in given}
    return question._replace(hands=hands).with_settings(**settings)


@dataclass(frozen=True, eq=False)
class _Results:
    """The tables' text is slow to make, so the background job makes it."""

    analysis: Analysis
    sections: dict[str, Section]
    uncertainty_note: str
    made_by: dict[str, object]


def results_of(analysis: Analysis) -> _Results:
    measured = analysis._payoffs.measured
    made_by = analysis.to_dict() | {"settings": dict(measured.settings) if measured else {}}
    return _Results(analysis, sections(analysis), uncertainty_note(analysis), made_by)


@solara.component
def Page() -> solara.Element:
    view, set_view, link_note = ui.use_address("analysis", FIRST_VIEW, from_query, to_query)
    (question, evolution, start), whole = view, ui.Form(view, set_view)
    form = ui.Form(question, lambda edit: set_view(lambda old: old._replace(question=edit(old.question))))
    measured: list[tuple[object, Payoffs]] = ui.per_tab(list, "analysis payoffs")

    def analyse(report: ui.ProgressReporter) -> _Results:
        """The hands are not played again when only the options change."""
        known = [payoffs for asked, payoffs in measured if asked == question.in_use]
        payoffs = known[0] if known else question.payoffs(report)
        measured[:] = [(question.in_use, payoffs)]
        return results_of(Analysis(payoffs, evolution))

    def put(new: AnalysisQuestion) -> None:
        """Replace the matrix or the strategies, and leave the other as it is."""
        old = question._replace(is_matrix=new.is_matrix)
        merged = old._replace(matrix=new.matrix) if new.is_matrix else new._replace(matrix=old.matrix)

        def go_on() -> None:
            ui.clear_fields()
            set_view(AnalysisView(merged, evolution))

        loss = (
            "Your matrix will be lost, unless you have saved it."
            if new.is_matrix
            else "Your own line-up will be lost."
        )
        ui.confirm("" if example_of(old) or old.in_use in (new.in_use, "") else loss, "Replace it", go_on)

    def option(name: str) -> ui.Child:
        def set_option(value: Any) -> None:
            set_view(lambda old: old._replace(evolution=old.evolution._replace(**{name: value})))

        return SettingField(OPTIONS[name], getattr(evolution, name), set_option)

    job = ui.use_result(analyse, [question.in_use, evolution], "analysis")
    sources_help = "Strategies play each other heads-up, or you give the numbers."
    controls = [
        ui.Select(
            "Example",
            example_of(question),
            lambda name: put(EXAMPLES[name]),
            list(EXAMPLES),
            placeholder="Your own",
            help="A place to start from.",
        ),
        form.field(
            ui.Choice, "Payoffs from", "is_matrix", {False: "Hands", True: "A matrix"}, help=sources_help
        ),
        _matrix_fields(form, put) if question.is_matrix else None,
        None if question.is_matrix else _poker_fields(form),
        option("mutation"),
        ui.Details("Fixation", *map(option, ("agents", "selection", "process"))),
    ]
    shown = _panels(job.result, start, lambda text: whole.change(start=text)) if job.result else []
    doing = "Analysing" if question.is_matrix else "Playing hands"
    notes = UploadNotes(question.matrix) if question.is_matrix else None
    results = [link_note, notes, ui.JobStatus(job, doing), ui.JobResult(job, *shown)]
    lead = "Why a population goes where it does: who beats whom, and what follows."
    return ui.Workbench("Analysis", lead, controls=controls, results=results)


def _matrix_fields(form: ui.Form[AnalysisQuestion], put: Callable[[AnalysisQuestion], None]) -> ui.Child:
    def receive(name: str, content: bytes) -> None:
        put(AnalysisQuestion(is_matrix=True, matrix=matrix_text(name, content)))

    help = f"What each row earns against each column, for up to {limits.PAGE_ANALYSED.most} strategies."
    text = partial(matrix_text, "The matrix", form.value.matrix.encode())
    upload = ui.Upload("Upload", receive, accept=".csv,.tsv,.xlsx,.txt")
    files = ui.Row(upload, ui.Download("Save", "matrix.csv", text, checked=True))
    return ui.Stack(form.field(ui.TextArea, "The matrix", "matrix", rows=6, help=help), files)


def _poker_fields(form: ui.Form[AnalysisQuestion]) -> ui.Child:
    values = {name: form.value.settings.get(name, SETTINGS[name].default) for name in _GAME_SETTINGS}

    def field(name: str) -> ui.Child:
        return ScenarioField(
            name, values[name], lambda new: form.set(lambda old: old.with_settings(**{name: new}))
        )

    most, hands = limits.PAGE_ANALYSED.most, limits.PAGE_PAIR_HANDS.most
    help = f"From 2 to {most}. Three are drawn as a triangle."
    hands_help = f"For each pair, up to {hands:,}. Four times as many halve the errors."
    return ui.Stack(
        form.field(
            StrategyList, "Strategies", "strategies", game=values["game"], least=2, most=most, help=help
        ),
        field("game"),
        field("buy_in_bb"),
        form.field(ui.NumberField, "Hands", "hands", least=FEWEST_HANDS, most=hands, help=hands_help),
        ui.Details("Stakes and seed", *map(field, _STAKES)),
    )


@solara.component
def _Flow(found: _Results, typed: str, set_start: Callable[[str], None]) -> solara.Element:
    analysis = found.analysis
    names, is_poker, router = analysis.strategies, analysis.hands_won is not None, solara.use_router()
    _, is_for_others = ui.attempt(parse_start, typed, names)
    start = _as_text(analysis._start(None)) if is_for_others else typed
    asked = [analysis._payoffs, analysis._evolution.mutation, start]
    job = ui.use_result(lambda report: analysis.runs(start, workers=1, progress=report), asked, "flow")
    runs, made_by = job.current, found.made_by | {"start": start}

    def draw() -> tuple[Any, Any]:
        path = analysis.trajectory(start)
        triangle = simplex_chart(analysis, path=path, runs=runs, size=440) if len(names) == 3 else None
        return triangle, path_chart(path, runs)

    triangle, lines = solara.use_memo(draw, [*asked, runs is None])

    def watch(mix: object) -> None:
        router.push(ui.live_link(analysis.scenario(mix), play=True))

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
    live = ui.Button("Watch a live run from it", lambda: watch(start), icon="play", checked=True)
    over_time = ui.Panel(
        "Over time",
        ui.Chart(lines, "Shares over time", made_by=made_by),
        ui.JobStatus(job, "Simulating runs"),
        ui.Row(ui.Button("Simulate the runs", job.again)) if job.unfinished and job.again else None,
        ui.TextField("Starting mix", start, read, help="A weight for each strategy, in order."),
        ui.Row(live) if is_poker else None,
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


def _as_text(shares: np.ndarray) -> str:
    return ", ".join(map(str, agent_counts(shares, 100)))


def _panels(found: _Results, start: str, on_start: Callable[[str], None]) -> list[ui.Child]:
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

    export = ui.Button(
        "Export as JSON", lambda: ui.save_record("analysis.json", found.made_by), icon="download"
    )
    return [
        ui.Note(found.uncertainty_note, kind="warning"),
        ui.Note(" ".join(analysis._payoffs.notes), kind="warning"),
        _Flow(found, start, on_start),
        side_by_side("payoffs", "hands_won"),
        panel("equilibria"),
        side_by_side("fixation", "invasion"),
        panel("long_run"),
        panel("rest_points"),
        ui.Row(ui.Text(terms(analysis), muted=True) if analysis._payoffs.measured else None, export),
    ]
