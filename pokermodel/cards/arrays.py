"""Evaluating many hands at once."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokermodel._compile import compiled, stoppable_pool
from pokermodel.base.errors import InputError, quote
from pokermodel.base.slices import usable_cores
from pokermodel.cards.cards import DECK_SIZE, card_count, card_mask
from pokermodel.cards.evaluator import key_of, value_of

_BLOCK = 256
_ROWS_WORTH_A_THREAD = 200_000
# Padded with empty sets, so that a byte can be looked up before it is known to be a card.
_BYTE = np.uint64(255)
_PADDED_MASKS = np.array([card_mask(card) if card < DECK_SIZE else 0 for card in range(256)], np.int64)


@compiled
def _evaluate_rows(hands: NDArray[Any], values: NDArray[np.int16]) -> int:
    """Fill in the values. Returns the first row that is not a set of different cards, or else their number.

    A block's keys come first and then its values, since the processor overlaps more look-ups in short loops.
    """
    size, keys = hands.shape[1], np.empty(_BLOCK, np.int64)
    for start in range(0, len(hands), _BLOCK):
        block, found = hands[start : start + _BLOCK], values[start : start + _BLOCK]
        for row in range(len(block)):
            mask = 0
            for column in range(7):  # A constant length lets the compiler unroll it.
                if column < 5 or column < size:
                    mask |= int(_PADDED_MASKS[min(np.uint64(block[row, column]), _BYTE)])
            if card_count(mask) != size:
                return start + row
            keys[row] = key_of(mask)
        for row in range(len(block)):
            found[row] = value_of(int(keys[row]))
    return len(hands)


def _evaluate_on_all_cores(hands: NDArray[Any], values: NDArray[np.int16]) -> int:
    """As `_evaluate_rows`, with a part of the rows for each core."""
    parts = min(usable_cores(), len(hands) // _ROWS_WORTH_A_THREAD)
    if parts < 2:
        return _evaluate_rows(hands, values)
    bounds = list(pairwise(len(hands) * part // parts for part in range(parts + 1)))

    def first_bad_row(start: int, end: int) -> int:
        row = start + _evaluate_rows(hands[start:end], values[start:end])
        return row if row < end else len(hands)

    with stoppable_pool(parts - 1) as pool:
        others = [pool.submit(first_bad_row, *each) for each in bounds[1:]]
        return min(first_bad_row(*bounds[0]), *(other.result() for other in others))


def evaluate_hands(hands: ArrayLike) -> NDArray[np.int16]:
    """The value of each row of five to seven cards, from 1 to 7,462. The higher value wins.

    >>> from pokermodel.cards import parse_cards
    >>> evaluate_hands([parse_cards("As Ks Qs Js Ts"), parse_cards("7c 5d 4d 3d 2d")]).tolist()
    [7462, 1]
    """
    try:
        cards = np.asarray(hands)
    except ValueError:
        raise InputError("Every hand must have the same number of cards.") from None
    if cards.ndim != 2 or not 5 <= cards.shape[1] <= 7:
        raise InputError(f"Give a row of five to seven cards for each hand, not the shape {cards.shape}.")
    if cards.dtype.kind not in "iu":
        raise InputError(f"Cards are whole numbers from 0 to 51, not {cards.dtype}. parse_cards reads text.")
    values = np.empty(len(cards), np.int16)
    row = _evaluate_on_all_cores(np.ascontiguousarray(cards, cards.dtype.newbyteorder("=")), values)
    if row < len(cards):
        raise InputError(f"Row {row}, {quote(cards[row].tolist())}, must be different cards from 0 to 51.")
    return values
