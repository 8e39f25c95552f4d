"""Evaluating many hands at once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokermodel._compile import compiled
from pokermodel._errors import InputError, quote
from pokermodel.cards._cards import DECK_SIZE, card_count, card_mask
from pokermodel.cards._evaluator import evaluate

# Padded to 64 entries, so that any number can be looked up before it is known to be a card.
_PADDED_MASKS = np.array([card_mask(card) if card < DECK_SIZE else 0 for card in range(64)], np.int64)


@compiled
def _evaluate_rows(hands: NDArray[Any], values: NDArray[np.int16]) -> None:
    """Write each row's value, or 0 if it is not a set of different cards."""
    size = hands.shape[1]
    for row in range(len(hands)):
        mask = bits = np.int64(0)
        for column in range(size):
            card = np.int64(hands[row, column])
            mask |= _PADDED_MASKS[card & 63]
            bits |= card
        values[row] = evaluate(int(mask)) * ((card_count(int(mask)) == size) & (bits >> 6 == 0))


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
    _evaluate_rows(np.ascontiguousarray(cards, cards.dtype.newbyteorder("=")), values)
    if not values.all():
        row = int(values.argmin())
        raise InputError(f"Row {row}, {quote(cards[row].tolist())}, must be different cards from 0 to 51.")
    return values
