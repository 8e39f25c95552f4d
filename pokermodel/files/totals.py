"""Finding the totals, means and extremes that people add at the edges of a table."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from statistics import mean

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise

_Summary = Callable[[Sequence[Fraction]], Fraction]
_TOTAL = r"(grand-|row-|column-)?(totals?|totale|sum|summe|suma|somme|gesamt|итого|всего|σ|∑)"
_SUMMARIES: dict[str, _Summary] = {
    _TOTAL: lambda values: sum(values, Fraction()),
    r"(row-|column-)?(mean|average|avg)": mean,
    r"(row-|column-)?(min(imum)?|worst|lowest)": min,
    r"(row-|column-)?(max(imum)?|best|highest)": max,
}
_ROUNDING = Fraction(1, 200)


def is_total(name: str) -> bool:
    return summary_named(name) is _SUMMARIES[_TOTAL]


def summary_named(name: str) -> _Summary | None:
    """What a row or column of this name would hold, if it summed up the others."""
    bare = normalise(re.sub(r"\(.*\)|[:.]", "", name))
    return next((summary for pattern, summary in _SUMMARIES.items() if re.fullmatch(pattern, bare)), None)


def count_data(names: Sequence[str], lines: Sequence[Sequence[Fraction]]) -> int:
    """How many of the names are left without the last ones that sum up those before, in every line."""
    summaries = list(map(summary_named, names))
    first = max((at + 1 for at, summary in enumerate(summaries) if summary is None), default=0)
    for count in range(max(first, 2), len(names)):
        if lines and all(
            summary and abs(summary(line[:count]) - given) <= _ROUNDING * max(abs(given), Fraction(1))
            for line in lines
            for summary, given in zip(summaries[count:], line[count:], strict=True)
        ):
            return count
    return len(names)


def summary_notes(kind: str, names: Sequence[str], count: int, place: str) -> list[str]:
    """What to say when only the first `count` names are kept. A true total is skipped without a word."""
    for name in filter(is_total, names[:count]):
        raise InputError(
            f"{place}: the {kind} {quote(name)} is not a last {kind} that sums the others. "
            "Delete it or, if it is data, rename it."
        )
    skipped = [name for name in names[count:] if not is_total(name)]
    return [f"The {kind} {quote(name)} is skipped, since it sums up the others." for name in skipped]
