"""Rest points and Nash equilibria: finding them all, their stability, and how sure both are.

At a rest point, all the strategies in use earn the same. Where ties make whole sets of such points,
the sets are convex, and are listed by their corners.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.optimize import root

from pokermodel.analysis.payoffs import Payoffs
from pokermodel.analysis.replicator import natural_time, trajectory, velocity

Stability = Literal["stable", "neutral", "unstable", "undecided"]
_Equation = list[int]  # The coefficients of the shares, and then the right-hand side.

_TOLERANCE = 1e-9  # As a share of the largest difference between the payoffs concerned.
_SETTLED = 0.95  # A result is settled if it holds in this share of the plausible tables, and otherwise open.
_RANDOM_STARTS = 200
_APART = 1e-5  # Roots that are closer than this are one.
_FLAT = 1e-12


@dataclass(frozen=True, kw_only=True)
class RestPoint:
    """A mix that the replicator leaves as it is.

    `stability` is `stable` (nearby mixes come back), `neutral` (they stay near), `unstable` or `undecided`.
    `open` says that the payoffs' errors allow the point to be missing, or of another kind.
    """

    shares: dict[str, float]
    stability: Stability
    nash: bool
    open: bool
    exact: dict[str, Fraction] | None = None  # The shares, where the payoffs were given.
    intervals: dict[str, tuple[float, float]] | None = None  # 95%, for an equilibrium of measured payoffs.

    @property
    def stable(self) -> bool:
        return self.stability == "stable"

    def to_dict(self) -> dict[str, Any]:
        fractions = {name: str(share) for name, share in self.exact.items()} if self.exact else None
        return vars(self) | {"stable": self.stable, "exact": fractions}


class ExactRestPoint(NamedTuple):
    shares: tuple[Fraction, ...]
    support: frozenset[int]
    earning_mean: frozenset[int]  # The strategies that earn exactly the mean, whether in use or not.
    nash: bool


def find_rest_points(payoffs: np.ndarray) -> list[ExactRestPoint]:
    """The lone rest points and the corners of continua, those with fewer strategies first."""
    scale = math.lcm(*(cell.denominator for cell in payoffs.flat))
    table = [[int(cell * scale) for cell in row] for row in payoffs]
    points = []
    for support in _supports(len(table)):
        for mix in dict.fromkeys(mix for mix in _balanced_mixes(table, support) if min(mix) > 0):
            shares = np.full(len(table), Fraction(0))
            shares[[*support]] = mix
            earned = payoffs[:, support] @ mix
            ties = frozenset(np.flatnonzero(earned == (mean := earned[support[0]])).tolist())
            points.append(ExactRestPoint((*shares,), frozenset(support), ties, max(earned) == mean))
    return points


def _supports(count: int) -> Iterator[tuple[int, ...]]:
    for size in range(1, count + 1):
        yield from itertools.combinations(range(count), size)


def continua(points: Sequence[ExactRestPoint]) -> list[list[int]]:
    """The maximal groups of points whose every mixture is also a rest point, as indices into `points`."""
    # A group belongs to a set of strategies: its points use no others, and all of the set earn the mean.
    groups: dict[frozenset[int], set[int]] = {}
    for place, point in enumerate(points):
        if spare := sorted(point.earning_mean - point.support):
            for extra in ((), *_supports(len(spare))):
                groups.setdefault(point.support.union(spare[at] for at in extra), set()).add(place)
    largest: list[set[int]] = []
    for group in sorted(groups.values(), key=len, reverse=True):
        if len(group) > 1 and not any(group <= other for other in largest):
            largest.append(group)
    return sorted(map(sorted, largest))


def _balanced_mixes(table: list[list[int]], support: tuple[int, ...]) -> Iterator[tuple[Fraction, ...]]:
    """The mixes of `support` at which its strategies all earn the same.

    If those form a continuum, yield its corners: the mixes at which enough other strategies tie as well.
    """

    def tie(row: int) -> _Equation:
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


def _reduce(rows: list[_Equation]) -> list[_Equation] | None:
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


def describe_rest(payoffs: Payoffs, point: ExactRestPoint) -> RestPoint:
    """The point with its stability, and with the doubt that the payoffs' errors leave."""
    verdict, support, tables = _stability(payoffs.exact, point), sorted(point.support), payoffs.plausible
    exact = dict(zip(payoffs.names, point.shares, strict=True))
    is_open, intervals = False, None
    if len(tables) > 1:
        mixes, exists, nash = _resample(tables, support)
        alike = exists & (nash == point.nash)  # The tables that have a point of the same kind.
        if point.nash and alike.any():
            blocks = tables[np.ix_(alike, support, support)] / abs(tables).max()
            growth = _inner_rates(blocks, mixes[alike]).real.max(axis=1, initial=-np.inf)
            same = (growth > _TOLERANCE) == (verdict == "unstable")
            alike[alike] = same & ((growth < -_TOLERANCE) | (verdict != "stable"))
        is_open = float(alike.mean()) < _SETTLED
        if point.nash and exists.any():
            ranges = interval(mixes[exists]).T.tolist()
            intervals = {payoffs.names[at]: tuple(ends) for at, ends in zip(support, ranges, strict=True)}
    return RestPoint(
        shares={name: float(share) for name, share in exact.items()},
        stability=verdict,
        nash=point.nash,
        open=is_open,
        exact=None if payoffs.measured else exact,
        intervals=intervals,
    )


def _stability(payoffs: np.ndarray, point: ExactRestPoint) -> Stability:
    """Classify a rest point from exact payoffs. Strategies that earn less than the mean can be ignored."""
    if not point.nash:
        return "unstable"
    used, spare = sorted(point.support), sorted(point.earning_mean - point.support)
    block = payoffs[np.ix_(used + spare, used + spare)]
    block = block - block[0]
    scaled = (block / (abs(block).max() or 1)).astype(float)
    shares = np.array([float(point.shares[strategy]) for strategy in used])
    rates = _inner_rates(scaled[: len(used), : len(used)], shares)
    growth = rates.real.max(initial=-np.inf)
    if growth > _TOLERANCE:
        return "unstable"
    if growth < -_TOLERANCE and not spare:
        return "stable"
    gain = _best_deviation(scaled, len(used))
    if gain <= _TOLERANCE:
        return "stable" if gain < -_TOLERANCE else "neutral"
    if len(used) == 3 and not spare and abs(rates.imag).max() > _TOLERANCE:
        return "neutral"  # Three strategies have no limit cycles, so this is a true centre.
    if len(used) == 1 and (scaled.diagonal() > _TOLERANCE).any():
        return "unstable"  # An outsider ties with the resident, and does better against its own kind.
    return "undecided"


def _inner_rates(payoffs: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The replicator's eigenvalues at a rest point that uses every strategy. Arrays may be batched."""
    return np.linalg.eigvals(_along_simplex(shares[..., None] * (payoffs - shares[..., None, :] @ payoffs)))


def _along_simplex(jacobian: np.ndarray) -> np.ndarray:
    """Restrict a Jacobian to the simplex, by writing the first share as 1 minus the others."""
    return jacobian[..., 1:, 1:] - jacobian[..., 1:, :1]


def _best_deviation(payoffs: np.ndarray, used: int) -> float:
    """The largest z·Az over unit steps z that stay in the simplex. Below zero, the point is an ESS.

    The strategies from `used` on have no share to lose. The best step is an eigenvector of the form on
    some face (Kaplan's test of copositivity).
    """
    form = _along_simplex(payoffs - payoffs[0])
    form, free, best = (form + form.T) / 2, list(range(used - 1)), -np.inf
    if abs(form).max() <= _TOLERANCE:
        return 0.0
    for entering in ((), *_supports(len(payoffs) - used)):
        face = free + [used - 1 + at for at in entering]
        values, vectors = np.linalg.eigh(form[np.ix_(face, face)])
        signs = vectors[len(free) :]
        inward = (signs >= -_TOLERANCE).all(axis=0) | (signs <= _TOLERANCE).all(axis=0)
        best = values[inward].max(initial=best)
        if best > _TOLERANCE:
            break
    return float(best)


def mutation_rest_points(payoffs: Payoffs, mutation: float, equilibria: list[RestPoint]) -> list[RestPoint]:
    """The rest points that a search finds. It starts at the equilibria, which a low rate moves little."""
    table, tables, count = payoffs.advantages, payoffs.plausible, len(payoffs.names)
    hints = np.array([list(point.shares.values()) for point in equilibria])
    even, time = np.full(count, 1 / count), np.array([natural_time(table, mutation)])
    scattered = np.random.default_rng(0).dirichlet(np.full(count, 0.5), _RANDOM_STARTS)
    found: list[tuple[np.ndarray, Stability]] = []
    for start in (*hints, even, *trajectory(table, even, time, mutation), *scattered):
        point = _nearest_rest(table, mutation, start)
        if point and all(abs(point[0] - known).max() > _APART for known, _ in found):
            found.append(point)

    def is_open(shares: np.ndarray, verdict: Stability) -> bool:
        again = (_nearest_rest(other, mutation, shares) for other in tables)
        return bool(np.mean([point is not None and point[1] == verdict for point in again]) < _SETTLED)

    return [
        RestPoint(
            shares=dict(zip(payoffs.names, shares.tolist(), strict=True)),
            stability=verdict,
            nash=bool(np.isclose(hints, shares, rtol=0, atol=1e-12).all(axis=1).any()),
            open=len(tables) > 1 and is_open(shares, verdict),
        )
        for shares, verdict in found
    ]


def _nearest_rest(
    payoffs: np.ndarray, mutation: float, start: np.ndarray
) -> tuple[np.ndarray, Stability] | None:
    """The rest point that Powell's method reaches from `start`, if any, with its stability."""
    scale = abs(payoffs).max() + mutation
    payoffs, mutation = payoffs / scale, mutation / scale

    def whole(others: np.ndarray) -> np.ndarray:
        return np.append(1 - others.sum(), others)

    def speed(others: np.ndarray) -> np.ndarray:
        return velocity(payoffs, whole(others), mutation)[1:]

    def slope(others: np.ndarray) -> np.ndarray:
        shares = whole(others)
        earned = payoffs @ shares
        spread = shares[:, None] * (payoffs - earned - shares @ payoffs)
        return _along_simplex(np.diag(earned - shares @ earned - mutation) + spread)

    others = root(speed, start[1:], jac=slope, tol=1e-13).x
    if whole(others).min() < -_FLAT * mutation or abs(speed(others)).max() > _FLAT:
        return None
    growth = np.linalg.eigvals(slope(others)).real.max()
    verdict: Stability = "undecided" if abs(growth) < _FLAT else "stable" if growth < 0 else "unstable"
    return np.maximum(whole(others), 0), verdict


def likely_equilibria(tables: np.ndarray) -> list[tuple[int, ...]]:
    """The supports that have an equilibrium in more than 5% of the tables."""
    found = ((support, *_resample(tables, support)) for support in _supports(tables.shape[1]))
    return [support for support, _, _, nash in found if nash.mean() > 1 - _SETTLED]


def interval(draws: np.ndarray) -> np.ndarray:
    return np.quantile(draws, [0.025, 0.975], axis=0)


def _resample(tables: np.ndarray, support: Sequence[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By table: the mix at which these strategies earn the same, whether it exists, and if it is Nash."""
    against = tables[:, :, support] / abs(tables).max()
    gaps = against - against[:, support[:1]]
    systems = gaps[:, support]
    systems[:, 0] = 1  # The first equation is 0 = 0, so replace it with: the shares sum to 1.
    solvable = np.linalg.det(systems) != 0
    systems[~solvable] = np.eye(len(support))
    shares = np.linalg.solve(systems, np.eye(len(support))[0])
    exists = solvable & (shares > 0).all(axis=1)
    return shares, exists, exists & ((gaps @ shares[..., None]).max(axis=(1, 2)) <= _TOLERANCE)
