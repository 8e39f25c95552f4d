"""Is it luck? The same scenario dealt many times, and what a lesson says about the runs on the screen."""

import json
from collections.abc import Callable

import solara

from pokermodel.base import limits
from pokermodel.charts.runs import parameter_columns, summarise
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.lesson import Lesson, Runs
from pokermodel.dashboard.pages.population.history import CHARTED, RunHistory
from pokermodel.dashboard.pages.population.session import LiveSession, ManyRuns
from pokermodel.dashboard.widgets.links import differences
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
    hands = runs * scenario._most_hands
    limits.LUCK_HANDS.check(hands, advice="Lower the rounds or the population, or use `pokermodel run`.")
    frame = simulate(
        scenario, runs=runs, workers=1, every=max(1, scenario.rounds // _POINTS), progress=report
    )
    drawn = [*CHARTED, *(name for name in parameter_columns(frame) if name.startswith("mean_"))]
    tables = {name: summarise(frame, name).round(4).to_dict("records") for name in drawn}
    figures = _in_words(lesson, lesson.of_many, Runs(frame)) if lesson else ""
    return ManyRuns(scenario, runs, json.dumps(tables), lesson, figures)


def screen_figures(session: LiveSession, lesson: Lesson) -> str:
    """The figures of the run, of the pinned run up to the same round, and of the band."""
    if not lesson.preset:
        return ""
    own, parts = lesson.scenario, []
    if not session.round:
        parts.append("Press Play to see a run.")
    elif words := _in_words(lesson, lesson.of_run, _so_far(session.history)):
        parts.append(f"**This run, at round {session.round:,}:** {words}")
        if (pinned := session.backdrop.pinned) and (
            words := _in_words(lesson, lesson.of_pinned, _so_far(pinned), dashed=True)
        ):
            when = "" if pinned.round == session.round else f", at round {pinned.round:,}"
            parts.append(f"**The dashed run{when}:** {words}")
    if (luck := session.backdrop.shown_luck) and luck.lesson is lesson and luck.figures:
        rounds = luck.scenario.rounds
        when = "" if rounds == session.round else f", at round {rounds:,}"
        parts.append(f"**Over {luck.runs} runs{when}:** {luck.figures}")
    if set(differences(own, session.scenario)) - {"seed", "rounds"}:
        parts.insert(0, "You have changed the lesson's settings.")
    return " ".join(parts)


def _so_far(history: RunHistory) -> Runs:
    return Runs(history.table(profit=True), history.curves.bluffing if history.curves else None)


def _in_words(
    lesson: Lesson, describe: Callable[[Runs], str] | None, runs: Runs, *, dashed: bool = False
) -> str:
    """Nothing, if the runs lack a strategy that the lesson may speak of."""
    if not describe:
        return ""
    own = lesson.scenario
    labels = (own.replace(**lesson.against) if dashed else own)._labels
    return describe(runs) if set(labels) <= set(runs.shares) else ""
