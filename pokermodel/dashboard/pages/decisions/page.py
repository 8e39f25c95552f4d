"""The decisions page: controls for the problem, the criterion and the prior, and the answers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.charts.decisions import scores_chart, tree_chart, weight_chart
from pokermodel.charts.theme import Chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.decisions.question import (
    GAMES,
    KINDS,
    Chances,
    ChanceSet,
    DecisionQuestion,
    ParsedProblem,
    after_edit,
    from_query,
    parsed_problem,
    percent,
    saved,
    to_query,
    uploaded,
    with_chance,
)
from pokermodel.decisions import working
from pokermodel.decisions.deciding import CRITERIA, FORMS, RULES, Problem, decide
from pokermodel.decisions.poker_trees import REPLIES, prior_from_counts
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import TreePath
from pokermodel.decisions.working import Comparison, TextTable, place_name
from pokermodel.files.exact import show
from pokermodel.solving.kuhn import DECKS

_MOST_SLIDERS = 12
_REPLY_LABELS = {"raise": "Opponent raises", "check": "Opponent checks or calls", "fold": "Opponent folds"}


OnQuestion = ui.Setter[DecisionQuestion]
_FIRST = DecisionQuestion()
_HELP = {
    "table": "A row for each act and a column for each state. Paste cells from a spreadsheet, or type.",
    "tree": "One branch a line: “do ACTION” or “if EVENT [CHANCE]”, ending “= REWARD” at a leaf.",
}
_LISTED, _MOST_SCORED, _MOST_UNFOLDED = 6, 200, 12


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
        _poker_panel(question, field) if question.is_poker else _Editor(question, found, set_question),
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
def _Editor(
    question: DecisionQuestion, found: ParsedProblem | None, on_question: OnQuestion
) -> solara.Element:
    kind, field = question.kind, _field_maker(question, on_question)
    on_disk, set_on_disk = ui.use_kept("decisions on disk", dict[str, str]())  # As last opened or saved.
    (uploaded_text, upload_note), set_upload = ui.use_kept("decisions upload", ("", ""))
    readable = solara.use_ref(found)  # A name that is half typed may leave the text unreadable.
    readable.current = found or readable.current

    def edit(text: str) -> None:
        on_question(lambda old: after_edit(old, text, readable.current))

    def receive(name: str, content: bytes) -> None:
        kind, text = uploaded(name, content)
        notes = re.findall("(?m)^# (.*)", text) if kind == "table" else []  # A tree's comments are its own.
        set_upload((text, " ".join(notes)))
        put(kind, text)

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
        ui.Upload("Upload", receive, accept=".csv,.tsv,.xlsx,.tree,.txt"),
        ui.Button("Save", save, icon="download", help=f"The {kind}, with the prior that is in use."),
        ui.Button("Example", lambda: put(kind, getattr(_FIRST, kind)), icon="reset"),
        field(ui.Checkbox, "Drop dominated acts", "drop_dominated") if kind == "table" else None,
    )
    text = getattr(question, kind)
    area = ui.TextArea(f"The {kind}", text, edit, rows=9, help=_HELP[kind]).key(kind)
    note = ui.Note(upload_note if text == uploaded_text else "", kind="warning")
    return ui.Panel("", area, buttons, note, classes="decision-editor")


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


class Solved(NamedTuple):
    """The solutions, charts and tables. They are slow to make, so a background job makes them."""

    found: Comparison
    charts: dict[str, Chart]
    tables: list[TextTable]
    notes: list[str]
    question: DecisionQuestion


def answer(problem: Problem, question: DecisionQuestion, report: Callable[[int, int], None]) -> Solved:
    if isinstance(problem, Table) and question.drop_dominated:
        problem = problem.without_dominated()
    is_large = not isinstance(problem, Table) and problem.plan_count > limits.PAGE_PLANS.most
    forms = FORMS[1:] if is_large else FORMS
    found = working.compare(problem, CRITERIA, forms, question.alpha, question.lambda_, progress=report)
    notes = list(dict.fromkeys(found.refusals.values()))
    if is_large:
        notes.append(f"This page leaves out a normal form of over {limits.PAGE_PLANS.most:,} plans.")
    if isinstance(problem, Table):
        tables = [working.answers(found, _LISTED), working.regrets(problem), working.dominance(problem)]
    else:
        tables = [working.answers(found, _LISTED), working.disputes(found)]
        tables += [working.steps(s) for s in found.in_form("extensive") if s.criterion == question.criterion]
        if problem.plan_count <= _MOST_SCORED:
            tables.append(working.scores(found.in_form("normal"), "plan"))
    return Solved(found, dict(_charts(found, question)), tables, notes, question)


def _charts(found: Comparison, question: DecisionQuestion) -> Iterator[tuple[str, Chart]]:
    problem, name = found.problem, question.criterion
    if isinstance(problem, Table):
        yield "Scores", scores_chart(found.in_form("normal")).properties(title="")
        for criterion, weight in (("hurwicz", question.alpha), ("hodges-lehmann", question.lambda_)):
            at_zero, at_one = (decide(problem, criterion, alpha=end, lambda_=end) for end in (0, 1))
            yield f"How {criterion} changes its mind", weight_chart(at_zero, at_one, weight)
        return
    for form, other in (FORMS, FORMS[::-1]):
        if solution := found.solutions.get((name, form)):
            chart = tree_chart(problem, solution, other=found.solutions.get((name, other)))
            yield f"{form.capitalize()} form", chart.properties(title="")


def _made_by(shown: Solved) -> ui.MadeBy:
    return lambda: {"settings": asdict(shown.question)}


def panels(shown: Solved) -> list[ui.Child]:
    found, made_by = shown.found, _made_by(shown)
    export = ui.TableDownload("Export the scores", "scores.csv", lambda: working.score_frame(found), made_by)
    everything, *details = shown.tables
    marked = [index for index, row in enumerate(everything.rows) if row[0] == shown.question.criterion]
    table = ui.Table(everything.header, everything.rows, text_columns=everything.text_columns, marked=marked)
    if isinstance(found.problem, Table):
        (_, scores), *weights = shown.charts.items()
        chart = ui.Chart(scores, "Scores", made_by=made_by, fit=False, scroll=True)
        help = "Blue marks each criterion's best."
        drawn = [
            ui.Panel("Scores", chart, _score_table(found), help=help, classes="scores"),
            ui.Columns(*(ui.ChartPanel(title, chart, made_by=made_by) for title, chart in weights)),
        ]
    else:
        drawn = [ui.Columns(*(_tree_panel(shown, title) for title in shown.charts), least=420)]
    return [
        ui.Stack(*map(ui.Note, shown.notes)) if shown.notes else None,
        *drawn,
        ui.Panel("All seven criteria", table, export),
        *(_table_panel(text_table) for text_table in details if text_table.rows),
    ]


def _score_table(found: Comparison) -> ui.Child:
    """What a phone shows in place of the chart of scores."""
    solutions = found.in_form("normal")
    acts = list(solutions[0].scores)
    rows = [[act, *(show(solution.scores[act]) for solution in solutions)] for act in acts]
    best = [
        (row, column)
        for row, act in enumerate(acts)
        for column, solution in enumerate(solutions, 1)
        if solution.scores[act] == solution.value
    ]
    return ui.Table(["act", *(solution.criterion for solution in solutions)], rows, marked=best)


def _tree_panel(shown: Solved, title: str) -> ui.Child:
    solution = shown.found.solutions[shown.question.criterion, title.split()[0].lower()]
    verdict = f"{solution.count:,} best plans" if solution.count > 1 else f"the plan {solution.best[0]}"
    chart = ui.Chart(shown.charts[title], title, made_by=_made_by(shown), fit=False, scroll=True)
    return ui.Panel(title, chart, help=f"{shown.question.criterion} keeps {verdict}.")


def _table_panel(text_table: TextTable) -> ui.Child:
    table = ui.Table(text_table.header, text_table.rows, text_columns=text_table.text_columns)
    if len(text_table.rows) > _MOST_UNFOLDED:
        return ui.Panel("", ui.Details(text_table.title, table))
    return ui.Panel(text_table.title, table)
