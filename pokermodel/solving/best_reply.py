"""The best reply to a behaviour, in any heads-up game.

The search keeps a value for each hand that the reply could hold, and visits each pair of a position and
an opposing range once. The reply knows the behaviour, but not its cards or its draws.
"""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokermodel.game.actions import CALL
from pokermodel.game.hand import NOBODY
from pokermodel.game.position import DEALER, Position, Step
from pokermodel.solving.behaviour import Behaviour, Reach, TooLargeError, blend
from pokermodel.solving.deals import Deals, Vector

Sizes: TypeAlias = Callable[[Position], Sequence[int]]  # The raises that the reply may make.
FULL_WORK = 12_000_000  # For the search over every raise; see `Behaviour.spend`.
QUICK_WORK = 1_500_000
_MOST_SIZES = 400  # With more raises than this to choose from, the full search is not even tried.
_TIE = 1e-11  # Of moves that are this close it takes the first, or the processor's rounding would choose.
_FINE, _COARSE, _ALL_IN = (14, 4), (5, 2), (0, 0)  # Sizes besides all-in, and the moves that have them.


class Node:
    """A position, and the opposing range there. It keeps only those moves that are made."""

    __slots__ = ("board", "children", "choice", "held", "spot", "values")
    values: Vector  # What each hand gains from here on, times the chance of meeting the range.
    choice: NDArray[np.int64]  # Each hand's action, where the reply is to act.

    def __init__(self, position: Position, held: Reach) -> None:
        self.spot, self.board, self.held = position.spot, position.board, held
        self.children: dict[Step, tuple[Any, Node]] = {}  # With the number that scales the child's range.


# Each hand's value after its best raise, the size of that raise, and where each size leads.
_Raises: TypeAlias = tuple[Vector, NDArray[np.int64], dict[Step, Node]]


class Reply(NamedTuple):
    """The reply in seats 0 and 1. Gains are in chips a hand."""

    roots: list[Node]
    deals: Deals
    exact: bool  # False if the search had to keep to some sizes, or the behaviour was sampled.

    def gain(self, seat: int) -> Any:
        return self.roots[seat].values.sum()

    @property
    def exploitability(self) -> Any:
        return (self.gain(0) + self.gain(1)) / 2


def best_reply(behaviour: Behaviour, work: int = FULL_WORK) -> Reply:
    """Over every legal raise if that takes no more than this work, and otherwise over fewer.

    All-in alone can miss most of what there is to win, so even a quick search holds out for a few sizes.
    """
    options = len(behaviour.root.spot.raises)
    attempts: list[tuple[Sizes | None, int]] = []
    if behaviour.every_raise:
        attempts += [(None, work)] * (options <= _MOST_SIZES)
        attempts += [(partial(_ladder, *_FINE), max(work // 2, QUICK_WORK))]
    attempts += [(partial(_ladder, *ladder), FULL_WORK // 2) for ladder in (_COARSE, _ALL_IN)]
    for sizes, allowed in attempts:
        with suppress(TooLargeError):
            roots = behaviour.run(
                partial(_both_seats, behaviour, sizes), allowed if options > 1 else 10 * FULL_WORK
            )
            if not behaviour.exact:  # A reply that was fitted to samples would flatter itself on them.
                roots = replayed(roots, behaviour := behaviour.resampled())
            return Reply(roots, behaviour.deals, sizes is None and behaviour.exact)
    raise TooLargeError


def replayed(roots: Sequence[Node], behaviour: Behaviour) -> list[Node]:
    """A reply that is already made, scored against another behaviour."""
    return behaviour.run(partial(_both_seats, behaviour, None, roots), 4 * FULL_WORK)


def _ladder(rungs: int, moves: int, position: Position) -> list[int]:
    """All-in and, early in the hand, raises that grow by a constant factor from the least."""
    raises = position.spot.raises
    if not raises:
        return []
    sizes = np.geomspace(raises[0], raises[-1], rungs * (position.depth < moves), endpoint=False)
    return sorted({min(max(round(size), raises[0]), raises[-1]) for size in sizes.tolist()} | {raises[-1]})


def _both_seats(behaviour: Behaviour, sizes: Sizes | None, plans: Sequence[Node] = ()) -> list[Node]:
    searches = [
        _Replay(behaviour, seat, plans[seat]) if plans else _Search(behaviour, seat, sizes) for seat in (0, 1)
    ]
    return [search.node(behaviour.root, behaviour.whole_range()) for search in searches]


class _Search:
    def __init__(self, behaviour: Behaviour, seat: int, sizes: Sizes | None = None) -> None:
        self.behaviour, self.seat, self.sizes = behaviour, seat, sizes
        self.key = behaviour.key
        self.known: dict[tuple[Hashable, Reach], Node] = {}
        self.raises: dict[tuple[Hashable, Reach], _Raises] = {}

    def node(self, position: Position, held: Reach) -> Node:
        key = self.key(position), held
        if (node := self.known.get(key)) is None:
            node = self.known[key] = Node(position, held)
            self.fill(node, position)
        return node

    def fill(self, node: Node, position: Position) -> None:
        behaviour, held, actor = self.behaviour, node.held, position.spot.actor
        behaviour.spend(20 + len(held.weights) // 8, position.depth)
        if actor == NOBODY:
            node.values = held.rival_gains(behaviour.deals, node.spot, node.board, self.seat)
        elif actor == self.seat:
            self.choose(node, position)
        else:
            cards = [(card, 1, held) for card in behaviour.deals.board_cards]
            steps = cards if actor == DEALER else behaviour.branches(position, held)
            behaviour.spend(3 * len(steps))
            for step, scale, rest in reversed(steps):  # Short lines first, so that the long ones end on them.
                node.children[step] = scale, self.node(position.after(step), rest)
            below = node.children.values()
            node.values = blend([scale for scale, _ in below], [child.values for _, child in below], held)

    def choose(self, node: Node, position: Position) -> None:
        below = {action: self.node(position.after(action), node.held) for action in position.actions(())}
        options: list[tuple[Vector, Any]] = [(child.values, action) for action, child in below.items()]
        if position.spot.raises:
            values, sizes, raised = self.best_raises(position, node.held)
            options, below = [*options, (values, sizes)], below | raised
        node.values, choice = options[0]
        for values, action in options[1:]:
            choice = np.where(values > node.values + _TIE, action, choice)
            node.values = np.maximum(values, node.values)
        node.choice = choice
        node.children = {action: (1, below[action]) for action in set(choice.tolist())}

    def best_raises(self, position: Position, held: Reach) -> _Raises:
        """Positions whose largest raises lead to one place share all their raises, and this work."""
        key = self.key(position.after(position.spot.raises[-1])), held
        if key not in self.raises:
            sizes = self.sizes(position) if self.sizes else position.spot.raises
            self.behaviour.spend(3 * len(sizes))
            below = {size: self.node(position.after(size), held) for size in reversed(sizes)}
            values = np.array([below[size].values for size in sizes])
            best = np.array(sizes)[(values >= values.max(axis=0) - _TIE).argmax(axis=0)]
            self.raises[key] = values.max(axis=0), best, {size: below[size] for size in set(best.tolist())}
        return self.raises[key]


class _Replay(_Search):
    """Plays a reply that is already made. After a move that it has not met, it checks or calls."""

    def __init__(self, behaviour: Behaviour, seat: int, plan: Node) -> None:
        super().__init__(behaviour, seat)
        self.plan = plan
        self.key = lambda position: (behaviour.key(position), self.planned(position))

    def planned(self, position: Position) -> Node | None:
        if position.parent is None:
            return self.plan
        above = self.planned(position.parent)
        return above.children[position.step][1] if above and position.step in above.children else None

    def choose(self, node: Node, position: Position) -> None:
        planned = self.planned(position)
        node.choice = planned.choice if planned else np.full(len(node.held.weights), CALL)
        actions = set(node.choice.tolist())
        node.children = {action: (1, self.node(position.after(action), node.held)) for action in actions}
        played = [child.values * (node.choice == step) for step, (_, child) in node.children.items()]
        node.values = np.sum(played, axis=0)
