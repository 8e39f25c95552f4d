"""Exact hand strength after the flop: how a hand stands now against all that one opponent could hold.

Holdings of the same two ranks differ only in which of their cards are of the board's longest suit, so 91
pairs of ranks stand for the thousand holdings.
"""

from pokermodel.cards.cards import FULL_DECK, LANE_BITS, card_count, suit_ranks
from pokermodel.cards.evaluator import evaluate, flush_value, key_of, rank_value, suit_key

_DEUCES = sum(1 << LANE_BITS * suit for suit in range(4))


def _flush_suit(board_mask: int) -> int:
    """The suit in which a player could have a flush, or -1."""
    for suit in range(4):
        if card_count(suit_ranks(board_mask, suit)) >= 3:
            return suit
    return -1


def _of_rank(mask: int, rank: int) -> int:
    return card_count(mask & (_DEUCES << rank))


def _count_by_ranks(value: int, board_key: int, cards: int) -> tuple[int, int]:
    """How many pairs from `cards` a value beats and ties, when none of the cards helps a flush."""
    ahead = tied = 0
    for high in range(13):
        highs = _of_rank(cards, high)
        key = board_key + suit_key(1 << high)
        for low in range(high + 1):
            holdings = highs * (highs - 1) // 2 if low == high else highs * _of_rank(cards, low)
            other = max(flush_value(board_key), rank_value(key + suit_key(1 << low)))
            ahead += holdings * (value > other)
            tied += holdings * (value == other)
    return ahead, tied


def _count_with_suit(value: int, board_mask: int, unseen: int, suit: int) -> tuple[int, int]:
    """How many of the holdings with a card of the flush suit a value beats and ties."""
    on_board, suited = suit_ranks(board_mask, suit), suit_ranks(unseen, suit)
    plain = unseen - (suited << (LANE_BITS * suit))
    other_suits_key = key_of(board_mask) - suit_key(on_board)
    ahead = tied = 0
    for first in range(13):
        if not suited >> first & 1:
            continue
        with_first = on_board | 1 << first
        key = other_suits_key + suit_key(with_first)
        for second in range(13):
            holdings = _of_rank(plain, second)
            unsuited = rank_value(key + suit_key(1 << second))
            other = max(flush_value(key), unsuited)
            ahead += holdings * (value > other)
            tied += holdings * (value == other)
            if second < first and suited >> second & 1:
                other = max(flush_value(suit_key(with_first | 1 << second)), unsuited)
                ahead += value > other
                tied += value == other
    return ahead, tied


def strength_counts(hole_mask: int, board_mask: int) -> tuple[int, int, int]:
    """The numbers of holdings that a hand is ahead of, tied with and behind, on three to five board cards."""
    value = evaluate(hole_mask + board_mask)
    unseen = plain = FULL_DECK - hole_mask - board_mask
    ahead = tied = 0
    suit = _flush_suit(board_mask)
    if suit >= 0:
        ahead, tied = _count_with_suit(value, board_mask, unseen, suit)
        plain -= suit_ranks(unseen, suit) << (LANE_BITS * suit)
    also_ahead, also_tied = _count_by_ranks(value, key_of(board_mask), plain)
    ahead += also_ahead
    tied += also_tied
    cards = card_count(unseen)
    return ahead, tied, cards * (cards - 1) // 2 - ahead - tied
