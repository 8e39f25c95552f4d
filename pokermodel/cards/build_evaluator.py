"""Builds the evaluator's tables from the rules of poker.

Each rank has a random weight, and a hand's key is the sum of its cards' weights. A perfect hash takes the
key to the value of those ranks without a flush: the key's low bits name a bucket, whose offset moves the
remaining bits to a slot that no other hand uses. A flush adds its own value to the key, above those bits.
"""

import random
from collections import Counter, defaultdict
from itertools import combinations, combinations_with_replacement

import numpy as np

from pokermodel.cards.cards import ALL_RANKS
from pokermodel.cards.stored_tables import Tables, save_tables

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
