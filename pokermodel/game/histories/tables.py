"""Splitting PHH text into its hands, so that a file is never parsed whole."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.files.reading import parse_toml
from pokermodel.game.histories.notation import Section, section_name
from pokermodel.game.histories.setup import plain_key
from pokermodel.game.histories.skipping import SkippedError

_HEADING = re.compile(r"""\s*\[\s*([\w-]+|"[^"\\]*"|'[^']*')\s*\]\s*+(#.*\n?)?""")
_ONE_LINE_TEXT = re.compile(r"""'''|\"\"\"|"(?:\\.|[^"\\])*+"?|'[^']*'?|#.*""")
_LONG_QUOTES = ("'''", '"""')


def phh_sections(lines: Iterable[str], place: str) -> Iterator[tuple[Section, object]]:
    """Each hand's fields, or the error in its TOML. The section is None where the file is one hand."""
    pieces = _pieces(lines, place)
    _, _, text = next(pieces)
    top = parse_toml(text, place, Decimal)
    if "actions" in map(plain_key, top):  # One hand, whose other fields may be tables.
        for _, _, more in pieces:
            text += more
            limits.HAND_TEXT.check(len(text), place)
        top = parse_toml(text, place, Decimal)
        if not any(isinstance(value, dict) and "actions" in value for value in top.values()):
            yield None, top
            return
    piece = next(pieces, None)
    if piece is None and not any(isinstance(value, dict) for value in top.values()):
        if not top:
            raise InputError(f"{place}: there is no hand in this file.")
        yield None, top
        return
    yield from ((section_name(key), table) for key, table in top.items())
    while piece:
        yield from ((section_name(key), table) for key, table in _parse(*piece).items())
        piece = next(pieces, None)


def _parse(heading: str, lines_before: int, text: str) -> dict[str, Any]:
    try:
        return parse_toml(text, "", Decimal)
    except InputError as error:
        message = re.sub(r"(?<=at line )\d+", lambda line: str(int(line[0]) + lines_before), str(error))
        return {heading: SkippedError(message.removeprefix(": "), "not valid TOML")}


def _pieces(lines: Iterable[str], place: str) -> Iterator[tuple[str, int, str]]:
    """The text before the first heading, and then under each: its heading, the lines before it, and it."""
    heading, start, size, quotes, in_list = "", 0, 0, "", False
    held: list[str] = []
    for number, line in enumerate(lines):
        if "[" in line and not (quotes or in_list) and (found := _HEADING.fullmatch(line)):
            yield heading, start, "".join(held)
            heading, start, size, held = found[1].strip("'\""), number, 0, []
        held.append(line)
        if (size := size + len(line)) > limits.HAND_TEXT.most:
            limits.HAND_TEXT.check(size, place)
        if "'''" in line or '"""' in line:
            quotes = _open_quotes(line, quotes)
        if code := line.partition("#")[0].rstrip():
            in_list = code[-1] in ",[" and "#" not in line
    yield heading, start, "".join(held)


def _open_quotes(line: str, quotes: str) -> str:
    """The quotes of a many-line text that is open after this line, given those open before it."""
    at = 0
    while True:
        if quotes:
            if (at := line.find(quotes, at)) < 0:
                return quotes
            at, quotes = at + len(quotes), ""
        elif found := _ONE_LINE_TEXT.search(line, at):
            at, quotes = found.end(), found[0] if found[0] in _LONG_QUOTES else ""
        else:
            return ""
