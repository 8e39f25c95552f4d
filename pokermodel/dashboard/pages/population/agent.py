"""Inside one agent: its weights, how its stack has gone, and its last hands with the reasons."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import solara

from pokermodel.base.errors import InputError
from pokermodel.base.text import counted
from pokermodel.charts.hands import moves_chart
from pokermodel.charts.live import stack_chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.population.history import HandChart, RunHistory
from pokermodel.dashboard.pages.population.learners import MoveKey
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.game.deck import card_face
from pokermodel.game.records import DecisionRecord, HandRecord, PlayerRecord, describe_decision
from pokermodel.learning.registry import parse_rule
from pokermodel.learning.rule import defines
from pokermodel.population.replay import LastSitting, Replay
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.strategies.strategy import is_built_in

_POINTS = 200
_SHORT_LIFE = 12  # Samples. A life that has fewer is dealt again, for a finer chart.
Colours = dict[str, str]
_MOST_DECISIONS = 100


class AgentHistory(NamedTuple):
    row: Any  # Its `AgentRow`, now.
    weights: np.ndarray
    chances: np.ndarray  # What it draws by: the weights again, unless its rule chooses.
    stacks: dict[int, int]  # By round.
    last: LastSitting | None
    evolved: dict[str, float]  # Its own value of each parameter that evolves in its strategy.
    cells: list[dict[str, Any]]  # Of its chart of hands, if it is a learner.


def agent_history(history: RunHistory, agent: int, report: ui.ProgressReporter) -> AgentHistory:
    live, replay, cells = history.run, Replay(history.run, history.checkpoints), list[dict[str, Any]]()
    row, weights, chances = (each[agent].copy() for each in (live.rows, live.weights, live.learners.chances))
    columns = live.traits.columns_of(int(row["strategy"]))
    evolved = {name: float(live.traits.values[agent, column]) for name, column in columns.items()}
    end = int(row["last_round"]) or live.now.round

    def between() -> None:
        report(replay.run.now.round, end)

    def stacks_in(past: Iterable[tuple[int, np.ndarray]]) -> dict[int, int]:
        own = ((at, rows[agent]) for at, rows in past if at < end and agent < len(rows))
        return {at: int(then["stack"]) for at, then in own if then["unique_id"] == row["unique_id"]}

    if len(stacks := stacks_in((sampled := history.stacks).items())) < _SHORT_LIFE:
        start = max((at for at in sampled if at < min(stacks, default=end)), default=0)
        stacks |= stacks_in(
            (at, replay.go_to(at, between).rows) for at in range(start, end, (end - start) // _POINTS + 1)
        )
    with suppress(InputError):  # It is no learner, or its game has no chart.
        policy = live.policy(agent)
        cells, _ = HandChart(live.scenario).of(policy)
    stacks = dict(sorted({**stacks, end: int(row["stack"])}.items()))
    return AgentHistory(row, weights, chances, stacks, replay.last_sitting(agent, between), evolved, cells)


@solara.component
def AgentDialog(session: LiveSession, agent: int, now: int) -> solara.Element:
    scenario, rows = session.scenario, session.history.run.rows
    sat_out, set_sat_out = solara.use_state((-1, 0))
    job = ui.use_result(lambda report: agent_history(session.history, agent, report), [agent, now])
    history: AgentHistory | None = job.result

    def next_hand() -> None:
        playing = rows["unique_id"][agent]
        session.advance(1, 1)
        row = session.history.run.rows[agent]
        is_idle = row["unique_id"] == playing and row["last_round"] < session.round
        set_sat_out((agent, session.round) if is_idle else (-1, 0))
        session.changed()

    can_play = rows["alive"][agent] and not session.history.run.over
    idle = f"It sat out round {now:,}, because nobody was left for it to play." * (sat_out == (agent, now))
    played = "hand" if scenario.table_hands == 1 else "sitting"
    actions = ui.Row(
        ui.Button(f"Next {played}", next_hand, kind="primary", icon="step", disabled=not can_play),
        ui.Button("Previous agent", lambda: session.inspect(agent - 1)),
        ui.Button("Next agent", lambda: session.inspect(agent + 1)),
        ui.JobStatus(job, f"Dealing its last {played} again"),
    )
    colours = {
        label: colour for label, colour in session.backdrop.colours().items() if label in scenario._labels
    }
    body = history and ui.tag(
        "div",
        _weights_and_stack(history, colours, scenario),
        _Hands(history.last, colours).key(str(history.row[["unique_id", "last_round"]])),
        classes="agent",
    )
    title = f"Agent {(history.row if history else rows[agent])['unique_id']}"
    result = ui.JobResult(job, body or ui.tag("div", classes="agent"), fields=set())
    return ui.Dialog(title, actions, ui.Note(idle), result, on_close=lambda: session.inspect(None))


def _weights_and_stack(history: AgentHistory, colours: Colours, scenario: Scenario) -> solara.Element:
    row, strategy = history.row, list(colours)[history.row["strategy"]]
    rule = parse_rule(scenario.learning)
    is_urn = is_built_in(type(rule)) and rule.name.startswith("urn")
    title = "Its urn, in marbles" if is_urn else "Its weights" if rule.draws else "Its confidences"
    if defines(type(rule), "choose"):
        title = "Its weights, with bars for its chances"
    made_by, own_table, bars = {"scenario": scenario.to_dict(), "agent": int(row["unique_id"])}, [], []
    if history.cells:
        chart = ui.Chart(moves_chart(history.cells), f"Table of agent {row['unique_id']}", made_by=made_by)
        own_table = [ui.tag("h3", "Its own table"), chart, MoveKey(scenario)]
    for (label, colour), weight, chance in zip(
        colours.items(), history.weights, history.chances, strict=True
    ):
        style = f"--colour: {colour}; --part: {chance / (history.chances.sum() or 1):.1%}"
        figure = f"{weight:,.0f}" if is_urn or weight >= 100 else f"{weight:.2f}"
        bars += [ui.Swatch(label, colour), ui.tag("span", classes="bar", style=style), ui.tag("b", figure)]
    return ui.Stack(
        ui.Row(
            ui.Stat("Stack", f"{row['stack']:,}" if row["alive"] else "Left" if row["removed"] else "Broke"),
            ui.Stat("Hands survived", f"{row['hands_survived']:,}"),
            *(ui.Stat(f"Its own {name}", f"{round(value, 3):,g}") for name, value in history.evolved.items()),
        ),
        ui.Note("" if row["alive"] else _why_it_left(row)),
        *own_table,
        ui.tag("h3", title),
        ui.tag("div", *bars, classes="weights"),
        ui.tag("h3", "Its stack over time"),
        ui.Chart(
            stack_chart(history.stacks, colours[strategy]),
            f"Stack of agent {row['unique_id']}",
            made_by=made_by,
        ),
    )


def _why_it_left(row: Any) -> str:
    when, kept = f"round {row['last_round']:,}", row["previous_stack"] + row["gain"]
    if row["removed"]:
        return "It did not go broke: an agent's own code took it out, with its chips."
    if row["gain"] >= 0:
        return "An agent's own code left it too few chips to play."
    if kept:
        return f"It went broke: its loss of {-row['gain']:,} in {when} left too little for the forced bets."
    return f"It went broke: it lost all {row['previous_stack']:,} of its chips in {when}."


@solara.component
def _Hands(last: LastSitting | None, colours: Colours) -> solara.Element:
    """Any hand of its last sitting, and at first the last."""
    number, set_number = solara.use_state(len(last.hands) - 1 if last else 0)
    if last is None:
        return ui.Stack(ui.tag("h3", "Its last hand"), ui.Text("It has not played a hand yet.", muted=True))
    hand, own, is_lone = last.hands[number], last.own(number), len(last.hands) == 1 and not last.place
    seats = [own, *(player for player in hand.players if player is not own)]
    faces = [card_face(card, hand.rules) for card in hand.board]
    board = ui.tag("figure", ui.Cards(faces), classes="board") if faces else None
    decisions = [_decision(each, hand, own, colours) for each in hand.decisions[:_MOST_DECISIONS]]
    unlisted = len(hand.decisions) - _MOST_DECISIONS
    return ui.Stack(
        ui.tag("h3", f"Its last {'hand' if is_lone else 'sitting'}, in round {last.round:,}"),
        None if is_lone else _hand_picker(last, number, set_number),
        ui.tag("div", *(_seat(player, player is own, hand) for player in seats), board, classes="felt"),
        ui.tag("ol", *decisions, classes="decisions", tabindex=0, aria_label="Decisions"),
        ui.Text(f"{unlisted:,} more decisions follow.", muted=True) if unlisted > 0 else None,
        ui.Note(_what_it_learned(last)),
    )


def _hand_picker(last: LastSitting, number: int, choose: Callable[[int], None]) -> solara.Element:
    choices = {}
    for place, hand in enumerate(last.hands):
        own, rules = last.own(place), hand.rules
        stakes = (
            f"blinds {rules.small_blind:,}/{rules.big_blind:,}" if rules.big_blind else f"ante {rules.ante:,}"
        )
        words = f"Hand {place + 1:,}: {stakes}, stack {own.stack:,}, {own.gain:+,}"
        choices[place] = words.replace("-", "−")
    return ui.Row(
        ui.Button("Earlier", lambda: choose(number - 1), disabled=number == 0),
        ui.Select("Hand of the sitting", number, choose, choices, hide_label=True),
        ui.Button("Later", lambda: choose(number + 1), disabled=number + 1 == len(choices)),
        classes="hand-picker",
    )


def _seat(player: PlayerRecord, is_own: bool, hand: HandRecord) -> solara.Element:
    faces = [card_face(card, hand.rules) for card in player.cards]
    cards = ui.Cards(faces, size="large" if len(hand.players) == 2 else "small")
    name = f"This agent, as {player.strategy}" if is_own else player.strategy
    return ui.tag("figure", cards, ui.tag("span", name), ui.tag("b", f"{player.gain:+,}".replace("-", "−")))


def _decision(
    decision: DecisionRecord, hand: HandRecord, own: PlayerRecord, colours: Colours
) -> solara.Element:
    player, action = hand.players[decision.seat], describe_decision(hand, decision)
    street = f"{decision.street.name.capitalize()}: " if hand.rules.streets > 1 else ""
    odds = decision.explanation.numbers.get("pot odds", decision.call / max(decision.call + decision.pot, 1))
    price = f"{decision.call:,} to call, {decision.pot:,} in the pot"
    return ui.tag(
        "li",
        ui.tag("b", f"{street}{'This agent' if player is own else player.strategy} {action}. "),
        decision.explanation.text,
        ui.tag("small", f"True equity {decision.equity:.0%} · pot odds {odds:.0%} · {price}"),
        classes="own" if player is own else "",
        style=f"--colour: {colours[player.strategy]}",
    )


def _what_it_learned(last: LastSitting) -> str:
    gain, hands = last.gain, len(last.hands)
    result = f"It {'won' if gain > 0 else 'lost'} {abs(gain):,}" if gain else "It broke even"
    if hands > 1 or last.place:
        result += f" in {counted(hands, 'hand')}" + f", taking place {last.place}" * bool(last.place)
    moves = [f"{label} {amount:+,.3g}" for label, amount in last.learned.items() if amount]
    learned = f"learned: {', '.join(moves)}" if moves else "its weights stayed as they were"
    return f"{result}, and {learned}.".replace(" -", " −")
