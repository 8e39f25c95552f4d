"""What a study is made of: its options, its estimates, and its claims with their verdicts."""

import math
from collections.abc import Callable
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pokermodel.base.rng import LARGEST_SEED
from pokermodel.base.text import TextTable
from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.simulate import Progress
from pokermodel.reports.page import Figure

VERDICT_RULE = (
    "Brackets hold 95% confidence intervals. A claim holds if the whole interval meets its test, "
    "fails if none of it does, and is otherwise undecided."
)
T = TypeVar("T")
_UNSEEN_SEEDS = 20_260  # Our bots were tuned, and our claims were chosen, on seeds under 1,000.


class Estimate(NamedTuple):
    """A value with its 95% confidence interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: ArrayLike) -> Self:
        """The mean of independent samples. To compare paired samples, give their differences."""
        values = np.asarray(samples, float)
        stderr = values.std(ddof=1) / math.sqrt(len(values)) if len(values) > 1 else math.nan
        return cls.from_stderr(values.mean(), stderr, len(values))

    @classmethod
    def of_shares(cls, samples: ArrayLike) -> Self:
        """The mean of samples that lie between 0 and 1."""
        return cls.of(samples).within(0, 1)

    @classmethod
    def from_stderr(cls, value: float, stderr: float, samples: float = math.inf) -> Self:
        margin = float(half_width(stderr, min(samples, 1e12)))
        return cls(float(value), float(value) - margin, float(value) + margin)

    @classmethod
    def exact(cls, value: float) -> Self:
        return cls(float(value), float(value), float(value))

    def within(self, least: float, most: float) -> Self:
        """The interval without the values that the quantity cannot take."""
        return self._replace(low=max(self.low, least), high=min(self.high, most))

    def text(self, style: str = ".3f") -> str:
        if self.low == self.high or math.isnan(self.low):
            return f"{self.value:{style}}"
        return f"{self.value:{style}} [{self.low:{style}}, {self.high:{style}}]"


class Expected(NamedTuple):
    """The values for which a claim is true."""

    least: float
    most: float
    wording: str


def above(bound: float) -> Expected:
    return Expected(math.nextafter(bound, math.inf), math.inf, f"above {bound:,g}")


def below(bound: float) -> Expected:
    return Expected(-math.inf, math.nextafter(bound, -math.inf), f"below {bound:,g}")


def near(value: float, tolerance: float) -> Expected:
    return Expected(value - tolerance, value + tolerance, f"{value:,g} ± {tolerance:,g}")


class Claim(NamedTuple):
    """What a source says, or we do if it is `ours`, what we measure to test it, and what we find.

    `style` formats the numbers, and `shown` replaces them, as for a fraction. `published` is the source's
    own figure. `note` explains a difference.
    """

    text: str
    measure: str
    result: Estimate
    expected: Expected
    published: str = ""
    style: str = ".3f"
    shown: str = ""
    note: str = ""
    ours: bool = False

    @property
    def verdict(self) -> str:
        (_, low, high), (least, most, _) = self.result, self.expected
        if least <= low and high <= most:
            return "holds"
        return "fails" if high < least or most < low else "undecided"


def exactly(text: str, measure: str, found: str, wanted: str, published: str = "") -> Claim:
    """A claim with no doubt in it, such as which plans are best."""
    result = Estimate.exact(found == wanted)
    return Claim(text, measure, result, Expected(1, 1, wanted), published, shown=found)


class StudyOptions(NamedTuple):
    """How to run a study. `stage(label)` names the work that starts, and gives its progress callback."""

    quick: bool = False
    seed: int = 1
    workers: int = 1
    stage: Callable[[str], Progress] = lambda label: lambda done, total: None

    def size(self, full: T, *, quick: T) -> T:
        return quick if self.quick else full

    def unseen(self) -> Self:
        """These options with a seed that had no part in choosing what is tested."""
        return self._replace(seed=(_UNSEEN_SEEDS + self.seed) % LARGEST_SEED)


# A str is a paragraph on the method, shown before the claims.
Finding = Claim | TextTable | Figure | str
