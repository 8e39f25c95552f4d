"""The analysis page: controls for the strategies or the matrix, and for the evolutionary options."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import solara

from pokermodel.analysis.analysis import Analysis
from pokermodel.analysis.measuring import FEWEST_HANDS
from pokermodel.analysis.options import OPTIONS, Evolution
from pokermodel.analysis.payoffs import Payoffs
from pokermodel.base import limits
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.analysis.question import EXAMPLES, AnalysisQuestion, matrix_text
from pokermodel.dashboard.pages.analysis.results import AnalysisResults, analysis_results, panels
from pokermodel.dashboard.widgets.editors import ScenarioField, SettingField, StrategyList
from pokermodel.dashboard.widgets.layout import Child
from pokermodel.population.scenario.scenario import SETTINGS

Change = Callable[..., None]
_STAKES = ("small_blind", "big_blind", "ante", "stack", "rake", "seed")


def _last_asked() -> dict[str, Any]:
    """Kept for the tab, so that the page is as it was on coming back from a live run."""
    return {"question": next(iter(EXAMPLES.values())), "evolution": Evolution()}


@solara.component
def Page() -> solara.Element:
    kept = ui.per_tab(_last_asked)
    question, set_question = solara.use_state(kept["question"])
    evolution, set_evolution = solara.use_state(kept["evolution"])
    kept.update(question=question, evolution=evolution)

    def change(**changes: Any) -> None:
        set_question(lambda old: replace(old, **changes))

    def option(name: str) -> Child:
        value = getattr(evolution, name)
        return SettingField(
            OPTIONS[name], value, lambda new: set_evolution(lambda old: old._replace(**{name: new}))
        )

    measured: dict[str, Payoffs] = solara.use_memo(dict, [question])

    def work(report: ui.ProgressReporter) -> AnalysisResults:
        if not measured:
            measured["payoffs"] = question.payoffs(report)
        return analysis_results(Analysis(measured["payoffs"], evolution))

    job = ui.use_result(work, [question, evolution])
    example = next((name for name, known in EXAMPLES.items() if known == question), None)
    controls = [
        ui.Select(
            "Example",
            example,
            lambda name: set_question(EXAMPLES[name]),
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
        _matrix_fields(question, change) if question.is_matrix else None,
        None if question.is_matrix else _poker_fields(question, change),
        option("mutation"),
        ui.Details("Fixation", *map(option, ("agents", "selection", "process"))),
    ]
    results = [ui.JobStatus(job, "Playing hands"), *(panels(job.result) if job.result else [])]
    lead = "Why a population goes where it does: who beats whom, and what follows."
    return ui.Workbench("Analysis", lead, controls=controls, results=results)


def _matrix_fields(question: AnalysisQuestion, change: Change) -> Child:
    help = f"What each row earns against each column, for up to {limits.PAGE_ANALYSED.most} strategies."
    return ui.Stack(
        ui.TextArea("The matrix", question.matrix, lambda text: change(matrix=text), rows=6, help=help),
        ui.Upload(
            "Upload a matrix",
            lambda name, content: change(matrix=matrix_text(name, content)),
            accept=".csv,.tsv,.xlsx,.txt",
        ),
    )


def _poker_fields(question: AnalysisQuestion, change: Change) -> Child:
    def value(name: str) -> Any:
        return question.settings.get(name, SETTINGS[name].default)

    def put(name: str, new: object) -> None:
        change(settings=question.settings | {name: new})

    def field(name: str) -> Child:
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
        ui.Details("Stakes and seed", *map(field, _STAKES)),
    )
