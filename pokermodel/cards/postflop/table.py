"""Where a hand's packed equities lie in the table.

A suit is *live* if a flush in it is still possible. Equity depends on no other suit, so boards that differ
only in those, or in the names of suits, share a row. In a row, a card counts by its rank and its suit's
group: 0 for all dead suits, and 1, 2 or 3 for each live one.

The table is one array: the number of rows, their boards' keys in order, their starts, and then the rows.
"""

from typing import Any

from pokermodel.cards.cards import RANKS, card_count, suit_ranks
from pokermodel.cards.evaluator import key_of

_RANK_COUNT = len(RANKS)
_RANKS_BITS = 34  # The part of the evaluator's key that tells which ranks five cards have.
_SIZE_SHIFT = _RANKS_BITS + 2 * _RANK_COUNT


def classify(board: int) -> tuple[int, int]:
    """A board's key, and its suits' groups in two bits each."""
    size = card_count(board)
    key, groups = size << _SIZE_SHIFT | key_of(board) & ((1 << _RANKS_BITS) - 1), 0
    for suit in range(4):
        own, group = _live_ranks(board, suit, size), 0
        for other in range(4):
            group += _live_ranks(board, other, size) * 4 + other >= own * 4 + suit
        group *= own > 0
        groups |= group << 2 * suit
        # A third live suit holds the one rank that is left.
        key |= (own * (group == 1) | own * (group == 2) << _RANK_COUNT) << _RANKS_BITS
    return key, groups


def _live_ranks(board: int, suit: int, size: int) -> int:
    ranks = suit_ranks(board, suit)
    return ranks * (card_count(ranks) >= size - 2)


def row_length(groups: int) -> int:
    kinds = _RANK_COUNT * (1 + max(groups & 3, groups >> 2 & 3, groups >> 4 & 3, groups >> 6))
    return kinds * (kinds + 1) // 2


def row_start(table: Any, key: int) -> int:
    """A binary search, written so that it compiles without branches."""
    rows = int(table[0])
    place, left = 1, rows
    while left > 1:
        half = left >> 1
        place += half * int(table[place + half] <= key)
        left -= half
    return int(table[place + rows])


def place_in_row(first: int, second: int, groups: int) -> int:
    one = (groups >> 2 * (first & 3) & 3) * _RANK_COUNT + (first >> 2)
    other = (groups >> 2 * (second & 3) & 3) * _RANK_COUNT + (second >> 2)
    high = max(one, other)
    return (high * (high + 1) >> 1) + min(one, other)


def look_up(table: Any, first: int, second: int, board: int) -> int:
    """The packed equities of two cards on a flop or a turn."""
    key, groups = classify(board)
    return int(table[row_start(table, key) + place_in_row(first, second, groups)])
