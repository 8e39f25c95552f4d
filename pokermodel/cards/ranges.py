"""What a user says that a player holds: two cards, a class such as AKs, or anything."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pokermodel.base.errors import InputError, quote
from pokermodel.cards.boards import Masks
from pokermodel.cards.cards import (
    CLASS_NAMES,
    HOLDING_CLASSES,
    HOLDING_MASKS,
    RANKS,
    cards_text,
    mask_of,
    parse_cards,
    plain_spelling,
)

_CLASS = re.compile(f"([{RANKS}])([{RANKS}])([so]?)")
_FORMS = "Give hands one by one: two cards (AsKd), a class (QQ, AKs, AKo or AK), or random."


class Range(NamedTuple):
    """The holdings that a player may have, all equally likely."""

    name: str
    masks: Masks
    known: int = 0  # The mask of the two cards, if they were named.


RANDOM = Range("random", HOLDING_MASKS)


def _class_range(first: str, second: str, suits: str) -> Range:
    ranks = "".join(sorted(first + second, key=RANKS.index, reverse=True))
    classes = [index for index, name in enumerate(CLASS_NAMES) if name.startswith(ranks + suits)]
    if not classes:
        raise InputError(f"A pair is neither suited nor offsuit: write {ranks}, not {ranks + suits}.")
    return Range(ranks + suits, HOLDING_MASKS[np.isin(HOLDING_CLASSES, classes)])


def _parse_range(text: str) -> Range:
    plain = plain_spelling(text)
    if plain.lower() == RANDOM.name:
        return RANDOM
    if match := _CLASS.fullmatch(plain):
        return _class_range(*match.groups())
    if len(plain) != 4:
        raise InputError(f"{quote(text)} is not one hand. {_FORMS}")
    cards = parse_cards(text)
    return Range(cards_text(cards), np.array([mask_of(cards)], np.int64), mask_of(cards))


def _is_one_card(text: str) -> bool:
    return re.fullmatch(f"[{RANKS}][cdhs]", plain_spelling(text)) is not None


def _join_cards(texts: Iterable[str]) -> list[str]:
    """Two lone cards in a row, as a shell splits `As Kd`, are one hand."""
    hands: list[str] = []
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"{quote(text)} is not text. Give each hand as an argument of its own.")
        if hands and _is_one_card(hands[-1]) and _is_one_card(text):
            hands[-1] += " " + text
        elif plain_spelling(text) not in ("vs", "vs."):
            hands.append(text)
    return hands


def parse_ranges(texts: Iterable[str]) -> list[Range]:
    """A range for each hand."""
    return [_parse_range(hand) for hand in _join_cards(texts)]


def split_hands(text: str) -> list[str]:
    """The hands in one line of text, such as `As Kd, QQ vs random`."""
    return _join_cards(re.findall(r"[^\s,;]+", text))
