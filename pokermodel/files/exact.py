"""Parsing numbers into exact fractions, from Python values or from text such as 1/3, 25% and 1.234,5."""

import math
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import TypeAlias

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote

Number: TypeAlias = int | float | str | Decimal | Fraction

_DASHES = str.maketrans("−–—‒‑⁄’", "-----/'")
_SIGNED = re.compile(r"(?P<sign>[+-]?) ?[$€£¥]? ?(?P<late>[+-]?)(?P<body>.*?) ?(?P<unit>[%$€£¥]?)")
_MONEY = re.compile("[$€£¥]")
_DOLLAR_THOUSANDS = re.compile(r"[$£¥][^.]*\d,\d{3}")
_RATIO = re.compile(r"(?:(?P<whole>\d+) )?(?P<top>\d+) ?/ ?(?P<bottom>\d+)")
_DECIMALS = {
    mark: re.compile(
        rf"(?=[{mark}]?\d)(?P<whole>\d*|[1-9]\d{{0,2}}(?P<group>[{other} '])\d{{3}}(?:(?P=group)\d{{3}})*)"
        rf"(?:[{mark}](?P<part>\d*))?(?:[eE](?P<power>[+-]?\d+))?"
    )
    for mark, other in (".,", ",.")
}


def exact(value: object, place: str, mark: str | None = "") -> Fraction:
    """A value as a fraction.

    Text such as 1.234 or 1,234 has two readings. `mark` is the decimal mark that settles it, or None to
    refuse both. By default, a point is a decimal point and such a comma is refused. Money seldom has three
    decimals, so $1,500 is always 1500, and €1.500 is 1500 or refused.
    """
    if isinstance(value, bool) or not isinstance(value, Real | Decimal | str):
        raise InputError(f"{place}: {quote(value)} is not a number.")
    if isinstance(value, Real):
        number = Fraction(value) if isinstance(value, Rational) else _meant_by(float(value), place)
        if max(abs(number.numerator), number.denominator) >= 10**limits.NUMBER_DIGITS.most:
            limits.NUMBER_DIGITS.check(limits.NUMBER_DIGITS.most + 1, place)
        return Fraction(int(number.numerator), int(number.denominator))  # NumPy's integers would overflow.
    found = readings(str(value), place)
    if not found:
        raise InputError(f"{place}: {quote(value)} is not a number. Write it like 12, -0.5, 1/3 or 25%.")
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    if _DOLLAR_THOUSANDS.search(text := str(value)):
        return found["."]
    small, large = sorted(found.values(), key=abs)
    is_odd_money = _MONEY.search(text) and found[mark or "."] == small and not re.search(r"[$£].*\.", text)
    if mark is None or (not mark and "," in text) or is_odd_money:
        raise InputError(
            f"{place}: {quote(value)} could be {float(small):g} or {large}. "
            "Drop the thousands separator, or add a 0 to the decimals."
        )
    return found[mark or "."]


def is_number(cell: object) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, Real | Decimal) and not isinstance(cell, bool)
    try:
        return bool(readings(cell, ""))
    except InputError:  # Too long a number, which is refused later, with its place.
        return True


def readings(text: str, place: str) -> dict[str, Fraction]:
    """The text's value under each decimal mark (point or comma) with which it is a valid number."""
    if len(text := text.strip()) > limits.NUMBER_DIGITS.most:
        if re.fullmatch(r"[\d.,/+-]+", text):
            limits.NUMBER_DIGITS.check(len(text), place)
        return {}
    sign, body = _sign_and_body(text)
    if ratio := _RATIO.fullmatch(body):
        if int(ratio["bottom"]) == 0:
            return {}
        number = int(ratio["whole"] or 0) + Fraction(int(ratio["top"]), int(ratio["bottom"]))
        return dict.fromkeys(_DECIMALS, sign * number)
    found = {}
    for mark, pattern in _DECIMALS.items():
        if parts := pattern.fullmatch(body):
            digits = re.sub(r"\D", "", parts["whole"]) + (parts["part"] or "")
            power = int(parts["power"] or 0) - len(parts["part"] or "")
            limits.NUMBER_DIGITS.check(max(len(digits) + power, -power), place)
            found[mark] = sign * int(digits) * Fraction(10) ** power
    return found


def _sign_and_body(text: str) -> tuple[Fraction, str]:
    """The factor that a number's sign, brackets and percent sign stand for, and its bare digits."""
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)  # 1½ is not 11/2.
    if re.search("[²³¹⁰-₉]", text):  # Nor is 10² 102.
        return Fraction(1), ""
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_DASHES).split()).removeprefix("'")
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    elif text.endswith("-"):
        text = "-" + text[:-1]
    parts = _SIGNED.fullmatch(text)
    if parts is None or (parts["sign"] and parts["late"]):
        return Fraction(1), ""
    sign = -1 if "-" in (parts["sign"], parts["late"]) else 1
    return Fraction(sign, 100 if parts["unit"] == "%" else 1), parts["body"]


def _meant_by(value: float, place: str) -> Fraction:
    """The fraction that a float was probably meant to be: 0.1 + 0.2 gives 3/10, and 1 / 3 gives 1/3."""
    if not math.isfinite(value):
        raise InputError(f"{place}: {value} is not a finite number.")
    if value.is_integer():
        return Fraction(Decimal(repr(value)))
    rounded = Fraction(f"{value:.15g}")
    if rounded == Fraction(f"{value:.13g}"):
        return rounded
    simple = Fraction(value).limit_denominator(100_000)
    return simple if abs(value) < 10_000 and math.isclose(simple, value, rel_tol=4e-15) else rounded


def show(number: Fraction) -> str:
    """Format a number exactly: as a short decimal if there is one, and otherwise as a fraction."""
    for places in range(7):
        if (scaled := number * 10**places).denominator == 1:
            return f"{Decimal(f'{scaled.numerator}e-{places}'):f}"
    return str(number)
