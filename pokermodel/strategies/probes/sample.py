"""A policy from a sample of dealt hands, for a strategy too slow or too varied to be asked in full."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from pokermodel.cards.cards import HOLDING_CLASSES, HOLDINGS
from pokermodel.game.actions import Action
from pokermodel.game.position import Position
from pokermodel.solving.deals import deals_of
from pokermodel.solving.policy import FRESH, Branch, Policy, Range
from pokermodel.strategies.probes.player import Player
from pokermodel.strategies.probes.watching import Seat

T = TypeVar("T")
_Dealt = tuple[int, tuple[int, ...], int]  # A hand's place among the deals, its cards, and the state.
FITTED, SCORED = 4, 16  # The samples of each class of hold'em hand that a reply is fitted to, and scored on.
_SMALL_DECK = 32  # Each card of a small deck has this many times more.


class Sample(Policy):
    """Each sampled hand goes its own way: it is asked once at each turn, with real draws."""

    exact, every_raise = False, False

    def __init__(self, player: Player, root: Position, count: int = FITTED, stream: int = 0) -> None:
        super().__init__(root, deals_of(root.hand.rules))
        self.player, self._stream = player, stream
        self._count = count if root.hand.rules.holdem else count * _SMALL_DECK
        self._rng = np.random.default_rng([player.warm_up.seed, stream])
        self._forget()

    def _forget(self) -> None:
        self._known: dict[Hashable, list[Branch]] = {}
        self._members: dict[Range, list[_Dealt]] = {}
        hands = range(len(self.deals.cards))
        self._whole = self._range([(hand, cards, FRESH) for hand in hands for cards in self._holdings(hand)])[
            1
        ]

    def _holdings(self, hand: int) -> list[tuple[int, ...]]:
        if not self.root.hand.rules.holdem:
            return [tuple(self.deals.cards[hand])] * self._count
        chosen = self._rng.choice(HOLDINGS[self.deals.classes[hand] == HOLDING_CLASSES], self._count)
        return list(map(tuple, self._rng.permuted(chosen, axis=1).tolist()))

    def _range(self, members: list[_Dealt]) -> tuple[float, Range]:
        counts = np.bincount([hand for hand, _, _ in members], minlength=len(self.deals.cards))
        self._members[held := Range({FRESH: counts / counts.max()})] = members
        return float(counts.max()), held

    def whole_range(self) -> Range:
        return self._whole

    def resampled(self) -> "Sample":
        return Sample(self.player, self.root, SCORED, self._stream + 1)

    def run(self, search: Callable[[], T], work: float = float("inf")) -> T:
        with self.player.seeded(int(self._rng.integers(2**63))):
            while True:
                carried, found = len(self.player.carried), super().run(search, work)
                if not self.player.undo_changes() and carried == len(self.player.carried):
                    return found
                self._forget()

    def branches(self, position: Position, held: Range) -> list[Branch]:
        if (key := (position.history, held)) not in self._known:
            actor, members = position.spot.actor, self._members[held]
            seats = [Seat(each.hand, actor, self.player.reserve) for each in (self.root, position)]
            taken: dict[Action, list[_Dealt]] = defaultdict(list)
            for hand, cards, state in members:
                if cards[0] not in position.board:
                    views: list[Any] = [seat.holding(cards) for seat in seats]
                    action, after = self.player.decide(state, views[0], views[1], self._rng.random)
                    taken[position.nearest(action)].append((hand, cards, after))
                    self.spend(100 + self.player.state_bytes(after) // 100)
            most = np.bincount([hand for hand, _, _ in members]).max()
            ranges = {action: self._range(rest) for action, rest in sorted(taken.items())}
            self._known[key] = [(action, count / most, rest) for action, (count, rest) in ranges.items()]
        return self._known[key]
