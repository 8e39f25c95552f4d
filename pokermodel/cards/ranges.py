"""What a user says that the players hold: two cards, a class, or a range such as `TT+,AQs+,77:0.5`."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS, RANGE_LENGTH, WEIGHT_PLACES
from pokermodel.cards.cards import (
    CLASS_NAMES,
    CLASS_SIZES,
    HOLDING_CLASSES,
    HOLDING_MASKS,
    HOLDINGS,
    RANKS,
    SUIT_ORDERS,
    Masks,
    SuitOrder,
    cards_text,
    mask_of,
    parse_cards,
    plain_spelling,
    rename_suits,
)
from pokermodel.cards.preflop import RANKED_CLASSES, renamed_holdings

# A range is a weight from 0 to 1 for each of the 1,326 holdings, in the order of `HOLDINGS`.

Weights = NDArray[np.float64]
Chosen = NDArray[np.bool_]

CLASS = f"[{RANKS}]{{2}}[so]?"
_NUMBER = r"[0-9]+(?:\.[0-9]*)?|\.[0-9]+"
_FORMS = "Write two cards (AsKd), a class (QQ, AKs, AK), a run (QQ+, ATs+, TT-77), 15% or random."


def read_term(term: str) -> tuple[str, Chosen, float]:
    """One item of a range's list: its usual spelling, the holdings that it names, and their weight."""
    hands, colon, written = term.partition(":")
    name, chosen = _read_hands(hands)
    if not colon:
        return name, chosen, 1.0
    match = re.fullmatch(f"({_NUMBER})(%?)", written)
    if not match or (weight := float(match[1]) / (100 if match[2] else 1)) > 1:
        raise InputError(f"The weight in {quote(term)} must be from 0 to 1, as in 77:0.5 or 77:50%.")
    if weight:
        weight = max(round(weight, WEIGHT_PLACES.most), 10.0**-WEIGHT_PLACES.most)
    return name + _weight_text(weight), chosen, weight


def _read_hands(text: str) -> tuple[str, Chosen]:
    if match := re.fullmatch(f"(?:({_NUMBER})%?-)?({_NUMBER})%", text):
        start, end = sorted(_best_classes(float(share or 0), text) for share in match.groups())
        return text, np.isin(HOLDING_CLASSES, RANKED_CLASSES[start:end])
    plain = plain_spelling(text)
    if plain.lower() == "random":
        return "random", np.ones(len(HOLDINGS), bool)
    if match := re.fullmatch(rf"({CLASS})(?:(\+)|-({CLASS}))?", plain):
        return _read_run(*match.groups())
    if not re.fullmatch(r"\w[cdhs]\w[a-z]", plain):
        raise InputError(f"{quote(text)} is not one hand or a range. {_FORMS}")
    cards = parse_cards(text)
    return cards_text(cards), np.equal(HOLDING_MASKS, mask_of(cards))


def _best_classes(percent: float, text: str) -> int:
    """How many of the best classes come nearest to this share of all holdings. Any share has at least one."""
    if percent > 100:
        raise InputError(f"{quote(text)} is more than all hands. The most is 100%.")
    shares = 100 * np.cumsum(CLASS_SIZES[RANKED_CLASSES]) / len(HOLDINGS)
    return int(np.abs(shares - percent).argmin()) + 1 if percent else 0


def _read_class(text: str) -> tuple[int, int, str]:
    low, high = sorted(map(RANKS.index, text[:2]))
    if high == low and text[2:]:
        raise InputError(f"A pair is neither suited nor offsuit: write {text[:2]}, not {text}.")
    return high, low, text[2:]


def _read_run(first: str, plus: str | None, last: str | None) -> tuple[str, Chosen]:
    """A class alone, with all above it, or with all as far as `last`."""
    high, low, suits = _read_class(first)
    end_high, end_low, end_suits = _read_class(last or first)
    if plus:
        end_high, end_low = (len(RANKS) - 1,) * 2 if high == low else (high, high - 1)
    same_gap = high - low == end_high - end_low
    same_top = high == end_high and high not in (low, end_low)
    if suits != end_suits or not (same_gap or same_top):
        raise InputError(
            f"{first}-{last} is not a run. Its ends must be alike: pairs (TT-77), "
            "the same top card (KTo-K8o), or the same gap (T9s-65s)."
        )
    kickers = range(min(low, end_low), max(low, end_low) + 1)
    starts = tuple(
        RANKS[kicker + high - low if same_gap else high] + RANKS[kicker] + suits for kicker in kickers
    )
    classes = np.array([name.startswith(starts) for name in CLASS_NAMES])
    ending = f"-{RANKS[end_high]}{RANKS[end_low]}{suits}" if last else plus or ""
    return RANKS[high] + RANKS[low] + suits + ending, classes[HOLDING_CLASSES]


def _weight_text(weight: float) -> str:
    return "" if weight == 1 else ":" + np.format_float_positional(weight, WEIGHT_PLACES.most, trim="-")


def _ladders() -> list[list[str]]:
    """The classes along which a run can go, each from its best."""
    falling = RANKS[::-1]
    unpaired = [
        [high + low + suits for low in falling[at + 1 :]] for suits in "so" for at, high in enumerate(falling)
    ]
    return [[rank * 2 for rank in falling], *unpaired]


def range_text(weights: Weights) -> str:
    """A short text that reads back as these weights. It is empty if they are all 0."""
    if (weights == 1).all():
        return "random"
    by_class = np.zeros(len(CLASS_NAMES))
    by_class[HOLDING_CLASSES] = weights
    singles = []
    for mixed in np.unique(HOLDING_CLASSES[weights != by_class[HOLDING_CLASSES]]):
        by_class[mixed], members = 0, np.flatnonzero(mixed == HOLDING_CLASSES)
        singles += [cards_text(HOLDINGS[at]) + _weight_text(weights[at]) for at in members if weights[at]]
    whole = dict(zip(CLASS_NAMES, by_class.tolist(), strict=True))
    runs = []
    for ladder in _ladders():
        for weight, names in groupby(ladder, whole.__getitem__):
            best, *rest = names
            if weight:
                run = best if not rest else f"{rest[-1]}+" if best == ladder[0] else f"{best}-{rest[-1]}"
                runs.append(run + _weight_text(weight))
    return ",".join(runs + singles)


_CARD = f"[{RANKS}][cdhs]"
_DASHES = str.maketrans("\u2010\u2011\u2013\u2014\u2212", "-" * 5)
_BRACKETED = re.compile(r"\[([0-9.]{1,12})%?\]([^\[\]]*)\[/\1%?\]")  # A weight in percent: [50]AKs[/50].
_LONE_TAG = re.compile(r"\[[0-9.]{1,12}%?\](?=\w)|\[/[0-9.%]*\]?")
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
    """The text with no spaces around the signs that belong inside a term, and each weight in its term."""
    RANGE_LENGTH.check(len(text))
    text = re.sub(r" ?([:-]) ?| ([+%])", r"\1\2", " ".join(text.translate(_DASHES).split()))
    text = _BRACKETED.sub(lambda found: ",".join(f"{term}:{found[1]}%" for term in _terms(found[2])), text)
    if tag := _LONE_TAG.search(text):
        raise InputError(f"{quote(tag[0])} needs an opening and a closing tag that match: [50]AKs[/50].")
    return text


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
    are_plain, has_versus = _all_plain(texts), any(map(_is_versus, texts))
    hands = _players(texts, lists=has_versus and not are_plain)
    for text, following in () if are_plain or has_versus else pairwise(hands):
        # A whole list that ends in a comma was pasted. One term that does may have been split by a shell.
        if re.fullmatch("[^,]*,", text) or following.startswith(","):
            raise InputError(
                f"{quote(f'{text} {following}')} may be one range or two players. "
                "Put a range in quotes, or vs between players."
            )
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
    In any other line with neither, a comma at a gap could mean both, and is refused.
    """
    text = _close_up(text)
    words = re.findall(r"[^\s,;]+", text)
    if _all_plain(words) and not any(map(_is_versus, words)):
        return _players(words, lists=False)
    parted, marks = re.subn(r"(?i),? ?(?:;|\bvs\b\.?) ?,?", " vs ", text)
    if not marks and re.search(", | ,", text):
        raise InputError(
            f"{quote(text)} may be one range or two players. Put vs between players, or vs random after one."
        )
    return _players(parted.split(), lists=True)
