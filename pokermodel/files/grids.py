"""Reading a table of numbers with named rows and columns: a decision table, or a payoff matrix.

docs/reference/decision-files.md lists the forms that are accepted.
"""

import datetime
import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from os import PathLike
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.files.exact import exact, readings
from pokermodel.files.reading import read_bytes
from pokermodel.files.sheets import Line, Sheet, is_number, read_sheet

# A first cell that shows its row to be the header, even where the columns are named by numbers.
_CORNER = re.compile(
    r"|.*[/\\].*|(act|action|alternative|choice|decision|name|option|state|strateg(y|ie))s?", re.IGNORECASE
)
_RULE = re.compile(r":?-{3,}:?|```\w*")
_REMARKS = re.compile(r"(note|remark|comment|description)s?", re.IGNORECASE)
_NOTE = re.compile(r"(source|note)s?:", re.IGNORECASE)
_USUAL_MARKS = {";": ",", "\t": None}


class NumberGrid(NamedTuple):
    """Named rows and columns, and `cells[row][column]`."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[Fraction, ...], ...]


def read_grid(path: str | PathLike[str]) -> NumberGrid:
    """The grid in a CSV, TSV or xlsx file."""
    return parse_grid(read_bytes(path), str(path))


def parse_grid(data: bytes, place: str) -> NumberGrid:
    """The grid in a file's or an upload's content. Messages call it `place`."""
    sheet = read_sheet(data, place)
    header, *body = _without_remarks(_table_lines(_without_margins(sheet.lines), place))
    width = len(header.cells)
    if all(len(line.cells) == width + 1 for line in body) and not _CORNER.fullmatch(str(header.cells[0])):
        header, width = Line(header.number, ["", *header.cells]), width + 1  # R writes no corner cell.
    columns = _names(((header.number, cell) for cell in header.cells[1:]), "column", place)
    rows = _names(((line.number, line.cells[0]) for line in body), "row", place)
    mark = _decimal_mark(Sheet(body, sheet.delimiter))
    cells = []
    for name, line in zip(rows, body, strict=True):
        if len(line.cells) > width:
            raise _too_long(line, width, place)
        padded = line.cells[1:] + [""] * (width - len(line.cells))
        where = f"{place}, line {line.number}, row {quote(name)}, column"
        cells.append(
            tuple(_number(cell, f"{where} {quote(c)}", mark) for c, cell in zip(columns, padded, strict=True))
        )
    return _without_total(NumberGrid(rows, columns, tuple(cells)))


def _without_margins(lines: list[Line]) -> list[Line]:
    """The lines without comments, ruled lines, and columns that are empty throughout."""
    lines = [
        line
        for line in lines
        if not (str(line.cells[0]).startswith("#") and len(line.cells) == 1)
        and not (str(line.cells[0]).startswith("# ") and not is_number(line.cells[-1]))
        and not all(_RULE.fullmatch(str(cell)) for cell in line.cells if cell != "")
    ]
    filled = [{at for at, cell in enumerate(line.cells) if cell != ""} for line in lines]
    used = set().union(*(columns for columns in filled if len(columns) > 1))
    return [
        Line(line.number, [cell for at, cell in enumerate(line.cells) if at in used or cell != ""])
        for line in lines
    ]


def _table_lines(lines: list[Line], place: str) -> list[Line]:
    """The header and the rows, without a title above or notes below."""
    numeric = [line for line in lines if any(map(is_number, line.cells[1:]))]
    if not numeric:
        raise InputError(f"{place}: found no numbers. Give a header, and then rows of a name and numbers.")
    widths = Counter(len(line.cells) for line in numeric)
    width = max(widths, key=lambda size: (widths[size] * (size - 1), size))
    mostly = (line for line in numeric if 2 * sum(map(is_number, line.cells[1:])) >= width)
    start = _header_index(lines, lines.index(next(mostly, numeric[0])), width, place)
    end = lines.index(numeric[-1]) + 1
    gaps = [below.number - above.number for above, below in pairwise(lines[start:])]
    usual = max(gaps[: end - start - 1], default=1)
    for line, gap in zip(lines[end:], gaps[end - start - 1 :], strict=False):
        if len(line.cells) < width and (gap > usual or _NOTE.match(str(line.cells[0]))):
            break
        end += 1  # A row whose numbers are missing.
    if end - start < 2:
        raise InputError(f"{place}: there are no rows below the header on line {lines[start].number}.")
    return lines[start:end]


def _without_remarks(lines: list[Line]) -> list[Line]:
    """The lines without a last column that is called Notes, or the like, and holds no number."""
    *names, last = lines[0].cells
    remarks = [cell for line in lines[1:] for cell in line.cells[len(names) :]]
    if len(names) > 1 and _REMARKS.fullmatch(str(last)) and not any(map(is_number, remarks)):
        return [Line(line.number, line.cells[: len(names)]) for line in lines]
    return lines


def _header_index(lines: list[Line], first: int, width: int, place: str) -> int:
    """Where the header is, given the first line that is mostly numbers."""
    if lines[first].cells[0] == "" and not any(len(line.cells) >= width for line in lines[:first]):
        return first
    full = [at for at in range(first) if len(lines[at].cells) >= width and "" not in lines[at].cells[1:]]
    if full:
        at = full.pop()
        while full and (_touch(lines[full[-1]], lines[at]) or any(map(is_number, lines[at].cells[1:]))):
            if _CORNER.fullmatch(str(lines[at].cells[0])):
                break
            at = full.pop()  # The line below was a row with words for numbers, not the header.
        return at
    corner, below = lines[first].cells[0], lines[first + 1 :]
    if _CORNER.fullmatch(str(corner)) or (below and not is_number(corner) and is_number(below[0].cells[0])):
        return first
    wide = [at for at in range(first) if len(lines[at].cells) > 1]
    if wide:
        return wide[-1]
    raise InputError(
        f"{place}, line {lines[first].number}: found numbers where the header should be. Add a line that "
        "names the columns, or, if these numbers are their names, empty the line's first cell."
    )


def _touch(above: Line, below: Line) -> bool:
    return below.number == above.number + 1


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


def _decimal_mark(sheet: Sheet) -> str | None:
    """The decimal mark that the unambiguous cells use, or else the usual one for the delimiter."""
    marks: set[str] = set()
    for cell in {cell for line in sheet.lines for cell in line.cells[1:] if isinstance(cell, str)}:
        if re.search("[.,]", cell) and is_number(cell):
            try:
                found = readings(cell, "")
            except InputError:
                continue
            if len(found) == 1:
                marks.update(found)
    if marks:
        return marks.pop() if len(marks) == 1 else None
    if sheet.delimiter == ";" and any("." in cell for line in sheet.lines for cell in line.cells[1:]):
        return None
    return _USUAL_MARKS.get(sheet.delimiter, "")


def _number(cell: object, place: str, mark: str | None) -> Fraction:
    if cell == "":
        raise InputError(f"{place}: the cell is empty. Give it a number.")
    if isinstance(cell, datetime.date):
        raise InputError(f"{place}: the cell holds a date, {cell:%Y-%m-%d}. Type a fraction as =1/3.")
    return exact(cell, place, mark)


def _without_total(grid: NumberGrid) -> NumberGrid:
    """The grid without a last row that is called Total and is the sum of the others."""
    named = len(grid.rows) > 2 and grid.rows[-1].casefold().rstrip(":") in ("total", "totals", "sum")
    if named and all(sum(column[:-1]) == column[-1] for column in zip(*grid.cells, strict=True)):
        return NumberGrid(grid.rows[:-1], grid.columns, grid.cells[:-1])
    return grid
