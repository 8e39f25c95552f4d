"""The value of the best five among five to seven cards: from 1 (7-5-4-3-2) to 7,462 (a royal flush).

It takes six table look-ups and no branch.
"""

import random
from collections import Counter, defaultdict
from enum import IntEnum
from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokermodel._compile import compiled
from pokermodel.base.errors import InputError, quote
from pokermodel.cards.cards import ALL_RANKS, DECK_SIZE, card_count, card_mask, suit_ranks
from pokermodel.cards.stored_tables import Tables, load_tables, save_tables

# Each rank has a random weight, and a hand's key is the sum of its cards' weights. A perfect hash takes the
# key to the value of those ranks without a flush: the key's low bits name a bucket, whose offset moves the
# remaining bits to a slot that no other hand uses. A flush adds its own value to the key, above those bits.

BUCKET_BITS = 14
SLOT_BITS = 17
FLUSH_SHIFT = 40
_HAND_SIZES = (5, 6, 7)
_WHEEL = (0, 1, 2, 3, 12)

Ranks = tuple[int, ...]  # Lowest first.


def _rank_sets(size: int) -> list[Ranks]:
    every = combinations_with_replacement(range(13), size)
    return [ranks for ranks in every if all(ranks[i] != ranks[i + 4] for i in range(size - 4))]


def _sort_key(ranks: Ranks, flush: bool) -> tuple[Ranks, Ranks]:
    """What hands of five cards are ranked by: the sizes of their groups of one rank, then those ranks."""
    groups = sorted(((size, rank) for rank, size in Counter(ranks).items()), reverse=True)
    shape, order = zip(*groups, strict=True)
    if ranks == _WHEEL:
        order = (3, 2, 1, 0, -1)
    straight = len(order) == 5 and order[0] - order[4] == 4
    # Made-up shapes put straights and flushes between trips (3, 1, 1) and a full house (3, 2).
    if straight and flush:
        shape = (5,)
    elif flush:
        shape = (3, 1, 3)
    elif straight:
        shape = (3, 1, 2)
    return shape, order


def _values(flush: bool) -> dict[Ranks, int]:
    """The value of the best five among any five to seven ranks, all of one suit or without a flush."""
    hands = [(ranks, False) for ranks in _rank_sets(5)]
    hands += [(ranks, True) for ranks in combinations(range(13), 5)]
    hands.sort(key=lambda hand: _sort_key(*hand))
    values = {ranks: value for value, (ranks, suited) in enumerate(hands, 1) if suited == flush}
    for size in _HAND_SIZES[1:]:
        for ranks in combinations(range(13), size) if flush else _rank_sets(size):
            values[ranks] = max(values[fewer] for fewer in combinations(ranks, size - 1))
    return values


def _weights(hands: list[Ranks]) -> list[int]:
    """Weights under which all hands differ in the bits that the hash reads."""
    span = 1 << (BUCKET_BITS + SLOT_BITS)
    draws = random.Random(0)
    while True:
        weights = [int(draws.random() * span) for _ in range(13)]
        if len({sum(weights[rank] for rank in ranks) % span for ranks in hands}) == len(hands):
            return weights


def _perfect_hash(values_by_key: dict[int, int]) -> Tables:
    """Give each bucket, fullest first, the least offset at which all its slots are free."""
    buckets = defaultdict(list)
    for key in values_by_key:
        buckets[key % (1 << BUCKET_BITS)].append(key)
    offsets = np.zeros(1 << BUCKET_BITS, np.int16)
    values = np.zeros(1 << SLOT_BITS, np.int16)
    for bucket, keys in sorted(buckets.items(), key=lambda item: -len(item[1])):
        slots = (np.array(keys) >> BUCKET_BITS) % len(values)
        while values[slots].any():
            offsets[bucket] += 1
            slots = (slots + 1) % len(values)
        values[slots] = [values_by_key[key] for key in keys]
    return {"offsets": offsets, "values": values}


def build() -> Tables:
    plain, flushes = _values(flush=False), _values(flush=True)
    weights = _weights(list(plain))

    def key(ranks: Ranks) -> int:
        return sum(weights[rank] for rank in ranks)

    suits = [tuple(rank for rank in range(13) if bits >> rank & 1) for bits in range(ALL_RANKS + 1)]
    suit_keys = [key(ranks) + (flushes.get(ranks, 0) << FLUSH_SHIFT) for ranks in suits]
    hashed = _perfect_hash({key(ranks): value for ranks, value in plain.items()})
    return {"suit_keys": np.array(suit_keys, np.int64), **hashed}


def regenerate() -> None:
    save_tables("evaluator", build())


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


def rank_value(key: int) -> int:
    """The value of a hand if suits did not count."""
    return int(_VALUES[((key >> BUCKET_BITS) + int(_OFFSETS[key & _BUCKET_MASK])) & _SLOT_MASK])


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


_BLOCK = 256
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
    row = _evaluate_rows(np.ascontiguousarray(cards, cards.dtype.newbyteorder("=")), values)
    if row < len(cards):
        raise InputError(f"Row {row}, {quote(cards[row].tolist())}, must be different cards from 0 to 51.")
    return values
