"""A line of heads-up betting, in a link and in words, and the panel that charts what strategies do next."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

import solara

from pokermodel.analysis.heads_up import Chart, chart_at, set_up
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import parse_number
from pokermodel.charts.hands import betting_chart, move_of
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.widgets.editors import StrategyList
from pokermodel.game.actions import CALL, Action
from pokermodel.game.betting import big_blind_seat
from pokermodel.game.position import Position
from pokermodel.strategies.component import split_list
from pokermodel.strategies.probes.warm_up import learning_remark
from pokermodel.strategies.registry import label_in, parse_strategy

_SEATS = {seat: "big blind" if seat == big_blind_seat(2) else "small blind" for seat in range(2)}
_OFFERED_RAISES = 4
_MOST_STRATEGIES, _SHALLOWEST, _DEEPEST = 4, 2, 100
_VERBS = {"fold": "folds", "call": "calls", "raise": "raises", "all-in": "goes all-in"}


class Point(NamedTuple):
    """A position, and each strategy's chart there or the reason that it has none."""

    position: Position
    charts: dict[str, Chart | str]
    settings: Mapping[str, object] = MappingProxyType({})  # What was asked.


def position_after(line: str, stack_bb: int) -> Position:
    """From text like `call 6 18`, where a number is a raise to so many chips. Someone must be left to act."""
    position = Position.start(*set_up("preflop", stack_bb, {}))
    for word in line.split():
        step = CALL if word.lower() in ("call", "check") else parse_number(word, "A raise", minimum=1)
        if step not in next_steps(position):
            raise InputError(f"{quote(word)} is not legal in the line {quote(line)}, or ends the hand.")
        position = position.after(step)
    return position


def line_of(steps: Sequence[Action]) -> str:
    return " ".join("call" if step == CALL else str(step) for step in steps)


def line_within(line: str, old_bb: int, new_bb: int) -> str:
    """As much of a line as can be played with another stack. An all-in stays an all-in."""
    old, new = position_after("", old_bb), position_after("", new_bb)
    for step in position_after(line, old_bb).history:
        moved = all_in_of(new) if step == all_in_of(old) else step
        if moved not in next_steps(new):
            break
        old, new = old.after(step), new.after(moved)
    return line_of(new.history)


def next_steps(position: Position) -> list[Action]:
    """The moves after which the other player has to act."""
    limps = position.spot.can_call and position.after(CALL).spot.actor >= 0
    return [CALL] * limps + list(position.spot.raises)


def all_in_of(position: Position) -> int:
    player = position.hand.players[position.spot.actor]
    return int(player.bet + player.stack)


def _move_words(position: Position, step: Action) -> str:
    if step == CALL:
        return "calls"
    return "goes all-in" if step == all_in_of(position) else f"raises to {step}"


def story(position: Position) -> str:
    """Such as "The small blind raises to 6. The big blind is to act, with 4 to call."."""
    told, here = [], position
    while here.parent:
        told.append(f"The {_SEATS[here.parent.spot.actor]} {_move_words(here.parent, here.step)}.")
        here = here.parent
    price = f"with {position.spot.call} to call" if position.spot.call else "and may check"
    return " ".join([*reversed(told), f"The {_SEATS[position.spot.actor]} is to act, {price}."])


def point_at(
    strategies: Sequence[str], line: str, stack_bb: int, progress: Callable[[int, int], None]
) -> Point:
    position, charts = position_after(line, stack_bb), dict[str, Chart | str]()
    for strategy in strategies:
        progress(len(charts), len(strategies))
        try:
            charts[label_in(strategy)] = chart_at(strategy, position.history, stack_bb=stack_bb)
        except InputError as error:
            charts[label_in(strategy)] = str(error)
    return Point(position, charts, {"strategies": strategies, "line": line, "stack_bb": stack_bb})


def action_shares(chart: Chart) -> dict[Action, float]:
    """Of all the hands that are dealt, the share that comes here and takes each action."""
    dealt = {hand: {"s": 4, "o": 12}.get(hand[-1], 6) / 1326 * reach for hand, reach in chart.reach.items()}
    return {
        action: sum(dealt[hand] * chance for hand, chance in chances.items())
        for action, chances in chart.chances.items()
    }


def usual_steps(point: Point) -> list[Action]:
    """A call, the raises that these strategies make most, and all-in."""
    legal, made = next_steps(point.position), Counter[Action]()
    for chart in point.charts.values():
        if not isinstance(chart, str):
            made.update(action_shares(chart))
    ends = {CALL, all_in_of(point.position)}
    raises = [step for step, share in made.most_common() if share and step in legal and step not in ends]
    return sorted({*raises[:_OFFERED_RAISES], *ends.intersection(legal)})


def read_betting(given: Mapping[str, Any]) -> dict[str, Any]:
    """The panel's part of a link, checked."""
    depth = parse_number(given["depth"], "depth", minimum=_SHALLOWEST, maximum=_DEEPEST)
    listed = split_list(given["strategies"], ";")
    if not 1 <= len(listed) <= _MOST_STRATEGIES:
        raise InputError(f"strategies must list 1 to {_MOST_STRATEGIES}, not {len(listed)}.")
    strategies = [repr(parse_strategy(text.strip())) for text in listed]
    if len(set(map(label_in, strategies))) < len(strategies):
        raise InputError("strategies has two of one name. Give one a nickname.")
    line = line_of(position_after(given["line"], depth).history)
    return {"strategies": ";".join(strategies), "depth": depth, "line": line}


@solara.component
def Betting(strategies: str, depth: int, line: str, change: Callable[..., None]) -> solara.Element:
    listed, position = split_list(strategies, ";"), position_after(line, depth)
    job = ui.use_result(partial(point_at, listed, line, depth), [strategies, depth, line], "betting")
    point = job.result if job.result and not job.stale else Point(position, {})
    stack = ui.Slider(
        "Both stacks",
        depth,
        lambda new: change(depth=new, line=line_within(line, depth, new)),
        least=_SHALLOWEST,
        most=_DEEPEST,
        step=1,
        shown=f"{depth} big blinds",
        help="The blinds are 1 and 2 chips, and bets are in chips.",
    )
    players = StrategyList(
        "Strategies", listed, lambda new: change(strategies=";".join(new)), most=_MOST_STRATEGIES
    )
    return ui.Panel(
        "At each point of the betting",
        ui.Columns(players, stack, least=280),
        ui.tag("p", ui.tag("strong", story(position)), aria_live="polite"),
        _moves(point, lambda steps: change(line=line_of(steps))),
        ui.JobResult(job, _Charts(job.result) if job.result else None, fields=set()),
        ui.JobStatus(job, "Asking the strategies", floating=bool(job.result)),
        help="Heads-up, with one round of betting. A cell is as full as its hand is likely to come this far.",
    )


def _moves(point: Point, go_to: Callable[[tuple[Action, ...]], None]) -> solara.Element:
    position, steps = point.position, point.position.history
    aim, raises = line_of(steps) or "start", position.spot.raises

    def button(step: Action) -> solara.Element:
        words = "Call" if step == CALL else "All-in" if step == raises[-1] else f"Raise to {step}"
        return ui.Button(words, lambda: go_to((*steps, step)), aim=f"{step} after {aim}")

    other = ui.NumberField(
        "Another raise",
        None,
        lambda to: go_to((*steps, to)) if to else None,
        least=raises.start,
        most=raises.stop - 1,
        optional=True,
        hide_label=True,
        placeholder=f"Raise to {raises.start}…{raises.stop - 1}",
    )
    return ui.Row(
        ui.Button("Back", lambda: go_to(steps[:-1]), disabled=not steps, aim=aim),
        ui.Button("Start again", lambda: go_to(()), icon="reset", disabled=not steps),
        other.key(aim) if len(raises) > 1 else None,
        *map(button, usual_steps(point)),
        classes="betting-moves",
    )


@solara.component
def _Charts(point: Point) -> solara.Element:
    charts = (_Chart(label, chart, point) for label, chart in point.charts.items())
    return ui.Columns(*charts, least=400)


@solara.component
def _Chart(label: str, play: Chart | str, point: Point) -> solara.Element:
    position = point.position
    all_in, seat = all_in_of(position), _SEATS[position.spot.actor]
    chart = solara.use_memo(
        lambda: None if isinstance(play, str) else betting_chart(play, all_in, f"{label}, as the {seat}"),
        [label, play, position],
    )
    if isinstance(play, str) or chart is None:
        return ui.Stack(ui.Note(f"{label} has no chart. {play}", kind="warning"))
    if not any(play.reach.values()):
        return ui.Stack(ui.Note(f"{label} never plays this line as the {seat}."))
    return ui.Stack(
        ui.Chart(chart, f"What {label} does", made_by=lambda: {"settings": point.settings}, fit=False),
        ui.Text(summary(play, position)),
    )


def summary(play: Chart, position: Position) -> str:
    moves = Counter[str]()
    for action, share in action_shares(play).items():
        moves.update({move_of(action, all_in_of(position)): share})
    verbs, reach = _VERBS | ({} if position.spot.call else {"call": "checks"}), sum(moves.values())
    told = ", ".join(f"{verb} {moves[move] / reach:.1%}" for move, verb in verbs.items() if moves[move])
    remark = f" {learning_remark()}" * play.learns
    return f"It comes here with {reach:.1%} of hands, and then {told}.{remark}"
