"""Is it luck? The same scenario, dealt many times."""

import json
from collections.abc import Callable
from functools import partial

import solara

from pokermodel.base import limits
from pokermodel.charts.runs import summarise
from pokermodel.dashboard.pages.population.history import CHARTED
from pokermodel.dashboard.pages.population.session import LiveSession, Luck
from pokermodel.dashboard.widgets import Button, ProgressReporter, Row, Select
from pokermodel.dashboard.widgets.jobs import Work
from pokermodel.experiments.simulate import simulate
from pokermodel.population.scenario.scenario import Scenario

_POINTS = 60


@solara.component
def LuckButton(session: LiveSession, start: Callable[[Work], None]) -> solara.Element:
    runs, set_runs = solara.use_state(100)

    def ask() -> None:
        start(partial(_many_runs, session.scenario, runs))

    return Row(
        Button("Is it luck?", ask, icon="dice", help="Deal this scenario many times, and draw the spread"),
        Select("Runs to deal", runs, set_runs, {100: "×100", 500: "×500"}, hide_label=True),
        classes="split",
    )


def _many_runs(scenario: Scenario, runs: int, report: ProgressReporter) -> Luck:
    hands = runs * scenario.rounds * (scenario._agents // scenario.seats)
    limits.LUCK_HANDS.check(hands, advice="Lower the rounds or the population, or use `pokermodel run`.")
    frame = simulate(
        scenario, runs=runs, workers=1, every=max(1, scenario.rounds // _POINTS), progress=report
    )
    tables = {name: summarise(frame, name).round(4).to_dict("records") for name in CHARTED}
    return Luck(scenario, runs, json.dumps(tables))
