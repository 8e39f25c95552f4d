"""Opening a file in the decisions page's editor, and saving the problem that is on the screen."""

import csv
import io
import re

from pokermodel.base import limits
from pokermodel.base.errors import gathered_warnings
from pokermodel.dashboard.pages.decisions.question import (
    ADVICE,
    DecisionQuestion,
    check_cells,
    drawable,
    posed,
)
from pokermodel.decisions.reading import TREE_VERSION, parse_problem
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import Chance, Tree, walk
from pokermodel.decisions.working import utilities
from pokermodel.files.exact import show
from pokermodel.files.reading import decode
from pokermodel.files.sheets import is_workbook
from pokermodel.files.writing import spreadsheet_text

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
    problem, sets, _ = posed(question)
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
