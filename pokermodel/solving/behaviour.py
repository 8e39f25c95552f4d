"""A behaviour is how a strategy or a policy plays both seats, in the form that a search needs.

Its moves split its range: the hands that it may still hold.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from pokermodel.base.slices import without_gc
from pokermodel.game.actions import Action, Kind
from pokermodel.game.hand import NOBODY
from pokermodel.game.position import DEALER, Position, Spot
from pokermodel.solving.deals import Board, Deals, Vector, deals_of
from pokermodel.solving.policy import Chances, Policy

T = TypeVar("T")
FRESH = 0  # The state of a player who has not acted yet.
_DEEPEST = 220  # Moves in a line. Python's own stack would give out soon after.


class TooLargeError(Exception):
    """The search has done all the work that it may."""


class Reach:
    """How likely a player is to have come here with each hand, split by the state that it is in."""

    __slots__ = ("_against", "parts", "recalling", "weights")

    def __init__(self, parts: dict[int, Vector]) -> None:
        self.parts = parts
        first, *others = parts.values()
        self.weights: Vector = sum(others, first)
        self.recalling: dict[int, Reach] = {}  # The same hands, in one other state.
        self._against: dict[tuple[Board, bool], Vector] = {}

    def against(self, deals: Deals, board: Board, *, showdown: bool = False) -> Vector:
        """For each rival hand: the chance of meeting this range, or that times its lead at a showdown."""
        if (board, showdown) not in self._against:
            matrix, held = (deals.lead if showdown else deals.pairs)[board], np.flatnonzero(self.weights)
            # Rows are quicker to pick than columns, and a lead changes its sign when it is turned round.
            few = 4 * len(held) < len(matrix)
            product = self.weights[held] @ matrix[held] if few else self.weights @ matrix
            self._against[board, showdown] = -product if showdown else product
        return self._against[board, showdown]

    def rival_gains(self, deals: Deals, end: Spot, board: Board, seat: int) -> Vector:
        """What each hand in this seat gains from the range when play ends so, times the chance of that."""
        return end.gain(seat) * self.against(deals, board, showdown=end.last_kind != Kind.FOLD)


def blend(scales: Sequence[Any], values: Sequence[Vector], held: Reach) -> Vector:
    """The values below a node, each times its number, added up. A range that the board rules out has none."""
    return np.array(scales, held.weights.dtype) @ np.array(values) if values else 0 * held.weights


Branch: TypeAlias = tuple[Action, Any, Reach]  # The range after an action is the number times this one.


class Behaviour:
    """The base of every behaviour. It also counts the work of the search that is using it."""

    exact = True  # False once any of its chances came from a sample.
    every_raise = True  # Whether it answers quickly enough for a search to try many sizes of raise.

    def __init__(self, root: Position, deals: Deals) -> None:
        self.root, self.deals = root, deals
        self.work_left = float("inf")
        self._ranges: dict[Hashable, Reach] = {}

    def branches(self, position: Position, held: Reach) -> list[Branch]:
        """Each action that it takes here with this range."""
        raise NotImplementedError

    def key(self, position: Position) -> Hashable:
        """Positions with the same key are played alike, from there on."""
        return position.history

    def run(self, search: Callable[[], T], work: float = float("inf")) -> T:
        """Every search goes through here. One that takes more than this work raises TooLargeError."""
        self.work_left = work
        with without_gc():
            return search()

    def resampled(self) -> "Behaviour":
        """The same behaviour, with other samples where it needs any."""
        return self

    def spend(self, work: int, depth: int = 0) -> None:
        """A unit of work takes about a microsecond."""
        self.work_left -= work
        if self.work_left < 0 or depth > _DEEPEST:
            raise TooLargeError

    def whole_range(self) -> Reach:
        return self.shared({FRESH: self.deals.ones()})[1]

    def shared(self, parts: dict[int, Vector]) -> tuple[Any, Reach]:
        """A range as a number times the one object that stands for all its multiples."""
        scale = max(part.max() for part in parts.values())
        scaled = {state: part / scale for state, part in sorted(parts.items())}
        key = tuple(
            (state, tuple(part) if part.dtype == object else (part * 1e12).round().tobytes())
            for state, part in scaled.items()
        )
        if key not in self._ranges:
            self._ranges[key] = Reach(scaled)
        self.spend(len(parts) * (20 + len(self.deals.cards) // 8))
        return scale, self._ranges[key]


class Known(Behaviour):
    """A behaviour whose chances are known: each action's chance with each hand, in any position."""

    def __init__(self, root: Position, deals: Deals, chances: Chances, *, by_spot: bool = False) -> None:
        super().__init__(root, deals)
        self._chances, self._by_spot = chances, by_spot

    @classmethod
    def of(cls, policy: Policy, root: Position) -> "Known":
        return cls(root, deals_of(root.hand.rules), policy.at, by_spot=policy.summarised)

    def key(self, position: Position) -> Hashable:
        """With `by_spot`, the chances depend only on the state of the betting and the number of raises."""
        return (position.spot, position.raise_count) if self._by_spot else position.history

    def branches(self, position: Position, held: Reach) -> list[Branch]:
        self.spend(100)
        taken = {action: held.weights * chance for action, chance in self._chances(position).items()}
        return [(action, *self.shared({FRESH: part})) for action, part in taken.items() if part.any()]


def chances_at(behaviour: Behaviour, position: Position) -> dict[Action, Vector]:
    """For each action that it takes here, the chance with each hand that it comes here and takes it."""

    def search() -> dict[Action, Vector]:
        here, reach, held = behaviour.root, 1, behaviour.whole_range()
        for step in position.history:
            if here.spot.actor == position.spot.actor != DEALER:
                taken = [branch for branch in behaviour.branches(here, held) if branch[0] == step]
                if not taken:
                    return {}
                reach, held = reach * taken[0][1], taken[0][2]
            here = here.after(step)
        return {
            action: reach * scale * rest.weights for action, scale, rest in behaviour.branches(here, held)
        }

    return behaviour.run(search)


def gains_by_hand(own: Behaviour, rival: Behaviour, seat: int, work: float = float("inf")) -> Vector:
    """What a behaviour in this seat gains with each hand, times the chance of that hand."""

    def search() -> Vector:
        known: dict[Hashable, Vector] = {}

        def value(position: Position, ours: Reach, theirs: Reach) -> Vector:
            key = own.key(position), rival.key(position), ours, theirs
            if key not in known:
                known[key] = worked_out(position, ours, theirs)
            return known[key]

        def worked_out(position: Position, ours: Reach, theirs: Reach) -> Vector:
            actor, after = position.spot.actor, position.after
            own.spend(30, position.depth)
            if actor == NOBODY:
                return ours.weights * theirs.rival_gains(own.deals, position.spot, position.board, seat)
            if actor == DEALER:
                return np.sum([value(after(card), ours, theirs) for card in own.deals.board_cards], axis=0)
            mover, held = (own, ours) if actor == seat else (rival, theirs)
            branches = mover.branches(position, held)[::-1]  # Short lines first, as for a best reply.
            own.spend(3 * len(branches))
            if actor == seat:
                below = [value(after(action), rest, theirs) for action, _, rest in branches]
            else:
                below = [value(after(action), ours, rest) for action, _, rest in branches]
            return blend([scale for _, scale, _ in branches], below, held)

        return value(own.root, own.whole_range(), rival.whole_range())

    return own.run(search, work)
