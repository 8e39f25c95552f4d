"""The list of studies, and running one for its report in HTML, Markdown and figures.

The study `some-name` is the function `run` in the module `some_name`.
"""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pokermodel import __version__
from pokermodel.base.text import TextTable
from pokermodel.charts.saving import chart_bytes
from pokermodel.files.writing import write_file
from pokermodel.reports.page import Figure, report_html
from pokermodel.studies.study import VERDICT_RULE, Claim, Finding, StudyOptions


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
