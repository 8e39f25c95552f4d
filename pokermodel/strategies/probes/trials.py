"""The chances of a function whose draws cannot be followed, from trying real numbers.

A lone number is tried across its range, and each change of answer is pinned down by bisection.
Several are sampled, and so is a lone one once the answer is seen to change between the numbers tried.
So is a function that draws from another generator.
"""

import random
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, TypeAlias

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
