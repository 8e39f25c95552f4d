"""Studies: their list, their estimates and claims, and their reports in HTML, Markdown and figures.

The study `some-name` is the function `run` in the module `some_name`.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pokermodel import __version__
from pokermodel.base.rng import LARGEST_SEED
from pokermodel.base.text import TextTable
from pokermodel.charts.saving import chart_bytes
from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.simulate import Progress
from pokermodel.files.writing import write_file
from pokermodel.reports.page import Figure, report_html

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


class Study(NamedTuple):
    title: str
    source: str = "our own experiment."


STUDIES = {
    "dynamics": Study(
        "Who wins under five dynamics, with a buy-in and without",
        "the supplement to Foote, Gooyabadi and Addleman, Games 14(6):73, 2023.",
    ),
    "roth-erev": Study(
        "Whether rational play dominates only when learning counts losses",
        'Foote, Gooyabadi and Addleman, "Factors in Learning Dynamics Influencing Relative '
        'Strengths of Strategies in Poker Simulation", Games 14(6):73, 2023.',
    ),
    "threshold-bots": Study(
        "Whether the medium player beats the basic and advanced ones",
        "A. C. Andersen, IT3105 project report, 2011.",
    ),
    "utility-agent": Study(
        "How the utility agent errs, and whether its proposed improvements help",
        "Banister, Kumar and Shouler, Project III: Poker Agent, 2008.",
    ),
    "learners": Study("Which rule learns poker from nothing, and how much sharing a table helps"),
    "league": Study("Every bot against every other", "our own experiment, after Axelrod's tournaments."),
    "ecology": Study("Who survives when all the bots share one population"),
    "bayesian-player": Study(
        "Whether more bluffing and sandbagging help the Bayesian player",
        "R. Elsaadi's report on the Monash Bayesian Poker Player.",
    ),
    "exploitability": Study("What a best reply wins from each strategy, and from a population as it learns"),
    "skill-or-luck": Study(
        "How long a table must last for rational players to take over",
        'M. A. Javarone, "Is poker a skill game? New insights from statistical physics", EPL 110:58003, '
        '2015, and "Modeling poker challenges by evolutionary game theory", Games 7(4):39, 2016.',
    ),
    "criteria": Study(
        "Seven decision criteria in Kuhn poker, and which of them survive in a population",
        "N. Vieira da Costa Cunha, bachelor thesis, LMU Munich, 2022.",
    ),
}


def run_study(name: str, options: StudyOptions) -> "StudyReport":
    module = import_module(f"{__package__}.{name.replace('-', '_')}")
    return StudyReport(name, STUDIES[name], options, list(module.run(options)))


class StudyReport(NamedTuple):
    name: str
    study: Study
    options: StudyOptions
    findings: Sequence[Finding]

    def blocks(self) -> Iterator[TextTable | Figure | str]:
        """The report in reading order: method, claims and their notes, then tables and figures."""
        quick = " --quick" if self.options.quick else ""
        yield f"Source: {self.study.source}"
        command = f"pokermodel study {self.name} --seed {self.options.seed}{quick}"
        yield f"Made by version {__version__}, with: {command}"
        if quick:
            yield "This is a quick run, too small to rely on."
        yield from (finding for finding in self.findings if isinstance(finding, str))
        if claims := [finding for finding in self.findings if isinstance(finding, Claim)]:
            claims.sort(key=lambda claim: claim.ours)
            for ours, group in groupby(enumerate(claims, 1), lambda pair: pair[1].ours):
                yield _claims_table("Our own findings" if ours else "Published claims", dict(group))
            yield VERDICT_RULE
            yield from (f"Claim {n}: {claim.note}" for n, claim in enumerate(claims, 1) if claim.note)
        yield from (finding for finding in self.findings if isinstance(finding, TextTable | Figure))

    def markdown(self) -> str:
        return "\n\n".join([f"# {self.study.title}", *map(_markdown, self.blocks())]) + "\n"

    def html(self) -> str:
        return report_html(self.study.title, self.blocks())

    def write(self, folder: Path) -> None:
        """Everything is drawn before anything is written, so a failure leaves an earlier report whole."""
        files: dict[str, str | bytes] = {"report.html": self.html(), "results.md": self.markdown()}
        for figure in self.findings:
            if isinstance(figure, Figure):
                files[f"{figure.name}.png"] = chart_bytes(figure.chart, ".png")
        for name, content in files.items():
            write_file(folder / name, content)


def _claims_table(title: str, numbered: Mapping[int, Claim]) -> TextTable:
    claims = numbered.values()
    columns = {
        "#": list(map(str, numbered)),
        "Claim": [claim.text for claim in claims],
        "Measure": [claim.measure for claim in claims],
        "Test": [claim.expected.wording for claim in claims],
        "Published": [claim.published for claim in claims],
        "Our result": [claim.shown or claim.result.text(claim.style) for claim in claims],
        "Verdict": [claim.verdict for claim in claims],
    }
    used = {name: cells for name, cells in columns.items() if any(cells)}
    return TextTable(title, list(used), list(zip(*used.values(), strict=True)), len(used) - 2)


def _markdown(block: TextTable | Figure | str) -> str:
    if isinstance(block, str):
        return block
    if isinstance(block, Figure):
        return f"## {block.title}\n\n![{block.title}]({block.name}.png)"
    rule = ["---" if place < block.text_columns else "--:" for place in range(len(block.header))]
    lines = (
        "| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |"
        for row in (block.header, rule, *block.rows)
    )
    return f"## {block.title}\n\n" + "\n".join(lines)
