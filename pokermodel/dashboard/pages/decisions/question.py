"""What the decisions page asks: its controls' state, the table or tree that follows, its link and files."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, gathered_warnings, quote
from pokermodel.base.names import choose
from pokermodel.base.settings import parse_number
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.widgets.editors import sheet_text
from pokermodel.decisions.deciding import CRITERIA, Problem
from pokermodel.decisions.poker_trees import REPLIES, THESIS_GAME, kuhn_tree, river_tree
from pokermodel.decisions.reading import TREE_VERSION, parse_problem, parse_table, parse_tree
from pokermodel.decisions.tables import Table, checked_prior
from pokermodel.decisions.trees import Chance, Tree, TreePath, walk, with_priors, with_shared_priors
from pokermodel.decisions.working import utilities
from pokermodel.files.exact import show
from pokermodel.files.reading import decode
from pokermodel.files.sheets import is_workbook, read_sheet
from pokermodel.solving.kuhn import DECKS

Chances = dict[str, Fraction]
Moved = Mapping[str, Chances]  # What sliders have set, under each set's key.


class ChanceSet(NamedTuple):
    """Chances that sum to 1. Chance nodes share a set if they have the same events and written chances.

    `key` spells those out, so what the sliders set outlives any edit that leaves them alone.
    """

    key: str
    chances: Chances
    written: Chances | None
    paths: list[TreePath]  # To the nodes that share it.


def _key(events: Iterable[str], written: Chances | None) -> str:
    return ",".join(f"{name}={written[name]}" if written else name for name in sorted(events))


def _chance_set(events: Iterable[str], written: Chances | None, moved: Moved) -> ChanceSet:
    """The chances are those that were moved, or else those that are written, or else even."""
    key = _key(names := list(events), written)
    given = moved[key] if set(moved.get(key, ())) == set(names) else written
    chances = {name: given[name] if given else Fraction(1, len(names)) for name in names}
    return ChanceSet(key, chances, written, [])


def _with_moved(problem: Problem, moved: Moved) -> tuple[Problem, list[ChanceSet]]:
    """The problem with a whole prior, and its sets of chances."""
    if isinstance(problem, Table):
        written = dict(zip(problem.states, problem.prior, strict=True)) if problem.prior else None
        only = _chance_set(problem.states, written, moved)
        return problem.with_prior(only.chances), [only]
    tree, sets = with_shared_priors(problem), dict[str, ChanceSet]()
    for path, node in walk(tree):
        if isinstance(node, Chance):
            found = _chance_set(node.branches, node.prior, moved)
            sets.setdefault(found.key, found).paths.append(path)
    whole = with_priors(tree, lambda node: _chance_set(node.branches, node.prior, moved).chances)
    return whole, list(sets.values())


def with_chance(chances: Chances, event: str, chance: Fraction, earlier: Sequence[str] = ()) -> Chances:
    """Set one chance, and change the others in whole percents so that the sum is still 1.

    `earlier` lists the events whose chances were set before, latest first. They keep them as far as they can,
    so that setting each in turn gives what was set.
    """
    held = [name for name in earlier if name in chances and name != event][: len(chances) - 2]
    moved, left = {event: chance}, 1 - chance
    for name in held:
        moved[name] = min(chances[name], left)
        left -= moved[name]
    free = {name: old for name, old in chances.items() if name not in moved}
    weights = free if any(free.values()) else dict.fromkeys(free, Fraction(1))
    weight_left = sum(weights.values())
    for name, weight in weights.items():
        rounded = Fraction(round(100 * left * weight / weight_left), 100) if weight else Fraction(0)
        moved[name] = left if weight == weight_left else min(rounded, left)
        left, weight_left = left - moved[name], weight_left - weight
    return {name: moved[name] for name in chances}


KINDS = {"table": "A table", "tree": "A tree", "kuhn": "Kuhn poker", "river": "A hold'em river"}
GAMES = {"kuhn-two-raises": "Two raises", "kuhn": "One bet"}
_ADVICE = "Use `pokermodel decide` for it."


def _example(name: str) -> str:
    return (files("pokermodel.decisions") / "examples" / name).read_text(encoding="utf-8")


class DecisionQuestion(NamedTuple):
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
    priors: Mapping[str, Moved] = {}  # For the table, the tree and poker.

    @property
    def is_poker(self) -> bool:
        return self.kind in ("kuhn", "river")

    @property
    def moved(self) -> Moved:
        """The chances that sliders have set in this kind of problem."""
        return self.priors.get("poker" if self.is_poker else self.kind, {})

    def moving(self, moved: Moved) -> "DecisionQuestion":
        priors = {**self.priors, "poker" if self.is_poker else self.kind: moved}
        return self._replace(priors={kind: each for kind, each in priors.items() if each})

    def with_text(self, kind: str, text: str) -> "DecisionQuestion":
        """With another table or tree altogether, to which the sliders' chances do not belong."""
        changes: dict[str, Any] = {"kind": kind, kind: text}
        return self._replace(**changes).moving({})


class ParsedProblem(NamedTuple):
    """A problem with a whole prior, the chances that may be moved, and notes on how its text was read."""

    problem: Problem
    sets: list[ChanceSet]
    notes: list[str]


def parsed_problem(question: DecisionQuestion) -> ParsedProblem:
    if question.is_poker:
        replies = _chance_set(REPLIES, dict.fromkeys(REPLIES, Fraction(1, 3)), question.moved)
        shared: dict[str, Any] = {"seat": question.seat, "game": question.game, "prior": replies.chances}
        if question.kind == "kuhn":
            tree = kuhn_tree(deck=question.deck, **shared)
        else:
            tree = river_tree(question.hand, question.board, pot=question.pot, bet=question.bet, **shared)
        return ParsedProblem(_drawable(tree), [replies], [])
    with gathered_warnings() as notes:
        if question.kind == "tree":
            problem: Problem = parse_tree(question.tree, "The tree")
        else:
            _check_cells(question.table.encode(), "The table")
            problem = parse_table(question.table.encode(), "The table")
    return ParsedProblem(*_with_moved(_drawable(problem), question.moved), notes)


def after_edit(question: DecisionQuestion, text: str) -> DecisionQuestion:
    """With new text. What the sliders have set follows one event that has a new name."""
    changes: dict[str, Any] = {question.kind: text}
    question, moved = question._replace(**changes), dict(question.moved)
    with suppress(InputError):
        sets = parsed_problem(question).sets
        for each, (key, chances) in product(sets, question.moved.items()):
            gone, come = chances.keys() - each.chances.keys(), each.chances.keys() - chances.keys()
            if len(gone) == len(come) == 1:
                was = {name: name for name in each.chances} | {come.pop(): gone.pop()}
                if key == _key(was.values(), each.written and {was[n]: each.written[n] for n in was}):
                    moved.setdefault(each.key, {name: chances[old] for name, old in was.items()})
        moved = {each.key: moved[each.key] for each in sets if each.key in moved} or moved
    return question.moving(moved)


def _check_cells(content: bytes, place: str) -> None:
    """Refuse a table that is far too large before its numbers are read, which would take seconds."""
    cells = sum(len(line.cells) for line in read_sheet(content, place).lines)
    if cells > 4 * limits.DRAWN_NODES.most:  # Names, notes and totals count here, so leave room for them.
        limits.DRAWN_NODES.check(cells, place, _ADVICE)


def _drawable(problem: Problem) -> Problem:
    size = len(problem.acts) * max(len(problem.states), 7) if isinstance(problem, Table) else problem._size
    limits.DRAWN_NODES.check(size, advice=_ADVICE)
    return problem


_WEIGHT = partial(parse_number, whole=False, minimum=0, maximum=1)
_READERS: dict[str, Callable[[str, str], Any]] = {
    "criterion": lambda text, name: choose(text, CRITERIA, name),
    "alpha": _WEIGHT,
    "lambda": _WEIGHT,
    "drop_dominated": lambda text, name: choose(text, ("true", "false"), name) == "true",
    "deck": partial(parse_number, minimum=min(DECKS), maximum=max(DECKS)),
    "seat": partial(parse_number, minimum=1, maximum=2),
    "game": lambda text, name: choose(text, GAMES, name),
    "pot": partial(parse_number, minimum=1),
    "bet": partial(parse_number, minimum=1),
    **dict.fromkeys(("hand", "board", "table", "tree"), lambda text, _: text),
}
_OWN_NAMES = {
    "table": ("drop_dominated", "table"),
    "tree": ("tree",),
    "kuhn": ("deck", "seat", "game"),
    "river": ("hand", "board", "pot", "bet", "seat", "game"),
}


def _fields(kind: str) -> dict[str, str]:
    """The names that a link to this kind of problem may give, and their fields."""
    names = ("criterion", "alpha", "lambda", *_OWN_NAMES[kind])
    return {name: "lambda_" if name == "lambda" else name for name in names}


def to_query(question: DecisionQuestion) -> dict[str, object]:
    def values(of: DecisionQuestion) -> dict[str, object]:
        prior = json.dumps(of.moved, default=str, ensure_ascii=False, separators=(",", ":"))
        own = {name: getattr(of, field) for name, field in _fields(question.kind).items()}
        return {"problem": of.kind, **own, "prior": prior}

    return ui.changed_query(values(question), values(DecisionQuestion()))


def from_query(query: dict[str, str], current: DecisionQuestion) -> DecisionQuestion:
    """What a link asks for. The problems of other kinds stay as they are in `current`."""
    given = ui.known_names(query, ["problem", "prior", *_READERS])
    kind, first = choose(given.pop("problem", "table"), KINDS, "problem"), DecisionQuestion()
    moved, fields = _moved(given.pop("prior", "{}")), _fields(kind)
    if stray := sorted(given.keys() - fields.keys()):
        raise InputError(f"{stray[0]} does not apply to problem={kind}.")
    values = {
        field: _READERS[name](given[name], name) if name in given else getattr(first, field)
        for name, field in fields.items()
    }
    return current._replace(kind=kind, **values).moving(moved)


def _moved(text: str) -> Moved:
    try:
        sets = {key: dict(chances.items()) for key, chances in json.loads(text).items()}
    except (ValueError, AttributeError, RecursionError):
        raise InputError(f"The prior {quote(text)} is not one that this page wrote.") from None
    return {key: dict(zip(each, checked_prior(each, [*each]), strict=True)) for key, each in sets.items()}


_COMMENT = re.compile(r"(?m)^[ \t]*(#.*)|[ \t](#[ \t].*)")


def uploaded(name: str, content: bytes) -> tuple[str, str]:
    """The kind of problem in a file, and its text for the editor."""
    if not is_workbook(content):
        limits.FIELD_LENGTH.check(len(decode(content, name)), name, _ADVICE)
    if name.lower().endswith((".csv", ".tsv", ".xlsx")):
        _check_cells(content, name)
    with gathered_warnings() as notes:
        problem = _drawable(parse_problem(content, name))
    if not isinstance(problem, Table):
        return "tree", decode(content, name)
    text = _table_text(problem, notes)
    limits.FIELD_LENGTH.check(len(text), name, _ADVICE)
    return "table", text


def saved(question: DecisionQuestion) -> str:
    """A file for `pokermodel decide` or for Upload, with the prior that the page is using."""
    problem, sets, _ = parsed_problem(question)
    if question.kind == "tree" and all(each.chances == each.written for each in sets):
        return question.tree
    typed = "" if question.is_poker else getattr(question, question.kind)
    if isinstance(problem, Table):
        comments = (line for line in typed.splitlines() if not line.startswith(tuple(problem.acts)))
        # They are quoted as cells, so that no part of one becomes a formula.
        return sheet_text([line] for line in comments if line.startswith("# ")) + _table_text(problem)
    return "".join(f"{whole or end}\n" for whole, end in _COMMENT.findall(typed)) + _tree_text(problem)


def _table_text(table: Table, notes: Iterable[str] = ()) -> str:
    cells = utilities(table)
    return sheet_text([cells.header, *cells.rows], notes)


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
