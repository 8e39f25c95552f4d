"""The learners' panels on the main page, the download of their policy, and a seat against it."""

from contextlib import suppress
from typing import Any

import solara

from pokermodel.base.errors import InputError
from pokermodel.charts.hands import MOVE_COLOURS, moves_chart
from pokermodel.charts.live import live_bluffing_chart, live_exploitability_chart
from pokermodel.charts.theme import chart_json
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.population.history import HandChart
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.pages.table.page import Playing, SeatedGame
from pokermodel.dashboard.widgets.match_setup import MatchSetup
from pokermodel.experiments.matches.human_game import HumanGame
from pokermodel.experiments.matches.plan import MATCH_SETTINGS, unit_name
from pokermodel.game.rules import Sizing, parse_game
from pokermodel.population.scenario.ignored import has_learners
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.solving.policy import SUFFIX, Policy
from pokermodel.strategies.registry import parse_strategy

_DESIGNS = {
    "policy": chart_json(moves_chart()),
    "exploitability": chart_json(live_exploitability_chart()),
    "bluffing": chart_json(live_bluffing_chart()),
}


def learners_setup(scenario: Scenario) -> dict[str, Any] | None:
    """What stays the same throughout a run. None if it has no learners."""
    if not has_learners(scenario):
        return None
    unit = unit_name(parse_game(scenario.game).rules())
    setup: dict[str, Any] = {"designs": _DESIGNS, "unit": unit.capitalize()}
    with suppress(InputError):  # The frames give the reason.
        chart = HandChart(scenario)
        setup |= {"bluff": chart.bluff, "scope": chart.scope, "equilibrium": chart.of_equilibrium()}
    return setup


def learners_frame(session: LiveSession, seen: dict[str, Any], *, paused: bool) -> dict[str, Any]:
    """The news of the run and of the pinned one, and whether more is to come."""
    frame: dict[str, Any] = {"behind": False}
    for name, history in {"live": session.history, "pinned": session.backdrop.pinned}.items():
        if history and (curves := history.curves):
            curves.follow(hurry=paused)
            frame["behind"] |= curves.is_behind
            frame[name] = curves.frame(seen.get(name), history.serial)
    return frame


def MoveKey(scenario: Scenario) -> solara.Element:
    sizing = scenario._rules_by_round()[0].sizing
    words = {"all-in": "all-in"} if sizing != Sizing.FIXED else {}
    words |= {"raise": "bet or raise", "call": "check or call", "fold": "fold"}
    return ui.Row(*(ui.Swatch(words[move], MOVE_COLOURS[move]) for move in words), classes="moves")


def seated_against(policy: Policy, scenario: Scenario) -> SeatedGame:
    """The policy takes every other seat. Only the game holds it, so it goes when the game does."""
    rivals = (f"{parse_strategy(policy)!r} as learner",) * (scenario.seats - 1)
    setup = MatchSetup(rivals, {name: getattr(scenario, name) for name in MATCH_SETTINGS})
    return SeatedGame(setup, HumanGame(setup.plan(["always-call", *rivals])))


@solara.component
def LearnerTools(session: LiveSession) -> solara.Element:
    is_seated, set_seated = solara.use_state(False)
    job = ui.use_job()

    def sit() -> None:
        policy, scenario = session.history.run.policy(), session.scenario
        ui.call_browser("pauseRun")
        job.start(lambda _: seated_against(policy, scenario))
        set_seated(True)

    def leave() -> None:
        job.cancel()
        set_seated(False)

    about = "They play as they did when you sat down, and learn no more. Stacks are restored for every hand."
    table = ui.Stack(
        ui.Text(about, muted=True),
        ui.JobStatus(job, "Seating them"),
        Playing(job.result) if job.result else None,
        classes="against-learners",
    )
    return ui.Row(
        ui.Button("Take a seat", sit, help="Play against what they have learned so far"),
        ui.Download(
            "Download the policy", f"learners{SUFFIX}", lambda: session.history.run.policy().to_bytes()
        ),
        ui.Dialog("You against the learners", table, on_close=leave) if is_seated else None,
    )
