"""Comparing the criteria on one problem, and laying out their answers and calculations as text tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from pokermodel._compile.stopping import run_stoppably
from pokermodel.base.errors import InputError
from pokermodel.base.names import choose
from pokermodel.base.text import TextTable
from pokermodel.decisions.deciding import (
    CRITERIA,
    FORMS,
    HALF,
    Criterion,
    Problem,
    Solution,
    decide,
    disagreements,
)
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import TreePath, tabulate
from pokermodel.files.exact import Number, show

if TYPE_CHECKING:
    import pandas as pd

_BEST_MARK = "*"
_DOMINANCE_WORDS = {
    "equivalent": "equivalent to",
    "weak": "weakly dominated by",
    "strong": "strongly dominated by",
}


@dataclass(frozen=True)
class Comparison:
    """For each criterion and form, its solution or the reason that there is none."""

    problem: Problem
    solutions: dict[tuple[str, str], Solution]
    refusals: dict[tuple[str, str], str]

    @property
    def criteria(self) -> list[str]:
        return sorted({name for name, _ in self.solutions | self.refusals}, key=CRITERIA.index)

    def in_form(self, form: str) -> list[Solution]:
        return [solution for solution in self.solutions.values() if solution.form == form]


def compare(
    problem: Problem,
    criteria: Sequence[str] = CRITERIA,
    forms: Sequence[str] = FORMS,
    alpha: Number = HALF,
    lambda_: Number = HALF,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Comparison:
    """Solve a problem under each criterion and form. Raise an InputError only if all of them fail."""
    names = [Criterion(name, alpha, lambda_).name for name in criteria]
    forms = [choose(form, FORMS, "form") for form in forms]
    solutions, refusals = {}, {}
    for done, name in enumerate(names):
        progress(done, len(names))
        for form in forms[:1] if isinstance(problem, Table) else forms:
            try:
                solve = partial(decide, problem, name, form=form, alpha=alpha, lambda_=lambda_)
                solutions[name, form] = run_stoppably(lambda: "", solve)
            except InputError as error:
                refusals[name, form] = str(error)
    if not solutions:
        raise InputError(next(iter(refusals.values())))
    return Comparison(problem, solutions, refusals)


def place_name(path: TreePath) -> str:
    return " › ".join(path) or "the start"


def answers(found: Comparison, most: int) -> TextTable:
    """The best choices under each criterion, at most `most` of them each."""
    is_table = isinstance(found.problem, Table)
    rows = []
    for name in CRITERIA:
        for form in FORMS:
            lead = [name] if is_table else [name, form]
            if solution := found.solutions.get((name, form)):
                listed = list(solution._first(most))
                if rest := solution.count - len(listed):
                    listed.append(f"and {rest:,} more" if rest < 10**30 else "and over 10^30 more")
                rows.append([*lead, (", " if is_table else "\n").join(listed), _score(solution.value)])
            elif (name, form) in found.refusals:
                rows.append([*lead, "(not solved)", ""])
    header = ["criterion", "best acts", "score"] if is_table else ["criterion", "form", "best plans", "score"]
    return TextTable("Best choices", header, rows, len(header) - 1)


def scores(solutions: Sequence[Solution], kind: str) -> TextTable:
    """Every act's or plan's score under each criterion, with the best marked."""
    rows = [
        [name, *(_marked(solution.scores[name], solution.value) for solution in solutions)]
        for name in solutions[0].scores
    ]
    header = [kind, *(solution.criterion for solution in solutions)]
    return TextTable(f"Scores ({_BEST_MARK} is best)", header, rows)


def disputes(found: Comparison) -> TextTable:
    rows = []
    for name in CRITERIA:
        normal, extensive = (found.solutions.get((name, form)) for form in FORMS)
        if not (normal and extensive):
            continue
        disputed = disagreements(normal, extensive)
        firsts = sorted(path for path in disputed if not any(path[:n] in disputed for n in range(len(path))))
        for form in FORMS:
            if places := [place_name(path) for path in firsts if disputed[path] == form]:
                rows.append([name, form, "\n".join(places)])
        if not disputed and normal.count != extensive.count:
            rows.append([name, "extensive", "the same actions, in more combinations"])
    return TextTable("Where the two forms disagree", ["criterion", "only this form", "takes"], rows, 3)


def steps(solution: Solution) -> TextTable:
    rows = [
        [place_name(step.path) if index == 0 else "", action, _marked(score, step.scores[step.kept[0]])]
        for step in solution.steps
        for index, (action, score) in enumerate(step.scores.items())
    ]
    title = f"From the leaves up, by {solution.criterion} ({_BEST_MARK} is kept)"
    return TextTable(title, ["decision after", "action", "best score"], rows, 2)


def utilities(table: Table, kind: str = "act") -> TextTable:
    rows = _rows({**table.acts, **({"prior": table.prior} if table.prior else {})})
    return TextTable("Utilities", [kind, *table.states], rows)


def regrets(table: Table, kind: str = "act") -> TextTable:
    rows = _rows({act: (*row, max(row)) for act, row in table.regrets().items()})
    return TextTable("Regrets", [kind, *table.states, "largest"], rows)


def dominance(table: Table, kind: str = "act") -> TextTable:
    rows = [[found.act, _DOMINANCE_WORDS[found.kind], found.by] for found in table.dominated()]
    return TextTable("Dominance", [kind, "is", "this one"], rows, 3)


def working_tables(found: Comparison) -> Iterator[TextTable]:
    """The tables that show how the solutions were calculated."""
    kind = "act" if isinstance(found.problem, Table) else "plan"
    if tabled := [solution for solution in found.solutions.values() if solution.scores]:
        table = found.problem if isinstance(found.problem, Table) else tabulate(found.problem)
        yield utilities(table, kind)
        yield scores(tabled, kind)
        if any(solution.criterion == "minimax-regret" for solution in tabled):
            yield regrets(table, kind)
    yield from (steps(solution) for solution in found.solutions.values() if solution.steps)


def score_frame(found: Comparison) -> "pd.DataFrame":
    """Every score on a row of its own, for a spreadsheet."""
    import pandas as pd

    rows = []
    for (name, form), solution in found.solutions.items():
        nodes = [(place_name(step.path), step.scores) for step in solution.steps] or [("", solution.scores)]
        for place, scored in nodes:
            top = max(scored.values(), default=None)
            rows += [(name, form, place, choice, float(s), s == top) for choice, s in scored.items()]
    return pd.DataFrame(rows, columns=["criterion", "form", "node", "choice", "score", "best"])


def _rows(numbers: Mapping[str, Sequence[Fraction]]) -> list[list[str]]:
    return [[name, *map(show, row)] for name, row in numbers.items()]


def _score(score: Fraction) -> str:
    """The exact score, followed by a decimal approximation if it is an awkward fraction."""
    text = show(score)
    return f"{text} ≈ {float(score):.4g}" if "/" in text and score.denominator >= 100 else text


def _marked(score: Fraction, top: Fraction) -> str:
    return f"{_BEST_MARK} {_score(score)}" if score == top else _score(score)
