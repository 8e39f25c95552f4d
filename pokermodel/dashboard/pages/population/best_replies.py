"""The population's exploitability, and dropping a best reply into it.

A job measures each strategy once. The browser then weights those figures by the shares that it already has,
so a frame costs the server nothing more.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

import solara

from pokermodel.analysis.heads_up import Measure, check_measurable, measure_mix, starting_stakes
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.text import counted
from pokermodel.charts.live import live_exploitability_chart
from pokermodel.charts.theme import chart_json
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.population.history import RunHistory
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.experiments.matches.plan import unit_name
from pokermodel.game.rules import parse_game
from pokermodel.population.scenario.lists import Arrival, arrivals_text, read_arrivals
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.strategies.probes.player import learning_remark
from pokermodel.strategies.registry import label_in, parse_strategy, split_nickname

_DESIGN = chart_json(live_exploitability_chart())
_ROUNDS_TO_WATCH = 300
_SECONDS_BETWEEN_REPORTS = 0.1


class Exploitabilities(NamedTuple):
    """Each strategy's exploitability, in the run and in the pinned one, or why it cannot be had."""

    live: dict[str, Measure] | str
    pinned: dict[str, Measure] | str


def measure_runs(live: Scenario, pinned: Scenario | None, report: ui.ProgressReporter) -> Exploitabilities:
    own, problem = ui.attempt(measure_mix, live, progress=report)
    other, its_problem = ui.attempt(measure_mix, pinned, progress=report) if own and pinned else (None, "")
    return Exploitabilities(own or problem, other or its_problem or {})


def caption(scenario: Scenario, measured: Exploitabilities) -> str:
    """What the figures mean, and wherever they fall short."""
    unit = unit_name(parse_game(scenario.game).rules()).capitalize()
    stack = f" with stacks of {starting_stakes(scenario)['stack_bb']:g} {unit.lower()}"
    terms = ", at the first blinds" * bool(scenario.blind_schedule) + ", before rake" * bool(scenario.rake)
    words = [f"{unit} a hand that each strategy's best reply wins{stack}{terms}, weighted by share."]
    runs = [run for run in measured if not isinstance(run, str)]
    if bounded := {label: None for run in runs for label, measure in run.items() if not measure.exact}:
        words.append(
            f"Only a lower bound is known while anyone plays {' or '.join(bounded)}: it lies in the shade."
        )
    learners = {label: None for run in runs for label, measure in run.items() if measure.learns}
    words += [learning_remark(who=label) for label in learners]
    if isinstance(measured.pinned, str):
        words.append(f"The pinned run is not drawn: {measured.pinned}")
    return " ".join(words)


@solara.component
def Exploitability(session: LiveSession, scenario: Scenario, pinned: Scenario | None) -> solara.Element:
    settings = [
        each and (list(each.population), each.seats, each.evolve, starting_stakes(each))
        for each in (scenario, pinned)
    ]
    job = ui.use_result(lambda report: measure_runs(scenario, pinned, report), settings, "exploitability")
    body: ui.Child
    if job.running or not (measured := job.current):
        body = ui.JobStatus(job, "Strategies measured against best replies") or ui.JobResult(job)
    elif isinstance(measured.live, str):
        body = ui.Note(f"Exploitability cannot be drawn. {measured.live}", kind="warning")
    else:
        runs: dict[str, object] = {
            name: {} if isinstance(run, str) else run for name, run in measured._asdict().items()
        }
        body = ui.vue(
            "pages/population/exploitability.vue",
            event_record=lambda name: ui.save_record(name, session.made_by()),
            design=_DESIGN,
            measures=json.dumps(runs),
            caption=caption(scenario, measured),
        )
    return ui.tag("div", body, classes="exploitability")


class Invasion(NamedTuple):
    """A run with the reply in it, played up to where the one without it stood."""

    history: RunHistory
    replaces: Scenario
    message: str
    loss: str  # How the rounds so far would change, if they would.


def check_invadable(session: LiveSession) -> None:
    session.check()
    if session.waiting:
        raise InputError("Some changes are waiting. Press Reset first.")
    if session.scenario._evolving():
        raise InputError("No reply can drop in while parameters evolve. Under More, set Evolve to none.")
    parse_game(session.scenario.game).check_solvable()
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
    ui.check_watchable(invaded)
    return invaded, arrival.label


def plan_invasion(
    session: LiveSession, target: str, agents: int
) -> Callable[[ui.ProgressReporter], Invasion]:
    """Checks what it can at once, and returns the slow work: finding the reply, and dealing the run again."""
    check_invadable(session)
    old, round, before = session.scenario, session.round, session.history.present[["share", "chips"]].tolist()
    scenario, label = with_best_reply(old, target, agents, round)

    def work(report: ui.ProgressReporter) -> Invasion:
        history = RunHistory(scenario)
        while history.round < round and not history.run.over:
            history.advance(round, _SECONDS_BETWEEN_REPORTS)
            report(history.round, round)
        message = f"{agents:,} will switch to {label} after round {max(round, 1):,}. Press Play."
        loss = (
            "Agents here can try any listed strategy, so some would take up the reply from the start. "
            f"The {counted(round, 'round')} that you have seen would be replaced."
        )
        is_same = history.present[["share", "chips"]].tolist()[: len(before)] == before
        return Invasion(history, old, message, "" if is_same or not round else loss)

    return work


def use_best_replies(session: LiveSession) -> tuple[solara.Element, list[ui.Child]]:
    """The menu, and what it shows above the charts."""
    drawn, set_drawn = ui.use_kept("exploitability drawn", False)
    asking, set_asking = solara.use_state(False)

    def ask() -> None:
        ui.check_fields()
        check_invadable(session)
        ui.call_browser("pauseRun")
        set_asking(True)

    actions = {f"{'Hide' if drawn else 'Draw'} exploitability": lambda: set_drawn(not drawn)}
    return ui.Menu("Exploit", {**actions, "Drop in a best reply…": ask}), [
        Exploitability(session, session.scenario, session.backdrop.pinned_scenario) if drawn else None,
        _Invade(session, lambda: set_asking(False)) if asking else None,
    ]


@solara.component
def _Invade(session: LiveSession, close: Callable[[], None]) -> solara.Element:
    labels, present = session.scenario._labels, session.history.present
    alive = int(present["alive"].sum())
    target, set_target = solara.use_state(labels[int(present["share"].argmax())])
    agents, set_agents = solara.use_state(max(alive // 5, 1))
    job = ui.use_job()

    def start() -> None:
        job.start(plan_invasion(session, target, agents))

    def drop_in() -> None:
        if job.result.replaces is session.scenario:  # Back may have opened another meanwhile.
            session.go_on_with(job.result.history)
            ui.notify(job.result.message)

    def show() -> None:
        if job.result:
            close()
            ui.confirm(job.result.loss, "Rewrite the run", drop_in)

    solara.use_effect(show, [id(job.result)])
    return ui.Dialog(
        "Drop in a best reply",
        ui.Text(
            "Agents, drawn at random, switch to the strategy that wins the most from the one you choose."
        ),
        ui.Row(
            ui.Select("Best reply to", target, set_target, labels, disabled=job.running),
            ui.NumberField(
                "Agents who switch", agents, set_agents, least=1, most=alive, disabled=job.running
            ),
        ),
        ui.Text("Whether it spreads depends on the learning rule. Reset and Share repeat it.", muted=True),
        ui.JobStatus(job, "Finding the reply, and dealing the run again"),
        None if job.running else ui.Row(ui.Button("Drop it in", start, kind="primary", checked=True)),
        on_close=close,
    )
