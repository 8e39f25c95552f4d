"""The decisions page: controls for the problem, the criterion and the prior."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import solara

from pokermodel.base.errors import InputError
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.decisions.address import from_query, to_query
from pokermodel.dashboard.pages.decisions.files import saved, uploaded
from pokermodel.dashboard.pages.decisions.prior import Prior
from pokermodel.dashboard.pages.decisions.question import GAMES, KINDS, DecisionQuestion, Posed, posed
from pokermodel.dashboard.pages.decisions.results import answer, panels
from pokermodel.dashboard.widgets.kept import Setter
from pokermodel.dashboard.widgets.layout import Child
from pokermodel.decisions.criteria import CRITERIA, RULES
from pokermodel.solving.betting_tree import DECKS

OnQuestion = Setter[DecisionQuestion]
_FIRST = DecisionQuestion()
_HELP = {
    "table": "A row for each act and a column for each state. Paste cells from a spreadsheet, or type.",
    "tree": "One branch a line: “do ACTION” or “if EVENT [CHANCE]”, ending “= REWARD” at a leaf.",
}


@solara.component
def Page() -> solara.Element:
    question, set_question, link_note = ui.use_address("decisions", _FIRST, from_query, to_query)
    field = _field_maker(question, set_question)
    found, error = solara.use_memo(lambda: _posed_or_error(question), [question])
    job = ui.use_result(
        lambda report: found and answer(found.problem, question, report), [question], "decisions"
    )
    meaning = f"Scores a choice by {RULES[question.criterion].meaning}."
    controls = [
        field(
            ui.Select, "Problem", "kind", KINDS, help="The examples are from Vieira da Costa Cunha (2022)."
        ),
        field(ui.Select, "Criterion", "criterion", CRITERIA, help=meaning),
        field(ui.Slider, "α", "alpha", help="Hurwicz's weight on the worst case."),
        field(ui.Slider, "λ", "lambda_", help="Hodges and Lehmann's trust in the prior."),
        Prior(question, found.sets, set_question) if found else None,
        ui.Row(ui.Button("Save the tree", lambda: _save(question), icon="download"))
        if question.is_poker
        else None,
    ]
    solved = ui.Stack(*panels(job.result), classes="criteria-results") if job.result else None
    results = [
        link_note,
        _poker_panel(question, field) if question.is_poker else _Editor(question, set_question),
        ui.Note(error, kind="error") or ui.Note("\n".join(found.notes) if found else "", kind="warning"),
        ui.JobStatus(job, "Criteria solved", floating=True) if found else None,
        ui.JobResult(job, solved) if found else None,
    ]
    lead = "Seven ways to choose when you do not know what will happen."
    return ui.Workbench("Decisions", lead, controls=controls, results=results)


def _posed_or_error(question: DecisionQuestion) -> tuple[Posed | None, str]:
    try:
        return posed(question), ""
    except InputError as error:
        return None, str(error)


def _field_maker(question: DecisionQuestion, on_question: OnQuestion) -> Callable[..., solara.Element]:
    def field(
        widget: Callable[..., Any], label: str, name: str, *more: Any, **options: Any
    ) -> solara.Element:
        def change(value: Any) -> None:
            on_question(lambda old: replace(old, **{name: value}))

        return widget(label, getattr(question, name), change, *more, **options).key(f"decisions {name}")

    return field


@solara.component
def _Editor(question: DecisionQuestion, on_question: OnQuestion) -> solara.Element:
    kind, field = question.kind, _field_maker(question, on_question)
    on_disk, set_on_disk = ui.use_kept("decisions on disk", dict[str, str]())  # As last opened or saved.

    def put(kind: str, text: str) -> None:
        def go_on() -> None:
            ui.clear_fields()
            set_on_disk(on_disk | {kind: text})
            on_question(lambda old: old.with_text(kind, text))

        is_safe = getattr(question, kind) in (text, getattr(_FIRST, kind), on_disk.get(kind), "")
        ui.confirm("" if is_safe else f"Your {kind} has not been saved.", "Replace it", go_on)

    def save() -> None:
        _save(question)
        set_on_disk(on_disk | {kind: getattr(question, kind)})

    buttons = ui.Row(
        ui.Upload("Upload", lambda *file: put(*uploaded(*file)), accept=".csv,.tsv,.xlsx,.tree,.txt"),
        ui.Button("Save", save, icon="download", help=f"The {kind}, with the prior that is in use."),
        ui.Button("Example", lambda: put(kind, getattr(_FIRST, kind)), icon="reset"),
        field(ui.Checkbox, "Drop dominated acts", "drop_dominated") if kind == "table" else None,
    )
    area = field(ui.TextArea, f"The {kind}", kind, rows=9, help=_HELP[kind])
    return ui.Panel("", area, buttons, classes="decision-editor")


def _save(question: DecisionQuestion) -> None:
    ui.check_fields()
    ui.save_file("table.csv" if question.kind == "table" else f"{question.kind}.tree", saved(question))


def _poker_panel(question: DecisionQuestion, field: Callable[..., solara.Element]) -> Child:
    if question.kind == "kuhn":
        cards = [field(ui.Select, "Cards", "deck", DECKS, help="The size of the deck.")]
    else:
        cards = [
            field(ui.TextField, "Your cards", "hand", help="Two cards, like AdQc."),
            field(ui.TextField, "Board", "board", help="The five shared cards."),
            field(ui.NumberField, "Pot", "pot", least=1, help="You put in half of it."),
            field(ui.NumberField, "Bet", "bet", least=1, help="The size of a bet or raise."),
        ]
    fields = ui.Columns(
        *cards,
        field(ui.Choice, "Seat", "seat", {1: "First", 2: "Second"}, help="Whether you act first."),
        field(ui.Choice, "Betting", "game", GAMES, help="A player may raise only on its first turn."),
        least=260,
    )
    return ui.Panel("", fields)
