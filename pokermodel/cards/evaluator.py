"""The value of the best five among five to seven cards: from 1 (7-5-4-3-2) to 7,462 (a royal flush).

It takes six table look-ups and no branch. `build_evaluator.py` explains the tables.
"""

from enum import IntEnum

from pokermodel._compile import prefetch
from pokermodel.cards.build_evaluator import BUCKET_BITS, FLUSH_SHIFT, SLOT_BITS
from pokermodel.cards.cards import suit_ranks
from pokermodel.cards.stored_tables import load_tables

_TABLES = load_tables("evaluator")
_SUIT_KEYS, _OFFSETS, _VALUES = _TABLES["suit_keys"], _TABLES["offsets"], _TABLES["values"]
_BUCKET_MASK = (1 << BUCKET_BITS) - 1
_SLOT_MASK = (1 << SLOT_BITS) - 1


class Category(IntEnum):
    """The kinds of poker hand, weakest first."""

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8


_CATEGORIES = tuple(Category)
_LEAST_VALUES = (1, 1278, 4138, 4996, 5854, 5864, 7141, 7297, 7453)


def suit_key(ranks: int) -> int:
    """What the ranks held in one suit add to a hand's key."""
    return int(_SUIT_KEYS[ranks])


def key_of(mask: int) -> int:
    """The key of a set of cards."""
    return (
        suit_key(suit_ranks(mask, 0))
        + suit_key(suit_ranks(mask, 1))
        + suit_key(suit_ranks(mask, 2))
        + suit_key(suit_ranks(mask, 3))
    )


def _slot(key: int) -> int:
    return ((key >> BUCKET_BITS) + int(_OFFSETS[key & _BUCKET_MASK])) & _SLOT_MASK


def rank_value(key: int) -> int:
    """The value of a hand if suits did not count."""
    return int(_VALUES[_slot(key)])


def prefetch_value(key: int) -> None:
    """Start fetching a value that will be needed soon. The table is too large for the nearest cache."""
    prefetch(_VALUES, _slot(key))


def flush_value(key: int) -> int:
    """The value of a hand's flush, or 0."""
    return key >> FLUSH_SHIFT


def value_of(key: int) -> int:
    return max(flush_value(key), rank_value(key))


def evaluate(mask: int) -> int:
    """The value of a set of five to seven cards, which is not checked. The higher value wins."""
    return value_of(key_of(mask))


def category(value: int) -> Category:
    """The kind of hand that has this value."""
    index = -1
    for least in _LEAST_VALUES:
        index += value >= least
    return _CATEGORIES[max(index, 0)]
