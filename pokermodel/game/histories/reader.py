"""Reading hand histories, in whichever format their content shows."""

import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.game.histories.dealer import play_actions
from pokermodel.game.histories.lines import lines_of
from pokermodel.game.histories.notation import Section
from pokermodel.game.histories.results import with_file_result
from pokermodel.game.histories.setup import plain_keys, read_setup
from pokermodel.game.histories.sites.formats import reader_for, unknown_format
from pokermodel.game.histories.skipping import placed
from pokermodel.game.histories.tables import phh_sections
from pokermodel.game.records import HandRecord

Sections = Iterator[tuple[Section, object]]
_PLAYED = "_played_"
_FIELD = re.compile(r"""\s*+["']?[\w .-]++["']?\s*+=""")
_FIRST_LINES = 200  # A site's first hand may follow a title, or the top of an email.


def read_hands(
    path: str | PathLike[str], *, on_error: Callable[[InputError], object] | None = None
) -> list[HandRecord]:
    """The hands of a PHH file, a poker site's text or an ACPC log, with every action checked by the engine.

    An illegal or unsupported hand raises InputError. With `on_error`, the error is passed to that function
    instead, and the other hands are still read.
    """
    with suppress(OSError):  # Reading it says what is wrong.
        limits.FILE_BYTES.check(Path(path).stat().st_size, str(path), "iter_hands reads a file of any size.")
    return list(iter_hands(path, on_error=on_error))


def iter_hands(
    path: str | PathLike[str], *, on_error: Callable[[InputError], object] | None = None
) -> Iterator[HandRecord]:
    """The hands that `read_hands` gives, one at a time, so that a file of any size takes little memory."""
    from pokermodel.game.histories.equities import with_equities

    for hand in each_hand(file_sections(path), str(path)):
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


def file_sections(path: str | PathLike[str]) -> Sections:
    """The `sections` of a file, read as they are asked for."""
    try:
        with Path(path).open("rb") as file:
            yield from _sections(lines_of(file, str(path)), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def sections(content: bytes | str, place: str) -> list[tuple[Section, object]]:
    """Each hand's unchecked PHH fields, or why it has none. The section is None in a .phh file."""
    raw: Any = io.BytesIO(content.encode(errors="replace") if isinstance(content, str) else content)
    return list(_sections(lines_of(io.BufferedReader(raw), place), place))


def _sections(lines: Iterator[str], place: str) -> Sections:
    first: list[str] = []
    for line in itertools.islice(lines, _FIRST_LINES):
        first.append(line)
        if _FIELD.match(line):
            break
        if not line.lstrip().startswith("#") and (read := reader_for(line, place)):
            return read(itertools.chain(first, lines), place)
    else:
        if any(line.strip()[:1] not in "#[" for line in first):
            raise unknown_format(place)
    return phh_sections(itertools.chain(first, lines), place)


def place_of(place: str, section: Section) -> str:
    return place if section is None else f"{place}, section {quote(section)}"


def read_hand(table: object, place: str, section: Section = None) -> HandRecord:
    """Play one of a file's `sections`."""
    try:
        if isinstance(table, InputError):
            raise table
        if not isinstance(table, dict):
            raise InputError("this field is outside any hand. Put it under a heading such as [1].")
        fields = plain_keys(table)
        record = _as_played(fields) if _PLAYED + "actions" in fields else _play(fields)
    except InputError as error:
        raise placed(error, place_of(place, section)) from None
    return replace(record, section=section, fields=fields)


def _play(fields: Mapping[str, Any]) -> HandRecord:
    hand, end = play_actions(read_setup(fields))
    return with_file_result(replace(hand, fields=fields), end)


def _as_played(fields: Mapping[str, Any]) -> HandRecord:
    """A hand that the writer gave twice: as it was played, and as a summary in the standard fields."""
    played = {key.removeprefix(_PLAYED): value for key, value in fields.items() if key.startswith(_PLAYED)}
    summary = _play({**fields, "_game": "no-limit"})
    try:
        record = _play({**fields, **played})
    except InputError as error:
        raise InputError(f"as played: {error}") from None
    if summary.gains != record.gains:
        raise InputError("actions and _played_actions end with different stacks.")
    return record
