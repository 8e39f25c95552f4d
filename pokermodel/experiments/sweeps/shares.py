"""Giving strategies their swept shares of a population, whose total stays the same."""

from collections.abc import Mapping
from fractions import Fraction

from pokermodel.base.errors import InputError

_SLACK = Fraction(1, 10**6)  # Thirds, as typed or as floats, do not add up to exactly 1.


def with_shares(counts: Mapping[str, int], shares: Mapping[str, float]) -> dict[str, int]:
    """The others divide the rest as they stood, or evenly if none had agents. Largest remainders round up.

    >>> with_shares({"a": 60, "b": 20, "c": 20}, {"c": 0.6})
    {'a': 30, 'b': 10, 'c': 60}
    """
    wanted = {label: Fraction(str(share)) for label, share in shares.items()}
    others = {label: count for label, count in counts.items() if label not in shares}
    rest = 1 - sum(wanted.values())
    if rest < -_SLACK or (rest > _SLACK and not others):
        advice = "They cannot pass 1." if rest < 0 else "Leave one strategy's share out, to take the rest."
        raise InputError(f"the shares add up to {float(1 - rest):g}. {advice}")
    weights = others if any(others.values()) else dict.fromkeys(others, 1)
    wanted |= {label: Fraction(max(rest, 0) * n, sum(weights.values())) for label, n in weights.items()}
    total = sum(counts.values())
    exact = {label: share * total / sum(wanted.values()) for label, share in wanted.items()}
    by_remainder = sorted(exact, key=lambda label: -(exact[label] % 1))
    rounded_up = by_remainder[: total - sum(map(int, exact.values()))]
    return {label: int(exact[label]) + (label in rounded_up) for label in counts}
