"""The analysis page: controls for the strategies or the matrix, and for the evolutionary options."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import solara

from pokermodel.analysis.analysis import Analysis
from pokermodel.analysis.options import OPTIONS, EvolutionOptions
from pokermodel.analysis.payoffs import FEWEST_HANDS, Payoffs
from pokermodel.analysis.text import sections, uncertainty_note
from pokermodel.base import limits
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.analysis.question import (
    EXAMPLES,
    FIRST_VIEW,
    STAKES,
    AnalysisQuestion,
    AnalysisView,
    example_of,
    from_query,
    matrix_text,
    to_query,
)
from pokermodel.dashboard.pages.analysis.results import AnalysisResults, panels
from pokermodel.dashboard.widgets.editors import ScenarioField, SettingField, StrategyList
from pokermodel.population.scenario.scenario import SETTINGS

Change = Callable[..., None]
Replace = Callable[[AnalysisQuestion], None]


@solara.component
def Page() -> solara.Element:
    view, set_view, link_note = ui.use_address("analysis", FIRST_VIEW, from_query, to_query)
    on_disk, set_on_disk = ui.use_kept("analysis on disk", "")  # The matrix, as last opened or saved.
    question, evolution, start = view
    job = _use_analysis(question, evolution)

    def change(**changes: Any) -> None:
        set_view(lambda old: old._replace(question=replace(old.question, **changes)))

    def put(new: AnalysisQuestion) -> None:
        """Replace the matrix or the strategies, and leave the other as it is."""
        old = replace(question, is_matrix=new.is_matrix)
        merged = replace(old, matrix=new.matrix) if new.is_matrix else replace(new, matrix=old.matrix)

        def go_on() -> None:
            ui.clear_fields()
            set_on_disk(new.matrix if new.is_matrix else on_disk)
            set_view(AnalysisView(merged, evolution))

        is_safe = example_of(old) or old.in_use in (on_disk, new.in_use, "")
        loss = "Your matrix has not been saved." if new.is_matrix else "Your own line-up will be lost."
        ui.confirm("" if is_safe else loss, "Replace it", go_on)

    def save() -> None:
        ui.check_fields()
        ui.save_file("matrix.csv", matrix_text("The matrix", question.matrix.encode()))
        set_on_disk(question.matrix)

    def set_start(text: str) -> None:
        set_view(lambda old: old._replace(start=text))

    def option(name: str) -> ui.Child:
        def set_option(value: Any) -> None:
            set_view(lambda old: old._replace(evolution=old.evolution._replace(**{name: value})))

        return SettingField(OPTIONS[name], getattr(evolution, name), set_option)

    controls = [
        ui.Select(
            "Example",
            example_of(question),
            lambda name: put(EXAMPLES[name]),
            list(EXAMPLES),
            placeholder="Your own",
            help="A place to start from.",
        ),
        ui.Choice(
            "Payoffs from",
            question.is_matrix,
            lambda is_matrix: change(is_matrix=is_matrix),
            {False: "Hands", True: "A matrix"},
            help="Strategies play each other heads-up, or you give the numbers.",
        ),
        _matrix_fields(question, change, put, save) if question.is_matrix else None,
        None if question.is_matrix else _poker_fields(question, change),
        option("mutation"),
        ui.Details("Fixation", *map(option, ("agents", "selection", "process"))),
    ]
    shown = panels(job.result, start, set_start) if job.result else []
    doing = "Analysing" if question.is_matrix else "Playing hands"
    results = [link_note, ui.JobStatus(job, doing), ui.JobResult(job, *shown)]
    lead = "Why a population goes where it does: who beats whom, and what follows."
    return ui.Workbench("Analysis", lead, controls=controls, results=results)


def _use_analysis(question: AnalysisQuestion, evolution: EvolutionOptions) -> ui.BackgroundJob:
    """The hands are not played again when only the options change."""
    measured: list[tuple[object, Payoffs]] = ui.per_tab(list, "analysis payoffs")

    def work(report: ui.ProgressReporter) -> AnalysisResults:
        known = [payoffs for asked, payoffs in measured if asked == question.in_use]
        payoffs = known[0] if known else question.payoffs(report)
        measured[:] = [(question.in_use, payoffs)]
        analysis = Analysis(payoffs, evolution)
        return AnalysisResults(analysis, sections(analysis), uncertainty_note(analysis))

    return ui.use_result(work, [question.in_use, evolution], "analysis")


def _matrix_fields(
    question: AnalysisQuestion, change: Change, put: Replace, save: Callable[[], None]
) -> ui.Child:
    def receive(name: str, content: bytes) -> None:
        put(AnalysisQuestion(is_matrix=True, matrix=matrix_text(name, content)))

    help = f"What each row earns against each column, for up to {limits.PAGE_ANALYSED.most} strategies."
    return ui.Stack(
        ui.TextArea("The matrix", question.matrix, lambda text: change(matrix=text), rows=6, help=help),
        ui.Row(
            ui.Upload("Upload", receive, accept=".csv,.tsv,.xlsx,.txt"),
            ui.Button("Save", save, icon="download"),
        ),
    )


def _poker_fields(question: AnalysisQuestion, change: Change) -> ui.Child:
    def value(name: str) -> Any:
        return question.settings.get(name, SETTINGS[name].default)

    def put(name: str, new: object) -> None:
        change(settings=question.with_settings(**{name: new}).settings)

    def field(name: str) -> ui.Child:
        return ScenarioField(name, value(name), partial(put, name))

    most, most_hands = limits.PAGE_ANALYSED.most, limits.PAGE_PAIR_HANDS.most
    return ui.Stack(
        StrategyList(
            "Strategies",
            question.strategies,
            lambda labels: change(strategies=tuple(labels)),
            game=value("game"),
            least=2,
            most=most,
            help=f"From 2 to {most}. Three are drawn as a triangle.",
        ),
        field("game"),
        field("buy_in_bb"),
        ui.NumberField(
            "Hands",
            question.hands,
            lambda hands: change(hands=hands),
            least=FEWEST_HANDS,
            most=most_hands,
            help=f"For each pair, up to {most_hands:,}. Four times as many halve the errors.",
        ),
        ui.Details("Stakes and seed", *map(field, STAKES)),
    )
