"""Reading a table of numbers with named rows and columns: a decision table, or a payoff matrix.

docs/reference/decision-files.md lists the forms that are accepted.
"""

import datetime
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.files.exact import exact, is_number, readings
from pokermodel.files.layout import find_table
from pokermodel.files.pairs import Cells, refuse_pairs, row_payoffs
from pokermodel.files.sheets import Line, UnsavedFormula, read_sheet
from pokermodel.files.totals import count_data, is_total, summary_named, summary_notes

_USUAL_MARKS = {";": ",", "\t": None}


class NumberGrid(NamedTuple):
    """Named rows and columns, and `cells[row][column]`."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[Fraction, ...], ...]
    notes: tuple[str, ...] = ()  # Sentences for the user, on how it was read.
    percent_rows: tuple[str, ...] = ()  # Those that are written wholly in percentages.


def parse_grid(
    data: bytes, place: str, *, is_game: bool = False, is_aside: Callable[[str], object] = lambda name: False
) -> NumberGrid:
    """The grid in the content of a CSV, TSV or xlsx file. Messages call it `place`.

    A game's cells may be pairs of payoffs. `is_aside` tells by its name a row that totals leave out.
    """
    sheet = read_sheet(data, place)
    header, *body = find_table(sheet.lines, place)
    width = len(header.cells)
    columns = _names(((header.number, cell) for cell in header.cells[1:]), "column", place)
    rows = _names(((line.number, line.cells[0]) for line in body), "row", place)
    if long := next((line for line in body if len(line.cells) > width), None):
        raise _too_long(long, width, place)
    written: Cells = [line.cells[1:] + [""] * (width - len(line.cells)) for line in body]
    note = ""
    if is_game:
        written, note = row_payoffs(rows, columns, written, place, decimal_commas=sheet.delimiter == ";")
    else:
        refuse_pairs(rows, columns, written, place)
    mark, cells, percent_rows = decimal_mark(written, sheet.delimiter), [], []
    for name, line, row in zip(rows, body, written, strict=True):
        where = f"{place}, line {line.number}, row {quote(name)}, column"
        needs_no_total = is_aside(name) or is_total(name)
        cells.append(
            tuple(
                Fraction(0)
                if cell == "" and needs_no_total and summary_named(column)
                else cell_number(cell, f"{where} {quote(column)}", mark)
                for column, cell in zip(columns, row, strict=True)
            )
        )
        if all(str(cell).endswith("%") for cell in row if cell != ""):
            percent_rows.append(name)
    grid = NumberGrid(rows, columns, tuple(cells), (note,) if note else (), tuple(percent_rows))
    return _without_totals(grid, is_aside, place)


def _too_long(line: Line, width: int, place: str) -> InputError:
    return InputError(
        f"{place}, line {line.number}: row {quote(line.cells[0])} has {len(line.cells) - 1} values, and the "
        f"header names {width - 1} columns. Name every column, and quote any cell that holds a comma."
    )


def _names(cells: Iterable[tuple[int, Any]], kind: str, place: str) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in cells:
        name, where = re.sub(r"^'(?=[=+\-@])", "", str(cell)), f"{place}, line {number}"
        limits.NAME_LENGTH.check(len(name), where)
        if not name:
            raise InputError(f"{where}: the name of {kind} {len(names) + 1} is empty. Give it one.")
        if name in names:
            raise InputError(f"{where}: two {kind}s are named {quote(name)}. Rename one.")
        names[name] = None
    return tuple(names)


def decimal_mark(cells: Cells, delimiter: str) -> str | None:
    """The decimal mark that the unambiguous cells use, or else the usual one for the delimiter."""
    marks: set[str] = set()
    texts = {cell for row in cells for cell in row if isinstance(cell, str) and cell}
    for cell in texts:
        if re.search("[.,]", cell) and is_number(cell):
            try:
                found = readings(cell, "")
            except InputError:
                continue
            if len(found) == 1:
                marks.update(found)
    if marks:
        return marks.pop() if len(marks) == 1 else None
    if delimiter == ";":
        # A spreadsheet pads all decimals with zeros or none, so 1,500 beside 900 may well be thousands.
        is_padded = any(re.search(r",\d\d0", cell) for cell in texts)
        if any("." in cell or (is_padded and "," not in cell) for cell in texts):
            return None
    return _USUAL_MARKS.get(delimiter, "")


def cell_number(cell: object, place: str, mark: str | None) -> Fraction:
    if cell == "":
        raise InputError(f"{place}: the cell is empty. Give it a number.")
    if isinstance(cell, UnsavedFormula):
        raise InputError(
            f"{place}: the formula {quote(cell.text)} has no saved value. "
            "Open the workbook in a spreadsheet program, recalculate it and save it."
        )
    if isinstance(cell, datetime.date):
        raise InputError(f"{place}: the cell holds a date, {cell:%Y-%m-%d}. Type a fraction as =1/3.")
    return exact(cell, place, mark)


def _without_totals(grid: NumberGrid, is_aside: Callable[[str], object], place: str) -> NumberGrid:
    """The grid without the last rows and columns that sum up the others."""
    by_name = dict(zip(grid.rows, grid.cells, strict=True))
    rows = [name for name in grid.rows if not is_aside(name)]
    width = count_data(grid.columns, [by_name[name] for name in rows if not summary_named(name)])
    height = count_data(rows, list(zip(*(by_name[name][:width] for name in rows), strict=True)))
    if height == len(rows) and is_total(grid.rows[-1]):  # A spreadsheet's sum may take in the other rows too.
        whole = count_data(grid.rows, list(zip(*(row[:width] for row in grid.cells), strict=True)))
        height -= len(grid.rows) - whole
    kept = tuple(name for name in grid.rows if name not in rows[height:])
    notes = (
        *grid.notes,
        *summary_notes("column", grid.columns, width, place),
        *summary_notes("row", rows, height, place),
    )
    cells = tuple(by_name[name][:width] for name in kept)
    return grid._replace(rows=kept, columns=grid.columns[:width], cells=cells, notes=notes)
