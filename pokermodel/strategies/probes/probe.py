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

from pokermodel.base.errors import StrategyError
from pokermodel.base.rng import subkey
from pokermodel.game.actions import Action
from pokermodel.game.hand import NO_CARD, Hand
from pokermodel.game.position import Position
from pokermodel.solving.behaviour import FRESH, Behaviour, Branch, Reach, TooLargeError
from pokermodel.solving.deals import Vector, deals_of, holding_deals
from pokermodel.strategies.probes.draws import DrawTree, Trials
from pokermodel.strategies.probes.player import AskedPlayer, number_agents
from pokermodel.strategies.view import PlainView, View

_NUMBERS = frozenset({"equity", "rank", "strength"})
BY_CLASS = _NUMBERS | {"equity_against", "strength_against"}  # The same for a whole class of hands.
BY_CARDS = BY_CLASS | {"cards"}
# What follows from the two bets and the board, however they came about.
BY_SPOT = frozenset(
    {"seat", "call", "pot", "pot_odds", "stack", "bankroll", "bet", "can_call", "can_raise", "min_raise"}
    | {"max_raise", "street", "board", "opponents", "players", "rules", "first_observer"}
)


class SeatAtTurn:
    """One seat at one position. It has the real view, and keeps the public values that are read from it."""

    def __init__(self, hand: Hand, seat: int, reserve: int) -> None:
        self.view = PlainView(seat=seat, _reserve=reserve)
        self.view._hand = hand = Hand.from_buffer_copy(hand)
        number_agents(hand, seat)
        self.board = tuple(hand.board[index] for index in range(hand.board_size))
        self.public: dict[str, Any] = {}

    def holding(self, cards: tuple[int, ...]) -> View:
        view = PlainView(seat=self.view.seat, _reserve=self.view._reserve, cards=cards)
        view._hand = self.view._hand
        return view

    def key(self, names: list[str]) -> Hashable:
        """What these names show. A name that is not known to be simple may show anything."""
        key: list[Any] = []
        for name in names:
            if name in BY_SPOT or name == "raises":
                value = self.public[name] = getattr(self.view, name)
                key.append(value if isinstance(value, int | float) else bytes(value))
            else:
                key.append(bytes(self.view.moves))
        return tuple(key)


class Reads:
    """The names read from views: in all, and those of the cards since `cards` was last cleared."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.cards: set[str] = set()
        self.card_values: dict[Hashable, float] = {}


class WatchedView:
    """Stands in for a `View`. A public value is noted once, and is a plain attribute from then on."""

    __slots__ = ("__dict__", "_cards", "_reads", "_seat")

    def __init__(self, seat: SeatAtTurn, cards: tuple[int, ...], reads: Reads) -> None:
        self._seat, self._cards, self._reads = seat, cards, reads
        vars(self).update(seat.public)

    def __getattr__(self, name: str) -> Any:
        seat, reads = self._seat, self._reads
        if name in _NUMBERS:
            reads.cards.add(name)
            key = name, self._cards, seat.board
            if key not in reads.card_values:
                reads.card_values[key] = getattr(seat.holding(self._cards), name)
            return reads.card_values[key]
        value = getattr(seat.holding(self._cards), name)
        if name not in BY_CARDS:
            reads.names.add(name)
        if name not in BY_SPOT and name not in ("raises", "moves"):
            reads.cards.add(name)
        return value

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return View

    def __repr__(self) -> str:
        return View.__repr__(self)  # type: ignore[arg-type]

    def __str__(self) -> str:
        return View.__str__(self)  # type: ignore[arg-type]

    def __deepcopy__(self, copies: Any) -> "WatchedView":
        return self


T = TypeVar("T")
Outcomes: TypeAlias = dict[tuple[Action, int], Any]  # The chance of each request and next state.
_Found: TypeAlias = dict[Action, dict[int, Vector]]  # The range after each action, by state.
_EVERY_HAND = -1
_ORDERS = 3  # A state also says how its two cards lie: not yet looked at, high first, or low first.
_SMALL_DECK_SAMPLES = 16_384  # For each question with one street. Two streets have far more questions.
_CHEAP_BYTES = 20_000  # Larger shared fields are checked for changes ever more rarely.


class _ReadMoreError(Exception):
    """The strategy has read something that the search so far took no account of."""


class Probe(Behaviour):
    """The behaviour of a strategy. With `fractions` its chances are Fractions."""

    def __init__(
        self,
        player: AskedPlayer,
        root: Position,
        *,
        fractions: bool = False,
        samples: int = 16,
        stream: int = 0,
    ) -> None:
        self._seed = 2 * player.warm_up.seed + stream
        self._draws, self._trials = DrawTree(fractions=fractions), Trials(self._seed)
        super().__init__(root, deals_of(root.hand.rules, (lambda chance: chance) if fractions else float))
        self.player, self.reads = player, Reads()
        self._samples, self._runs, self._questions = samples, 0, 0
        self.is_followed = True  # Whether every draw was, so that no chance is from trying real numbers.
        self._at_deal = [SeatAtTurn(root.hand, seat, player.reserve) for seat in range(2)]
        self._names: list[str] = []
        self._noted: Hashable = None
        self._answers: dict[Hashable, dict[int, Outcomes]] = {}
        self._to_repeat: list[tuple[Outcomes, SeatAtTurn, int, int]] = []
        self._by_moves = self._by_raises = False

    def resampled(self) -> "Probe":
        other = Probe(self.player, self.root, samples=self._samples, stream=1)
        other.deals, other.exact = self.deals, False
        other._trials.jagged = self._trials.jagged
        return other

    def key(self, position: Position) -> Hashable:
        if self._by_moves:
            return position.history
        return (position.spot, position.board, position.raise_count if self._by_raises else 0)

    def run(self, search: Callable[[], T], work: float = float("inf")) -> T:
        def checked() -> T:
            asked, found = self._questions, search()
            if self._questions > asked:
                self._check_all()
                for question in self._to_repeat:
                    self._ask_again(*question)
            return found

        self._runs += 1
        with self.player.seeded(subkey(self._seed % 2**63, self._runs)):
            self.player.has_drawn()
            while True:
                try:
                    return super().run(checked, work)
                except _ReadMoreError:
                    work = self.work_left
                except TooLargeError:  # The answers so far are kept for a smaller search.
                    with suppress(_ReadMoreError):
                        self._check_all()
                    raise

    def branches(self, position: Position, held: Reach) -> list[Branch]:
        seat = SeatAtTurn(position.hand, position.spot.actor, self.player.reserve)
        seen = seat.key(self._names)
        found: _Found = defaultdict(dict)
        for state, weights in held.parts.items():
            key = seen, position.board, state, self.player.deals and state == FRESH and position.spot.actor
            answers = self._answers.setdefault(key, {})
            if _EVERY_HAND not in answers:
                self._hand_by_hand(seat, position, state, weights, answers, found)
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
        seat: SeatAtTurn,
        position: Position,
        state: int,
        weights: Vector,
        answers: dict[int, Outcomes],
        found: _Found,
    ) -> None:
        """Add each hand's answers to those found, unless the first shows that the cards do not matter."""
        for hand in np.flatnonzero(weights).tolist():
            if self.deals.cards[hand][0] in position.board:
                continue
            if hand not in answers:
                self._answer(seat, state, hand, answers)
            if _EVERY_HAND in answers:
                return
            for (action, after), chance in answers[hand].items():
                parts = found[position.nearest(action)]
                if after not in parts:
                    parts[after] = 0 * weights
                parts[after][hand] += chance * weights[hand]
            self.spend(1 + 2 * len(answers[hand]))

    def _same_for_all(self, position: Position, held: Reach, outcomes: Outcomes) -> list[Branch]:
        """An answer that does not depend on the cards leaves the range as it was."""
        chances: dict[Action, Any] = {}
        for (asked, _), chance in outcomes.items():
            action = position.nearest(asked)
            chances[action] = chances.get(action, 0) + chance
        _, after = next(iter(outcomes))
        if after not in held.recalling:
            held.recalling[after] = self.shared({after: held.weights})[1]
        return [(action, chance, held.recalling[after]) for action, chance in sorted(chances.items())]

    def _answer(self, seat: SeatAtTurn, state: int, hand: int, answers: dict[int, Outcomes]) -> None:
        """Ask about one hand, and note the answer for every hand that it must also hold for."""
        self.reads.cards.clear()
        outcomes = self._ask(seat, state, hand)
        by_suits = bool(self.reads.cards - BY_CLASS)
        if by_suits and state % _ORDERS == 0 and self.deals.cards[hand][1] != NO_CARD:
            if len(self.deals.cards) == len(self.deals.names):
                self.deals = holding_deals()
                raise self._restart()
            high, low = (self._ask(seat, state + order, hand) for order in (1, 2))
            if {(action, after - 2): chance for (action, after), chance in low.items()} != outcomes:
                outcomes = {result: chance / 2 for result, chance in (high | low).items()}
        if not self.reads.cards:
            answers[_EVERY_HAND] = outcomes
        elif by_suits or len(self.deals.cards) == len(self.deals.names):
            answers[hand] = outcomes
        else:
            same = np.flatnonzero(self.deals.classes == self.deals.classes[hand]).tolist()
            answers.update(dict.fromkeys(same, outcomes))

    def _ask(self, seat: SeatAtTurn, state: int, hand: int) -> Outcomes:
        outcomes = self._outcomes(seat, state, hand)
        self._check_reads()
        self._questions += 1
        if not self.player.trusted and (self._questions < 500 or self._questions % 16 == 0):
            if self._questions.bit_count() == 1 or not self._to_repeat:
                self._to_repeat.append((outcomes, seat, state, hand))
                self._check_all()  # A draw from a generator still shows, however late this comes.
            elif self.player.shared_bytes < _CHEAP_BYTES and self.player.undo_changes():
                raise self._restart()
            self._ask_again(outcomes, seat, state, hand)
        return outcomes

    def _check_reads(self) -> None:
        noted = len(self.reads.names), len(self.player.written), len(self.player.carried)
        if noted != self._noted:
            self._noted = noted
            raise self._restart()

    def _check_all(self) -> None:
        """The slower checks too: whether it has changed a field in place, or drawn from a generator."""
        if not self.player.trusted and not self._trials.drew_elsewhere and self.player.has_drawn():
            self.is_followed, self._trials.drew_elsewhere = False, self.player.has_drawn
            raise self._restart()
        if self.player.undo_changes():
            raise self._restart()
        self._check_reads()

    def _ask_again(self, outcomes: Outcomes, seat: SeatAtTurn, state: int, hand: int) -> None:
        if self._trials.sampled:
            return
        gaps: dict[Action, Any] = defaultdict(int)
        for sign, answers in ((1, outcomes), (-1, self._outcomes(seat, state, hand))):
            for (action, _), chance in answers.items():
                gaps[action] += sign * chance
        if not self._trials.sampled and any(abs(gap) > 1e-8 for gap in gaps.values()):
            self._check_all()
            raise self.player.unsteady()

    def _outcomes(self, seat: SeatAtTurn, state: int, hand: int) -> Outcomes:
        fields, order = divmod(state, _ORDERS)
        cards = tuple(self.deals.cards[hand])[:: -1 if order == 2 else 1]
        dealt = WatchedView(self._at_deal[seat.view.seat], cards, self.reads) if fields == FRESH else None
        decide = partial(self.player.decide, fields, dealt, WatchedView(seat, cards, self.reads))
        if self.is_followed:
            results = self._followed(decide)
        else:
            try:
                results = self._trials.outcomes(decide, self._sample_count)
            except StrategyError:
                self._check_all()
                raise
            # What it carries from a real draw stands for a whole range of draws.
            self.exact &= not self._trials.sampled and fields <= FRESH
            results = [(result, self._draws.number(chance)) for result, chance in results]
        outcomes: Outcomes = {}
        for (action, after), chance in results:
            key = action, after * _ORDERS + order
            outcomes[key] = outcomes.get(key, 0) + chance
        self.spend(
            10 + len(results) * (40 + self.player.state_bytes(fields) // 25 if self.player.carried else 15)
        )
        return outcomes

    def _followed(self, decide: Callable[[Any], tuple[Action, int]]) -> list[Any]:
        with suppress(StrategyError, TypeError):  # A real fault comes up again with real numbers.
            return list(self._draws.outcomes(decide))
        self._draws.refusal = ""
        self._check_all()  # It may only have missed a field that was not yet carried.
        self.is_followed = False
        raise self._restart()

    def _sample_count(self) -> int:
        """More, where one answer serves many holdings."""
        if not self.root.hand.rules.holdem:
            return _SMALL_DECK_SAMPLES // self.root.hand.rules.streets**4
        return self._samples * (1 if self.reads.cards - BY_CLASS else 8 if self.reads.cards else 64)

    def _restart(self) -> _ReadMoreError:
        self._names = sorted(self.reads.names)
        self._by_raises = "raises" in self._names
        self._by_moves = bool(self.reads.names - BY_SPOT - {"raises"})
        self._answers.clear()
        self._to_repeat.clear()
        self._ranges.clear()
        return _ReadMoreError()
