"""The analysis page's results: the flow chart and the tables."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from pokermodel.analysis.analysis import Analysis
from pokermodel.analysis.text import Section, sections, terms, uncertainty_note
from pokermodel.charts.colours import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.analysis.flow import Flow
from pokermodel.dashboard.widgets.layout import Child
from pokermodel.files.provenance import installed_versions

_LISTS_OF_MIXES = ("equilibria", "rest_points")


@dataclass(frozen=True, eq=False)
class AnalysisResults:
    analysis: Analysis
    sections: dict[str, Section]
    uncertainty_note: str


def analysis_results(analysis: Analysis) -> AnalysisResults:
    """Make the tables' text. This is slow, so call it from a background job."""
    return AnalysisResults(analysis, sections(analysis), uncertainty_note(analysis))


def _exported(analysis: Analysis) -> str:
    measured = analysis._payoffs.measured
    made_by = {"settings": dict(measured.settings) if measured else {}, "versions": installed_versions()}
    return json.dumps(analysis.to_dict() | made_by, indent=1)


def panels(found: AnalysisResults, start: str, on_start: Callable[[str], None]) -> list[Child]:
    analysis = found.analysis
    colours = strategy_colours(analysis.strategies)
    colours |= {f"{number} {name}": colours[name] for number, name in enumerate(analysis.strategies, 1)}

    def panel(name: str) -> Child:
        if not (section := found.sections.get(name)):
            return None
        rows = [[cell.replace("± ", "±\N{NO-BREAK SPACE}") for cell in row] for row in section.rows]
        table = ui.Table(section.header, rows, colours=colours, stacked=name in _LISTS_OF_MIXES)
        return ui.Panel(
            section.title, table, *(ui.Text(note, muted=True) for note in section.notes), help=section.help
        )

    def side_by_side(*names: str) -> Child:
        return ui.tag(
            "div", *map(panel, names), classes="tables", style=f"--count: {len(analysis.strategies)}"
        )

    export = ui.Download("Export as JSON", "analysis.json", lambda: _exported(analysis))
    return [
        ui.Note(found.uncertainty_note, kind="warning"),
        ui.Note(" ".join(analysis._payoffs.notes), kind="warning"),
        Flow(analysis, start, on_start),
        side_by_side("payoffs", "hands_won"),
        panel("equilibria"),
        side_by_side("fixation", "invasion"),
        panel("long_run"),
        panel("rest_points"),
        ui.Row(ui.Text(terms(analysis), muted=True) if analysis._payoffs.measured else None, export),
    ]
