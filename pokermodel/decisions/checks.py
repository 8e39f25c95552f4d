"""Checks that tables and trees share: names, priors, and the size of exact sums."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose
from pokermodel.files.exact import Number, exact, show
from pokermodel.files.sheets import tidy

Prior: TypeAlias = Sequence[Number] | Mapping[str, Number] | str


def checked_names(given: Iterable[object], kind: str) -> tuple[str, ...]:
    names = tuple(tidy(str(name)) for name in as_list(given, f"The {kind}s"))
    if not names or not all(names):
        raise InputError(f"Give at least one {kind}, and a name to each.")
    limits.NAME_LENGTH.check(max(map(len, names)))
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise InputError(f"Two {kind}s are named {quote(name)}. Rename one.")
    return names


def as_list(values: Any, what: str) -> list[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list, not {quote(values)}.")
    return list(values)


def split_prior(prior: Prior) -> list[Number] | dict[str, Number]:
    """A prior as a list or a dict. Text is `0.8,0.2` or `wet=80%,dry=20%`, or the same with semicolons."""
    if isinstance(prior, Mapping):
        return dict(prior)
    if not isinstance(prior, str):
        return as_list(prior, "The prior")
    parts: list[Any] = re.split(";" if ";" in prior else "," if "," in prior else r"\s+", prior.strip())
    if "=" not in prior:
        return parts
    pairs = [part.rpartition("=") for part in parts]
    if not all(name for name, _, _ in pairs):
        raise InputError(f"The prior {quote(prior)} names only some states. Write it like wet=0.3,dry=0.7.")
    names = checked_names([name for name, _, _ in pairs], "state")
    return dict(zip(names, (chance for _, _, chance in pairs), strict=True))


def in_order(given: Prior, names: Sequence[str], what: str) -> list[Fraction]:
    """One number for each name, none of them negative."""
    values = split_prior(given)
    if isinstance(values, dict):
        named = {key if key in names else choose(key, names, "state"): value for key, value in values.items()}
        if missing := [name for name in names if name not in named]:
            raise InputError(f"The {what} leaves out {quote(missing[0])}. Give it a number.")
        values = [named[name] for name in names]
    if len(values) != len(names):
        listed = quote(", ".join(names))
        raise InputError(f"The {what} has {len(values)} numbers. Give {len(names)}, for {listed}.")
    numbers = [
        exact(value, f"The {what} of {quote(name)}") for name, value in zip(names, values, strict=True)
    ]
    if min(numbers) < 0:
        name = names[numbers.index(min(numbers))]
        raise InputError(f"The {what} of {quote(name)} is {show(min(numbers))}. It cannot be negative.")
    return numbers


def checked_prior(prior: Prior, names: Sequence[str]) -> tuple[Fraction, ...]:
    """One probability for each name, summing to exactly 1."""
    chances = in_order(prior, names, "prior")
    common_denominator(chance.denominator for chance in chances)
    total = sum(chances, Fraction())
    if total != 1:
        near = abs(total - 1) <= Fraction(1, 50)
        advice = "Write thirds and the like as 1/3." if near else "Write chances like 0.25, 1/4 or 25%."
        shown = show(total) if total.denominator < 10**6 else repr(float(total))
        raise InputError(f"The prior sums to {shown}, not 1. {advice}")
    return tuple(chances)


def common_denominator(denominators: Iterable[int]) -> int:
    """Their least common multiple. Its limit keeps every exact sum quick and printable."""
    common = 1
    for denominator in set(denominators):
        common = math.lcm(common, denominator)
        limits.DENOMINATOR_DIGITS.check(int(math.log10(common)) + 1, advice="Round the numbers.")
    return common
