"""Solving the decisions page's problem, and showing the results as charts and tables."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import NamedTuple

from pokermodel.base import limits
from pokermodel.charts.decisions import scores_chart, tree_chart, weight_chart
from pokermodel.charts.theme import Chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.decisions.question import DecisionQuestion
from pokermodel.decisions import working
from pokermodel.decisions.criteria import CRITERIA
from pokermodel.decisions.deciding import FORMS, Problem, decide
from pokermodel.decisions.tables import Table
from pokermodel.decisions.working import Comparison, TextTable
from pokermodel.files.exact import show

_LISTED, _MOST_SCORED, _MOST_UNFOLDED = 6, 200, 12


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
