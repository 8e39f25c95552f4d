"""The chances of a function whose draws cannot be followed, from trying real numbers.

A lone number is tried across its range, and each change of answer is pinned down by bisection.
Several are sampled.
"""

import random
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, TypeAlias

Result: TypeAlias = tuple[Any, ...]  # The answer comes first.
_STEPS = 32
_GRID = [min(step / _STEPS, 1 - 2**-53) for step in range(_STEPS + 1)]
_FINEST = 2.0**-35


class Trials:
    def __init__(self, seed: int) -> None:
        self.sampled = False
        self._random = random.Random(seed)

    def outcomes(
        self, function: Callable[[Callable[[], float]], Result], samples: Callable[[], int]
    ) -> list[tuple[Result, float]]:
        """Results of `function(random)` with their chances. `samples` is asked once it has run."""
        most_draws = 0

        def with_first(first: float) -> Result:
            drawn: list[float] = []

            def draw() -> float:
                nonlocal most_draws
                drawn.append(self._random.random() if drawn else first)
                most_draws = max(most_draws, len(drawn))
                return drawn[-1]

            return function(draw)

        def cells(low: float, high: float, at_low: Any, at_high: Any) -> Iterator[tuple[float, float]]:
            """The range, cut wherever the answer changes."""
            if at_low == at_high or high - low < _FINEST or most_draws > 1:
                yield low, high
                return
            at_middle = with_first(middle := (low + high) / 2)[0]
            yield from cells(low, middle, at_low, at_middle)
            yield from cells(middle, high, at_middle, at_high)

        def try_within(low: float, high: float) -> tuple[Result, float]:
            return with_first(self._random.uniform(low, high)), high - low

        found = [(with_first(0.5), 1.0)]
        if most_draws == 1:
            ends = pairwise([(point, with_first(point)[0]) for point in _GRID])
            found = [
                try_within(*cell)
                for (low, one), (high, other) in ends
                for cell in cells(low, high, one, other)
            ]
        if most_draws > 1:
            self.sampled, count = True, samples()
            found = [try_within(step / count, (step + 1) / count) for step in range(count)]
        return found
