"""Reading a game that is written as textbooks do, with both players' payoffs in each cell: (3, 1)."""

import re
from collections.abc import Sequence
from itertools import chain, filterfalse, product
from typing import Any

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise
from pokermodel.files.exact import exact, is_number

_SEPARATORS = ";|\\,:/ "  # The first that splits a cell in two counts, so "1,5; 2" and "1/2, 1" are pairs.
_BRACKETS = ("()", "[]", "{}", "<>")
_COMMA_NUMBER = re.compile(r"[^,]*\d,(\d{1,2}|\d{4,})\)?")  # Three digits may be thousands.
_ONLY_SYMMETRIC = "Only symmetric games are analysed, where the second numbers mirror the first."

Cells = Sequence[Sequence[Any]]


def split_pair(cell: object) -> tuple[Any, Any] | None:
    """The two numbers in a cell, if it can be read as a pair."""
    if isinstance(cell, tuple | list):
        return (cell[0], cell[1]) if len(cell) == 2 and all(map(is_number, cell)) else None
    if not isinstance(cell, str):
        return None
    text = cell[1:-1] if cell[:1] + cell[-1:] in _BRACKETS else cell
    for separator in _SEPARATORS:
        parts = [part.strip() for part in text.strip().split(separator)]
        if len(parts) == 2 and all(map(is_number, parts)) and not re.match(r"0\d", parts[1]):
            return parts[0], parts[1]
    return None


def row_payoffs(
    rows: Sequence[str], columns: Sequence[str], cells: Cells, place: str, *, decimal_commas: bool = False
) -> tuple[Cells, tuple[str, ...]]:
    """A matrix's cells, or the first of each pair if all are pairs of a symmetric game, and any note on that.

    "3,2" is a pair or a decimal. If such cells do not mirror each other they are refused, unless
    `decimal_commas` says that the file is of a kind that usually has them.
    """
    named = dict(zip(product(rows, columns), chain(*cells), strict=True))
    if not (pairs := list(filter(split_pair, named.values()))):
        return cells, ()
    singles = {at: str(cell) for at, cell in named.items() if not split_pair(cell)}
    uneven = [cell for cell in pairs if len(set(_as_pair(cell))) == 2]
    like, mirror = f"like {quote((uneven or pairs)[0])}", _mirror(rows, columns, cells, place)
    if mirror and not singles:
        note = f"Cells {like} are read as pairs of payoffs, since the second numbers mirror the first."
        return [[_as_pair(cell)[0] for cell in row] for row in cells], (f"{note} The first are used.",)
    are_pairs = any(map(_is_only_a_pair, pairs))
    have_commas = all(_COMMA_NUMBER.fullmatch(str(cell)) for cell in pairs)
    if singles and (are_pairs or (mirror and uneven) or (have_commas and "." in "".join(singles.values()))):
        row, column = odd = max(singles, key=lambda at: len(singles[at]))  # It may be mistyped, as 2.2 is.
        raise InputError(
            f"{place}, row {quote(row)}, column {quote(column)}: {quote(singles[odd])} is not a pair {like}. "
            "Give every cell a pair of payoffs, or write single numbers with decimal points."
        )
    if are_pairs or (have_commas and not (singles or decimal_commas)):
        raise InputError(
            f"{place}: cells {like} are pairs of payoffs, or have decimal commas. {_ONLY_SYMMETRIC} "
            "These do not. If they are decimals, write them with points."
        )
    note = f"Cells {like} are read with decimal commas, not as pairs. {_ONLY_SYMMETRIC}"
    return cells, (note,) if have_commas and not (singles and decimal_commas) else ()


def refuse_pairs(rows: Sequence[str], columns: Sequence[str], cells: Cells, place: str) -> None:
    """Refuse a game where a table of single numbers is expected."""
    if all(map(split_pair, flat := list(chain(*cells)))) and (
        all(map(_is_only_a_pair, flat)) or _mirror(rows, columns, cells, place)
    ):
        raise InputError(
            f"{place}: cells like {quote(flat[0])} look like pairs of payoffs. Give one number a cell, "
            "like -3.1, or open a game with `pokermodel analyze --matrix`."
        )


def _as_pair(cell: object) -> tuple[Any, Any]:
    """Where both players earn the same, people often write the number once."""
    return split_pair(cell) or (cell, cell)


def _is_only_a_pair(cell: Any) -> bool:
    """Whether it cannot well be a single number. Accountants write a loss as (1,500)."""
    return not is_number(cell) or (cell.startswith("(") and not re.search(r",\d{3}\b", cell))


def _mirror(rows: Sequence[str], columns: Sequence[str], cells: Cells, place: str) -> bool:
    """Whether each player would earn the same in the other's place."""
    singles = filterfalse(split_pair, chain(*cells))
    if len(rows) < 2 or not all(
        is_number(cell) and not re.search(r"[.,]\d{3}", str(cell)) for cell in singles
    ):
        return False
    spell = str if set(rows) == set(columns) else normalise
    numbers = ([exact(part, place, ".") for part in _as_pair(cell)] for cell in chain(*cells))
    pairs = dict(zip(product(map(spell, rows), map(spell, columns)), numbers, strict=True))
    return all(pairs.get((column, row)) == pair[::-1] for (row, column), pair in pairs.items())
