"""A policy: a table of chances by situation, in flat arrays that compiled code can play from.

A situation is a place in the tree of the betting, and a holding. `links` holds each place as its number of
children, and then three numbers for each: the step that leads there, the child's place, and the row of
`chances` that has each holding's chance of that step.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import Span
from pokermodel.cards.stored_tables import load_tables, save_tables
from pokermodel.game.actions import CALL, FOLD, Action, Kind
from pokermodel.game.hand import LOGGED_MOVES, Hand
from pokermodel.game.position import DEALER, Position, Step
from pokermodel.game.rules import Game, Sizing, parse_game
from pokermodel.solving.deals import Vector

N = TypeVar("N", bound=Hashable)
Chances: TypeAlias = Callable[[Position], Mapping[Action, Vector]]  # Of each action, with each holding.
LOST = -1  # The place of a position that the tree does not hold.
NO_ROW = -1  # That of a step which is not the player's own choice.
THE_RAISE = 1  # The step for a raise in a game that has only one size.


@dataclass(frozen=True, eq=False)
class Policy:
    """How to play one game in both seats.

    The chances are floats or Fractions. A grid of solutions has whole numbers, and an axis for each stake.
    """

    game: Game
    links: NDArray[np.int64]
    chances: NDArray[Any]  # [row, holding]
    roots: NDArray[np.int64]  # [stack, seat], from a stack of 1. The last also serves all deeper ones.

    def at(self, position: Position) -> dict[Action, Vector]:
        """Each action's chance with each holding."""
        place = find_place(self.links, self.roots.ravel(), position.hand)  # type: ignore[arg-type]
        found: dict[Action, Vector] = {}
        for step, row in steps_at(self.links, place):  # type: ignore[arg-type]
            action = position.nearest(step)
            found[action] = found.get(action, 0) + self.chances[row]
        return found

    def store(self, name: str) -> None:
        """Put it among the tables that come with the package."""
        save_tables(name, {**vars(self), "game": np.array(str(self.game))})

    @classmethod
    def stored(cls, name: str) -> "Policy":
        tables = load_tables(name)
        return cls(parse_game(tables.pop("game").item()), **tables)


class TreeBuilder:
    """Builds the links of a policy, from its ends up."""

    def __init__(self) -> None:
        self._links: list[int] = []

    def place(self, children: Iterable[tuple[Step, int, int]]) -> int:
        """Add a place, given each child's step, place and row."""
        numbers, place = [number for child in children for number in child], len(self._links)
        self._links += [len(numbers) // 3, *numbers]
        return place

    def policy(self, game: Game, chances: Any, roots: Sequence[Sequence[int]]) -> Policy:
        return Policy(game, np.array(self._links, np.int64), np.array(chances), np.array(roots, np.int64))


def pack(
    game: Game, roots: Sequence[Sequence[N]], children: Callable[[N], Iterable[tuple[Step, N, Vector | None]]]
) -> tuple[Policy, dict[N, int]]:
    """All that can be reached, and each node's place. A child that is the player's choice has a row."""
    tree, rows, places = TreeBuilder(), list[Vector](), dict[N, int]()

    def place(node: N) -> int:
        if node not in places:
            below = []
            for step, child, row in children(node):
                below.append((step, place(child), NO_ROW if row is None else len(rows)))
                rows.extend([] if row is None else [row])
            places[node] = tree.place(below)
        return places[node]

    starts = [[place(root) for root in seats] for seats in roots]
    return tree.policy(game, rows, starts), places


def step_for(action: Action, sizing: Sizing) -> Step:
    return action if sizing == Sizing.ANY else min(action, THE_RAISE)


def tabulate(roots: Sequence[Position], chances: Chances) -> Policy:
    """The policy that has these chances, from a start for each stack."""
    rules = roots[0].hand.rules

    def children(position: Position) -> Iterator[tuple[Step, Position, Vector | None]]:
        if position.spot.actor == DEALER:
            yield from ((card, position.after(card), None) for card in range(rules.deck))
        elif position.spot.actor >= 0:
            for action, row in chances(position).items():
                yield step_for(action, rules.sizing), position.after(action), row

    return pack(rules.game, [(root, root) for root in roots], children)[0]


def child_of(links: Span[int], place: int, step: Step) -> int:
    if place != LOST:
        for link in range(place + 1, place + 1 + 3 * int(links[place]), 3):
            if links[link] == step:
                return int(links[link + 1])
    return LOST


def find_place(links: Span[int], roots: Span[int], hand: Hand) -> int:
    """Follow a hand's moves and board. A raise beyond the shorter stack counts as all-in."""
    root = 2 * (min(hand.effective_stack, len(roots) // 2) - 1) + hand.actor
    place, dealt = int(roots[root]) if hand.move_count < LOGGED_MOVES else LOST, 0
    for index in range(hand.move_count + 1):
        street = hand.moves[index].street if index < min(hand.move_count, LOGGED_MOVES) else hand.street
        if dealt < hand.rules.board_sizes[street]:
            place, dealt = child_of(links, place, hand.board[dealt]), dealt + 1
        if index < hand.move_count:
            move, step = hand.moves[index], THE_RAISE
            if hand.rules.sizing == Sizing.ANY:
                step = min(move.bet, hand.effective_stack - hand.rules.ante)
            place = child_of(links, place, step if move.kind == Kind.RAISE else CALL)
    return place


def steps_at(links: Span[int], place: int) -> list[tuple[Step, int]]:
    """Each step from a place, and its row."""
    starts = range(place + 1, place + 1 + 3 * int(links[place]), 3)
    return [(int(links[link]), int(links[link + 2])) for link in starts]


def drawn_step(
    links: Span[int], chances: Span[float], place: int, holdings: int, holding: int, draw: float
) -> Step:
    """The step from a place, for a random number from 0 up to 1."""
    step, total = FOLD, 0.0
    for link in range(place + 1, place + 1 + 3 * int(links[place]), 3):
        chance = float(chances[int(links[link + 2]) * holdings + holding])
        if chance > 0:
            step, total = int(links[link]), total + chance
            if draw < total:
                break
    return step
