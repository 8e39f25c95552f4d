"""What a user says that the players hold: two cards, a class such as AKs, a range, or anything."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS, RANGE_LENGTH, WEIGHT_PLACES
from pokermodel.cards.boards import SUIT_ORDERS, Masks, SuitOrder, rename_suits
from pokermodel.cards.cards import (
    CLASS_NAMES,
    CLASS_SIZES,
    HOLDING_CLASSES,
    HOLDING_MASKS,
    RANKS,
    plain_spelling,
)
from pokermodel.cards.matchups import renamed_holdings
from pokermodel.cards.range_notation import CLASS, Weights, range_text, read_term

_CARD = f"[{RANKS}][cdhs]"
_DASHES = str.maketrans("\u2010\u2011\u2013\u2014\u2212", "-" * 5)
_DECIMAL_COMMA = re.compile(r":0,[0-9]+(?![\w+:-])|(?<![\w.])[0-9]+,[0-9]+%")


class Range(NamedTuple):
    """The holdings that a player may have. Each is dealt in proportion to its weight."""

    name: str
    weights: Weights

    @property
    def masks(self) -> Masks:
        return HOLDING_MASKS[self.weights > 0]

    @property
    def known(self) -> int:
        """The mask of the two cards if there is no other choice, or else 0."""
        return int(self.masks[0]) if len(self.masks) == 1 else 0

    def odds(self, gone: int = 0) -> NDArray[np.int64]:
        """The weights as whole numbers in lowest terms, and 0 where a card is gone."""
        whole = np.rint(self.weights * 10**WEIGHT_PLACES.most).astype(np.int64)
        return np.where(HOLDING_MASKS & gone, 0, whole // np.gcd.reduce(whole))

    def combos(self, gone: int = 0) -> float:
        """The number of holdings without those cards, each counted by its weight."""
        return round(float(self.weights[(HOLDING_MASKS & gone) == 0].sum()), WEIGHT_PLACES.most)

    def by_class(self) -> dict[str, float]:
        """The mean weight in each of the 169 classes."""
        means = np.bincount(HOLDING_CLASSES, self.weights) / CLASS_SIZES
        return dict(zip(CLASS_NAMES, means.round(WEIGHT_PLACES.most).tolist(), strict=True))

    def with_classes(self, changes: Mapping[str, float]) -> "Range":
        """The same range, but for new weights in these classes."""
        weights = self.weights.copy()
        for name, weight in changes.items():
            weights[CLASS_NAMES.index(name) == HOLDING_CLASSES] = weight
        return Range(range_text(weights) or EMPTY.name, weights)


RANDOM = Range("random", np.ones(len(HOLDING_MASKS)))
EMPTY = Range("0%", np.zeros(len(HOLDING_MASKS)))


def suit_symmetries(ranges: Sequence[Range], board: int, dead: int) -> tuple[SuitOrder, ...]:
    """The renamings of the suits that change none of these."""
    cards = np.array([board, dead])
    return tuple(
        suits
        for suits, renamed in zip(SUIT_ORDERS, renamed_holdings(), strict=True)
        if (rename_suits(cards, suits) == cards).all()
        and all((hand.weights[renamed] == hand.weights).all() for hand in ranges)
    )


def is_one_hand(text: str) -> bool:
    """Whether this is two cards, a class or `random`, and so needs none of the notation of ranges."""
    return re.fullmatch(f"{_CARD}{_CARD}|{CLASS}|rAndom", plain_spelling(text)) is not None


def _is_one_card(text: str) -> bool:
    return re.fullmatch(_CARD, plain_spelling(text)) is not None


def _is_versus(text: str) -> bool:
    return plain_spelling(text) in ("vs", "vs.")


def _close_up(text: str) -> str:
    """The text with no spaces around the signs that belong inside a term."""
    RANGE_LENGTH.check(len(text))
    return re.sub(r" ?([:-]) ?| ([+%])", r"\1\2", " ".join(text.translate(_DASHES).split()))


def _terms(text: str) -> list[str]:
    if match := _DECIMAL_COMMA.search(text):
        raise InputError(
            f"{quote(match[0])} can be read in two ways. Give a decimal a point, or a list a space."
        )
    terms: list[str] = []
    for word in re.findall(r"[^\s,;\[\]]+", text):
        if _is_versus(word):
            raise InputError(f"{quote(text)} is for more than one player. Give each an argument of its own.")
        if terms and _is_one_card(terms[-1]) and _is_one_card(word.partition(":")[0]):
            terms[-1] += word
        elif plain_spelling(word):
            terms.append(word)
    return terms


def parse_range(text: str) -> Range:
    """One player's range, which may be empty. A holding that is named twice has its last weight."""
    text = _close_up(text)
    names, weights = [], EMPTY.weights.copy()
    for term in [text] if is_one_hand(text) else _terms(text):
        name, chosen, weight = read_term(term)
        names.append(name)
        weights[chosen] = weight
    return RANDOM if names == [RANDOM.name] else Range(",".join(names), weights)


def _players(words: Sequence[str], *, lists: bool) -> list[str]:
    """Each player's text, from words as a shell splits them.

    `vs` parts players, and so does the gap between words, except between two lone cards. With `lists`, a
    comma at the gap carries a range on.
    """
    hands: list[str] = []
    last, lone = "", False
    for word in words:
        if _is_versus(word):
            last = ""
            continue
        pieces = [piece for piece in word.split(",") if piece.strip()] or [""]
        is_second_card = lone and _is_one_card(pieces[0].partition(":")[0])
        if is_second_card or (lists and last and (last.endswith(",") or word.startswith(","))):
            hands[-1] += " " + word
        else:
            hands.append(word)
        for piece in pieces:
            lone = not lone and _is_one_card(piece.partition(":")[0])
        last = word
    return hands


def _all_plain(words: Sequence[str]) -> bool:
    return all(_is_versus(word) or is_one_hand(word) or _is_one_card(word) for word in words)


def parse_ranges(texts: Sequence[str]) -> list[Range]:
    """A range for each player. None is empty."""
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"{quote(text)} is not text. Give each hand as an argument of its own.")
    RANGE_LENGTH.check(sum(map(len, texts)))
    hands = _players(texts, lists=not _all_plain(texts))
    if len(hands) > MOST_SEATS:
        raise InputError(f"A table seats at most {MOST_SEATS} players, not {len(hands)}.")
    ranges = [parse_range(hand) for hand in hands]
    for seat, (text, hand) in enumerate(zip(hands, ranges, strict=True), 1):
        if not hand.weights.any():
            raise InputError(f"Player {seat}'s range {quote(text)} is empty. Give it at least one hand.")
    return ranges


def split_hands(text: str) -> list[str]:
    """Each player's text, from one line such as `As Kd vs QQ+, AKs`.

    A semicolon parts players too. So does a comma, in a line of plain hands with no `vs`, such as `AA, KK`.
    """
    text = _close_up(text)
    words = re.findall(r"[^\s,;]+", text)
    if _all_plain(words) and not any(map(_is_versus, words)):
        return _players(words, lists=False)
    return _players(re.sub(r"(?i),? ?(?:;|\bvs\b\.?) ?,?", " vs ", text).split(), lists=True)
