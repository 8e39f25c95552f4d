"""How PHH writes headings, amounts, cards and actions, and why a hand may not be read."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.cards.cards import parse_cards, plain_spelling

Section = int | str | None  # A hand's heading in a .phhs file, or a site's number for it.
Sections = Iterator[tuple[Section, object]]  # Each hand's unchecked fields, or the error that it has none.
VERSION = 2  # Of the fields that we add, whose names start with an underscore. Version 1 rounds rake down.
STANDARD_CAP = 4  # PHH has no field for it, and pokerkit allows four bets or raises, blinds aside.
UNCALLABLE = "cc # a raise that nobody could call"  # Sites allow one. PHH and our games do not.

_AMOUNT = re.compile(r"(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?(e[+-]?\d{1,4})?|\.\d+", re.ASCII)
_LONGEST_KEPT = 30
_MOST_REASONS = 8
INFINITE = Decimal("inf")  # A stack that is unknown, or has no limit.
_NOISE = Decimal("1e-14")  # The error that a few sums of floats leave, as a share of the amount.
_PLAYER = re.compile(r"p[1-9]\d{0,2}", re.ASCII)


class SkippedError(InputError):
    """A hand that may be sound, but is of a kind that we do not read."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


def other_variant(name: str) -> SkippedError:
    message = f"unsupported variant {quote(name)}. Only Texas hold'em (NT or FT in PHH) can be read."
    return SkippedError(message, f"of the variant {quote(name)}")


def cut_off() -> SkippedError:
    return SkippedError("the text is cut off before the hand's result.", "cut off")


def reason_of(error: InputError) -> str:
    return error.reason if isinstance(error, SkippedError) else "illegal or damaged"


def reasons_text(reasons: Counter[str]) -> str:
    """The commonest reasons.

    >>> reasons_text(Counter({"cut off": 1, "unfinished": 2}))
    '2 unfinished, 1 cut off'
    """
    named = [f"{count:,} {reason}" for reason, count in reasons.most_common(_MOST_REASONS)]
    return ", ".join(named + ["and others"] * (len(reasons) > _MOST_REASONS))


class PhhAction(NamedTuple):
    """An action of the dealer (dh, db) or of a player (f, cc, cbr, sm)."""

    verb: str
    seat: int = 0
    amount: Decimal = Decimal(0)
    cards: tuple[int, ...] = ()  # Those that are known,
    size: int = 0  # out of this many.


def parse_action(text: object) -> PhhAction | None:
    """An action, or None for one that is empty or only a comment. `sm -` has the verb "sm -"."""
    if not isinstance(text, str):
        raise InputError("an action is text in quotes, such as 'p1 cc'.")
    return _parse_action(text) if len(text) < _LONGEST_KEPT else _parse_action.__wrapped__(text)


@lru_cache(maxsize=16_384)  # Most actions come again and again.
def _parse_action(text: str) -> PhhAction | None:
    match text.partition("#")[0].lower().split():
        case []:
            return None
        case ["d", "dh", player, *cards] if cards:
            return _with_cards(PhhAction("dh", _seat(player)), cards)
        case ["d", "db", *cards] if cards:
            return _with_cards(PhhAction("db"), cards)
        case [player, "f" | "cc" as verb]:
            return PhhAction(verb, _seat(player))
        case [player, "cbr", amount]:
            if not _AMOUNT.fullmatch(amount):
                raise InputError(f"{quote(amount)} is not an amount. Write it like 250 or 2.50.")
            return PhhAction("cbr", _seat(player), check_amount(Decimal(amount.replace(",", "")), "the bet"))
        case [player, "sm", "-"]:
            return PhhAction("sm -", _seat(player))
        case [player, "sm", *cards]:
            return _with_cards(PhhAction("sm", _seat(player)), cards)
    raise InputError("not a hold'em action. Those are d dh, d db, f, cc, cbr AMOUNT and sm.")


def _seat(word: str) -> int:
    if not _PLAYER.fullmatch(word):
        raise InputError(f"{quote(word)} is not a player. Players are p1, p2 and so on.")
    return int(word[1:]) - 1


def _with_cards(step: PhhAction, words: list[str]) -> PhhAction:
    text = plain_spelling("".join(words))
    if words and not text:
        raise InputError("the cards are missing.")
    known = parse_cards(text.replace("??", ""))
    return step._replace(cards=known, size=len(known) + text.count("??"))


def section_name(key: str) -> int | str:
    return int(key) if key.isascii() and key.isdigit() and len(key) < 19 else key


def check_amount(amount: object, what: str) -> Decimal:
    """A finite amount without any noise from floats, unless it is too large or fine to count in chips.

    >>> check_amount(Decimal("0.30000000000000004"), "the bet")
    Decimal('0.3')
    """
    if not (type(amount) is int or (type(amount) is Decimal and amount.is_finite())):
        shown = str(amount).lower() if isinstance(amount, Decimal) else quote(amount)
        raise InputError(f"{what} has {shown}, which is not a number. Write it like 2.5, unquoted.")
    if not -limits.CHIPS.most <= amount <= limits.CHIPS.most:  # A long int takes quadratic time to convert.
        raise InputError(f"{what} is too large: the limit is {limits.CHIPS.most:,}.")
    if isinstance(amount, int):
        return Decimal(amount)
    if (places := decimal_places(amount)) > limits.AMOUNT_PLACES.most:
        near = round(amount, limits.AMOUNT_PLACES.most)
        if abs(amount - near) <= _NOISE * max(abs(near), Decimal(1000)):
            return Decimal(f"{near.normalize():f}")
        limits.AMOUNT_PLACES.check(places, what)
    return amount


def decimal_places(amount: Decimal) -> int:
    """The digits written after the point."""
    return max(0, -int(amount.as_tuple().exponent))
