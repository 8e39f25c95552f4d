"""The notation of ranges, such as `TT+,AQs+,77:0.5`: reading one term, and writing a whole range.

A range is a weight from 0 to 1 for each of the 1,326 holdings, in the order of `HOLDINGS`.
"""

import re
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import WEIGHT_PLACES
from pokermodel.cards.cards import (
    CLASS_NAMES,
    CLASS_SIZES,
    HOLDING_CLASSES,
    HOLDING_MASKS,
    HOLDINGS,
    RANKS,
    cards_text,
    mask_of,
    parse_cards,
    plain_spelling,
)
from pokermodel.cards.preflop import RANKED_CLASSES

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
