"""The decisions page: controls for the problem, the criterion and the prior."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError, gathered_warnings
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.decisions.question import (
    ADVICE,
    GAMES,
    KINDS,
    Chances,
    ChanceSet,
    DecisionQuestion,
    ParsedProblem,
    check_cells,
    drawable,
    from_query,
    parsed_problem,
    percent,
    to_query,
    with_chance,
)
from pokermodel.dashboard.pages.decisions.results import answer, panels
from pokermodel.decisions.criteria import CRITERIA, RULES
from pokermodel.decisions.poker_trees import REPLIES, prior_from_counts
from pokermodel.decisions.reading import TREE_VERSION, parse_problem
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import Chance, Tree, TreePath, walk
from pokermodel.decisions.working import place_name, utilities
from pokermodel.files.exact import show
from pokermodel.files.reading import decode
from pokermodel.files.sheets import is_workbook
from pokermodel.files.writing import spreadsheet_text
from pokermodel.solving.betting_tree import DECKS

_COMMENT = re.compile(r"(?m)^[ \t]*(#.*)|[ \t](#[ \t].*)")


def uploaded(name: str, content: bytes) -> tuple[str, str]:
    """The kind of problem in a file, and its text for the editor."""
    if not is_workbook(content):
        limits.FIELD_LENGTH.check(len(decode(content, name)), name, ADVICE)
    if name.lower().endswith((".csv", ".tsv", ".xlsx")):
        check_cells(content, name)
    with gathered_warnings() as notes:
        problem = drawable(parse_problem(content, name))
    if not isinstance(problem, Table):
        return "tree", decode(content, name)
    text = "".join(f"# {note}\n" for note in notes) + _table_text(problem)
    limits.FIELD_LENGTH.check(len(text), name, ADVICE)
    return "table", text


def saved(question: DecisionQuestion) -> str:
    """A file for `pokermodel decide` or for Upload, with the prior that the page is using."""
    problem, sets, _ = parsed_problem(question)
    if question.kind == "tree" and all(each.chances == each.written for each in sets):
        return question.tree
    typed = "" if question.is_poker else getattr(question, question.kind)
    if isinstance(problem, Table):
        comments = [line for line in typed.splitlines() if line.startswith("# ")]
        lines = io.StringIO()  # Quoted as cells, so that no part of a comment becomes a formula.
        csv.writer(lines, lineterminator="\n").writerows(
            [line] for line in comments if not _is_act(line, problem)
        )
        return lines.getvalue() + _table_text(problem)
    return "".join(f"{whole or end}\n" for whole, end in _COMMENT.findall(typed)) + _tree_text(problem)


def _is_act(line: str, table: Table) -> bool:
    return any(line.startswith(act) for act in table.acts)


def _table_text(table: Table) -> str:
    text_table, lines = utilities(table), io.StringIO()
    rows = [text_table.header, *text_table.rows]
    csv.writer(lines, lineterminator="\n").writerows(map(spreadsheet_text, row) for row in rows)
    return lines.getvalue()


def _tree_text(tree: Tree) -> str:
    nodes, lines = dict(walk(tree)), [f"version {TREE_VERSION}"]
    for path, node in list(nodes.items())[1:]:
        parent, name = nodes[path[:-1]], path[-1]
        if isinstance(parent, Chance):
            branch = f"if {name} [{show(parent.prior[name])}]" if parent.prior else f"if {name}"
        else:
            branch = f"do {name}"
        reward = "" if isinstance(node, Tree) else f" = {show(node)}"
        lines.append("  " * (len(path) - 1) + branch + reward)
    return "\n".join(lines) + "\n"


_MOST_SLIDERS = 12
_REPLY_LABELS = {"raise": "Opponent raises", "check": "Opponent checks or calls", "fold": "Opponent folds"}


@solara.component
def _PriorFields(
    question: DecisionQuestion, sets: list[ChanceSet], on_question: ui.Setter[DecisionQuestion]
) -> solara.Element:
    latest, set_latest = ui.use_kept("decisions sliders", dict[str, list[str]]())  # Each set's, latest first.
    counts, set_counts = ui.use_kept("decisions counts", "")
    movable = [each for each in sets if len(each.chances) > 1]
    moved = {each.key: each.chances for each in sets if each.key in question.moved}

    def put(each: ChanceSet, chances: Chances, order: list[str]) -> None:
        set_latest({key: latest.get(key, []) for key in moved} | {each.key: order})
        on_question(lambda old: old.moving(moved | {each.key: chances}))

    def move(each: ChanceSet, event: str, value: float) -> None:
        earlier = [name for name in latest.get(each.key, []) if name != event and each.key in moved]
        chances = with_chance(each.chances, event, Fraction(round(100 * value), 100), earlier)
        put(each, chances, [event, *earlier])

    def count(text: str) -> None:
        if text.strip():
            put(sets[0], _counted(text), [])
        else:
            reset()
        set_counts(text)

    def reset() -> None:
        ui.clear_fields()
        on_question(lambda old: old.moving({}))

    def sliders(each: ChanceSet) -> ui.Child:
        labels = _REPLY_LABELS if question.is_poker else {}
        fields = [
            ui.Slider(
                labels.get(event, event), float(chance), partial(move, each, event), shown=percent(chance)
            )
            for event, chance in each.chances.items()
        ]
        title = _where(each.paths) if movable[1:] else ""
        heading = ui.tag("h3", title, classes="muted") if title else None
        return ui.tag("div", heading, *fields, classes="stack", role="group", aria_label=title or None)

    if sum(len(each.chances) for each in movable) > _MOST_SLIDERS:
        fields: list[ui.Child] = [
            ui.Text(f"For more than {_MOST_SLIDERS} chances, edit the text.", muted=True)
        ]
    else:
        fields = [sliders(each) for each in movable]
    if question.is_poker and sets:
        shown = counts if counts.strip() and _counted(counts) == sets[0].chances else ""
        hint = "Raises, checks or calls, and folds that you have seen."
        fields.append(ui.TextField("Or count hands", shown, count, placeholder="2, 3, 2", help=hint))
    source = "" if question.is_poker else _source(movable, bool(moved))
    return ui.Details(
        "Prior",
        ui.Stack(*fields),
        ui.Text(source, muted=True) if source else None,
        ui.Row(ui.Button("Reset the prior", reset, icon="reset")) if moved else None,
        open=True,
    )


def _where(paths: list[TreePath]) -> str:
    first = f"After {place_name(paths[0])}" if paths[0] else "At the start"
    return first + (f", and {len(paths) - 1:,} more like it" if paths[1:] else "")


def _counted(text: str) -> Chances:
    prior = prior_from_counts(text)
    return {reply: prior[reply] for reply in REPLIES}


def _source(sets: list[ChanceSet], is_moved: bool) -> str:
    if is_moved:
        return "The sliders overrule the text. Save writes their chances into the file."
    return "" if all(each.written for each in sets) else "Chances that the text leaves out are taken as even."


OnQuestion = ui.Setter[DecisionQuestion]
_FIRST = DecisionQuestion()
_HELP = {
    "table": "A row for each act and a column for each state. Paste cells from a spreadsheet, or type.",
    "tree": "One branch a line: “do ACTION” or “if EVENT [CHANCE]”, ending “= REWARD” at a leaf.",
}


@solara.component
def Page() -> solara.Element:
    question, set_question, link_note = ui.use_address("decisions", _FIRST, from_query, to_query)
    field = _field_maker(question, set_question)
    found, error = solara.use_memo(lambda: _problem_or_error(question), [question])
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
        _PriorFields(question, found.sets, set_question) if found else None,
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


def _problem_or_error(question: DecisionQuestion) -> tuple[ParsedProblem | None, str]:
    try:
        return parsed_problem(question), ""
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


def _poker_panel(question: DecisionQuestion, field: Callable[..., solara.Element]) -> ui.Child:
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
