"""Reading a table of numbers with named rows and columns: a decision table, or a payoff matrix.

docs/reference/decision-files.md lists the forms that are accepted.
"""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import compress, pairwise, repeat
from statistics import mean
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise
from pokermodel.files.exact import exact, readings
from pokermodel.files.sheets import (
    Cells,
    SheetRow,
    UnsavedFormula,
    is_value,
    read_sheet,
    refuse_pairs,
    row_payoffs,
)

# A first cell that shows its row to be the header, even where the columns are named by numbers.
_CORNER = re.compile(
    r"|.*[/\\].*|(act|action|alternative|choice|decision|name|option|state|strateg(y|ie))s?", re.IGNORECASE
)
_RULE = re.compile(r":?-{3,}:?|```\w*")
REMARKS = re.compile(r"(note|remark|comment|description)s?", re.IGNORECASE)
_NOTE = re.compile(r"(source|note)s?:", re.IGNORECASE)
_UNIT = re.compile(
    r"[(\[].*|in .*|.{0,4}[$€£¥%].{0,9}|(k|m|bn)? ?(usd|eur|gbp|chf)|kg|t|bb(/.*)?"
    r"|(dollar|euro|pound|chip|point|util|thousand|million|tonne|ton|unit)s?",
    re.IGNORECASE,
)
_Summary = Callable[[Sequence[Fraction]], Fraction]
_TOTAL = r"(grand-|row-|column-)?(totals?|totale|sum|summe|suma|somme|gesamt|итого|всего|σ|∑)"
_SUMMARIES: dict[str, _Summary] = {
    _TOTAL: lambda values: sum(values, Fraction()),
    r"(row-|column-)?(mean|average|avg)": mean,
    r"(.*-)?(min(imum|ima)?|worst|lowest|smallest)(-.*)?": min,
    r"(.*-)?(max(imum|ima)?|best|highest|largest)(-.*)?": max,
}
# Names that can hardly be an act's, as "Max bet" can.
_PLAIN_SUMMARY = re.compile(
    r"((row|col|column)-)?\w+(-(payoff|value|utility|outcome|case|(per|in|of)-.*)s?)?"
)
_ROUNDING = Fraction(1, 200)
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
    header, *body = _find_table(sheet.lines, place)
    width = len(header.cells)
    columns = _names(((header.number, cell) for cell in header.cells[1:]), "column", place)
    rows = _names(((line.number, line.cells[0]) for line in body), "row", place)
    if long := next((line for line in body if len(line.cells) > width), None):
        raise InputError(
            f"{place}, line {long.number}: row {quote(long.cells[0])} has {len(long.cells) - 1} values, and "
            f"the header names {width - 1} columns. Name every column, and quote any cell that holds a comma."
        )
    written: Cells = [line.cells[1:] + [""] * (width - len(line.cells)) for line in body]
    notes: tuple[str, ...] = ()
    if is_game:
        written, notes = row_payoffs(rows, columns, written, place, decimal_commas=sheet.delimiter == ";")
    else:
        refuse_pairs(rows, columns, written, place)
    mark, cells = decimal_mark(written, sheet.delimiter), {}
    for name, line, row in zip(rows, body, written, strict=True):
        where = f"{place}, line {line.number}, row {quote(name)}, column"
        if is_aside(name) or _is_total(name):  # These need no total of their own.
            row = [cell or 0 if _summary_named(at) else cell for at, cell in zip(columns, row, strict=True)]
        places = (f"{where} {quote(column)}" for column in columns)
        cells[name] = tuple(map(cell_number, row, places, repeat(mark)))
    own = [name for name in rows if not is_aside(name)]
    width = _count_data(columns, [cells[name] for name in own if not _summary_named(name)])
    height = _count_data(own, list(zip(*(cells[name][:width] for name in own), strict=True)))
    if height == len(own) and _is_total(rows[-1]):  # A spreadsheet's sum may take in the prior too.
        every = list(zip(*(row[:width] for row in cells.values()), strict=True))
        height -= len(rows) - _count_data(rows, every)
    notes += (*_summary_notes("column", columns, width, place), *_summary_notes("row", own, height, place))
    for number, name in enumerate(own):
        if name not in columns[:width]:  # A game's strategies are columns too.
            _check_row_name(name, number < height, place)
    kept = {name: row[:width] for name, row in cells.items() if name not in own[height:]}
    in_percent = (all(str(cell).endswith("%") for cell in row if cell != "") for row in written)
    return NumberGrid((*kept,), columns[:width], (*kept.values(),), notes, (*compress(rows, in_percent),))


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
        with suppress(InputError):  # Too long a number is refused later, with its place.
            if re.search("[.,]", cell) and len(found := readings(cell, "")) == 1:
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


def _find_table(lines: list[SheetRow], place: str) -> list[SheetRow]:
    """The header, which starts with a corner cell, and the rows: no title above, or notes below or beside."""
    lines = _without_side_title(_without_margins(lines))
    numeric = [line for line in lines if any(map(is_value, line.cells[1:]))]
    if not numeric:
        raise InputError(f"{place}: found no numbers. Give a header, and then rows of a name and numbers.")
    widths = Counter(len(line.cells) for line in numeric)
    width = max(widths, key=lambda size: (widths[size] * (size - 1), size))
    mostly = (line for line in numeric if 2 * sum(map(is_value, line.cells[1:])) >= width)
    lines = lines[_header_index(lines, lines.index(next(mostly, numeric[0])), width, place) :]
    end = lines.index(numeric[-1]) + 1
    gaps = [below.number - above.number for above, below in pairwise(lines)]
    usual = max(gaps[: end - 1], default=1)
    for line, gap in zip(lines[end:], gaps[end - 1 :], strict=True):
        if len(line.cells) < width and (gap > usual or _NOTE.match(str(line.cells[0]))):
            break
        end += 1  # A row whose numbers are missing.
    header, *body = _without_remarks(lines[:end])
    if not body:
        raise InputError(f"{place}: there are no rows below the header on line {header.number}.")
    if (words := body[0].cells[1:]) and not any(map(is_value, words)):  # Units may differ: never skip them.
        raise InputError(
            f"{place}, line {body[0].number}: this looks like a row of units, since {quote(words[0])} is "
            "not a number. Delete it, and give every number in the same unit."
        )
    is_short = all(len(line.cells) == len(header.cells) + 1 for line in body)
    if is_short and not _CORNER.fullmatch(str(header.cells[0])):
        header = SheetRow(header.number, ["", *header.cells])  # R writes no corner cell.
    return [header, *body]


def _without_margins(lines: list[SheetRow]) -> list[SheetRow]:
    """The lines without comments, ruled lines, and columns that are empty throughout."""
    lines = [
        line
        for line in lines
        if not (str(line.cells[0]).startswith("#") and len(line.cells) == 1)
        and not (str(line.cells[0]).startswith("# ") and not is_value(line.cells[-1]))
        and not all(_RULE.fullmatch(str(cell)) for cell in line.cells if cell != "")
    ]
    filled = [{at for at, cell in enumerate(line.cells) if cell != ""} for line in lines]
    used = set().union(*(columns for columns in filled if len(columns) > 1))
    return [
        SheetRow(line.number, [cell for at, cell in enumerate(line.cells) if at in used or cell != ""])
        for line in lines
    ]


def _without_side_title(lines: list[SheetRow]) -> list[SheetRow]:
    """The lines without a first column that only names the rows' player, in one merged cell."""
    rows = [line.cells for line in lines if any(map(is_value, line.cells[2:]))]
    titles = sum(row[0] != "" for row in rows)
    if len(rows) < 2 or titles != 1 or any(row[1] == "" or is_value(row[1]) for row in rows):
        return lines
    return [SheetRow(line.number, line.cells[1:] or line.cells) for line in lines]


def _without_remarks(lines: list[SheetRow]) -> list[SheetRow]:
    """The lines without a last column that is called Notes, or the like, and holds no number."""
    *names, last = lines[0].cells
    remarks = [cell for line in lines[1:] for cell in line.cells[len(names) :]]
    if len(names) > 1 and REMARKS.fullmatch(str(last)) and not any(map(is_value, remarks)):
        return [SheetRow(line.number, line.cells[: len(names)]) for line in lines]
    return lines


def _header_index(lines: list[SheetRow], first: int, width: int, place: str) -> int:
    """Where the header is, given the first line that is mostly numbers."""
    if lines[first].cells[0] == "" and not any(len(line.cells) >= width for line in lines[:first]):
        return first
    if full := [at for at in range(first) if len(lines[at].cells) >= width and "" not in lines[at].cells[1:]]:
        at = full.pop()
        while full and (
            lines[full[-1]].number + 1 == lines[at].number or any(map(is_value, lines[at].cells[1:]))
        ):
            corner, *names = map(str, lines[at].cells)
            are_units = not corner and (len(set(names)) < len(names) or all(map(_UNIT.fullmatch, names)))
            if _CORNER.fullmatch(corner) and not are_units:
                break
            at = full.pop()  # The line below was a row with words for numbers, not the header.
        return at
    corner, below = lines[first].cells[0], lines[first + 1 :]
    if _CORNER.fullmatch(str(corner)) or (below and not is_value(corner) and is_value(below[0].cells[0])):
        return first
    if wide := [at for at in range(first) if len(lines[at].cells) > 1]:
        return wide[-1]
    raise InputError(
        f"{place}, line {lines[first].number}: found numbers where the header should be. Add a line that "
        "names the columns, or, if these numbers are their names, empty the line's first cell."
    )


def _check_row_name(name: str, is_kept: bool, place: str) -> None:
    """A row's name and its numbers must agree on whether it sums up the others."""
    if (
        _summary_named(name)
        and not _is_total(name)
        and bool(_PLAIN_SUMMARY.fullmatch(_bare(name))) == is_kept
    ):
        fault = "is named as a summary, but is not one" if is_kept else "may be an act or a summary"
        raise InputError(
            f"{place}: the row {quote(name)} {fault}. Delete it, or end an act's name with (act)."
        )


def _is_total(name: str) -> bool:
    return _summary_named(name) is _SUMMARIES[_TOTAL]


def _bare(name: str) -> str:
    return "" if name.lower().endswith("(act)") else normalise(re.sub(r"\(.*\)|[:.]", "", name))


def _summary_named(name: str) -> _Summary | None:
    """What a row or column of this name would hold, if it summed up the others."""
    bare = _bare(name)
    return next((summary for pattern, summary in _SUMMARIES.items() if re.fullmatch(pattern, bare)), None)


def _count_data(names: Sequence[str], lines: Sequence[Sequence[Fraction]]) -> int:
    """How many of the names are left without the last ones that sum up those before, in every line."""
    summaries = list(map(_summary_named, names))
    first = max((at + 1 for at, summary in enumerate(summaries) if summary is None), default=0)
    for count in range(max(first, 2), len(names)):
        if lines and all(
            summary and abs(summary(line[:count]) - given) <= _ROUNDING * max(abs(given), Fraction(1))
            for line in lines
            for summary, given in zip(summaries[count:], line[count:], strict=True)
        ):
            return count
    return len(names)


def _summary_notes(kind: str, names: Sequence[str], count: int, place: str) -> list[str]:
    """What to say when only the first `count` names are kept. A true total is skipped without a word."""
    for name in filter(_is_total, names[:count]):
        raise InputError(
            f"{place}: the {kind} {quote(name)} is not a last {kind} that sums the others. "
            "Delete it or, if it is data, rename it."
        )
    skipped = [name for name in names[count:] if not _is_total(name)]
    return [f"The {kind} {quote(name)} is skipped, since it sums up the others." for name in skipped]
