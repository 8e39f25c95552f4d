"""The state of the analysis page's controls, and its examples."""

import csv
import io
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from pokermodel.analysis.matrices import grid_payoffs
from pokermodel.analysis.measuring import measure_payoffs
from pokermodel.analysis.options import DEFAULT_HANDS, Evolution
from pokermodel.analysis.payoffs import Payoffs
from pokermodel.base import limits
from pokermodel.base.rng import draw_seed
from pokermodel.dashboard.widgets.presets import shown_preset
from pokermodel.experiments.simulate import Progress
from pokermodel.files.exact import show
from pokermodel.files.grids import parse_grid
from pokermodel.files.sheets import read_sheet
from pokermodel.files.writing import spreadsheet_text

STAKES = ("small_blind", "big_blind", "ante", "stack", "rake", "seed")
GAME_SETTINGS = ("game", "buy_in_bb", *STAKES)
_ROCK_PAPER_SCISSORS = "strategy,rock,paper,scissors\nrock,0,-1,2\npaper,2,0,-1\nscissors,-1,2,0"


@dataclass(frozen=True)
class AnalysisQuestion:
    """Strategies in a game or, if `is_matrix`, the text of a matrix."""

    strategies: tuple[str, ...] = ("rational", "bluffer", "wheel-spin-random")
    settings: dict[str, Any] = field(default_factory=lambda: {"seed": 1})
    hands: int = DEFAULT_HANDS
    is_matrix: bool = False
    matrix: str = _ROCK_PAPER_SCISSORS

    def with_settings(self, **changes: Any) -> Self:
        """An empty seed is drawn now, so that the page and its address say which was used."""
        settings = self.settings | changes
        return replace(self, settings=settings | ({"seed": draw_seed()} if settings["seed"] is None else {}))

    @property
    def in_use(self) -> object:
        """The part that the payoffs depend on."""
        return self.matrix if self.is_matrix else (self.strategies, self.settings, self.hands)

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


class AnalysisView(NamedTuple):
    """All that the page's controls hold. An empty `start` leaves the starting mix to the analysis."""

    question: AnalysisQuestion
    evolution: Evolution = Evolution()
    start: str = ""


FIRST_VIEW = AnalysisView(next(iter(EXAMPLES.values())))


def example_of(question: AnalysisQuestion) -> str | None:
    return next((name for name, known in EXAMPLES.items() if known.in_use == question.in_use), None)


def matrix_text(name: str, content: bytes) -> str:
    """A matrix, as the editor shows it and as it is saved."""
    payoffs, text = _matrix(name, content), io.StringIO()
    rows = [[label, *map(show, row)] for label, row in zip(payoffs.names, payoffs.exact, strict=True)]
    lines = [*([f"# {note}"] for note in payoffs.notes), ["strategy", *payoffs.names], *rows]
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_text, line) for line in lines)
    return text.getvalue()


def _matrix(place: str, content: bytes) -> Payoffs:
    limits.DRAWN_NODES.check(sum(len(line.cells) for line in read_sheet(content, place).lines), place)
    grid = parse_grid(content, place, is_game=True)
    limits.PAGE_ANALYSED.check(len(grid.rows), place, "The command line takes more.")
    return grid_payoffs(grid, place)
