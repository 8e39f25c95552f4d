"""A study's findings as HTML, Markdown and figures."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pokermodel import __version__
from pokermodel.base.text import table_html
from pokermodel.charts.saving import chart_bytes, chart_html
from pokermodel.files.writing import write_file
from pokermodel.reports.page import heading_html, paragraph_html, report_html
from pokermodel.studies.study import VERDICT_RULE, Claim, Figure, Finding, ResultTable, Study, StudyOptions


class StudyReport(NamedTuple):
    name: str
    study: Study
    options: StudyOptions
    findings: Sequence[Finding]

    def blocks(self) -> Iterator[ResultTable | Figure | str]:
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
        yield from (finding for finding in self.findings if isinstance(finding, ResultTable | Figure))

    def markdown(self) -> str:
        return "\n\n".join([f"# {self.study.title}", *map(_markdown, self.blocks())]) + "\n"

    def html(self) -> str:
        return report_html(self.study.title, map(_html, self.blocks()))

    def write(self, folder: Path) -> None:
        """Everything is drawn before anything is written, so a failure leaves an earlier report whole."""
        files: dict[str, str | bytes] = {"report.html": self.html(), "results.md": self.markdown()}
        for figure in self.findings:
            if isinstance(figure, Figure):
                files[f"{figure.name}.png"] = chart_bytes(figure.chart, ".png")
        for name, content in files.items():
            write_file(folder / name, content)


def _claims_table(title: str, numbered: Mapping[int, Claim]) -> ResultTable:
    claims = numbered.values()
    columns = {
        "#": list(map(str, numbered)),
        "Claim": [claim.text for claim in claims],
        "Measure": [claim.measure for claim in claims],
        "Test": [claim.expected.wording if claim.expected else "" for claim in claims],
        "Published": [claim.published for claim in claims],
        "Our result": [claim.shown or claim.result.text(claim.style) for claim in claims],
        "Verdict": [claim.verdict.value for claim in claims],
    }
    used = {name: cells for name, cells in columns.items() if any(cells)}
    return ResultTable(title, list(used), list(zip(*used.values(), strict=True)), len(used) - 2)


def _markdown(block: ResultTable | Figure | str) -> str:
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


def _html(block: ResultTable | Figure | str) -> str:
    if isinstance(block, str):
        return paragraph_html(block)
    if isinstance(block, Figure):
        return heading_html(block.title) + chart_html(block.chart)
    return heading_html(block.title) + table_html(block.header, block.rows, block.text_columns)
