"""Dropping a best reply into the run. It becomes one of the scenario's `arrivals`, so a link repeats it."""

from collections.abc import Callable
from typing import NamedTuple

from pokermodel.analysis.mix_exploitability import check_measurable
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.dashboard.pages.population.history import RunHistory
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets import ProgressReporter
from pokermodel.dashboard.widgets.links import check_watchable
from pokermodel.population.scenario.arrivals import Arrival, arrivals_text, read_arrivals
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.strategies.nicknames import label_in, split_nickname
from pokermodel.strategies.registry import parse_strategy

_ROUNDS_TO_WATCH = 300
_SECONDS_BETWEEN_REPORTS = 0.1


class Invasion(NamedTuple):
    """A run with the reply in it, played up to where the one without it stood."""

    history: RunHistory
    replaces: Scenario
    message: str


def check_invadable(session: LiveSession) -> None:
    session.check()
    if session.waiting:
        raise InputError("Some changes are waiting. Press Reset first.")
    check_measurable(session.scenario)
    if session.history.run.over:
        raise InputError("This run is over. Press Reset first.")


def with_best_reply(scenario: Scenario, target: str, agents: int, round: int) -> tuple[Scenario, str]:
    """The scenario in which so many take up the best reply to a label after this round, and its label."""
    listed = {split_nickname(text)[0]: label_in(text) for text in scenario.population}
    beaten = next(text for text, label in listed.items() if label == target)
    reply = repr(parse_strategy(f"best-reply(to={beaten})"))
    arrival = Arrival(max(round, 1), listed.get(reply, reply), agents)
    invaded = scenario.replace(
        population=scenario.population | ({} if reply in listed else {reply: 0}),
        arrivals=arrivals_text([*read_arrivals(scenario.arrivals), arrival]),
        rounds=min(max(scenario.rounds, round + _ROUNDS_TO_WATCH), limits.LIVE_ROUNDS.most),
    )
    check_watchable(invaded)
    return invaded, arrival.label


def plan_invasion(session: LiveSession, target: str, agents: int) -> Callable[[ProgressReporter], Invasion]:
    """Checks what it can at once, and returns the slow work: finding the reply, and dealing the run again."""
    check_invadable(session)
    old, round, chips = session.scenario, session.round, session.history.present["chips"].tolist()
    scenario, label = with_best_reply(old, target, agents, round)

    def work(report: ProgressReporter) -> Invasion:
        history = RunHistory(scenario)
        while history.round < round and not history.run.over:
            history.advance(round, _SECONDS_BETWEEN_REPORTS)
            report(history.round, round)
        message = f"{agents:,} will switch to {label} after round {max(round, 1):,}. Press Play."
        if history.present["chips"].tolist()[: len(chips)] != chips:
            message += " Agents here can try any listed strategy, so the earlier rounds have changed too."
        return Invasion(history, old, message)

    return work
