"""Is it luck? The same scenario, dealt many times."""

import json

from pokermodel import _limits
from pokermodel.charts._runs import summarise
from pokermodel.dashboard._live._session import Luck
from pokermodel.dashboard._live._track import CHARTED
from pokermodel.dashboard._parts import Report
from pokermodel.experiments._simulate import simulate
from pokermodel.population._scenario import Scenario

_POINTS = 60


def many_runs(scenario: Scenario, runs: int, report: Report) -> Luck:
    hands = runs * scenario.rounds * (scenario._agents // scenario.seats)
    _limits.LUCK_HANDS.check(hands, mend="Lower the rounds or the population, or use `pokermodel run`.")
    frame = simulate(
        scenario, runs=runs, workers=1, every=max(1, scenario.rounds // _POINTS), progress=report
    )
    tables = {name: summarise(frame, name).round(4).to_dict("records") for name in CHARTED}
    return Luck(scenario, runs, json.dumps(tables))
