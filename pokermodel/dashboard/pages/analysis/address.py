"""The analysis page's address, which holds the strategies or the matrix, the options and the starting mix."""

from dataclasses import replace

from pokermodel.analysis.measuring import FEWEST_HANDS
from pokermodel.analysis.options import OPTIONS, parse_evolution
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number
from pokermodel.dashboard.pages.analysis.question import (
    FIRST_VIEW,
    GAME_SETTINGS,
    AnalysisQuestion,
    AnalysisView,
)
from pokermodel.dashboard.widgets.address import changes, known_names
from pokermodel.population.scenario.scenario import SETTINGS
from pokermodel.strategies.registry import parse_strategy

_POKER_NAMES = ("strategies", "hands", *GAME_SETTINGS)


def to_query(view: AnalysisView) -> dict[str, object]:
    question = view.question
    if question.is_matrix:
        asked: dict[str, object] = {"matrix": question.matrix}
    else:
        asked = {"strategies": ";".join(question.strategies), "hands": question.hands, **question.settings}
    defaults = {name: SETTINGS[name].default for name in GAME_SETTINGS} | FIRST_VIEW.evolution._asdict()
    query = changes(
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
    settings = {name: SETTINGS[name].parse(given[name]) for name in GAME_SETTINGS if name in given}
    return replace(question, hands=hands).with_settings(**settings)
