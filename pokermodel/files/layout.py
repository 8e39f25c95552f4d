"""Finding a table's header and rows among the titles, margins and notes of a sheet."""

import re
from collections import Counter
from itertools import pairwise

from pokermodel.base.errors import InputError, quote
from pokermodel.files.sheets import Line, is_value

# A first cell that shows its row to be the header, even where the columns are named by numbers.
_CORNER = re.compile(
    r"|.*[/\\].*|(act|action|alternative|choice|decision|name|option|state|strateg(y|ie))s?", re.IGNORECASE
)
_RULE = re.compile(r":?-{3,}:?|```\w*")
_REMARKS = re.compile(r"(note|remark|comment|description)s?", re.IGNORECASE)
_NOTE = re.compile(r"(source|note)s?:", re.IGNORECASE)
_UNITS_NAME = re.compile(r"\(?(units?|currency)\)?:?", re.IGNORECASE)
_UNIT = re.compile(
    r"[(\[].*[)\]]|in .*|.{0,4}[$€£¥%].{0,9}|(k|m|bn)? ?(usd|eur|gbp|chf)|kg|t|bb(/.*)?"
    r"|(dollar|euro|pound|chip|point|util|thousand|million|tonne|ton|unit)s?",
    re.IGNORECASE,
)


def find_table(lines: list[Line], place: str) -> list[Line]:
    """The header, which starts with a corner cell, and then the rows."""
    header, *body = _without_remarks(_table_lines(_without_margins(lines), place))
    is_short = all(len(line.cells) == len(header.cells) + 1 for line in body)
    if is_short and not _CORNER.fullmatch(str(header.cells[0])):
        header = Line(header.number, ["", *header.cells])  # R writes no corner cell.
    return [header, *body]


def _without_margins(lines: list[Line]) -> list[Line]:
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
        Line(line.number, [cell for at, cell in enumerate(line.cells) if at in used or cell != ""])
        for line in lines
    ]


def _table_lines(lines: list[Line], place: str) -> list[Line]:
    """The header and the rows, without a title above or notes below."""
    numeric = [line for line in lines if any(map(is_value, line.cells[1:]))]
    if not numeric:
        raise InputError(f"{place}: found no numbers. Give a header, and then rows of a name and numbers.")
    widths = Counter(len(line.cells) for line in numeric)
    width = max(widths, key=lambda size: (widths[size] * (size - 1), size))
    mostly = (line for line in numeric if 2 * sum(map(is_value, line.cells[1:])) >= width)
    first = lines.index(next(mostly, numeric[0]))
    _refuse_units(lines[:first], width, place)
    start = _header_index(lines, first, width, place)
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
    if len(names) > 1 and _REMARKS.fullmatch(str(last)) and not any(map(is_value, remarks)):
        return [Line(line.number, line.cells[: len(names)]) for line in lines]
    return lines


def _header_index(lines: list[Line], first: int, width: int, place: str) -> int:
    """Where the header is, given the first line that is mostly numbers."""
    if lines[first].cells[0] == "" and not any(len(line.cells) >= width for line in lines[:first]):
        return first
    full = [at for at in range(first) if len(lines[at].cells) >= width and "" not in lines[at].cells[1:]]
    if full:
        at = full.pop()
        while full and (_touch(lines[full[-1]], lines[at]) or any(map(is_value, lines[at].cells[1:]))):
            if _CORNER.fullmatch(str(lines[at].cells[0])):
                break
            at = full.pop()  # The line below was a row with words for numbers, not the header.
        return at
    corner, below = lines[first].cells[0], lines[first + 1 :]
    if _CORNER.fullmatch(str(corner)) or (below and not is_value(corner) and is_value(below[0].cells[0])):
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


def _refuse_units(lines: list[Line], width: int, place: str) -> None:
    """Refuse a row of units under the header. Skipping it would be wrong if the units differ."""
    for above, line in pairwise(lines):
        name, *cells = map(str, line.cells)
        if len(above.cells) < width or "" in above.cells[1:] or not cells:
            continue
        is_named, are_units = _UNITS_NAME.fullmatch(name), all(map(_UNIT.fullmatch, filter(None, cells)))
        if is_named or are_units or (not name and len(cells) > 1 and len(set(cells)) == 1):
            raise InputError(
                f"{place}, line {line.number}: this looks like a row of units, such as {quote(cells[-1])}. "
                "Delete it, and give every number in the same unit."
            )
