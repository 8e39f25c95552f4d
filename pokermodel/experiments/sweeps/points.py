"""A sweep's points: rows of values that go together, from a table, a file or a Latin hypercube."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from os import PathLike
from typing import Any, NamedTuple

import pandas as pd

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise
from pokermodel.base.rng import subkey
from pokermodel.base.settings import POINT_OR_THOUSANDS, parse_number
from pokermodel.experiments.sweeps.axes import Columns, SweptNames, flatten
from pokermodel.files.exact import is_number
from pokermodel.files.grids import REMARKS, cell_number, decimal_mark
from pokermodel.files.reading import decode, read_bytes
from pokermodel.files.sheets import DELIMITERS, SheetRow, is_workbook, read_sheet, tidy
from pokermodel.population.scenario.scenario import SETTINGS

POINT = "point"  # The column of results that numbers the points, from 0.
_DOTTED_NAME = re.compile(r"[\w -]+(\(.*\))?\.[^\W\d][\w -]*(\(.*\))?")
_COMMENT = re.compile(r"#+( |$)|```")  # A spreadsheet's #N/A is a missing value, not a comment.
_MISSING = ("", "nan", "<NA>")  # An empty cell, and how NumPy and pandas print one.
_SETTINGS = set(map(normalise, SETTINGS))
_LINES_TO_THE_HEADER = 60


class PointTable(NamedTuple):
    """Points as they were given. Messages call the table `place`, and its rows by `rows` if there are any."""

    columns: Columns
    place: str = "points"
    rows: Sequence[str] = ()


def _is_row_label(name: object) -> bool:
    """Whether a first column of this name only labels the rows, as pandas, R and our results do."""
    return normalise(str(name)) in ("", "unnamed:-0", "index", POINT)


def as_table(given: object) -> PointTable:
    """From a DataFrame, or a dict of columns."""
    if isinstance(given, PointTable):
        return given
    if isinstance(given, pd.DataFrame):
        limits.SWEEP_CELLS.check(len(given), "points")
        named = [name for name in given.index.names if name is not None and not _is_row_label(name)]
        frame = given.reset_index(named, allow_duplicates=True) if named else given
        columns = [(str(name), column.tolist()) for name, column in frame.items()]
    elif isinstance(given, Mapping):
        columns = list(flatten(given))
    else:
        raise InputError(
            "points must be a DataFrame, a dict of columns, a CSV file or, with ranges, a number, "
            f"not {quote(given)}."
        )
    return PointTable(columns[1:] if columns and _is_row_label(columns[0][0]) else columns)


def parse_points(table: PointTable, names: SweptNames) -> dict[str, list[Any]]:
    """Each swept name in its proper spelling, with its checked value at every point."""
    lengths = {len(values) for _, values in table.columns}
    if not any(lengths):
        raise InputError(f"{table.place}: there are no points. Give a column a swept name and a row a point.")
    if len(lengths) > 1:
        raise InputError(f"{table.place}: the columns have from {min(lengths)} to {max(lengths)} values.")
    limits.SWEEP_CELLS.check(max(lengths), table.place)
    parsed: dict[str, list[Any]] = {}
    for given, values in table.columns:
        place = table.place
        try:
            if given.replace(".", "", 1).isdecimal():
                raise InputError(f"a column is headed {given:.20}. Put the swept names above the points.")
            name, parse = names.reader(given)
            if name in parsed:
                raise InputError(f"two columns are named {name}. Keep one.")
            parsed[name] = []
            for row, value in enumerate(values):
                place = table.rows[row] if table.rows else f"{table.place}, row {row}"
                if str(value) in _MISSING:
                    raise InputError(f"{name} has no value. Give one, or the word none to turn it off.")
                parsed[name].append(parse(value))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return parsed


def latin_hypercube(count: object, ranges: object, names: SweptNames) -> PointTable:
    """Cut each range into `count` equal parts, and use the middle of each part once, in a shuffled order.

    The shuffles are keyed, so the same request gives the same points under any seed and any library.
    """
    if not isinstance(ranges, Mapping) or not ranges:
        raise InputError(f"ranges must be a table such as rake = [0, 0.1], not {quote(ranges)}.")
    if not isinstance(count, int | float | str) and not hasattr(count, "__index__"):
        raise InputError("With ranges, give the number of points to draw: points = 20, above any [table].")
    size = parse_number(count, "With ranges, points", minimum=1)
    limits.SWEEP_CELLS.check(size, "points")
    columns: Columns = []
    for column, (given, ends) in enumerate(flatten(ranges)):
        axis = names.axis(given, ends)
        if len(ends) != 2 or not axis.numeric or axis.values[0] >= axis.values[1]:
            raise InputError(
                f"The range of {axis.name} must be a low number and a higher one, not {quote(ends)}. "
                "A list of values goes in [sweep]."
            )
        low, high = axis.values
        parts = sorted(range(size), key=partial(subkey, subkey(size, column)))
        if isinstance(low, int):
            values: list[Any] = [low + (high - low + 1) * (2 * part + 1) // (2 * size) for part in parts]
        else:
            values = [float(f"{low + (high - low) * (part + 0.5) / size:.12g}") for part in parts]
        columns.append((axis.name, values))
    return PointTable(columns, "ranges")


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
    names = {mark: max(_count_names(line.split(mark)) for line in lines) for mark in DELIMITERS}
    return max(names, key=names.__getitem__) if any(names.values()) else ""


def _columns(header: SheetRow, body: list[SheetRow], place: str) -> list[tuple[str, list[Any]]]:
    """Each name and its cells. Empty columns, remarks and a first column of labels are left out."""
    columns: list[tuple[str, list[Any]]] = []
    width = max(len(line.cells) for line in (header, *body))
    limits.GRID_CELLS.check(width * len(body), place)  # Short rows are filled out to the longest.
    padded = (line.cells + [""] * (width - len(line.cells)) for line in (header, *body))
    filled = (column for column in zip(*padded, strict=True) if any(cell != "" for cell in column))
    for number, (name, *cells) in enumerate(filled):
        if (number == 0 and _is_row_label(name)) or REMARKS.fullmatch(str(name)):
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
