"""The state of the decisions page's controls, and the table or tree that is built from it."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from importlib.resources import files
from typing import Any, NamedTuple, Self

from pokermodel.base import limits
from pokermodel.base.errors import gathered_warnings
from pokermodel.dashboard.pages.decisions.chances import ChanceSet, Moved, chance_set, with_moved
from pokermodel.decisions.deciding import Problem
from pokermodel.decisions.poker_trees import REPLIES, THESIS_GAME, kuhn_tree, river_tree
from pokermodel.decisions.reading import parse_tree
from pokermodel.decisions.table_files import parse_table
from pokermodel.decisions.tables import Table
from pokermodel.files.sheets import read_sheet

KINDS = {"table": "A table", "tree": "A tree", "kuhn": "Kuhn poker", "river": "A hold'em river"}
GAMES = {"kuhn-two-raises": "Two raises", "kuhn": "One bet"}
ADVICE = "Use `pokermodel decide` for it."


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
    priors: dict[str, Moved] = field(default_factory=dict)  # For the table, the tree and poker.

    @property
    def is_poker(self) -> bool:
        return self.kind in ("kuhn", "river")

    @property
    def moved(self) -> Moved:
        """The chances that sliders have set in this kind of problem."""
        return self.priors.get("poker" if self.is_poker else self.kind, {})

    def moving(self, moved: Moved) -> Self:
        priors = {**self.priors, "poker" if self.is_poker else self.kind: moved}
        return replace(self, priors={kind: each for kind, each in priors.items() if each})

    def with_text(self, kind: str, text: str) -> Self:
        """With another table or tree altogether, to which the sliders' chances do not belong."""
        changes: dict[str, Any] = {"kind": kind, kind: text}
        return replace(self, **changes).moving({})


class Posed(NamedTuple):
    """A problem with a whole prior, the chances that may be moved, and notes on how its text was read."""

    problem: Problem
    sets: list[ChanceSet]
    notes: list[str]


def posed(question: DecisionQuestion) -> Posed:
    if question.is_poker:
        replies = chance_set(REPLIES, dict.fromkeys(REPLIES, Fraction(1, 3)), question.moved)
        return Posed(drawable(_poker_tree(question, replies)), [replies], [])
    with gathered_warnings() as notes:
        if question.kind == "tree":
            problem: Problem = parse_tree(question.tree, "The tree")
        else:
            check_cells(question.table.encode(), "The table")
            problem = parse_table(question.table.encode(), "The table")
    return Posed(*with_moved(drawable(problem), question.moved), notes)


def _poker_tree(question: DecisionQuestion, replies: ChanceSet) -> Problem:
    shared: dict[str, Any] = {"seat": question.seat, "game": question.game, "prior": replies.chances}
    if question.kind == "kuhn":
        return kuhn_tree(deck=question.deck, **shared)
    return river_tree(question.hand, question.board, pot=question.pot, bet=question.bet, **shared)


def check_cells(content: bytes, place: str) -> None:
    """Refuse a table that is far too large before its numbers are read, which would take seconds."""
    cells = sum(len(line.cells) for line in read_sheet(content, place).lines)
    if cells > 4 * limits.DRAWN_NODES.most:  # Names, notes and totals count here, so leave room for them.
        limits.DRAWN_NODES.check(cells, place, ADVICE)


def drawable(problem: Problem) -> Problem:
    size = len(problem.acts) * max(len(problem.states), 7) if isinstance(problem, Table) else problem._size
    limits.DRAWN_NODES.check(size, advice=ADVICE)
    return problem
