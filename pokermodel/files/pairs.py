"""Reading a game that is written as textbooks do, with both players' payoffs in each cell: (3, 1)."""

import re
from collections.abc import Sequence
from fractions import Fraction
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
    text = cell[1:-1] if _in_brackets(cell) else cell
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
    found = [cell for row in cells for cell in row if split_pair(cell)]
    if not found:
        return cells, ()
    example = quote(max(found, key=lambda cell: len(set(_as_pair(cell)))))
    have_commas = all(isinstance(cell, str) and _COMMA_NUMBER.fullmatch(cell) for cell in found)
    as_decimals = (
        cells,
        (f"Cells like {example} are read with decimal commas, not as pairs. {_ONLY_SYMMETRIC}",),
    )
    if not _all_pairs(cells):
        _refuse_slip(rows, columns, cells, place, have_commas)
        return as_decimals if have_commas and not decimal_commas else (cells, ())
    if _mirror(rows, columns, cells, place):
        note = (
            f"Cells like {example} are read as pairs of payoffs, since the second numbers mirror the first. "
            "The row's payoffs, which come first, are used."
        )
        return [[_as_pair(cell)[0] for cell in row] for row in cells], (note,)
    if _only_pairs(cells):
        raise InputError(
            f"{place}: cells like {example} are pairs of payoffs, but not of a symmetric game with the same "
            f"strategies along the top and down the side. {_ONLY_SYMMETRIC}"
        )
    if not have_commas:
        return cells, ()
    if decimal_commas:
        return as_decimals
    raise InputError(
        f"{place}: cells like {example} are pairs of payoffs, or have decimal commas. {_ONLY_SYMMETRIC} "
        "These do not. If they are decimals, write them with points."
    )


def _refuse_slip(
    rows: Sequence[str], columns: Sequence[str], cells: Cells, place: str, have_commas: bool
) -> None:
    """Refuse a single number among cells that seem meant as pairs. It may be a mistyped one, as 2.2 is."""
    named = {
        (row, column): cell
        for row, line in zip(rows, cells, strict=True)
        for column, cell in zip(columns, line, strict=True)
    }
    singles = {at: str(cell) for at, cell in named.items() if not split_pair(cell)}
    pairs = [cell for at, cell in named.items() if at not in singles]
    if (
        not all(map(is_number, pairs))
        or (have_commas and (any(map(_in_brackets, pairs)) or "." in "".join(singles.values())))
        or (any(len(set(_as_pair(cell))) == 2 for cell in pairs) and _mirror(rows, columns, cells, place))
    ):
        row, column = odd = max(singles, key=lambda at: len(singles[at]))
        raise InputError(
            f"{place}, row {quote(row)}, column {quote(column)}: {quote(singles[odd])} is not a pair, as "
            f"{quote(pairs[0])} seems to be. Give every cell a pair of payoffs, or write single numbers "
            "with decimal points."
        )


def refuse_pairs(rows: Sequence[str], columns: Sequence[str], cells: Cells, place: str) -> None:
    """Refuse a game where a table of single numbers is expected."""
    if _all_pairs(cells) and (_only_pairs(cells) or _mirror(rows, columns, cells, place)):
        raise InputError(
            f"{place}: cells like {quote(cells[0][-1])} look like pairs of payoffs. Give one number a cell, "
            "like -3.1, or open a game with `pokermodel analyze --matrix`."
        )


def _as_pair(cell: object) -> tuple[Any, Any]:
    """Where both players earn the same, people often write the number once."""
    return split_pair(cell) or (cell, cell)


def _in_brackets(cell: str) -> bool:
    return cell[:1] + cell[-1:] in _BRACKETS


def _all_pairs(cells: Cells) -> bool:
    return any(cells) and all(split_pair(cell) for row in cells for cell in row)


def _only_pairs(cells: Cells) -> bool:
    """Whether the cells cannot well be single numbers. Accountants write a loss as (1,500)."""
    flat = [cell for row in cells for cell in row]
    if not all(map(is_number, flat)):
        return True
    return all(_in_brackets(cell) and not re.search(r",\d{3}\b", cell) for cell in flat)


def _mirror(rows: Sequence[str], columns: Sequence[str], cells: Cells, place: str) -> bool:
    """Whether each player would earn the same in the other's place."""
    singles = (cell for row in cells for cell in row if not split_pair(cell))
    if not all(is_number(cell) and not re.search(r"[.,]\d{3}", str(cell)) for cell in singles):
        return False
    spell = str if set(rows) == set(columns) else normalise
    pairs = {
        (spell(row), spell(column)): [exact(part, place, ".") for part in _as_pair(cell)]
        for row, line in zip(rows, cells, strict=True)
        for column, cell in zip(columns, line, strict=True)
    }
    missing: list[Fraction] = []
    return len(rows) > 1 and all(
        pairs.get((column, row), missing)[::-1] == pair for (row, column), pair in pairs.items()
    )
