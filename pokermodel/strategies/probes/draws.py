"""Following every way that a function's random numbers can fall, each with its exact chance.

A `Draw` stands in for `view.random()`. Comparing it with a number splits its range in two, rounding it
splits it in many, and the function is run again for each part.

Where its draws cannot be followed, a lone number is tried across its range, and each change of answer is
pinned down by bisection. Several are sampled, as are draws from another generator, and a lone one once the
answer is seen to change between the numbers tried.
"""

import math
import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any, NoReturn, TypeAlias, TypeVar

from pokermodel.base import limits
from pokermodel.files.exact import exact

T = TypeVar("T")


class DrawTree:
    """Runs a function once for each way that its draws can fall. The chances are Fractions or floats."""

    def __init__(self, *, fractions: bool) -> None:
        self.number: Callable[[Any], Any] = _fraction if fractions else float
        self.zero, self.one = self.number(0), self.number(1)
        self.least = 0 if fractions else 1e-13  # A narrower range is only a rounding error.
        self.refusal = ""  # Why a draw could not be followed. The function may have caught the exception.
        self._script: list[list[int]] = []  # At each fork of this run: the way taken, and how many.
        self._forks, self._chance = 0, self.one

    def draw(self) -> "Draw":
        return Draw(self, [self.zero, self.one], self.one, self.zero, self.zero, self.one)

    def outcomes(self, function: Callable[[Callable[[], Any]], T]) -> Iterator[tuple[T, Any]]:
        """Each result of `function(random)` with its chance. A result may come more than once."""
        script = self._script = []
        for _ in range(limits.RANDOM_BRANCHES.most):
            self._forks, self._chance = 0, self.one
            result = function(self.draw)
            if self.refusal:
                raise TypeError(self.refusal)
            if self._chance > self.least:
                yield result, self._chance
            while script and script[-1][0] + 1 == script[-1][1]:
                script.pop()
            if not script:
                return
            script[-1][0] += 1
        self._too_many()

    def fork(self, ways: int) -> int:
        if self._forks == len(self._script):
            if max(ways, self._forks) > limits.RANDOM_BRANCHES.most:
                self._too_many()
            self._script.append([0, ways])
        self._forks += 1
        return self._script[self._forks - 1][0]

    def narrow(self, span: list[Any], low: Any, high: Any) -> None:
        if self._chance > 0:
            self._chance *= (high - low) / (span[1] - span[0])
        span[0], span[1] = low, high

    def refuse(self, reason: str) -> NoReturn:
        self.refusal = reason
        raise TypeError(reason)

    def _too_many(self) -> NoReturn:
        self.refuse(f"its draws can fall in more ways than the limit of {limits.RANDOM_BRANCHES.most:,}")


class Draw:
    """`(a × u + b) / (c × u + d)`, for a number u spread evenly over `span`. The divisor is positive."""

    __slots__ = ("a", "b", "c", "d", "span", "tree")
    __array_ufunc__ = None  # So that NumPy's numbers leave the arithmetic to us.

    def __init__(self, tree: DrawTree, span: list[Any], a: Any, b: Any, c: Any, d: Any) -> None:
        self.tree, self.span = tree, span
        self.a = a
        self.b = b
        self.c = c
        self.d = d

    def __reduce__(self) -> tuple[Any, ...]:
        return Draw, (self.tree, self.span, self.a, self.b, self.c, self.d)

    def __float__(self) -> NoReturn:
        self.tree.refuse("it does more with a random number than scale, compare or round it")

    def __add__(self, other: Any) -> "Draw":
        x = self.tree.number(other)
        return Draw(self.tree, self.span, self.a + x * self.c, self.b + x * self.d, self.c, self.d)

    def __mul__(self, other: Any) -> "Draw":
        x = self.tree.number(other)
        return Draw(self.tree, self.span, self.a * x, self.b * x, self.c, self.d)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Draw":
        return Draw(self.tree, self.span, -self.a, -self.b, self.c, self.d)

    def __sub__(self, other: Any) -> "Draw":
        return self + -other

    def __rsub__(self, other: Any) -> "Draw":
        x = self.tree.number(other)
        return Draw(self.tree, self.span, x * self.c - self.a, x * self.d - self.b, self.c, self.d)

    def __truediv__(self, other: Any) -> "Draw":
        if not isinstance(other, Draw):
            return self * (1 / self.tree.number(other))
        if other.span is not self.span or other.c != self.c or other.d != self.d:
            self.tree.refuse("it combines two random numbers")
        sign = -1 if other._is_negative(other.a, other.b) else 1
        return Draw(self.tree, self.span, sign * self.a, sign * self.b, sign * other.a, sign * other.b)

    def _is_negative(self, slope: Any, shift: Any) -> bool:
        """Whether `slope × u + shift` is."""
        if not slope:
            return shift < 0
        tree, span, bound = self.tree, self.span, -shift / slope
        if bound <= span[0] + tree.least:
            return slope < 0
        if bound >= span[1] - tree.least:
            return slope > 0
        if tree.fork(2):
            tree.narrow(span, bound, span[1])
            return slope < 0
        tree.narrow(span, span[0], bound)
        return slope > 0

    def __lt__(self, other: Any) -> bool:
        x = self.tree.number(other)
        return self._is_negative(self.a - x * self.c, self.b - x * self.d)

    def __gt__(self, other: Any) -> bool:
        x = self.tree.number(other)
        return self._is_negative(x * self.c - self.a, x * self.d - self.b)

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __eq__(self, other: Any) -> bool:
        return other is self or (self <= other and self >= other)

    def __bool__(self) -> bool:
        return bool(self.a or self.b)

    def __floor__(self) -> int:
        a, b, c, d, span = self.a, self.b, self.c, self.d, self.span
        low, high = span
        start, end = (a * low + b) / (c * low + d), (a * high + b) / (c * high + d)
        if start > end:
            low, high, start, end = high, low, end, start
        first = math.floor(start)
        if (ways := math.ceil(end) - first) <= 1:
            return first
        whole = first + self.tree.fork(ways)
        if whole > start:
            low = (whole * d - b) / (a - whole * c)
        if whole + 1 < end:
            high = ((whole + 1) * d - b) / (a - (whole + 1) * c)
        self.tree.narrow(span, *((low, high) if low < high else (high, low)))
        return whole

    def __int__(self) -> int:
        return -(-self).__floor__() if self._is_negative(self.a, self.b) else self.__floor__()

    def __round__(self) -> int:
        return (self + 0.5).__floor__()


def _fraction(number: Any) -> Fraction:
    simple = Fraction(float(number)).limit_denominator(10**6)
    return simple if float(simple) == number else exact(number, "A number")


Result: TypeAlias = tuple[Any, ...]  # The answer comes first.
_STEPS = 32
_GRID = [min(step / _STEPS, 1 - 2**-53) for step in range(_STEPS + 1)]
_FINEST = 2.0**-35
_REPEATS = 20
_CHECKS, _ALL_CHECKS = 1024, 30_000  # More numbers to try, for one question and for all.


class Trials:
    def __init__(self, seed: int) -> None:
        self.sampled = False
        self.jagged = False  # Whether bisection has missed a change of answer.
        self.drew_elsewhere: Callable[[], bool] | None = None  # Since it was last asked.
        self._checks_left = _ALL_CHECKS
        self._random = random.Random(seed)

    def outcomes(
        self, function: Callable[[Callable[[], float]], Result], samples: Callable[[], int]
    ) -> list[tuple[Result, float]]:
        """Results of `function(random)` with their chances. `samples` is asked once it has run."""
        most_draws = 0

        def with_first(first: float) -> Result:
            nonlocal most_draws
            drawn: list[float] = []

            def draw() -> float:
                nonlocal most_draws
                drawn.append(self._random.random() if drawn else first)
                most_draws = max(most_draws, len(drawn))
                return drawn[-1]

            result = function(draw)
            if most_draws < 2 and self.drew_elsewhere and self.drew_elsewhere():
                most_draws = 2
            return result

        def cells(low: float, high: float, at_low: Any, at_high: Any) -> Iterator[tuple[float, float, Any]]:
            """The range, cut wherever the answer changes, and the answer in each part."""
            if at_low == at_high or high - low < _FINEST or most_draws > 1:
                yield low, high, at_low
                return
            at_middle = with_first(middle := (low + high) / 2)[0]
            yield from cells(low, middle, at_low, at_middle)
            yield from cells(middle, high, at_middle, at_high)

        def belies(point: float, answer: Any) -> bool:
            """Whether this number gives another answer. A generator of its own would not do so every time."""
            return all(with_first(point)[0] != answer for _ in range(_REPEATS))

        found = [(with_first(0.5), 1.0)]
        if most_draws == 1 and not self.jagged:
            found, checks = [], min(_CHECKS, self._checks_left)
            self._checks_left -= checks
            for (start, one), (end, other) in pairwise([(point, with_first(point)[0]) for point in _GRID]):
                for low, high, answer in cells(start, end, one, other):
                    point = self._random.uniform(low, high)
                    found.append((result := with_first(point), high - low))
                    suspects = [self._random.uniform(low, high) for _ in range(int((high - low) * checks))]
                    suspects += [point] * (result[0] != answer and high - low >= _FINEST)
                    self.jagged |= any(belies(each, answer) for each in suspects) and most_draws == 1
        if most_draws > 1 or (most_draws and self.jagged):
            self.sampled, count = True, samples()
            found = [(with_first((step + self._random.random()) / count), 1 / count) for step in range(count)]
            if self.drew_elsewhere:
                self.drew_elsewhere()
        return found
