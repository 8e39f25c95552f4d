"""Every rest point and symmetric Nash equilibrium, by exact enumeration of supports.

At a rest point, all the strategies in use earn the same. Where ties make whole sets of such points,
the sets are convex, and are listed by their corners.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

Equation = list[int]  # The coefficients of the shares, and then the right-hand side.


class ExactRestPoint(NamedTuple):
    shares: tuple[Fraction, ...]
    support: frozenset[int]
    earning_mean: frozenset[int]  # The strategies that earn exactly the mean, whether in use or not.
    nash: bool


def find_rest_points(payoffs: np.ndarray) -> list[ExactRestPoint]:
    """The lone rest points and the corners of continua, those with fewer strategies first."""
    scale = math.lcm(*(cell.denominator for cell in payoffs.flat))
    table = [[int(cell * scale) for cell in row] for row in payoffs]
    return [
        _describe(table, dict(zip(support, weights, strict=True)))
        for support in supports(len(table))
        for weights in dict.fromkeys(_balanced_mixes(table, support))
        if min(weights) > 0
    ]


def supports(count: int) -> Iterator[tuple[int, ...]]:
    for size in range(1, count + 1):
        yield from itertools.combinations(range(count), size)


def continua(points: Sequence[ExactRestPoint]) -> list[list[int]]:
    """The maximal groups of points whose every mixture is also a rest point, as indices into `points`."""
    # A group belongs to a set of strategies: its points use no others, and all of the set earn the mean.
    tied = [place for place, point in enumerate(points) if point.earning_mean != point.support]
    groups: dict[frozenset[int], set[int]] = {}
    for place in tied:
        spare = sorted(points[place].earning_mean - points[place].support)
        for extra in ((), *supports(len(spare))):
            groups.setdefault(points[place].support.union(spare[at] for at in extra), set()).add(place)
    largest: list[set[int]] = []
    for group in sorted(groups.values(), key=len, reverse=True):
        if len(group) > 1 and not any(group <= other for other in largest):
            largest.append(group)
    return sorted(map(sorted, largest))


def _balanced_mixes(table: list[list[int]], support: tuple[int, ...]) -> Iterator[tuple[Fraction, ...]]:
    """The mixes of `support` at which its strategies all earn the same.

    If those form a continuum, yield its corners: the mixes at which enough other strategies tie as well.
    """

    def tie(row: int) -> Equation:
        return [table[row][column] - table[support[0]][column] for column in support] + [0]

    size = len(support)
    system = _reduce([[1] * (size + 1), *map(tie, support[1:])])
    if system is None:
        return
    outsiders = [tie(row) for row in range(len(table)) if row not in support]
    for extra in itertools.combinations(filter(any, outsiders), size - len(system)):
        solved = _reduce([*system, *extra]) if extra else system
        if solved and len(solved) == size:
            yield tuple(Fraction(row[-1], row[at]) for at, row in enumerate(solved))


def _reduce(rows: list[Equation]) -> list[Equation] | None:
    """Gauss–Jordan elimination in whole numbers (Bareiss). None if the equations contradict each other."""
    rank, divisor = 0, 1
    for column in range(len(rows[0]) - 1):
        found = next((at for at in range(rank, len(rows)) if rows[at][column]), None)
        if found is None:
            continue
        rows[rank], rows[found] = rows[found], rows[rank]
        pivot = rows[rank]
        rows = [
            [
                (pivot[column] * own - row[column] * other) // divisor
                for own, other in zip(row, pivot, strict=True)
            ]
            for row in rows
        ]
        rows[rank], rank, divisor = pivot, rank + 1, pivot[column]
    return None if any(row[-1] for row in rows[rank:]) else rows[:rank]


def _describe(table: list[list[int]], mix: dict[int, Fraction]) -> ExactRestPoint:
    scale = math.lcm(*(share.denominator for share in mix.values()))
    weights = {column: int(share * scale) for column, share in mix.items()}
    earnings = [sum(row[column] * weight for column, weight in weights.items()) for row in table]
    mean = earnings[next(iter(mix))]
    return ExactRestPoint(
        shares=tuple(mix.get(strategy, Fraction(0)) for strategy in range(len(table))),
        support=frozenset(mix),
        earning_mean=frozenset(strategy for strategy, earned in enumerate(earnings) if earned == mean),
        nash=max(earnings) == mean,
    )
