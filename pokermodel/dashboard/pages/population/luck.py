"""Is it luck? The same scenario, dealt many times."""

import json

import solara

from pokermodel.base import limits
from pokermodel.charts.runs import parameter_columns, summarise
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.lesson import Lesson
from pokermodel.dashboard.pages.population.backdrop import ManyRuns
from pokermodel.dashboard.pages.population.explaining import in_words
from pokermodel.dashboard.pages.population.history import CHARTED
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.experiments.simulate import simulate
from pokermodel.population.scenario.scenario import Scenario

_POINTS = 60


def use_luck(
    session: LiveSession, lesson: Lesson | None, *, explained: bool
) -> tuple[ui.BackgroundJob, solara.Element]:
    """The job and its button. An explanation that speaks of many runs deals them itself."""
    job = ui.use_job("luck")
    runs, set_runs = ui.use_kept("luck runs", 100)

    def deal(runs: int) -> None:
        scenario = session.scenario
        job.start(lambda report: many_runs(scenario, runs, lesson, report))

    def ask() -> None:
        ui.check_fields()
        session.check()
        if session.waiting:
            session.reset()
            ui.notify("The run is back at round 0, with your changes.")
        deal(runs)

    def show() -> None:
        if job.result and job.result is not session.backdrop.luck:
            session.backdrop.show_luck(job.result)

    def deal_for_lesson() -> None:
        luck = session.backdrop.shown_luck
        if explained and lesson and lesson.of_many and not (luck and luck.lesson is lesson):
            deal(lesson.runs)

    solara.use_effect(show, [id(job.result)])
    solara.use_effect(deal_for_lesson, [explained, lesson])
    help = "Deal this scenario many times, and draw the spread"
    return job, ui.Row(
        ui.Button("Is it luck?", ask, icon="dice", help=help),
        ui.Select("Runs to deal", runs, set_runs, {100: "×100", 500: "×500"}, hide_label=True),
        classes="split",
    )


def many_runs(scenario: Scenario, runs: int, lesson: Lesson | None, report: ui.ProgressReporter) -> ManyRuns:
    hands = runs * scenario.rounds * (scenario._agents // scenario.seats)
    limits.LUCK_HANDS.check(hands, advice="Lower the rounds or the population, or use `pokermodel run`.")
    frame = simulate(
        scenario, runs=runs, workers=1, every=max(1, scenario.rounds // _POINTS), progress=report
    )
    drawn = [*CHARTED, *(name for name in parameter_columns(frame) if name.startswith("mean_"))]
    tables = {name: summarise(frame, name).round(4).to_dict("records") for name in drawn}
    figures = in_words(lesson, lesson.of_many, frame) if lesson else ""
    return ManyRuns(scenario, runs, json.dumps(tables), lesson, figures)
