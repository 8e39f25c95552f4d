"""The state of the decisions page's controls, and the table or tree that is built from it."""

import csv
import io
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from importlib.resources import files
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.names import choose
from pokermodel.decisions.criteria import CRITERIA
from pokermodel.decisions.deciding import Problem
from pokermodel.decisions.poker_trees import REPLIES, THESIS_GAME, kuhn_tree, river_tree
from pokermodel.decisions.reading import parse_problem, parse_tree
from pokermodel.decisions.table_files import parse_table
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import event_sets, with_shared_priors
from pokermodel.decisions.working import utilities
from pokermodel.files.exact import show
from pokermodel.files.reading import decode
from pokermodel.files.writing import spreadsheet_text

KINDS = {"table": "A table", "tree": "A tree", "kuhn": "Kuhn poker", "river": "A hold'em river"}
Chances = dict[str, Fraction]


def _example(name: str) -> str:
    return (files("pokermodel.decisions") / "examples" / name).read_text(encoding="utf-8")


@dataclass(frozen=True)
class DecisionQuestion:
    kind: str = "table"
    table: str = _example("thesis.csv")
    tree: str = _example("party.tree")
    deck: int = 3
    seat: int = 1
    game: str = THESIS_GAME
    hand: str = "AdQc"
    board: str = "Qh9c5h4s2d"
    pot: int = 2
    bet: int = 1
    criterion: str = "hurwicz"
    alpha: float = 0.5
    lambda_: float = 0.5
    drop_dominated: bool = False
    moved: Chances = field(default_factory=dict)  # Chances that were set by slider.

    @property
    def is_poker(self) -> bool:
        return self.kind in ("kuhn", "river")


def from_query(query: Mapping[str, str]) -> DecisionQuestion:
    """A link can choose the kind of problem and the criterion."""
    question = DecisionQuestion()
    with suppress(InputError):
        question = replace(question, kind=choose(query.get("problem", ""), KINDS, "problem"))
    with suppress(InputError):
        question = replace(question, criterion=choose(query.get("criterion", ""), CRITERIA, "criterion"))
    return question


def uploaded(name: str, content: bytes) -> dict[str, Any]:
    """The changes that put an uploaded table or tree in the editor."""
    problem = _drawable(parse_problem(content, name))
    if not isinstance(problem, Table):
        kind, text = "tree", decode(content, name)
    else:
        text_table, lines = utilities(problem), io.StringIO()
        rows = [text_table.header, *text_table.rows]
        csv.writer(lines, lineterminator="\n").writerows(map(spreadsheet_text, row) for row in rows)
        kind, text = "table", lines.getvalue()
    limits.FIELD_LENGTH.check(len(text), name, "Use `pokermodel decide` for it.")
    return {"kind": kind, kind: text, "moved": {}}


def posed(question: DecisionQuestion) -> tuple[Problem, list[Chances]]:
    """The problem, and the sets of chances that the user may move. Where none are given, they are even."""
    problem = _drawable(_as_written(question))
    if isinstance(problem, Table):
        sets = [dict(zip(problem.states, problem.prior or _even(len(problem.states)), strict=True))]
        chances = sets[0] | question.moved
        problem = problem.with_prior(chances)
        return problem.without_dominated() if question.drop_dominated else problem, [chances]
    nodes = event_sets(problem := with_shared_priors(problem))
    if question.is_poker:
        nodes = [node for node in nodes if node.events == set(REPLIES)]
    sets = [node.prior or dict(zip(node.branches, _even(len(node.branches)), strict=True)) for node in nodes]
    sets = [{event: question.moved.get(event, chance) for event, chance in given.items()} for given in sets]
    changed = [
        given for node, given in zip(nodes, sets, strict=True) if not node.prior or given != node.prior
    ]
    if question.kind == "tree" and changed:
        problem = problem.with_prior({event: chance for given in changed for event, chance in given.items()})
    return problem, sets


def _as_written(question: DecisionQuestion) -> Problem:
    if question.kind == "table":
        return parse_table(question.table.encode(), "The table")
    if question.kind == "tree":
        return parse_tree(question.tree, "The tree")
    shared: dict[str, Any] = {"seat": question.seat, "game": question.game, "prior": question.moved or None}
    if question.kind == "kuhn":
        return kuhn_tree(deck=question.deck, **shared)
    return river_tree(question.hand, question.board, pot=question.pot, bet=question.bet, **shared)


def _drawable(problem: Problem) -> Problem:
    size = len(problem.acts) * max(len(problem.states), 7) if isinstance(problem, Table) else problem._size
    limits.DRAWN_NODES.check(size, advice="Use `pokermodel decide` for it.")
    return problem


def _even(count: int) -> list[Fraction]:
    return [Fraction(1, count)] * count


def with_chance(chances: Chances, event: str, chance: Fraction) -> Chances:
    """Set one chance, and rescale the others in whole percents so that the sum is still 1."""
    others = {name: old for name, old in chances.items() if name != event}
    weights = others if any(others.values()) else dict.fromkeys(others, Fraction(1))
    moved, left, weight_left = {event: chance}, 1 - chance, sum(weights.values())
    for name, weight in weights.items():
        moved[name] = Fraction(round(100 * left * weight / weight_left), 100) if weight else Fraction(0)
        left, weight_left = left - moved[name], weight_left - weight
    return moved


def percent(chance: Fraction) -> str:
    return f"{show(100 * chance)}%" if (1000 * chance).denominator == 1 else str(chance)
