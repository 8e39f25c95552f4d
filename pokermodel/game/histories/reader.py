"""Reading hand histories, a hand at a time, in whichever format their content shows."""

import io
import itertools
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError, gathered_warnings, placed, quote, warn
from pokermodel.files.reading import decode, parse_toml
from pokermodel.game.histories.notation import (
    Section,
    Sections,
    SkippedError,
    plain_key,
    plain_keys,
    section_name,
)
from pokermodel.game.histories.replay import play_hand
from pokermodel.game.histories.sites import acpc, partypoker, pokernow, pokerstars
from pokermodel.game.records import HandRecord

_ZIP = b"PK\x03\x04"
_PLAYED = "_played_"
_FIELD = re.compile(r"""(?!"?sep=)\s*+["']?[\w .-]++["']?\s*+=""")
_FIRST_LINES = 200  # A site's first hand may follow a title, or the top of an email.
_HEADING = re.compile(r"""\s*+\[\s*+([\w-]+|"[^"\\]*"|'[^']*')\s*\]\s*+(#.*\n?)?""")
_OPENS_LONG_TEXT = re.compile(r"""[^"'#=]*=\s*('''|\"\"\")(?!.*\1)""")
_LONE_ZERO = re.compile(r"^ ?\0|\0$")  # PartyPoker writes one after each hand.
_SUFFIXES = (".txt", ".log", ".phh", ".phhs")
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
_WE_READ = "We read PHH, the English text of PokerStars, GGPoker and PartyPoker, and PokerNow and ACPC logs."


def read_hands(
    path: str | PathLike[str], *, on_error: Callable[[InputError], object] | None = None
) -> list[HandRecord]:
    """The hands of a PHH file, a poker site's log or a folder of them, each checked by the engine.

    An illegal or unsupported hand raises InputError. With `on_error`, the error is passed to that function
    instead, and the other hands are still read.
    """
    with suppress(OSError, TypeError), gathered_warnings():  # Reading it says what is wrong or left out.
        size = sum(Path(file).stat().st_size for file in history_files(os.fspath(path)))
        limits.FILE_BYTES.check(size, str(path), "iter_hands reads a file or folder of any size.")
    return list(iter_hands(path, on_error=on_error))


def iter_hands(
    path: str | PathLike[str], *, on_error: Callable[[InputError], object] | None = None
) -> Iterator[HandRecord]:
    """The hands that `read_hands` gives, one at a time, so that a file of any size takes little memory."""
    from pokermodel.game.histories.equities import with_equities

    if not isinstance(path, str | PathLike) or not callable(on_error or str):
        raise InputError("Give one file or folder, and as on_error a function such as print.")

    def hands(file: str) -> Iterator[HandRecord | InputError]:
        try:
            yield from each_hand(file_sections(file), file)
        except InputError as error:
            if not Path(path).is_dir():
                raise
            yield SkippedError(str(error), "as a whole file")

    for hand in itertools.chain.from_iterable(map(hands, history_files(os.fspath(path)))):
        if isinstance(hand, HandRecord):
            yield with_equities(hand)
        elif on_error:
            on_error(hand)
        else:
            raise hand


def each_hand(tables: Iterable[tuple[Section, object]], place: str) -> Iterator[HandRecord | InputError]:
    """Each hand of a file's `sections`, or what is wrong with it."""
    for section, table in tables:
        try:
            yield read_hand(table, place, section)
        except InputError as error:
            yield error


def place_of(place: str, section: Section) -> str:
    return place if section is None else f"{place}, section {quote(section)}"


def read_hand(table: object, place: str, section: Section = None) -> HandRecord:
    """Play one of a file's `sections`. A hand that the writer also summed up is given as it was played."""
    with placed(place_of(place, section)):
        if isinstance(table, InputError):
            raise table
        if not isinstance(table, dict):
            raise InputError("this field is outside any hand. Put it under a heading such as [1].")
        fields = plain_keys(table)
        played = {key.removeprefix(_PLAYED): fields[key] for key in fields if key.startswith(_PLAYED)}
        hand = play_hand(fields | played)
        if "actions" in played and hand.gains != play_hand(fields | {"_game": "no-limit"}).gains:
            raise InputError("actions and _played_actions end with different stacks.")
    return replace(hand, section=section, fields=fields)


class SeenHands:
    """Tells a hand that has been met before, since exports overlap and files get copied."""

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def is_repeat(self, hand: HandRecord) -> bool:
        """A site numbers each hand once. Other files all count from 0 or 1, so all fields must match."""
        if not (fields := hand.fields):  # It was simulated, and not read.
            return False
        site, number = fields.get("_site", "ACPC"), fields.get("hand")
        same = (site, number) if site != "ACPC" and number is not None else sorted(fields.items())
        section = hand.section if number is None else None
        key = hash((repr(same), section, *((player.strategy, player.stack) for player in hand.players)))
        repeat = key in self._seen
        self._seen.add(key)
        return repeat


def history_files(path: str) -> list[str]:
    """The path itself or, if it is a folder, its histories at any depth, in order of their names."""
    if not Path(path).is_dir():
        return [path]
    found: list[str] = []
    others: list[str] = []
    for file in _visible_files(path):
        (found if file.suffix.lower() in _SUFFIXES or pokernow.is_log(file) else others).append(str(file))
    endings = f"{', '.join(_SUFFIXES[:-1])} or {_SUFFIXES[-1]}"
    if not found:
        raise InputError(f"{path} holds no {endings} file. Unpack any archive, or name the files.")
    if others := sorted(set(others) - {f"{file}.json" for file in found}):  # Those say how we made them.
        warn(f"Files left out, since they do not end in {endings}: {len(others):,}, such as {others[0]}.")
    return found


def _visible_files(folder: str) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for linked in (path for name in folders if (path := Path(parent, name)).is_symlink()):
            warn(f"{linked} is left out, since it is a link. Name it to have it read.")
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))


def file_sections(path: str | PathLike[str]) -> Sections:
    """The `sections` of a file, read as they are asked for."""
    try:
        with Path(path).open("rb") as file:
            yield from _sections(_lines(file, str(path)), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def sections(content: bytes | str, place: str) -> list[tuple[Section, object]]:
    """Each hand's unchecked PHH fields, or why it has none. The section is None in a .phh file."""
    raw: Any = io.BytesIO(content.encode(errors="replace") if isinstance(content, str) else content)
    return list(_sections(_lines(io.BufferedReader(raw), place), place))


def _sections(lines: Iterator[str], place: str) -> Sections:
    first: list[str] = []
    for line in itertools.islice(lines, _FIRST_LINES):
        first.append(line)
        if _FIELD.match(line):
            break
        if not line.lstrip().startswith("#") and (read := _reader_for(line, place)):
            return read(itertools.chain(first, lines), place)
    else:
        if any(line.strip()[:1] not in "#[" for line in first):
            raise InputError(f"{place}: this is not a hand history in a format that we know. {_WE_READ}")
    return _phh_sections(itertools.chain(first, lines), place)


def _reader_for(line: str, place: str) -> Callable[[Iterable[str], str], Sections] | None:
    """What reads a file that has this among its first lines, if the line shows a format other than PHH."""
    line = _plain(line)
    if line.startswith("STATE:"):
        return acpc.sections
    if pokernow.HEADER.match(line):
        return pokernow.sections
    names = [name for name, start in (_STARTS | _NOT_READ_FILES).items() if re.match(start, line, re.I)]
    if names and names[0] not in _READ:
        raise InputError(f"{place}: this is {names[0]}, a format that is not read. {_WE_READ}")
    return _site_sections if names else None


def _plain(line: str) -> str:
    """The line without what an editor, email or terminal may have done to it."""
    return " ".join(_COLOUR.sub("", line[:_LONGEST_LINE]).replace("’", "'").split())


def _site_sections(lines: Iterable[str], place: str) -> Sections:
    """Each hand's fields or error, under the site's number for it."""
    plain = (_RUPEES.sub("₹", line) if "Rs." in line else line for line in filter(None, map(_plain, lines)))
    for start, _, held in _pieces(plain, _START.match, place):
        if not start:  # Such as a title.
            continue
        site, number = list(_STARTS)[(start.lastindex or 1) - 1], _NUMBER.match(held[0], start.end())
        section = section_name(number[1]) if number else ""
        try:
            if site not in _READ:
                raise SkippedError(f"this is {site}, a format that is not read.", f"from {site}")
            yield section, _READ[site][1](held, site) | {"hand": section}
        except InputError as error:
            yield section, error


def _lines(file: io.BufferedReader, place: str) -> Iterator[str]:
    """Each line, with a plain line end. Files may have been joined, so each line has its own encoding."""
    if (start := file.peek(4)).startswith(_ZIP):
        raise InputError(f"{place}: this is a zip archive. Unpack it, and open the files inside.")
    most = limits.HAND_TEXT.most
    try:
        with io.TextIOWrapper(file, json.detect_encoding(start), "surrogateescape") as text:
            while line := text.readline(most + 1):
                if line.isascii() and "\0" not in line and "\x1a" not in line and len(line) <= most:
                    yield line
                    continue
                limits.HAND_TEXT.check(len(line), place)
                if "\0" in (line := _LONE_ZERO.sub("", line, 1)):
                    raise InputError(f"{place}: this is not a text file, or is damaged: it has a zero byte.")
                yield from filter(None, decode(line.encode(errors="surrogateescape"), place).split("\ufeff"))
    except UnicodeError:
        raise InputError(f"{place}: this is not text in one encoding. Save it as UTF-8 text.") from None


def _phh_sections(lines: Iterable[str], place: str) -> Sections:
    """Each hand's fields, or the error in its TOML. The section is None where the file is one hand."""
    pieces = _pieces(lines, _heading_finder(), place)
    top = parse_toml(text := "".join(next(pieces)[2]), place, Decimal)
    if "actions" in map(plain_key, top):  # One hand, whose other fields may be tables.
        for _, _, more in pieces:
            limits.HAND_TEXT.check(len(text := text + "".join(more)), place)
        top = parse_toml(text, place, Decimal)
        if not any(isinstance(value, dict) and "actions" in value for value in top.values()):
            yield None, top
            return
    following = list(itertools.islice(pieces, 1))
    if not following and not any(isinstance(value, dict) for value in top.values()):
        if not top:
            raise InputError(f"{place}: there is no hand in this file.")
        yield None, top
        return
    rest = itertools.chain(following, pieces)
    for tables in itertools.chain([top], itertools.starmap(_parse_piece, rest)):
        yield from ((section_name(key), table) for key, table in tables.items())


def _heading_finder() -> Callable[[str], re.Match[str] | None]:
    """It is shown each line in turn, and passes over those inside a long text or a list."""
    quotes, in_list = "", False

    def find(line: str) -> re.Match[str] | None:
        nonlocal quotes, in_list
        found = None if quotes or in_list else _HEADING.fullmatch(line)
        if "'''" in line or '"""' in line:
            opened = None if quotes else _OPENS_LONG_TEXT.match(line)
            quotes = opened[1] if opened else "" if quotes in line else quotes
        if code := line.partition("#")[0].rstrip():
            in_list = code[-1] in ",[" and "#" not in line
        return found

    return find


def _parse_piece(heading: Any, lines_before: int, lines: list[str]) -> dict[str, Any]:
    try:
        return parse_toml("".join(lines), "", Decimal)
    except InputError as error:
        message = re.sub(r"(?<=at line )\d+", lambda line: str(int(line[0]) + lines_before), str(error))
        return {heading[1].strip("'\""): SkippedError(message.removeprefix(": "), "not valid TOML")}


def _pieces(
    lines: Iterable[str], find_start: Callable[[str], re.Match[str] | None], place: str
) -> Iterator[tuple[re.Match[str] | None, int, list[str]]]:
    """What comes before the first hand, and then each hand: its start, the lines before it, and its own."""
    start, before, size, held = None, 0, 0, list[str]()
    for number, line in enumerate(lines):
        if found := find_start(line):
            yield start, before, held
            start, before, size, held = found, number, 0, []
        held.append(line)
        if (size := size + len(line)) > limits.HAND_TEXT.most:
            limits.HAND_TEXT.check(size, place)
    yield start, before, held
