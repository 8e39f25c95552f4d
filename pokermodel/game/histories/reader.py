"""Reading .phh and .phhs files."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from os import PathLike
from typing import Any

from pokermodel.base.errors import InputError, quote
from pokermodel.files.reading import decode, parse_toml, read_bytes
from pokermodel.game.histories.dealer import play_actions
from pokermodel.game.histories.setup import plain_key, plain_keys, read_setup
from pokermodel.game.records import HandRecord

Section = int | str | None
_PLAYED = "_played_"


def read_hands(
    path: str | PathLike[str], *, on_error: Callable[[InputError], object] | None = None
) -> list[HandRecord]:
    """The hands of a .phh or .phhs file, each played through the engine with every action checked.

    An illegal, unfinished or unsupported hand raises InputError. With `on_error`, the error is passed
    to that function instead, and the other hands are still read.
    """
    hands = []
    for hand in each_hand(sections(read_bytes(path), str(path)), str(path)):
        if isinstance(hand, HandRecord):
            hands.append(hand)
        elif on_error:
            on_error(hand)
        else:
            raise hand
    return hands


def each_hand(tables: list[tuple[Section, object]], place: str) -> Iterator[HandRecord | InputError]:
    """Each hand of a file's `sections`, or what is wrong with it."""
    for section, table in tables:
        try:
            yield read_hand(table, place, section)
        except InputError as error:
            yield error


def sections(content: bytes | str, place: str) -> list[tuple[Section, object]]:
    """The unchecked hands of a file. The section is None where the file is one hand."""
    text = decode(content.encode(errors="replace") if isinstance(content, str) else content, place)
    document = parse_toml(text, place, Decimal)
    if not document:
        raise InputError(f"{place}: there is no hand in this file.")
    tables = [value for value in document.values() if isinstance(value, dict)]
    if not tables or ("actions" in map(plain_key, document) and not any("actions" in t for t in tables)):
        return [(None, document)]
    return [(section_name(key), table) for key, table in document.items()]


def section_name(key: str) -> int | str:
    return int(key) if key.isascii() and key.isdigit() and len(key) < 19 else key


def place_of(place: str, section: Section) -> str:
    return place if section is None else f"{place}, section {quote(section)}"


def read_hand(table: object, place: str, section: Section = None) -> HandRecord:
    """Play one of a file's `sections`."""
    try:
        if not isinstance(table, dict):
            raise InputError("this field is outside any hand. Put it under a heading such as [1].")
        fields = plain_keys(table)
        record = _as_played(fields) if _PLAYED + "actions" in fields else play_actions(read_setup(fields))
    except InputError as error:
        raise InputError(f"{place_of(place, section)}: {error}") from None
    return replace(record, section=section, fields=fields)


def _as_played(fields: Mapping[str, Any]) -> HandRecord:
    """A hand that the writer gave twice: as it was played, and as a summary in the standard fields."""
    played = {key.removeprefix(_PLAYED): value for key, value in fields.items() if key.startswith(_PLAYED)}
    summary = play_actions(read_setup({**fields, "_game": "no-limit"}))
    try:
        record = play_actions(read_setup({**fields, **played}))
    except InputError as error:
        raise InputError(f"as played: {error}") from None
    if summary.gains != record.gains:
        raise InputError("actions and _played_actions end with different stacks.")
    return record
