"""Equity after the flop, as the mean over every card to come of a hand's share at the showdown.

A hand's equities against 1 to 8 opponents are packed into one whole number: 7 bits for each of 2 to 8,
and 14 bits for heads-up above those. Whole numbers add up alike in any order, so a table that is built
board by board holds exactly what `count_equities` gives for one hand.
"""

import math

from pokermodel._compile import compiled
from pokermodel.cards.cards import DECK_SIZE, card_count, card_mask
from pokermodel.cards.strength import strength_counts

MOST_OPPONENTS = 8
_UNSEEN = 45
RIVER_HOLDINGS = _UNSEEN * (_UNSEEN - 1) // 2
_OUTS_WEIGHT = 0.6  # Chosen by comparing with sampled showdowns.

_BITS = 7
_WHOLE, _HEADS_UP_WHOLE = (1 << _BITS) - 1, (1 << 2 * _BITS) - 1
_HEADS_UP_SHIFT = _BITS * (MOST_OPPONENTS - 1)
# Every other field, which leaves each of them room for a sum.
_EVEN_FIELDS = sum(_WHOLE << _BITS * field for field in range(0, MOST_OPPONENTS - 1, 2))
_ODD_FIELDS = sum(_WHOLE << _BITS * field for field in range(1, MOST_OPPONENTS - 1, 2))

Sums = tuple[int, int, int]  # Of the even fields, the odd fields and the heads-up field.


def river_equity(ahead: int, tied: int, opponents: int) -> float:
    """The mean share of the pot for a hand that beats and ties so many holdings. It is exact heads-up.

    Opponents draw from one deck, so they are not independent. The chance that none is better lies between
    the figure for independent hands, and the figure if the better holdings were all those with an out.
    """
    if opponents == 1 or ahead + tied == 0:
        return (ahead + tied / 2) / RIVER_HOLDINGS if opponents else 1.0
    blanks = (1 + math.sqrt(1 + 8 * (ahead + tied))) / 2  # So many cards make `ahead + tied` holdings.
    independent = no_outs = none_tied = splits = 1.0
    for opponent in range(opponents):
        independent *= (ahead + tied) / RIVER_HOLDINGS
        for dealt in range(2 * opponent, 2 * opponent + 2):
            no_outs *= max(blanks - dealt, 0.0) / (_UNSEEN - dealt)
        none_tied *= ahead / (ahead + tied)
        splits += none_tied
    return (independent + _OUTS_WEIGHT * (no_outs - independent)) * splits / (opponents + 1)


def pack_river(ahead: int, tied: int) -> int:
    """`river_equity` for every number of opponents."""
    packed = int(river_equity(ahead, tied, 1) * _HEADS_UP_WHOLE + 0.5)
    for opponents in range(MOST_OPPONENTS, 1, -1):
        packed = packed << _BITS | int(river_equity(ahead, tied, opponents) * _WHOLE + 0.5)
    return packed


def unpack(packed: int, opponents: int) -> float:
    """The equity against 1 to 8 opponents."""
    heads_up = (packed >> _HEADS_UP_SHIFT) / _HEADS_UP_WHOLE
    if opponents == 1:
        return heads_up
    return min(heads_up, (packed >> _BITS * (opponents - 2) & _WHOLE) / _WHOLE)


def add_packed(sums: Sums, packed: int) -> Sums:
    even, odd, heads_up = sums
    return (
        even + (packed & _EVEN_FIELDS),
        odd + (packed & _ODD_FIELDS),
        heads_up + (packed >> _HEADS_UP_SHIFT),
    )


def packed_mean(sums: Sums, count: int) -> int:
    even, odd, heads_up = sums
    packed = (heads_up + count // 2) // count
    for field in range(MOST_OPPONENTS - 2, -1, -1):
        total = (odd if field % 2 else even) >> _BITS * field & _HEADS_UP_WHOLE
        packed = packed << _BITS | (total + count // 2) // count
    return packed


@compiled
def count_equities(hole: int, board: int) -> int:
    """The packed equities of two cards on a flop or a turn."""
    on_flop, flop_sums = card_count(board) == 3, (0, 0, 0)
    for turn in range(DECK_SIZE):
        if on_flop and card_mask(turn) & (hole + board):
            continue
        four, sums = board + on_flop * card_mask(turn), (0, 0, 0)
        for river in range(DECK_SIZE):
            if not card_mask(river) & (hole + four):
                ahead, tied, _ = strength_counts(hole, four + card_mask(river))
                sums = add_packed(sums, pack_river(ahead, tied))
        packed = packed_mean(sums, _UNSEEN + 1)
        if not on_flop:
            return packed
        flop_sums = add_packed(flop_sums, packed)
    return packed_mean(flop_sums, _UNSEEN + 2)
