"""What the analysis page asks: its controls' state, its examples, and its address."""

import csv
import io
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from pokermodel.analysis.options import DEFAULT_HANDS, OPTIONS, EvolutionOptions, parse_evolution
from pokermodel.analysis.payoffs import FEWEST_HANDS, Payoffs, grid_payoffs, measure_payoffs
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import parse_number
from pokermodel.dashboard.widgets.address import changed_query, known_names
from pokermodel.experiments.simulate import Progress
from pokermodel.files.exact import show
from pokermodel.files.grids import parse_grid
from pokermodel.files.sheets import read_sheet
from pokermodel.files.writing import spreadsheet_text
from pokermodel.population.scenario.scenario import SETTINGS, Scenario, parse_setting
from pokermodel.strategies.registry import parse_strategy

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
    scenario = Scenario.preset(name)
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
    evolution: EvolutionOptions = EvolutionOptions()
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


_POKER_NAMES = ("strategies", "hands", *GAME_SETTINGS)


def to_query(view: AnalysisView) -> dict[str, object]:
    question = view.question
    if question.is_matrix:
        asked: dict[str, object] = {"matrix": question.matrix}
    else:
        asked = {"strategies": ";".join(question.strategies), "hands": question.hands, **question.settings}
    defaults = {name: SETTINGS[name].default for name in GAME_SETTINGS} | FIRST_VIEW.evolution._asdict()
    query = changed_query(
        asked | view.evolution._asdict() | {"start": view.start},
        defaults | {"hands": AnalysisQuestion.hands, "start": ""},
    )
    return {} if view == FIRST_VIEW else query


def from_query(query: dict[str, str], current: AnalysisView) -> AnalysisView:
    """What a link asks for. One of a matrix leaves the strategies as they are, and the other way round."""
    given = known_names(query, [*_POKER_NAMES, "matrix", "start", *OPTIONS])
    evolution = parse_evolution({name: given[name] for name in OPTIONS if name in given})
    if "matrix" not in given:
        question = replace(_poker_question(given), matrix=current.question.matrix)
    elif stray := [name for name in _POKER_NAMES if name in given]:
        raise InputError(f"{stray[0]} does not apply to a matrix.")
    else:
        question = replace(current.question, is_matrix=True, matrix=given["matrix"])
    return AnalysisView(question, evolution, given.get("start", ""))


def _poker_question(given: dict[str, str]) -> AnalysisQuestion:
    question = FIRST_VIEW.question
    if "strategies" in given:
        limits.PAGE_ANALYSED.check(len(texts := given["strategies"].split(";")))
        question = AnalysisQuestion(tuple(repr(parse_strategy(text)) for text in texts))
    hands = parse_number(
        given.get("hands", question.hands), "hands", minimum=FEWEST_HANDS, maximum=limits.PAGE_PAIR_HANDS.most
    )
    settings = {name: parse_setting(name, given[name]) for name in GAME_SETTINGS if name in given}
    return replace(question, hands=hands).with_settings(**settings)
