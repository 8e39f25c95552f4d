"""The equity of decisions read from a file, with the meaning that it has in a simulation."""

from dataclasses import fields, replace
from functools import cached_property, lru_cache

from pokermodel._compile import compiled
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import mask_of
from pokermodel.cards.postflop import count_equities, river_equity, unpack
from pokermodel.cards.preflop import preflop_equity
from pokermodel.cards.strength import strength_counts
from pokermodel.game.actions import Kind
from pokermodel.game.deck import FULL_BOARD, board_size_on
from pokermodel.game.records import DecisionRecord, HandRecord

# A player often decides more than once on a street.
_packed_equities = lru_cache(maxsize=64)(count_equities)
_strength_counts = lru_cache(maxsize=64)(compiled(strength_counts))


class _KnownDecision(DecisionRecord):
    """Counting an equity on the flop takes longer than reading a hand, so it waits until it is asked for."""

    _position: tuple[tuple[int, ...], tuple[int, ...], int]

    @cached_property
    def equity(self) -> float:
        return _equity(*self._position)

    def __eq__(self, other: object) -> bool:
        """A dataclass would equal only its own class."""
        names = [field.name for field in fields(self)]
        return isinstance(other, DecisionRecord) and all(getattr(self, n) == getattr(other, n) for n in names)

    __hash__ = DecisionRecord.__hash__


def with_equities(hand: HandRecord) -> HandRecord:
    """The hand with each decision's equity against random cards, where the player's own are known."""
    decisions, opponents = list(hand.decisions), len(hand.players) - 1
    for number, decision in enumerate(decisions):
        cards = hand.players[decision.seat].cards
        if len(cards) == 2 and opponents < MOST_SEATS and len(hand.board) >= board_size_on(decision.street):
            known = decisions[number] = object.__new__(_KnownDecision)
            board = hand.board[: board_size_on(decision.street)]
            vars(known).update(vars(decision), _position=(cards, board, opponents))
            del vars(known)["equity"]
        opponents -= decision.kind == Kind.FOLD
    return replace(hand, decisions=tuple(decisions))


def _equity(cards: tuple[int, ...], board: tuple[int, ...], opponents: int) -> float:
    if not board:
        return preflop_equity(cards[0], cards[1], opponents + 1)
    if len(board) < FULL_BOARD:
        return unpack(_packed_equities(mask_of(cards), mask_of(board)), opponents)
    ahead, tied, _ = _strength_counts(mask_of(cards), mask_of(board))
    return river_equity(ahead, tied, opponents)
