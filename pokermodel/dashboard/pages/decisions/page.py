"""The decisions page: controls for the problem, the criterion and the prior, and the answers."""

from fractions import Fraction
from functools import partial
from itertools import product, starmap
from typing import NamedTuple

import solara

from pokermodel.base import limits
from pokermodel.charts.decisions import form_charts
from pokermodel.charts.theme import Chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.decisions import question as questions
from pokermodel.dashboard.pages.decisions.question import GAMES, KINDS, ChanceSet, DecisionQuestion
from pokermodel.dashboard.widgets.editors import UploadNotes
from pokermodel.decisions import working
from pokermodel.decisions.deciding import CRITERIA, FORMS, RULES, Problem
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import TreePath
from pokermodel.decisions.working import Comparison, TextTable, place_name
from pokermodel.files.exact import show
from pokermodel.solving.kuhn import DECKS

_MOST_SLIDERS, _LISTED, _MOST_SCORED, _MOST_UNFOLDED = 12, 6, 200, 12
_REPLY_LABELS = {"raise": "Opponent raises", "check": "Opponent checks or calls", "fold": "Opponent folds"}
_FIRST = DecisionQuestion()
_HELP = {
    "table": "A row for each act and a column for each state. Paste cells from a spreadsheet, or type.",
    "tree": "One branch a line: “do ACTION” or “if EVENT [CHANCE]”, ending “= REWARD” at a leaf.",
}
QuestionForm = ui.Form[DecisionQuestion]


@solara.component
def Page() -> solara.Element:
    question, set_question, link_note = ui.use_address(
        "decisions", _FIRST, questions.from_query, questions.to_query
    )
    form = QuestionForm(question, set_question)
    found, error = solara.use_memo(lambda: ui.attempt(questions.parsed_problem, question), [question])
    job = ui.use_result(
        lambda report: found and answer(found.problem, question, report), [question], "decisions"
    )
    meaning = f"Scores a choice by {RULES[question.criterion].meaning}."
    source = "The examples are from Vieira da Costa Cunha (2022)."
    controls = [
        form.field(ui.Select, "Problem", "kind", KINDS, help=source),
        form.field(ui.Select, "Criterion", "criterion", CRITERIA, help=meaning),
        form.field(ui.Slider, "α", "alpha", help="Hurwicz's weight on the worst case."),
        form.field(ui.Slider, "λ", "lambda_", help="Hodges and Lehmann's trust in the prior."),
        _PriorFields(form, found.sets) if found else None,
    ]
    solved = ui.Stack(*panels(job.result), classes="criteria-results") if job.result else None
    results = [
        link_note,
        _poker_panel(form) if question.is_poker else _editor(form),
        ui.Note(error, kind="error") or ui.Note("\n".join(found.notes) if found else "", kind="warning"),
        ui.JobStatus(job, "Criteria solved", floating=True) if found else None,
        ui.JobResult(job, solved) if found else None,
    ]
    lead = "Seven ways to choose when you do not know what will happen."
    return ui.Workbench("Decisions", lead, controls=controls, results=results)


def _editor(form: QuestionForm) -> solara.Element:
    kind, text = form.value.kind, getattr(form.value, form.value.kind)

    def edit(new: str) -> None:
        form.set(lambda old: questions.after_edit(old, new))

    def put(kind: str, new: str) -> None:
        def go_on() -> None:
            ui.clear_fields()
            form.set(lambda old: old.with_text(kind, new))

        is_safe = getattr(form.value, kind) in (new, getattr(_FIRST, kind), "")
        ui.confirm(
            "" if is_safe else f"Your {kind} will be lost, unless you have saved it.", "Replace it", go_on
        )

    buttons = ui.Row(
        ui.Upload(
            "Upload", lambda *file: put(*questions.uploaded(*file)), accept=".csv,.tsv,.xlsx,.tree,.txt"
        ),
        _save_button(form.value),
        ui.Button("Example", lambda: put(kind, getattr(_FIRST, kind)), icon="reset"),
        form.field(ui.Checkbox, "Drop dominated acts", "drop_dominated") if kind == "table" else None,
    )
    area = ui.TextArea(f"The {kind}", text, edit, rows=9, help=_HELP[kind]).key(f"the {kind}")
    return ui.Panel("", area, buttons, UploadNotes(text), classes="decision-editor")


def _save_button(question: DecisionQuestion) -> solara.Element:
    name = "table.csv" if question.kind == "table" else f"{question.kind}.tree"
    help = "The problem, with the prior that is in use."
    return ui.Download("Save", name, lambda: questions.saved(question), help=help, checked=True)


def _poker_panel(form: QuestionForm) -> ui.Child:
    if form.value.kind == "kuhn":
        fields = [form.field(ui.Select, "Cards", "deck", DECKS, help="The size of the deck.")]
    else:
        fields = [
            form.field(ui.TextField, "Your cards", "hand", help="Two cards, like AdQc."),
            form.field(ui.TextField, "Board", "board", help="The five shared cards."),
            form.field(ui.NumberField, "Pot", "pot", least=1, help="You put in half of it."),
            form.field(ui.NumberField, "Bet", "bet", least=1, help="The size of a bet or raise."),
        ]
    fields += [
        form.field(ui.Choice, "Seat", "seat", {1: "First", 2: "Second"}, help="Whether you act first."),
        form.field(ui.Choice, "Betting", "game", GAMES, help="A player may raise only on its first turn."),
    ]
    return ui.Panel("", ui.Columns(*fields, least=260), ui.Row(_save_button(form.value)))


@solara.component
def _PriorFields(form: QuestionForm, sets: list[ChanceSet]) -> solara.Element:
    latest, set_latest = ui.use_kept("decisions sliders", dict[str, list[str]]())  # Each set's, latest first.
    question, movable = form.value, [each for each in sets if len(each.chances) > 1]
    moved = {each.key: each.chances for each in sets if each.key in question.moved}

    def move(each: ChanceSet, event: str, value: float) -> None:
        earlier = [name for name in latest.get(each.key, []) if name != event and each.key in moved]
        chances = questions.with_chance(each.chances, event, Fraction(round(100 * value), 100), earlier)
        set_latest({key: latest.get(key, []) for key in moved} | {each.key: [event, *earlier]})
        form.set(lambda old: old.moving(moved | {each.key: chances}))

    def slider(each: ChanceSet, event: str, chance: Fraction) -> ui.Child:
        shown = f"{show(100 * chance)}%" if (1000 * chance).denominator == 1 else str(chance)
        label = _REPLY_LABELS[event] if question.is_poker else event
        return ui.Slider(label, float(chance), partial(move, each, event), shown=shown)

    def sliders(each: ChanceSet) -> ui.Child:
        title = _where(each.paths) if movable[1:] else ""
        heading = ui.tag("h3", title, classes="muted") if title else None
        fields = (slider(each, *pair) for pair in each.chances.items())
        return ui.tag("div", heading, *fields, classes="stack", role="group", aria_label=title or None)

    fields: list[ui.Child] = [ui.Text(f"For more than {_MOST_SLIDERS} chances, edit the text.", muted=True)]
    if sum(len(each.chances) for each in movable) <= _MOST_SLIDERS:
        fields = [sliders(each) for each in movable]
    source = "Chances that the text leaves out are taken as even." * any(not each.written for each in movable)
    if moved and not question.is_poker:
        source = "The sliders overrule the text. Save writes their chances into the file."
    reset = ui.Button("Reset the prior", lambda: form.set(lambda old: old.moving({})), icon="reset")
    below = ui.Text(source, muted=True) if source else None, ui.Row(reset) if moved else None
    return ui.Details("Prior", ui.Stack(*fields), *below, open=True)


def _where(paths: list[TreePath]) -> str:
    first = f"After {place_name(paths[0])}" if paths[0] else "At the start"
    return first + (f", and {len(paths) - 1:,} more like it" if paths[1:] else "")


class Solved(NamedTuple):
    """The solutions, a tree's chart in each form, and tables. They are slow to make, so a job makes them."""

    found: Comparison
    trees: dict[str, Chart]
    tables: list[TextTable]
    notes: list[str]
    question: DecisionQuestion


def answer(problem: Problem, question: DecisionQuestion, report: ui.ProgressReporter) -> Solved:
    if isinstance(problem, Table) and question.drop_dominated:
        problem = problem.without_dominated()
    is_large = not isinstance(problem, Table) and problem.plan_count > limits.PAGE_PLANS.most
    forms, name, trees = FORMS[1:] if is_large else FORMS, question.criterion, dict[str, Chart]()
    found = working.compare(problem, CRITERIA, forms, question.alpha, question.lambda_, progress=report)
    notes = list(dict.fromkeys(found.refusals.values()))
    if is_large:
        notes.append(f"This page leaves out a normal form of over {limits.PAGE_PLANS.most:,} plans.")
    if isinstance(problem, Table):
        tables = [working.answers(found, _LISTED), working.regrets(problem), working.dominance(problem)]
    else:
        tables = [working.answers(found, _LISTED), working.disputes(found)]
        tables += [working.steps(each) for each in found.in_form("extensive") if each.criterion == name]
        if problem.plan_count <= _MOST_SCORED:
            tables.append(working.scores(found.in_form("normal"), "plan"))
        trees = {form: each.properties(title="") for form, each in form_charts(problem, found, name).items()}
    return Solved(found, trees, tables, notes, question)


def panels(shown: Solved) -> list[ui.Child]:
    found, name, made_by = shown.found, shown.question.criterion, {"settings": shown.question._asdict()}

    def tree(form: str, chart: Chart) -> ui.Child:
        solution, title = found.solutions[name, form], f"{form.capitalize()} form"
        kept = f"{solution.count:,} best plans" if solution.count > 1 else f"the plan {solution.best[0]}"
        help = f"{name} keeps {kept}."
        return ui.ChartPanel(title, chart, made_by=made_by, fit=False, scroll=True, help=help)

    export = ui.TableDownload("Export the scores", "scores.csv", lambda: working.score_frame(found), made_by)
    everything, *details = shown.tables
    marked = [index for index, row in enumerate(everything.rows) if row[0] == name]
    table = ui.Table(everything.header, everything.rows, text_columns=everything.text_columns, marked=marked)
    trees = ui.Columns(*starmap(tree, shown.trees.items()), least=420)
    return [
        ui.Stack(*map(ui.Note, shown.notes)) if shown.notes else None,
        _scores(found) if isinstance(found.problem, Table) else trees,
        ui.Panel("All seven criteria", table, export),
        *(_table_panel(text_table) for text_table in details if text_table.rows),
    ]


def _scores(found: Comparison) -> ui.Child:
    solutions = found.in_form("normal")
    acts = list(solutions[0].scores)
    rows = [[act, *(show(solution.scores[act]) for solution in solutions)] for act in acts]
    cells = product(enumerate(acts), enumerate(solutions, 1))
    best = [(row, column) for (row, act), (column, each) in cells if each.scores[act] == each.value]
    table = ui.Table(["act", *(solution.criterion for solution in solutions)], rows, marked=best)
    return ui.Panel("Scores", table, help="Blue marks each criterion's best.", classes="scores")


def _table_panel(text_table: TextTable) -> ui.Child:
    table = ui.Table(text_table.header, text_table.rows, text_columns=text_table.text_columns)
    if len(text_table.rows) > _MOST_UNFOLDED:
        return ui.Panel("", ui.Details(text_table.title, table))
    return ui.Panel(text_table.title, table)
