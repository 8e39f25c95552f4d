"""Reading a sweep's points from a CSV, TSV or xlsx file: a header of swept names, and a row a point."""

import re
from itertools import islice
from os import PathLike
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise
from pokermodel.base.settings import POINT_OR_THOUSANDS
from pokermodel.experiments.sweeps.points import PointTable, is_row_label
from pokermodel.files.exact import is_number
from pokermodel.files.grids import cell_number, decimal_mark
from pokermodel.files.reading import decode, read_bytes
from pokermodel.files.sheets import Line, is_workbook, read_sheet, tidy
from pokermodel.population.scenario.scenario import SETTINGS

_DELIMITERS = "\t;|, "  # The first wins a tie, so that a lone column's cells may hold commas.
_DOTTED_NAME = re.compile(r"[\w -]+(\(.*\))?\.[^\W\d][\w -]*(\(.*\))?")
_COMMENT = re.compile(r"#+( |$)|```")  # A spreadsheet's #N/A is a missing value, not a comment.
_SETTINGS = set(map(normalise, SETTINGS))
_LINES_TO_THE_HEADER = 60


def read_points(path: str | PathLike[str]) -> PointTable:
    data, place = read_bytes(path), str(path)
    sheet = read_sheet(data, place, "" if is_workbook(data) else _delimiter(decode(data, place)))
    lines = [line for line in sheet.lines if not _COMMENT.match(str(line.cells[0]))]
    if sheet.lines and not any(_count_names(line.cells) for line in lines[:_LINES_TO_THE_HEADER]):
        lines = sheet.lines  # NumPy's savetxt writes the header as a comment.
    if not lines:
        raise InputError(f"{place}: the file is empty. Give a header of swept names, and a row a point.")
    header = max(lines[:_LINES_TO_THE_HEADER], key=lambda line: _count_names(line.cells))
    body = lines[lines.index(header) + 1 :]
    if header.cells[0] == "#" and sheet.delimiter == " ":
        header = header._replace(cells=header.cells[1:])
    columns = _columns(header, body, place)
    mark = decimal_mark([cells for _, cells in columns], sheet.delimiter)
    rows = [f"{place}, line {line.number}" for line in body]
    values = [
        (name, [_value(cell, f"{row}, {name}", mark) for row, cell in zip(rows, cells, strict=True)])
        for name, cells in columns
    ]
    return PointTable(values, place, rows)


def _count_names(cells: list[Any]) -> int:
    texts = (tidy(str(cell)).strip("\"'# ") for cell in cells)
    return sum(normalise(text) in _SETTINGS or bool(_DOTTED_NAME.fullmatch(text)) for text in texts)


def _delimiter(text: str) -> str:
    """The one that splits some line into the most swept names. The values need not be numbers."""
    lines = [line[:10_000] for line in islice(text.split("\n"), _LINES_TO_THE_HEADER)]
    names = {mark: max(_count_names(line.split(mark)) for line in lines) for mark in _DELIMITERS}
    return max(names, key=names.__getitem__) if any(names.values()) else ""


def _columns(header: Line, body: list[Line], place: str) -> list[tuple[str, list[Any]]]:
    """Each name and its cells. Empty columns, and a first one that only labels the rows, are left out."""
    columns: list[tuple[str, list[Any]]] = []
    width = max(len(line.cells) for line in (header, *body))
    limits.GRID_CELLS.check(width * len(body), place)  # Short rows are filled out to the longest.
    padded = (line.cells + [""] * (width - len(line.cells)) for line in (header, *body))
    filled = (column for column in zip(*padded, strict=True) if any(cell != "" for cell in column))
    for number, (name, *cells) in enumerate(filled):
        if number == 0 and is_row_label(name):
            continue
        if name == "":
            line, cell = next(pair for pair in zip(body, cells, strict=True) if pair[1] != "")
            raise InputError(
                f"{place}, line {line.number}: {quote(cell)} is in a column that has no name. "
                "Name every column, and quote any cell that holds a comma."
            )
        columns.append((str(name).removeprefix("# "), cells))
    return columns


def _value(cell: Any, place: str, mark: str | None) -> Any:
    """Text that spells a number as that number. Other text is for the setting to read."""
    if isinstance(cell, int | float) or (isinstance(cell, str) and not is_number(cell)):
        return cell
    number = cell_number(cell, place, mark)
    if POINT_OR_THOUSANDS.fullmatch(cell) and mark != ",":
        return cell  # As in a scenario file, a whole number refuses 5.000.
    return int(number) if number.denominator == 1 else float(number)
