"""Cards, sets of cards, and the 169 classes of starting hand.

A card is `rank * 4 + suit`, with rank 0 the deuce and the suits in the order "cdhs". A set of cards is a
mask: one bit a card, in a lane of 16 bits for each suit. Masks of different cards combine with `+`.
"""

import re
from collections.abc import Iterable
from itertools import permutations
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokermodel.base.errors import InputError, quote

RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK_SIZE = 52
CLASS_COUNT = 169
LANE_BITS = 16
ALL_RANKS = (1 << len(RANKS)) - 1
FULL_DECK = sum(ALL_RANKS << LANE_BITS * suit for suit in range(len(SUITS)))

_MASKS = np.array([1 << (LANE_BITS * (card % 4) + card // 4) for card in range(DECK_SIZE)], np.int64)
_SPELLINGS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f\ufeff\u200b")
_SEPARATORS = re.compile(r"[\s,;\[\]]+")


def card_mask(card: int) -> int:
    """The set that holds only this card."""
    return int(_MASKS[card])


def suit_ranks(mask: int, suit: int) -> int:
    """The ranks that a set holds in one suit, a bit each."""
    return (mask >> (LANE_BITS * suit)) & ALL_RANKS


def card_count(mask: int) -> int:
    """The number of cards in a set."""
    count = 0
    while mask:  # Compiles to one instruction.
        mask &= mask - 1
        count += 1
    return count


def mask_of(cards: Iterable[int]) -> int:
    """The set of these cards."""
    mask = 0
    for card in cards:
        mask |= card_mask(card)
    return mask


def cards_in(mask: int) -> list[int]:
    """The cards of a set, highest first."""
    return [card for card in range(DECK_SIZE - 1, -1, -1) if mask & card_mask(card)]


def card_text(card: int) -> str:
    """A card as it is written.

    >>> card_text(51)
    'As'
    """
    return RANKS[card // 4] + SUITS[card % 4]


def cards_text(cards: Iterable[int]) -> str:
    """Cards as they are written, with nothing between them."""
    return "".join(map(card_text, cards))


def plain_spelling(text: str) -> str:
    """Typed cards with ranks in capitals, suits as small letters, T for 10, and no separators."""
    joined = _SEPARATORS.sub("", text.translate(_SPELLINGS).replace("10", "T")).lower()
    return "".join(letter.upper() if letter in "tjqka" else letter for letter in joined)


def parse_cards(text: str) -> tuple[int, ...]:
    """Cards as people type them.

    >>> cards_text(parse_cards("10h, AH K♠"))
    'ThAhKs'
    """
    if not isinstance(text, str):
        raise InputError(f"Cards are text such as 'AsKd', not {quote(text)}.")
    plain = plain_spelling(text)
    cards: list[int] = []
    for start in range(0, len(plain), 2):
        word = plain[start : start + 2]
        if len(word) < 2 or word[0] not in RANKS or word[1] not in SUITS:
            raise InputError(
                f"{quote(word)} in {quote(text)} is not a card. "
                "Write a rank (2-9, T, J, Q, K, A) and then a suit (c, d, h, s), as in As."
            )
        card = RANKS.index(word[0]) * 4 + SUITS.index(word[1])
        if card in cards:
            raise InputError(f"The card {word} appears twice in {quote(text)}.")
        cards.append(card)
    return tuple(cards)


def hand_class(first: int, second: int) -> int:
    """The place of two cards on the 13×13 chart, row by row: AA is 0, and suited hands lie top right."""
    high = 12 - (max(first, second) >> 2)
    low = 12 - (min(first, second) >> 2)
    return high * 13 + low if (first & 3) == (second & 3) else low * 13 + high


def holding_number(first: int, second: int) -> int:
    """The place of two cards among the `HOLDINGS`."""
    return max(first, second) * (max(first, second) - 1) // 2 + min(first, second)


def _class_name(row: int, column: int) -> str:
    ranks = RANKS[12 - min(row, column)] + RANKS[12 - max(row, column)]
    return ranks if row == column else ranks + ("s" if row < column else "o")


CLASS_NAMES = tuple(_class_name(*divmod(index, 13)) for index in range(CLASS_COUNT))

# The 1,326 pairs of cards that a player can hold, the higher card first.
HOLDINGS = np.column_stack(np.tril_indices(DECK_SIZE, -1)).astype(np.int64)
HOLDING_MASKS = _MASKS[HOLDINGS].sum(axis=1)
HOLDING_CLASSES = np.array([hand_class(*holding) for holding in HOLDINGS.tolist()], np.int64)
CLASS_SIZES = np.bincount(HOLDING_CLASSES)


Masks = NDArray[np.int64]
SuitOrder = tuple[int, ...]
SUIT_ORDERS: tuple[SuitOrder, ...] = tuple(permutations(range(4)))


def filled(cards: int, size: int, dealt: int, random: np.random.Generator) -> int:
    """The set of `cards`, filled up to `size` with random ones that have not been dealt."""
    while card_count(cards) < size:
        cards |= card_mask(int(random.random() * DECK_SIZE)) & ~dealt
    return cards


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
