"""The state of the analysis page's controls, and its examples."""

import csv
import io
from dataclasses import dataclass, field
from typing import Any

from pokermodel.analysis.matrices import grid_payoffs
from pokermodel.analysis.measuring import measure_payoffs
from pokermodel.analysis.options import DEFAULT_HANDS
from pokermodel.analysis.payoffs import Payoffs
from pokermodel.base import limits
from pokermodel.dashboard.widgets.presets import shown_preset
from pokermodel.experiments.simulate import Progress
from pokermodel.files.exact import show
from pokermodel.files.grids import parse_grid

_ROCK_PAPER_SCISSORS = "strategy,rock,paper,scissors\nrock,0,-1,2\npaper,2,0,-1\nscissors,-1,2,0"


@dataclass(frozen=True)
class AnalysisQuestion:
    """Strategies in a game or, if `is_matrix`, the text of a matrix."""

    strategies: tuple[str, ...] = ("rational", "bluffer", "wheel-spin-random")
    settings: dict[str, Any] = field(default_factory=lambda: {"seed": 1})
    hands: int = DEFAULT_HANDS
    is_matrix: bool = False
    matrix: str = _ROCK_PAPER_SCISSORS

    def payoffs(self, progress: Progress) -> Payoffs:
        if self.is_matrix:
            return _matrix("The matrix", self.matrix.encode())
        return measure_payoffs(self.strategies, self.settings, hands=self.hands, workers=1, progress=progress)


def _from_preset(name: str) -> AnalysisQuestion:
    scenario = shown_preset(name)
    settings = {setting: getattr(scenario, setting) for setting in ("game", "buy_in_bb", "seed")}
    return AnalysisQuestion(tuple(scenario.population), settings)


EXAMPLES = {
    "A cycle in push-fold": _from_preset("cycle"),
    "Pot-odds players": AnalysisQuestion(),
    "Rock, paper, scissors": AnalysisQuestion(is_matrix=True),
    "Hawks and doves": AnalysisQuestion(is_matrix=True, matrix="strategy,hawk,dove\nhawk,-2,2\ndove,0,1"),
}


def matrix_text(name: str, content: bytes) -> str:
    """An uploaded matrix, as the editor shows it."""
    payoffs, text = _matrix(name, content), io.StringIO()
    rows = [[label, *map(show, row)] for label, row in zip(payoffs.names, payoffs.exact, strict=True)]
    text.writelines(f"# {note}\n" for note in payoffs.notes)
    csv.writer(text, lineterminator="\n").writerows([["strategy", *payoffs.names], *rows])
    return text.getvalue()


def _matrix(place: str, content: bytes) -> Payoffs:
    grid = parse_grid(content, place, is_game=True)
    limits.PAGE_ANALYSED.check(len(grid.rows), place, "The command line takes more.")
    return grid_payoffs(grid, place)
