"""Tables and trees from files and uploads. docs/reference/decision-files.md describes the formats."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from os import PathLike

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.decisions.deciding import Problem
from pokermodel.decisions.table_files import parse_table
from pokermodel.decisions.trees import Chance, Decision, Tree
from pokermodel.files.exact import exact
from pokermodel.files.reading import decode, read_bytes
from pokermodel.files.sheets import is_workbook, tidy

TREE_VERSION = 1
_COMMENT = re.compile(r"^\s*#.*|\s#(\s.*|$)")
_VERSION = re.compile(r"version[ =:]*(\S+)", re.IGNORECASE)
_BRANCH = re.compile(r"(do|if) ([^\[\]=]+)(?:\[([^\[\]]*)\] ?)?(?:=(.*))?", re.IGNORECASE)
_LONGEST_LINE = 1000


def read_problem(path: str | PathLike[str]) -> Problem:
    """The table in a CSV, TSV or xlsx file, or the tree in a text file."""
    return parse_problem(read_bytes(path), str(path))


def parse_problem(data: bytes, place: str) -> Problem:
    """The table or tree in a file's content. The suffix of `place` says which, or else the content does."""
    if is_workbook(data) or place.lower().endswith((".csv", ".tsv")):
        return parse_table(data, place)
    text = decode(data, place, check_names=True)
    if place.lower().endswith(".tree") or re.search(r"(?im)^[ \t]*(do|if) .*=", text[:20_000]):
        return parse_tree(text, place)
    return parse_table(data, place)


@dataclass
class _Branch:
    """One line of a tree file, and the lines indented under it."""

    place: str
    indent: int = -1
    word: str = ""
    name: str = ""
    chance: Fraction | None = None
    reward: Fraction | None = None
    below: list["_Branch"] = field(default_factory=list)


def parse_tree(text: str, place: str) -> Tree:
    stack = [root := _Branch(place)]
    spellings: dict[str, str] = {}
    nodes = 1
    for number, line in enumerate(io.StringIO(text), 1):
        where = f"{place}, line {number}"
        line = _COMMENT.sub("", line).expandtabs(4)
        if not (words := tidy(line)):
            continue
        if version := _VERSION.fullmatch(words):
            if version[1] != str(TREE_VERSION):
                raise InputError(
                    f"{where}: unknown version {quote(version[1])}. This program reads version 1."
                )
            continue
        branch = _branch(words, len(line) - len(line.lstrip()), where)
        if branch.word == "if":
            branch.name = spellings.setdefault(branch.name.casefold(), branch.name)
        while branch.indent <= stack[-1].indent:
            stack.pop()
        _adopt(stack[-1], branch)
        stack.append(branch)
        limits.TREE_DEPTH.check(len(stack) - 1, where)
        limits.TREE_NODES.check(nodes := nodes + 1, where)
    if not root.below:
        raise InputError(f"{place}: there is no tree here. Write lines like 'do stay home = 5'.")
    return _node(root)


def _branch(words: str, indent: int, place: str) -> _Branch:
    parts = _BRANCH.fullmatch(words) if len(words) < _LONGEST_LINE else None
    if not parts:
        raise InputError(
            f"{place}: cannot read {quote(words)}. Write 'do ACTION' or 'if EVENT [CHANCE]', "
            "and end a last branch with '= REWARD'."
        )
    word, name = parts[1].lower(), parts[2].strip()
    chance, reward = (None if text is None else exact(text.strip(), place) for text in parts.group(3, 4))
    if word == "do" and chance is not None:
        raise InputError(f"{place}: the action {quote(name)} has a chance. Only an 'if' line can have one.")
    return _Branch(place, indent, word, name, chance, reward)


def _adopt(parent: _Branch, branch: _Branch) -> None:
    first = parent.below[0] if parent.below else branch
    faults = {
        f"is under {quote(parent.name)}, which has a reward. Indent it less.": parent.reward is not None,
        f"is not lined up with {quote(first.name)}. Indent them alike.": branch.indent != first.indent,
        f"is beside '{first.word}' lines. A node has only 'do' or only 'if' lines.": branch.word
        != first.word,
        f"and {quote(first.name)} must both have a chance, or neither.": (
            (branch.chance is None) != (first.chance is None)
        ),
    }
    for fault, found in faults.items():
        if found:
            raise InputError(f"{branch.place}: {quote(branch.name)} {fault}")
    parent.below.append(branch)


def _node(parent: _Branch) -> Tree:
    branches: dict[str, Tree | Fraction] = {}
    for branch in parent.below:
        if branch.name in branches:
            raise InputError(f"{branch.place}: two branches are named {quote(branch.name)}. Rename one.")
        if branch.reward is None and not branch.below:
            raise InputError(f"{branch.place}: {quote(branch.name)} leads nowhere. End it with '= REWARD'.")
        branches[branch.name] = _node(branch) if branch.reward is None else branch.reward
    with _at(parent.below[0].place):
        if parent.below[0].word == "do":
            return Decision(branches)
        return Chance(branches, prior=[b.chance for b in parent.below if b.chance is not None] or None)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
