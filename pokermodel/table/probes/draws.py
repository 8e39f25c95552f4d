"""Following every way that a function's random numbers can fall, each with its exact chance.

A `Draw` stands in for `view.random()`. Comparing it with a number splits its range in two, and the
function is run again for each side.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeVar

from pokermodel.base import limits
from pokermodel.files.exact import exact

T = TypeVar("T")


class _Run:
    """One run of the function: it follows a script of answers, and notes the branches that it passes."""

    def __init__(self, script: list[bool]) -> None:
        self.script, self.answers = script, list[bool]()
        self.ranges: list[tuple[Fraction, Fraction]] = []

    def draw(self) -> "Draw":
        self.ranges.append((Fraction(0), Fraction(1)))
        return Draw(self, len(self.ranges) - 1, Fraction(1), Fraction(0))

    def is_below(self, index: int, bound: Fraction) -> bool:
        low, high = self.ranges[index]
        if not low < bound < high:
            return bound >= high
        limits.RANDOM_BRANCHES.check(len(self.answers))
        below = self.script[len(self.answers)] if len(self.answers) < len(self.script) else True
        self.answers.append(below)
        self.ranges[index] = (low, bound) if below else (bound, high)
        return below


@dataclass(frozen=True, eq=False)
class Draw:
    """`scale × u + shift` for an even draw u from 0 to 1. Any other use of it is a TypeError."""

    run: _Run
    index: int
    scale: Fraction
    shift: Fraction

    def __add__(self, other: float) -> "Draw":
        return replace(self, shift=self.shift + _fraction(other))

    def __mul__(self, other: float) -> "Draw":
        return replace(self, scale=self.scale * _fraction(other), shift=self.shift * _fraction(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Draw":
        return self * -1

    def __sub__(self, other: float) -> "Draw":
        return self + -other

    def __rsub__(self, other: float) -> "Draw":
        return -self + other

    def __truediv__(self, other: float) -> "Draw":
        return self * (1 / _fraction(other))  # type: ignore[operator]

    def __lt__(self, other: float) -> bool:
        if not self.scale:
            return self.shift < _fraction(other)
        return self.run.is_below(self.index, (_fraction(other) - self.shift) / self.scale) == (self.scale > 0)

    def __gt__(self, other: float) -> bool:
        return -self < -other

    def __le__(self, other: float) -> bool:
        return not self > other

    def __ge__(self, other: float) -> bool:
        return not self < other

    def __floor__(self) -> int:
        low, high = sorted(map(math.floor, (self.shift, self.shift + self.scale)))
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (low, middle - 1) if self < middle else (middle, high)
        return low

    def __int__(self) -> int:
        return -math.floor(-self) if self < 0 else math.floor(self)


def _fraction(number: Any) -> Fraction:
    if isinstance(number, Draw):
        raise TypeError("two random numbers are combined")
    simple = Fraction(float(number)).limit_denominator(10**6)
    return simple if float(simple) == number else exact(number, "A number")


def outcomes(function: Callable[[Callable[[], Any]], T]) -> Iterator[tuple[T, Fraction]]:
    """Each result of `function(random)` with its chance. A result may come more than once."""
    scripts: list[list[bool]] = [[]]
    runs = 0
    while scripts:
        limits.RANDOM_BRANCHES.check(runs := runs + 1)
        run = _Run(scripts.pop())
        result = function(run.draw)
        scripts += [[*run.answers[:turn], False] for turn in range(len(run.script), len(run.answers))]
        yield result, math.prod((high - low for low, high in run.ranges), start=Fraction(1))
