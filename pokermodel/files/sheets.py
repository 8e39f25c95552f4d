"""Reading the raw cells of a CSV, TSV or xlsx file. `grids` turns them into a table of numbers."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.files.exact import readings
from pokermodel.files.reading import decode

_DELIMITERS = "\t;|, "  # The first wins a tie: "a;1,5" holds one number.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u2060\ufeff]")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_SAMPLED_ROWS = 60


class Line(NamedTuple):
    """A row that is not empty. An empty cell is "", and the last cell is never one."""

    number: int
    cells: list[Any]


class Sheet(NamedTuple):
    lines: list[Line]
    delimiter: str = ""


def read_sheet(data: bytes, place: str) -> Sheet:
    """The rows of a file. Its format is detected from its content, not from its name."""
    if data.startswith(_OLD_EXCEL):
        raise InputError(f"{place}: this is an old or locked Excel file. Save it as .xlsx or .csv.")
    if is_workbook(data):
        return Sheet(_workbook_lines(data, place))
    text = decode(data, place)
    if hint := re.match(r'"?sep=(.)"?.*', text, re.IGNORECASE):
        text, delimiter = text[hint.end() :], hint[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(text, candidate))
    limits.GRID_CELLS.check(text.count("\n") + (delimiter != " ") * text.count(delimiter), place)
    if delimiter == " ":
        limits.GRID_CELLS.check(sum(1 for _ in re.finditer(" +", text)), place)
    try:
        return Sheet(_lines(_split(text, delimiter), place), delimiter)
    except csv.Error as error:
        raise InputError(f"{place}: not valid CSV: {error}. Look for a quote that is not closed.") from None


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _OLD_EXCEL))


def is_number(cell: object) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, int | float) and not isinstance(cell, bool)
    try:
        return bool(readings(cell, ""))
    except InputError:  # Too long a number, which is refused later, with its place.
        return True


def tidy(text: str) -> str:
    """A name or cell on one line, without stray spaces or invisible characters."""
    return " ".join(_INVISIBLE.sub("", text).split())


def _split(text: str, delimiter: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _fit(text: str, delimiter: str) -> tuple[bool, int]:
    """How well a delimiter splits the start of a text into numbers. Spaces are the last resort."""
    try:
        rows = list(islice(filter(any, _split(text[:50_000], delimiter)), _SAMPLED_ROWS))
    except csv.Error:
        return False, 0
    numbers = sum(is_number(cell) for row in rows for cell in row[1:])
    return numbers > 0 and delimiter != " ", numbers


def _lines(rows: Iterable[Iterable[Any]], place: str) -> list[Line]:
    lines, seen = [], 0
    for number, row in enumerate(rows, 1):
        cells = [tidy(cell) if isinstance(cell, str) else "" if cell is None else cell for cell in row]
        seen += max(len(cells), 1)
        limits.GRID_CELLS.check(seen, place)
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            lines.append(Line(number, cells))
    return lines


def _workbook_lines(data: bytes, place: str) -> list[Line]:
    """The sheet that was open when the workbook was saved, or else the first that holds numbers."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            limits.WORKBOOK_BYTES.check(sum(part.file_size for part in archive.infolist()), place)
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            sheets: list[Any] = sorted(book.worksheets, key=lambda sheet: sheet is not book.active)
            found = []
            for sheet in sheets:
                sheet.reset_dimensions()  # The stated size is often wrong.
                found.append(_lines(sheet.iter_rows(values_only=True), place))
                if any(is_number(cell) for line in found[-1][1:] for cell in line.cells[1:]):
                    return found[-1]
            return found[0]
    except InputError:
        raise
    except Exception:  # A damaged workbook fails in openpyxl, zipfile, zlib or the XML parser.
        raise InputError(f"{place}: cannot be read as a workbook. Save it again as .xlsx or .csv.") from None
