"""A strategy's chances of each action in any position, found by asking it.

The probe starts by assuming that the strategy reads nothing: neither its cards, nor the moves, nor what it
noted earlier in the hand. An answer then serves every position that looks the same in what was read. Each
time that the strategy reads more, the search starts again with finer distinctions.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np

from pokermodel.base.errors import InputError, StrategyError
from pokermodel.game.actions import Action
from pokermodel.game.hand import NO_CARD, Hand
from pokermodel.game.position import Position
from pokermodel.solving.deals import Vector, deals_of, holding_deals
from pokermodel.solving.policy import FRESH, Branch, Policy, Range
from pokermodel.strategies.probes.draws import DrawTree
from pokermodel.strategies.probes.player import INSTEAD, Player
from pokermodel.strategies.probes.trials import Trials
from pokermodel.strategies.probes.watching import BY_CLASS, BY_SPOT, Reads, Seat, WatchedView
from pokermodel.strategies.strategy import Strategy

T = TypeVar("T")
Outcomes: TypeAlias = dict[tuple[Action, int], Any]  # The chance of each request and next state of mind.
_Found: TypeAlias = dict[Action, dict[int, Vector]]  # The range after each action, by state of mind.
_EVERY_HAND = -1
_ORDERS = 3  # A state of mind also says how its two cards lie: not yet looked at, high first, or low first.
_RESERVES = (1, 900, 10**12)
_AGENTS = ((1, 0), (2, 5), (999, 998))  # Others who might sit in the two seats.


class _ReadMoreError(Exception):
    """The strategy has read something that the search so far took no account of."""


def _with_agents(hand: Hand, agents: tuple[int, ...]) -> Hand:
    seated = Hand.from_buffer_copy(hand) if agents else hand
    for seat, agent in enumerate(agents):
        seated.players[seat].agent = agent
    return seated


class Probe(Policy):
    """The policy of a strategy. With `fractions` its chances are Fractions, and nothing is sampled."""

    def __init__(
        self, strategy: Strategy, root: Position, *, fractions: bool = False, samples: int = 16, seed: int = 0
    ) -> None:
        self._draws, self._trials = DrawTree(fractions=fractions), Trials(seed)
        super().__init__(root, deals_of(root.hand.rules, (lambda chance: chance) if fractions else float))
        self.player, self.reads = Player(strategy, root.hand.rules), Reads()
        self._fractions, self._samples, self._seed = fractions, samples, seed
        self._following, self._questions = True, 0
        self._at_deal = [Seat(root.hand, seat) for seat in range(2)]
        self._names: list[str] = []
        self._noted: Hashable = None
        self._answers: dict[Hashable, dict[int, Outcomes]] = {}
        self._by_moves = self._by_raises = False

    def resampled(self) -> "Probe":
        other = Probe(self.player.prototype, self.root, samples=self._samples, seed=self._seed + 1)
        other.deals, other.exact = self.deals, False
        other._trials.jagged = self._trials.jagged
        return other

    def key(self, position: Position) -> Hashable:
        if self._by_moves:
            return position.history
        return (position.spot, position.board, position.raise_count if self._by_raises else 0)

    def run(self, search: Callable[[], T], work: float = float("inf")) -> T:
        try:
            while True:
                with suppress(_ReadMoreError):
                    return super().run(search, work)
                work = self.work_left
        finally:
            self.player.check_unchanged()

    def branches(self, position: Position, held: Range) -> list[Branch]:
        seat = Seat(position.hand, position.spot.actor)
        seen = seat.key(self._names)
        found: _Found = defaultdict(dict)
        for mind, weights in held.parts.items():
            key = seen, position.board, mind, self.player.deals and mind == FRESH and position.spot.actor
            answers = self._answers.setdefault(key, {})
            if _EVERY_HAND not in answers:
                self._hand_by_hand(seat, position, mind, weights, answers, found)
            self.spend(150 if self._by_moves else 20)
            outcomes = answers.get(_EVERY_HAND, {})
            if len(held.parts) == 1 == len({after for _, after in outcomes}):
                return self._same_for_all(position, held, outcomes)
            for (action, after), chance in outcomes.items():
                parts = found[position.nearest(action)]
                parts[after] = parts.get(after, 0) + chance * weights
            self.spend(4 * len(outcomes))
        return [(action, *self.shared(parts)) for action, parts in sorted(found.items())]

    def _hand_by_hand(
        self,
        seat: Seat,
        position: Position,
        mind: int,
        weights: Vector,
        answers: dict[int, Outcomes],
        found: _Found,
    ) -> None:
        """Add each hand's answers to those found, unless the first shows that the cards do not matter."""
        for hand in np.flatnonzero(weights).tolist():
            if self.deals.cards[hand][0] in position.board:
                continue
            if hand not in answers:
                self._answer(seat, mind, hand, answers)
            if _EVERY_HAND in answers:
                return
            for (action, after), chance in answers[hand].items():
                parts = found[position.nearest(action)]
                if after not in parts:
                    parts[after] = 0 * weights
                parts[after][hand] += chance * weights[hand]
            self.spend(1 + 2 * len(answers[hand]))

    def _same_for_all(self, position: Position, held: Range, outcomes: Outcomes) -> list[Branch]:
        """An answer that does not depend on the cards leaves the range as it was."""
        chances: dict[Action, Any] = {}
        for (asked, _), chance in outcomes.items():
            action = position.nearest(asked)
            chances[action] = chances.get(action, 0) + chance
        _, after = next(iter(outcomes))
        if after not in held.recalling:
            held.recalling[after] = self.shared({after: held.weights})[1]
        return [(action, chance, held.recalling[after]) for action, chance in sorted(chances.items())]

    def _answer(self, seat: Seat, mind: int, hand: int, answers: dict[int, Outcomes]) -> None:
        """Ask about one hand, and note the answer for every hand that it must also hold for."""
        self.reads.cards.clear()
        outcomes = self._ask(seat, mind, hand)
        by_suits = bool(self.reads.cards - BY_CLASS)
        if by_suits and mind % _ORDERS == 0 and self.deals.cards[hand][1] != NO_CARD:
            if len(self.deals.cards) == len(self.deals.names):
                self.deals = holding_deals()
                raise self._restart()
            high, low = (self._ask(seat, mind + order, hand) for order in (1, 2))
            if {(action, after - 2): chance for (action, after), chance in low.items()} != outcomes:
                outcomes = {result: chance / 2 for result, chance in (high | low).items()}
        if not self.reads.cards:
            answers[_EVERY_HAND] = outcomes
        elif by_suits or len(self.deals.cards) == len(self.deals.names):
            answers[hand] = outcomes
        else:
            same = np.flatnonzero(self.deals.classes == self.deals.classes[hand]).tolist()
            answers.update(dict.fromkeys(same, outcomes))

    def _ask(self, seat: Seat, mind: int, hand: int) -> Outcomes:
        outcomes, player = self._outcomes(seat, self._at_deal[seat.view.seat], mind, hand), self.player
        self._check_reads()
        self._questions += 1
        if not player.trusted and not self._trials.sampled:
            if self._questions.bit_count() == 1:
                player.check_unchanged()
            is_due = self._questions < 500 or self._questions % 16 == 0
            if is_due and self._differs(outcomes, seat, mind, hand, reserve=0):
                raise player.unsteady("it gives one question two answers")
            if "bankroll" in self.reads.names and any(
                self._differs(outcomes, seat, mind, hand, reserve) for reserve in _RESERVES
            ):
                raise InputError(f"{player.prototype!r} plays by its bankroll, which varies. {INSTEAD}")
            asks_who = "players" in self.reads.names and (is_due or "agent" in player.reach.names)
            if asks_who and any(self._differs(outcomes, seat, mind, hand, 0, who) for who in _AGENTS):
                raise InputError(f"{player.prototype!r} plays by who is seated, which varies. {INSTEAD}")
        return outcomes

    def _check_reads(self) -> None:
        noted = len(self.reads.names), len(self.player.written), len(self.player.carried)
        if noted != self._noted:
            self._noted = noted
            raise self._restart()

    def _differs(
        self, outcomes: Outcomes, seat: Seat, mind: int, hand: int, reserve: int, agents: tuple[int, ...] = ()
    ) -> bool:
        publics = (_with_agents(public, agents) for public in (seat.view._hand, self.root.hand))
        seats = (Seat(public, seat.view.seat, reserve) for public in publics)
        gaps: dict[Action, Any] = defaultdict(int)
        for sign, answers in ((1, outcomes), (-1, self._outcomes(*seats, mind, hand))):  # type: ignore[call-arg, arg-type]
            for (action, _), chance in answers.items():
                gaps[action] += sign * chance
        return not self._trials.sampled and any(abs(gap) > 1e-8 for gap in gaps.values())

    def _outcomes(self, seat: Seat, at_deal: Seat, mind: int, hand: int) -> Outcomes:
        state, order = divmod(mind, _ORDERS)
        cards = tuple(self.deals.cards[hand])[:: -1 if order == 2 else 1]
        dealt = WatchedView(at_deal, cards, self.reads) if state == FRESH else None
        decide = partial(self.player.decide, state, dealt, WatchedView(seat, cards, self.reads))
        if self._following:
            results = self._followed(decide)
        else:
            try:
                results = self._trials.outcomes(decide, self._sample_count)
            except StrategyError:
                self._check_reads()
                raise
            # What it carries from a real draw stands for a whole range of draws.
            self.exact &= not self._trials.sampled and state <= FRESH
        outcomes: Outcomes = {}
        for (action, after), chance in results:
            key = action, after * _ORDERS + order
            outcomes[key] = outcomes.get(key, 0) + chance
        self.spend(10 + len(results) * (40 if self.player.carried else 15))
        return outcomes

    def _followed(self, decide: Callable[[Any], tuple[Action, int]]) -> list[Any]:
        try:
            return list(self._draws.outcomes(decide))
        except (StrategyError, TypeError) as error:
            reason = self._draws.refusal or error.__cause__ or error
        self._check_reads()  # It may only have missed a field that was not yet carried.
        if self._fractions:
            decide(lambda: 0.5)  # A real fault comes up again with real numbers.
            raise InputError(
                f"Cannot follow the chances of {self.player.prototype!r} exactly: {reason}. {INSTEAD}"
            )
        self._following = False
        raise self._restart()

    def _sample_count(self) -> int:
        """More, where one answer serves many holdings."""
        return self._samples * (1 if self.reads.cards - BY_CLASS else 8 if self.reads.cards else 64)

    def _restart(self) -> _ReadMoreError:
        self._names = sorted(self.reads.names)
        self._by_raises = "raises" in self._names
        self._by_moves = bool(self.reads.names - BY_SPOT - {"raises"})
        self._answers.clear()
        self._ranges.clear()
        return _ReadMoreError()
