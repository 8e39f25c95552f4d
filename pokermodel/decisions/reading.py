"""Tables and trees from files and uploads. docs/reference/decision-files.md describes the formats."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from os import PathLike

from pokermodel.base import limits
from pokermodel.base.errors import InputError, placed, quote, warn
from pokermodel.base.names import normalise
from pokermodel.decisions.deciding import Problem
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import Chance, Decision, Tree
from pokermodel.files.exact import exact
from pokermodel.files.grids import parse_grid
from pokermodel.files.reading import decode, read_bytes
from pokermodel.files.sheets import is_workbook, tidy

_PRIOR = re.compile(
    r"((prior|state)-)?(priors?|probabilit(y|ies)|probs?\.?)(-of-.*|-?\(.*\))?-?:?|pr?-?[(\[].*[)\]]:?"
)
# An act could have one of these names too.
_PERHAPS_PRIOR = re.compile(
    r"(pr?|π|%|chances?|likelihoods?|weights?|beliefs?|frequency|odds|prior-.*|.*probab.*|wahrscheinlichkeit"
    r"|вероятность)(-of-.*|-?\(.*\))?-?:?"
)
_RESULT = re.compile(
    r"(e[mu]?v|eu|eol|expected-(monetary-)?(value|utility|payoff|profit|regret)|maximin|maximax|laplace"
    r"|hurwicz|(max(imum)?\.?-|minimax-)?regret)(-?\(.*\))?"
)
_ROUNDING = Fraction(1, 100)  # Rounded chances, such as 0.33 three times, still show what a row is.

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
    text = decode(data, place)
    if place.lower().endswith(".tree") or re.search(r"(?im)^[ \t]*(do|if) .*=", text[:20_000]):
        return parse_tree(text, place)
    return parse_table(data, place)


def parse_table(data: bytes, place: str) -> Table:
    grid = parse_grid(data, place, is_aside=_is_prior)
    acts, notes = dict(zip(grid.rows, grid.cells, strict=True)), grid.notes
    priors = [acts.pop(name) for name in filter(_is_prior, grid.rows)]
    with placed(place):
        if any(map(_is_prior, grid.columns)):
            raise InputError("The prior is a column. Put it and the acts in rows, and states in columns.")
        if _RESULT.fullmatch(normalise(last := grid.columns[-1])):
            raise InputError(f"The column {quote(last)} looks like a result. Delete or rename it.")
        if len(priors) > 1:
            raise InputError("There are two rows of priors. Keep one.")
        if not priors and (name := _unnamed_prior(acts, grid.percent_rows)):
            priors, notes = [acts.pop(name)], (*notes, f"The row {quote(name)} is read as the prior.")
        table = Table(acts, states=grid.columns, prior=priors[0] if priors else None)
    for note in (*notes, *_maxima_notes(acts)):
        warn(f"{place}: {note}")
    return table


def _is_prior(name: str) -> bool:
    return bool(_PRIOR.fullmatch(normalise(name)))


def _maxima_notes(acts: Mapping[str, Sequence[Fraction]]) -> list[str]:
    """Question a row that holds the others' maxima under a name that does not tell. It would always win."""
    best = tuple(map(max, zip(*acts.values(), strict=True)))
    name = next((name for name, row in acts.items() if row == best), "(act)")
    others = [row for other, row in acts.items() if other != name]
    if name.lower().endswith("(act)") or best in others or tuple(map(max, zip(*others, strict=True))) != best:
        return []
    return [f"The row {quote(name)} holds the best of the others in each state. If it is no act, delete it."]


def _unnamed_prior(rows: Mapping[str, Sequence[Fraction]], percent_rows: tuple[str, ...]) -> str:
    """The row whose name and numbers both suggest the prior, if any. One that may be an act is refused."""
    are_not_all_chances = any(min(row) < 0 or max(row) > 1 for row in rows.values())
    for name, row in rows.items():
        if min(row) < 0 or len(row) < 2 or name.lower().endswith("(act)"):
            continue
        stands_out = (percent_rows == (name,) and len(rows) > 1) or (are_not_all_chances and max(row) < 1)
        sums_to_1 = abs(sum(row, Fraction()) - 1) <= _ROUNDING
        is_hinted = _PERHAPS_PRIOR.fullmatch(normalise(name))
        if is_hinted and sums_to_1 and max(row) < 1:
            return name
        if (stands_out and sums_to_1) or (
            is_hinted and (len(name) > 1 or sum(row) in (1, 100) or max(row) < 1)
        ):
            advice = f"Name it 'prior' or, if it is an act, {quote(f'{name} (act)')}."
            raise InputError(f"The row {quote(name)} looks like the prior. {advice}")
    return ""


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
                raise InputError(f"{where}: unknown version {quote(version[1])}. We read version 1.")
            continue
        branch = _branch(words, len(line) - len(line.lstrip()), where)
        if branch.word == "if":
            branch.name = spellings.setdefault(branch.name.casefold(), branch.name)
        while branch.indent <= stack[-1].indent:
            stack.pop()
        _check_place(branch, stack[-1])
        stack[-1].below.append(branch)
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


def _check_place(branch: _Branch, parent: _Branch) -> None:
    first = parent.below[0] if parent.below else branch
    if parent.reward is not None:
        fault = f"is under {quote(parent.name)}, which has a reward. Indent it less."
    elif branch.indent != first.indent:
        fault = f"is not lined up with {quote(first.name)}. Indent them alike."
    elif branch.word != first.word:
        fault = f"is beside '{first.word}' lines. A node has only 'do' or only 'if' lines."
    elif (branch.chance is None) != (first.chance is None):
        fault = f"and {quote(first.name)} must both have a chance, or neither."
    else:
        return
    raise InputError(f"{branch.place}: {quote(branch.name)} {fault}")


def _node(parent: _Branch) -> Tree:
    branches: dict[str, Tree | Fraction] = {}
    for branch in parent.below:
        if branch.name in branches:
            raise InputError(f"{branch.place}: two branches are named {quote(branch.name)}. Rename one.")
        if branch.reward is None and not branch.below:
            raise InputError(f"{branch.place}: {quote(branch.name)} leads nowhere. End it with '= REWARD'.")
        branches[branch.name] = _node(branch) if branch.reward is None else branch.reward
    with placed(parent.below[0].place):
        if parent.below[0].word == "do":
            return Decision(branches)
        return Chance(branches, prior=[b.chance for b in parent.below if b.chance is not None] or None)
