"""Knowing a site's text by the first line of a hand, and splitting it into hands."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.game.histories.notation import Section, Sections, SkippedError, section_name
from pokermodel.game.histories.sites import acpc, partypoker, pokernow, pokerstars

_READ: dict[str, tuple[str, Callable[[list[str], str], dict[str, Any]]]] = {
    "PokerStars": (r"PokerStars (?:Zoom |Home Game )?(?:Hand|Game) #", pokerstars.read),
    "GGPoker": (r"Poker Hand #", pokerstars.read),
    "PartyPoker": (r"\*{5} Hand History for Game ", partypoker.read),
}
_NOT_READ = {
    "a Full Tilt history": r"Full ?Tilt ?Poker Game #",
    "an 888poker history": r"\*{5} (?:888|Pacific|Cassava)",
    "a Winamax history": r"Winamax Poker - ",
    "an Ignition or Bovada history": r"(?:Ignition|Bovada|Bodog)\S* Hand #",
    "a Winning Poker Network history": r"Game started at: |(?:Game )?Hand #\d+ - ",
    "an Absolute Poker history": r"Stage #\d",
    "an Ongame history": r"\*{5} History for hand ",
    "an iPoker history": r"GAME #\d+:? (?:Version|Texas|Omaha)|<session\b",
    "a PokerStars tournament summary": r"PokerStars Tournament #",
    "a PokerStars history in another language": r"(?:\S+ ){0,4}PokerStars\b[^=]{0,20}\d{8}[^=]*$",
}
_NOT_READ_FILES = {"XML or HTML": r"<[?!a-z]", "JSON, such as an Open Hand History": r"\[?\s*\{"}
_STARTS = {name: start for name, (start, _) in _READ.items()} | _NOT_READ
_START = re.compile("|".join(f"({start})" for start in _STARTS.values()), re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_RUPEES = re.compile(r"(?<![^ (/\[])Rs\. ?(?=\d)")
_NUMBER = re.compile(r"\s*([\w-]*)")
_LONGEST_LINE = 1_000  # No site's line is near it, and it keeps the patterns quick.
WE_READ = "We read PHH, the English text of PokerStars, GGPoker and PartyPoker, and PokerNow and ACPC logs."


def reader_for(line: str, place: str) -> Callable[[Iterable[str], str], Sections] | None:
    """What reads a file that has this among its first lines, if the line shows a format other than PHH."""
    line = _plain(line)
    if line.startswith("STATE:"):
        return acpc.sections
    if pokernow.HEADER.match(line):
        return pokernow.sections
    names = [name for name, start in (_STARTS | _NOT_READ_FILES).items() if re.match(start, line, re.I)]
    if names and names[0] not in _READ:
        raise InputError(f"{place}: this is {names[0]}, a format that is not read. {WE_READ}")
    return _sections if names else None


def _plain(line: str) -> str:
    """The line without what an editor, email or terminal may have done to it."""
    return " ".join(_COLOUR.sub("", line[:_LONGEST_LINE]).replace("’", "'").split())


def _sections(lines: Iterable[str], place: str) -> Sections:
    """Each hand's fields or error, under the site's number for it."""
    start, size = None, 0
    held: list[str] = []
    for whole in lines:
        line = _RUPEES.sub("₹", _plain(whole)) if "Rs." in whole else _plain(whole)
        if found := _START.match(line):
            if start:
                yield _section(start, held)
            start, size, held = found, 0, []
        if start and line:
            held.append(line)
            if (size := size + len(line)) > limits.HAND_TEXT.most:
                limits.HAND_TEXT.check(size, place)
    if start:
        yield _section(start, held)


def _section(start: re.Match[str], lines: list[str]) -> tuple[Section, object]:
    site = list(_STARTS)[(start.lastindex or 1) - 1]
    number = _NUMBER.match(lines[0], start.end())
    section = section_name(number[1]) if number else ""
    if site not in _READ:
        return section, SkippedError(f"this is {site}, a format that is not read.", f"from {site}")
    try:
        return section, _READ[site][1](lines, site) | {"hand": section}
    except InputError as error:
        return section, error
