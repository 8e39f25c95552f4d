"""Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), compiled.

The tree holds the public positions, and each has a row with a number for every hand. The seats take turns
to update, and a line that the opponent never plays is skipped. The weights are the paper's: 3/2, 0 and 2.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import compiled
from pokermodel.base import limits
from pokermodel.game.actions import Action, Kind
from pokermodel.game.hand import NOBODY
from pokermodel.game.position import DEALER, Position, Step
from pokermodel.solving.deals import Deals, Vector, deals_of

TOLERANCE = 0.001
_LEARNING, _REPLYING, _PLAYING = range(3)  # The last two only measure the average policy.


class _Arrays(NamedTuple):
    actor: NDArray[np.int64]
    first: NDArray[np.int64]  # A node's children run from its `first` to the next node's.
    matrix: NDArray[np.int64]  # At an end: which of the `matrices` pays,
    stakes: NDArray[np.float64]  # and what it is multiplied by for each seat.
    matrices: NDArray[np.float64]  # [rival's hand, own hand]
    # By node and hand. Each is kept at the node that the move leads to.
    regrets: NDArray[np.float64]
    played: NDArray[np.float64]  # The weighted sum, over the iterations, of the mover's reach.
    chances: NDArray[np.float64]
    reach: NDArray[np.float64]
    values: NDArray[np.float64]
    reached: NDArray[np.bool_]


class Solver:
    """Improves a policy for both seats, in the game where each position has these actions."""

    def __init__(
        self,
        root: Position,
        deals: Deals,
        actions: Callable[[Position], Sequence[Action]] = Position.sensible_actions,
    ) -> None:
        self.deals, self.iterations = deals, 0
        self.positions, first = [root], []
        for position in self.positions:
            first.append(len(self.positions))
            if (actor := position.spot.actor) != NOBODY:
                self.positions += map(
                    position.after, deals.board_cards if actor == DEALER else actions(position)
                )
        self._first = [*first, len(self.positions)]
        boards = {board: place for place, board in enumerate(deals.pairs)}
        spots = [position.spot for position in self.positions]
        folds = np.array([spot.last_kind == Kind.FOLD for spot in spots])
        self._arrays = _Arrays(
            np.array([spot.actor for spot in spots], np.int64),
            np.array(self._first, np.int64),
            np.array([2 * boards[position.board] for position in self.positions], np.int64) + folds,
            np.array([[spot.gain(seat) for spot in spots] for seat in range(2)], float),
            np.array([matrix for board in boards for matrix in (deals.lead[board].T, deals.pairs[board].T)]),
            *np.zeros((5, len(spots), len(deals.cards))),  # type: ignore[call-arg]
            np.zeros(len(spots), bool),
        )

    def iterate(self, count: int) -> None:
        _sweep(self._arrays, self.iterations, count, _LEARNING)
        self.iterations += count

    def replies(self) -> list[float]:
        """The chips that a best reply in each seat wins from the average policy, by these actions."""
        return _sweep(self._arrays, 0, 1, _REPLYING).tolist()

    def values(self) -> list[float]:
        """The chips that each seat earns when the average policy plays itself."""
        return _sweep(self._arrays, 0, 1, _PLAYING).tolist()

    def children(self, node: int) -> range:
        return range(self._first[node], self._first[node + 1])

    def chances(self, node: int) -> Vector:
        """The average policy at a node: a row for each child. A hand that never comes here moves evenly."""
        played = self._arrays.played[self._first[node] : self._first[node + 1]]
        total = played.sum(axis=0)
        return np.divide(played, total, out=np.full_like(played, 1 / len(played)), where=total > 0)

    def at(self, position: Position) -> dict[Action, Vector]:
        """The same by action, at a position."""
        node = self._nodes[position.history]
        steps = (self.positions[child].step for child in self.children(node))
        return dict(zip(steps, self.chances(node), strict=True))

    @cached_property
    def _nodes(self) -> dict[tuple[Step, ...], int]:
        return {position.history: node for node, position in enumerate(self.positions)}


def solved(
    root: Position, tolerance: float = TOLERANCE, progress: Callable[[int, int], None] | None = None
) -> Solver:
    """Iterate until a best reply wins no more than this many antes a hand."""
    solver = Solver(root, deals_of(root.hand.rules))
    while True:
        solver.iterate(min(max(20, solver.iterations // 16), 2_000))
        if (gap := sum(solver.replies()) / 2 / root.hand.rules.unit) <= tolerance:
            return solver
        limits.SOLVER_ITERATIONS.check(
            solver.iterations, advice=f"It reached {gap:.2g}. Raise the tolerance."
        )
        if progress:  # The gap shrinks about as fast as the iterations grow.
            progress(solver.iterations, round(solver.iterations * gap / tolerance))


@compiled
def _sweep(tree: _Arrays, done: int, count: int, task: int) -> Vector:
    """Go through the tree `count` times for each seat. Returns what each seat won the last time."""
    won = np.zeros(2)
    for iteration in range(done + 1, done + count + 1):
        for seat in range(2):
            _go_down(tree, seat, float(iteration * iteration), task)
            _come_up(tree, seat, iteration * math.sqrt(iteration), task)
            won[seat] = 0.0
            for hand in range(tree.values.shape[1]):
                won[seat] += tree.values[0, hand]
    return won


def _share_out(amounts: Any, chances: Any, first: int, last: int) -> None:
    """Chances in proportion to the positive amounts, and even where there are none."""
    hands = amounts.shape[1]
    for hand in range(hands):
        chances[0, hand] = 0.0  # No move leads to the root, so its row is free to hold the totals.
    for child in range(first, last):
        for hand in range(hands):
            chances[0, hand] += max(amounts[child, hand], 0.0)
    even = 1 / (last - first)
    for child in range(first, last):
        for hand in range(hands):
            total = chances[0, hand]
            chances[child, hand] = max(amounts[child, hand], 0.0) / total if total > 0 else even


def _go_down(tree: _Arrays, seat: int, weight: float, task: int) -> None:
    """Work out how likely the opponent is to come to each node with each hand."""
    reach, chances, played, reached = tree.reach, tree.chances, tree.played, tree.reached
    hands, amounts = reach.shape[1], tree.regrets if task == _LEARNING else tree.played
    weight = weight if task == _LEARNING else 0.0
    for hand in range(hands):
        reach[0, hand] = 1.0
    reached[0] = True
    for node in range(len(reached)):
        first, last, theirs = tree.first[node], tree.first[node + 1], tree.actor[node] == 1 - seat
        if reached[node] and tree.actor[node] >= 0:
            _share_out(amounts, chances, first, last)
        for child in range(first, last):
            held = 0
            if reached[node] and theirs:
                for hand in range(hands):
                    reach[child, hand] = chance = reach[node, hand] * chances[child, hand]
                    played[child, hand] += weight * chance
                    held += chance > 0
            elif reached[node]:
                held = 1
                for hand in range(hands):
                    reach[child, hand] = reach[node, hand]
            reached[child] = held > 0


def _come_up(tree: _Arrays, seat: int, age: float, task: int) -> None:
    """Work out each hand's value at each node, and the regrets for the seat's own moves."""
    reach, chances, values, regrets, matrices = (
        tree.reach,
        tree.chances,
        tree.values,
        tree.regrets,
        tree.matrices,
    )
    hands, kept = values.shape[1], age / (age + 1)
    for node in range(len(values) - 1, -1, -1):
        if not tree.reached[node]:
            continue
        first, last, ours = tree.first[node], tree.first[node + 1], tree.actor[node] == seat
        for hand in range(hands):
            values[node, hand] = -math.inf if ours and task == _REPLYING else 0.0
        if first == last:
            matrix, stake = tree.matrix[node], tree.stakes[seat, node]
            for other in range(hands):
                amount = stake * reach[node, other]
                if amount:
                    for hand in range(hands):
                        values[node, hand] += amount * matrices[matrix, other, hand]
        for child in range(first, last):
            if ours and task == _REPLYING:
                for hand in range(hands):
                    values[node, hand] = max(values[node, hand], values[child, hand])
            elif ours:
                for hand in range(hands):
                    values[node, hand] += chances[child, hand] * values[child, hand]
            elif tree.reached[child]:
                for hand in range(hands):
                    values[node, hand] += values[child, hand]
        for child in range(first, last if ours and task == _LEARNING else first):
            for hand in range(hands):
                regret = regrets[child, hand] + values[child, hand] - values[node, hand]
                regrets[child, hand] = regret * (kept if regret > 0 else 0.5)
