"""A policy packed into two flat arrays, so that a compiled strategy can play it.

`links` holds each node as its number of children, and then three numbers for each: the step that leads
there, the child's place in `links`, and where its row starts in `chances`. A row has each hand's chance.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pokermodel._compile import Span
from pokermodel.game.actions import CALL, FOLD, Action, Kind
from pokermodel.game.hand import LOGGED_MOVES, Hand
from pokermodel.game.position import DEALER, Spot, Step
from pokermodel.game.rules import Rules, Sizing
from pokermodel.solving.deals import Vector

N = TypeVar("N", bound=Hashable)
LOST = -1  # The place of a position that the playbook does not hold.
_THE_RAISE = 1  # The step for a raise in a game that has only one size.


class Playbook(NamedTuple):
    links: Any
    chances: Any
    places: dict[Any, int]


def pack(
    roots: Iterable[N],
    rules: Rules,
    spot_of: Callable[[N], Spot],
    children: Callable[[N], Iterable[tuple[Step, N, Vector | None]]],
) -> Playbook:
    """Pack all that can be reached. A child comes with its row, unless the move is someone else's."""
    links: list[int] = []
    rows: list[Vector] = []
    places: dict[Any, int] = {}

    def place(node: N) -> int:
        if node not in places:
            below, numbers = list(children(node)), []
            for step, child, row in below:
                is_raise = step > CALL and spot_of(node).actor != DEALER and rules.sizing != Sizing.ANY
                numbers += [
                    _THE_RAISE if is_raise else step,
                    place(child),
                    0 if row is None else len(rows) * len(row),
                ]
                rows.extend([] if row is None else [row])
            places[node] = len(links)
            links.extend([len(below), *numbers])
        return places[node]

    for root in roots:
        place(root)
    return Playbook(np.array(links, np.int64), np.array(rows, float).ravel(), places)


def _child(links: Span[int], place: int, step: Step) -> int:
    if place != LOST:
        for link in range(place + 1, place + 1 + 3 * int(links[place]), 3):
            if links[link] == step:
                return int(links[link + 1])
    return LOST


def find_place(links: Span[int], root: int, hand: Hand) -> int:
    """Follow a hand's moves and board from a root. A raise beyond the shorter stack counts as all-in."""
    place, street = root if hand.move_count < LOGGED_MOVES else LOST, 0
    for index in range(hand.move_count + 1):
        now = hand.moves[index].street if index < min(hand.move_count, LOGGED_MOVES) else hand.street
        if now != street:
            place, street = _child(links, place, hand.board[street]), street + 1
        if index < hand.move_count:
            move, step = hand.moves[index], _THE_RAISE
            if hand.rules.sizing == Sizing.ANY:
                step = min(move.bet, hand.effective_stack - hand.rules.ante)
            place = _child(links, place, step if move.kind == Kind.RAISE else CALL)
    return place


def drawn_action(links: Span[int], chances: Span[float], place: int, holding: int, draw: float) -> Action:
    """The action at a place for a random number from 0 up to 1."""
    action, total = FOLD, 0.0
    for link in range(place + 1, place + 1 + 3 * int(links[place]), 3):
        chance = float(chances[int(links[link + 2]) + holding])
        if chance > 0:
            action, total = int(links[link]), total + chance
            if draw < total:
                break
    return action


def chances_in(links: Span[int], chances: Span[float], place: int, holding: int) -> dict[Action, float]:
    starts = range(place + 1, place + 1 + 3 * int(links[place]), 3)
    return {int(links[link]): float(chances[int(links[link + 2]) + holding]) for link in starts}
