"""A line of heads-up preflop betting: in an address, in words, and how strategies go on from it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from pokermodel.analysis.heads_up import Chart, chart_at, set_up
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import parse_number
from pokermodel.game.actions import CALL, Action
from pokermodel.game.betting import big_blind_seat
from pokermodel.game.position import Position
from pokermodel.strategies.registry import label_in

SEATS = {seat: "big blind" if seat == big_blind_seat(2) else "small blind" for seat in range(2)}
_OFFERED_RAISES = 4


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


def move_words(position: Position, step: Action) -> str:
    if step == CALL:
        return "calls"
    return "goes all-in" if step == all_in_of(position) else f"raises to {step}"


def story(position: Position) -> str:
    """Such as "The small blind raises to 6. The big blind is to act, with 4 to call."."""
    told, here = [], position
    while here.parent:
        told.append(f"The {SEATS[here.parent.spot.actor]} {move_words(here.parent, here.step)}.")
        here = here.parent
    price = f"with {position.spot.call} to call" if position.spot.call else "and may check"
    return " ".join([*reversed(told), f"The {SEATS[position.spot.actor]} is to act, {price}."])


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
