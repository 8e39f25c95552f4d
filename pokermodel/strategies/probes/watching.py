"""A view and a strategy that note what is read from them. What is never read cannot change the play."""

from collections.abc import Hashable
from typing import Any

from pokermodel.game.hand import Hand
from pokermodel.strategies.probes.warm_up import number_agents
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


class Unwritten:
    """Stands in a strategy's class for a field that it writes, and notes a read before the write."""

    def __init__(self, name: str, initial: list[Any], carried: set[str]) -> None:
        self._name, self._initial, self._carried = name, initial, carried

    def __get__(self, strategy: object, kind: type) -> Any:
        if strategy is not None:
            self._carried.add(self._name)
        if not self._initial:
            raise AttributeError(f"{kind.__name__!r} object has no attribute {self._name!r}")
        return self._initial[0]
