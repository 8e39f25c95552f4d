"""The decisions page: controls for the problem, the criterion and the prior."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import solara

from pokermodel.base.errors import InputError
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.decisions.question import (
    KINDS,
    Chances,
    DecisionQuestion,
    from_query,
    percent,
    posed,
    uploaded,
    with_chance,
)
from pokermodel.dashboard.pages.decisions.results import answer, panels
from pokermodel.dashboard.widgets.layout import Child
from pokermodel.decisions.criteria import CRITERIA, RULES
from pokermodel.decisions.deciding import Problem
from pokermodel.decisions.poker_trees import REPLIES, prior_from_counts
from pokermodel.files.exact import exact
from pokermodel.solving.betting_tree import DECKS

Change = Callable[..., None]
_MOST_SLIDERS = 12


@solara.component
def Page() -> solara.Element:
    query = ui.use_query()
    question, set_question = solara.use_state(from_query(query))
    solara.use_effect(lambda: set_question(from_query(query)), [query.get("problem"), query.get("criterion")])

    def change(**changes: Any) -> None:
        set_question(lambda old: replace(old, **changes))

    problem, sets, error_text = solara.use_memo(lambda: _problem_or_error(question), [question])
    job = ui.use_result(lambda report: problem and answer(problem, question, report), [question])
    rule = RULES[question.criterion]
    controls = [
        ui.Select(
            "Problem",
            question.kind,
            lambda kind: change(kind=kind, moved={}),
            KINDS,
            help="The examples are from Vieira da Costa Cunha (2022).",
        ),
        ui.Select(
            "Criterion",
            question.criterion,
            _setter(change, "criterion"),
            CRITERIA,
            help=f"Scores a choice by {rule.meaning}.",
        ),
        ui.Slider("α", question.alpha, _setter(change, "alpha"), help="Hurwicz's weight on the worst case."),
        ui.Slider(
            "λ", question.lambda_, _setter(change, "lambda_"), help="Hodges and Lehmann's trust in the prior."
        ),
        ui.Details("Prior", *_prior_fields(question, sets, change), open=True),
    ]
    results = [
        _editor(question, change) if question.kind in ("table", "tree") else None,
        ui.Panel("", ui.Columns(*_poker_fields(question, change), least=260)) if question.is_poker else None,
        ui.Note(error_text or job.error, kind="error"),
        ui.Stack(*panels(job.result), classes="criteria-results") if job.result and not error_text else None,
    ]
    lead = "Seven ways to choose when you do not know what will happen."
    return ui.Workbench("Decisions", lead, controls=controls, results=results)


def _problem_or_error(question: DecisionQuestion) -> tuple[Problem | None, list[Chances], str]:
    try:
        return *posed(question), ""
    except InputError as error:
        return None, [], str(error)


def _setter(change: Change, name: str) -> Callable[[Any], None]:
    return lambda value: change(**{name: value})


def _editor(question: DecisionQuestion, change: Change) -> Child:
    kind, text = question.kind, getattr(question, question.kind)
    helps = {
        "table": "A row for each act and a column for each state. Paste cells from a spreadsheet, or type.",
        "tree": "One branch a line: “do ACTION” or “if EVENT [CHANCE]”, ending “= REWARD” at a leaf.",
    }
    buttons = ui.Row(
        ui.Upload(
            "Upload a table or tree",
            lambda name, content: change(**uploaded(name, content)),
            accept=".csv,.tsv,.xlsx,.tree,.txt",
        ),
        ui.Checkbox("Drop dominated acts", question.drop_dominated, _setter(change, "drop_dominated"))
        if kind == "table"
        else None,
    )
    area = ui.TextArea(
        f"The {kind}", text, lambda new: change(**{kind: new}, moved={}), rows=9, help=helps[kind]
    )
    return ui.Panel("", area, buttons, classes="decision-editor")


def _prior_fields(question: DecisionQuestion, sets: list[Chances], change: Change) -> list[Child]:
    def move(chances: Chances, event: str, value: float) -> None:
        chance = Fraction(round(100 * exact(value, event)), 100)
        change(moved=question.moved | with_chance(chances, event, chance))

    def count(text: str) -> None:
        prior = prior_from_counts(text) if text.strip() else {}
        change(moved={reply: prior[reply] for reply in REPLIES if prior})

    if sum(map(len, sets)) > _MOST_SLIDERS:
        return [ui.Text(f"For more than {_MOST_SLIDERS} chances, edit the text.", muted=True)]
    sliders: list[Child] = [
        ui.Slider(
            f"Opponent {event}s" if question.is_poker else event,
            float(chance),
            partial(move, chances, event),
            shown=percent(chance),
        )
        for chances in sets
        for event, chance in chances.items()
        if len(chances) > 1
    ]
    hint = "Raises, checks or calls, and folds that you have seen."
    counted = ui.TextField("Or count hands", "", count, placeholder="2, 3, 2", help=hint)
    return [*sliders, counted if question.is_poker else None]


def _poker_fields(question: DecisionQuestion, change: Change) -> list[Child]:
    def field(widget: Callable[..., Child], label: str, name: str, *more: Any, **options: Any) -> Child:
        return widget(label, getattr(question, name), _setter(change, name), *more, **options)

    games = {"kuhn-two-raises": "Two raises", "kuhn": "One bet"}
    fields = [
        field(ui.Choice, "Seat", "seat", {1: "First", 2: "Second"}, help="Whether you act first."),
        field(ui.Choice, "Betting", "game", games, help="A player may raise only on its first turn."),
    ]
    if question.kind == "kuhn":
        return [field(ui.Select, "Cards", "deck", DECKS, help="The size of the deck."), *fields]
    return [
        field(ui.TextField, "Your cards", "hand", help="Two cards, like AdQc."),
        field(ui.TextField, "Board", "board", help="The five shared cards."),
        field(ui.NumberField, "Pot", "pot", least=1, help="Half of it is yours."),
        field(ui.NumberField, "Bet", "bet", least=1, help="The size of a raise."),
        *fields,
    ]
