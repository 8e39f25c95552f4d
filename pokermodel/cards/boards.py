"""Dealing boards as card masks: one at random, or every possible one."""

from itertools import permutations
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokermodel.cards.cards import ALL_RANKS, DECK_SIZE, FULL_DECK, LANE_BITS, card_mask, cards_in

Masks = NDArray[np.int64]
SuitOrder = tuple[int, ...]
SUIT_ORDERS: tuple[SuitOrder, ...] = tuple(permutations(range(4)))


def draw_card(dealt: int, random: np.random.Generator) -> int:
    """The mask of a random card that has not been dealt."""
    while True:
        mask = card_mask(int(random.random() * DECK_SIZE))
        if not mask & dealt:
            return mask


def every_set(size: int, deck: int = FULL_DECK) -> Masks:
    """Every set of `size` cards from a deck."""
    cards = [card_mask(card) for card in cards_in(deck)]
    sets = np.zeros(1, np.int64)
    for held in range(size):
        # Sets are in order of their last card, so those drawn from the first few cards come first.
        sets = np.concatenate([sets[: comb(index, held)] + card for index, card in enumerate(cards)])
    return sets


def rename_suits(masks: Masks, order: SuitOrder) -> Masks:
    """The same sets, with each suit turned into `order[suit]`."""
    renamed = np.zeros_like(masks)
    for old, new in enumerate(order):
        renamed |= (masks >> LANE_BITS * old & ALL_RANKS) << LANE_BITS * new
    return renamed


def distinct_sets(masks: Masks, orders: tuple[SuitOrder, ...] = SUIT_ORDERS) -> tuple[Masks, Masks]:
    """Of sets that differ only by these renamings of the suits, one of each kind, and its count."""
    unchanged = np.zeros(len(masks), np.int64)
    for order in orders:
        renamed = rename_suits(masks, order)
        least = masks <= renamed
        masks, unchanged = masks[least], (unchanged + (masks == renamed))[least]
    return masks, len(orders) // unchanged
