"""The raw cells of a CSV, TSV or xlsx file, which `grids` turns into a table of numbers.

A cell may be a pair, as in the textbooks that give both players' payoffs: (3, 1).
"""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, filterfalse, islice, product
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise
from pokermodel.files.exact import exact, is_number
from pokermodel.files.reading import decode

DELIMITERS = "\t;|, "  # The first wins a tie: "a;1,5" holds one number.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u2060\ufeff]")
_GAP = re.compile(r"(?<=[^\s,;|]) {2,}+(?=[^\s,;|])")  # Between aligned columns, whose cells may be "3, 1".
_DOLLARS = re.compile(r"[-(]?[$£]-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?\)?")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_SAMPLED_ROWS = 60
_SEPARATORS = ";|\\,:/ "  # The first that splits a cell in two counts, so "1,5; 2" and "1/2, 1" are pairs.
_BRACKETS = ("()", "[]", "{}", "<>")
_COMMA_NUMBER = re.compile(r"[^,]*\d,(\d{1,2}|\d{4,})\)?")  # Three digits may be thousands.
_ONLY_SYMMETRIC = "Only symmetric games are analysed, where the second numbers mirror the first."

Cells = Sequence[Sequence[Any]]


class SheetRow(NamedTuple):
    """A row that is not empty. An empty cell is "", and the last cell is never one."""

    number: int
    cells: list[Any]


@dataclass(frozen=True)
class UnsavedFormula:
    """A workbook's formula that no spreadsheet program has worked out."""

    text: str


class Sheet(NamedTuple):
    lines: list[SheetRow]
    delimiter: str = ""


def read_sheet(data: bytes, place: str, delimiter: str = "") -> Sheet:
    """The rows of a file. Its format is detected from its content, not from its name."""
    if data.startswith(_OLD_EXCEL):
        raise InputError(f"{place}: this is an old or locked Excel file. Save it as .xlsx or .csv.")
    if is_workbook(data):
        return Sheet(_workbook_lines(data, place))
    text = decode(data, place)
    if re.match(r'\s*[NE]FG \d [RD] "', text):
        raise InputError(
            f"{place}: this is a game in Gambit's format, which is not read. Save its payoffs as a CSV table."
        )
    if hint := re.match(r'"?sep=(.)"?.*', text, re.IGNORECASE):
        text, delimiter = text[hint.end() :], hint[1]
    elif not delimiter:
        delimiter, aligned = _likely_delimiter(text), _GAP.sub("\t", text)
        if aligned != text and _fit(aligned, "\t")[1] > _fit(text, delimiter)[1]:
            text, delimiter = aligned, "\t"
    gaps = sum(1 for _ in re.finditer(" +", text)) if delimiter == " " else text.count(delimiter)
    limits.GRID_CELLS.check(text.count("\n") + gaps, place)
    try:
        return Sheet(_lines(_split(text, delimiter), place), delimiter)
    except csv.Error as error:
        raise InputError(f"{place}: not valid CSV: {error}. Look for a quote that is not closed.") from None


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _OLD_EXCEL))


def is_value(cell: object) -> bool:
    """Whether a cell belongs in the body of a table, and so is not a name or a remark."""
    return is_number(cell) or isinstance(cell, UnsavedFormula) or split_pair(cell) is not None


def tidy(text: str) -> str:
    """A name or cell on one line, without stray spaces or invisible characters."""
    return " ".join(_INVISIBLE.sub("", text).split())


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    """The rows. An unquoted (3,1) is one cell, and so is $200,000 if all the row's numbers are then money."""
    has_dollars, has_brackets = delimiter == "," and re.search("[$£]", text), "(" in text
    for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True):
        if has_dollars:
            cells = _rejoined(row, delimiter, _DOLLARS.fullmatch)
            is_bare = (is_number(cell) and cell != "0" and not re.search("[$£]", cell) for cell in cells[1:])
            row = row if any(is_bare) else cells
        yield (_rejoined(row, delimiter, _is_bracketed_pair) if has_brackets else row)


def _is_bracketed_pair(text: str) -> object:
    return re.fullmatch(r"\([^()]*\)", text) and split_pair(text)


def _rejoined(row: list[str], delimiter: str, is_one_cell: Callable[[str], object]) -> list[str]:
    cells = row[:1]
    for cell in row[1:]:
        cells[-1:] = [both] if is_one_cell(both := cells[-1] + delimiter + cell) else [cells[-1], cell]
    return cells


def _likely_delimiter(text: str) -> str:
    fits = {delimiter: _fit(text, delimiter) for delimiter in DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    (_, values, splits_header), (_, spaced_values, spaces_split_header) = fits[best], fits[" "]
    are_inner_commas = best == "," and not splits_header and ", " not in text  # As in: rice $1,500 $900
    return " " if are_inner_commas and spaces_split_header and spaced_values >= values else best


def _fit(text: str, delimiter: str) -> tuple[bool, int, bool]:
    """How well a delimiter splits the start of a text into numbers. Spaces are the last resort."""
    try:
        rows = list(islice(filter(any, _split(text[:50_000], delimiter)), _SAMPLED_ROWS))
    except csv.Error:
        return False, 0, False
    counts = [sum(map(is_value, row[1:])) for row in rows]
    first = next((at for at, count in enumerate(counts) if count), 0)
    splits_header = first > 0 and len(rows[first - 1]) > 1
    return any(counts) and delimiter != " ", sum(counts), splits_header


def _lines(rows: Iterable[Iterable[Any]], place: str) -> list[SheetRow]:
    lines, seen = [], 0
    for number, row in enumerate(rows, 1):
        cells = [tidy(cell) if isinstance(cell, str) else "" if cell is None else cell for cell in row]
        seen += max(len(cells), 1)
        limits.GRID_CELLS.check(seen, place)
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            lines.append(SheetRow(number, cells))
    return lines


def _workbook_lines(data: bytes, place: str) -> list[SheetRow]:
    """The sheet that was open when the workbook was saved, or else the first that holds numbers."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            limits.WORKBOOK_BYTES.check(sum(part.file_size for part in archive.infolist()), place)
            book, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=saved, keep_links=False)
                for saved in (True, False)
            )
            # Libraries that write workbooks ask for this, and some save 0 as every formula's value.
            is_stale = bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")))
            sheets: list[Any] = sorted(book.worksheets, key=lambda sheet: sheet is not book.active)
            found = []
            for sheet in sheets:
                found.append(_lines(_saved_rows(sheet, formulas[sheet.title], is_stale), place))
                if any(is_value(cell) for line in found[-1][1:] for cell in line.cells[1:]):
                    return found[-1]
            return found[0]
    except InputError:
        raise
    except Exception:  # A damaged workbook fails in openpyxl, zipfile, zlib or the XML parser.
        raise InputError(f"{place}: cannot be read as a workbook. Save it again as .xlsx or .csv.") from None


def _saved_rows(values: Any, formulas: Any, is_stale: bool) -> Iterator[Iterator[Any]]:
    """The rows of a sheet that was opened twice: once for its saved values, and once for its formulas."""

    def content(saved: Any, typed: Any) -> Any:
        is_missing = saved.data_type == "n" and (saved.value is None or (is_stale and saved.value == 0))
        if typed.data_type == "f" and is_missing:
            return UnsavedFormula(str(getattr(typed.value, "text", typed.value)))
        return saved.value

    for sheet in (values, formulas):
        sheet.reset_dimensions()  # The stated size is often wrong.
    return (map(content, saved, typed) for saved, typed in zip(values.rows, formulas.rows, strict=True))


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
    are_pairs = not all(map(is_number, pairs)) or (any if singles else all)(map(_is_only_a_pair, pairs))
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
