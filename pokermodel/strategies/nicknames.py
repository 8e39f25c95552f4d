"""Nicknames: `threshold(push=0.7, call=0) as stealer` plays as written, and its results say `stealer`."""

import re
import unicodedata

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote

_BRACKET_OR_AS = re.compile(r"[()]|(?<=[\s)])as(?!\S)", re.IGNORECASE)
_MARKS = " -_.'’+"  # The rest separate a list, mark a copy, or mean something to a page or a spreadsheet.


def split_nickname(text: str) -> tuple[str, str | None]:
    """The strategy, and whatever follows its `as`.

    >>> split_nickname("bluffer(probability=0.3) as sly"), split_nickname("rational")
    (('bluffer(probability=0.3)', 'sly'), ('rational', None))
    """
    depth = 0
    for mark in _BRACKET_OR_AS.finditer(text):
        if mark[0] in "()":
            depth += 1 if mark[0] == "(" else -1
        elif depth == 0:
            return text[: mark.start()].strip(), text[mark.end() :].strip()
    return text, None


def label_in(text: str) -> str:
    """What results call the strategy in this text: its nickname, if it has one."""
    return split_nickname(text)[1] or text


def parse_nickname(given: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(given.split()))
    limits.NICKNAME_LENGTH.check(len(name))
    if not name:
        raise InputError("A nickname must follow `as`. Write it like bluffer as sly.")
    if not name[0].isalnum() or not all(_is_allowed(letter) for letter in name):
        raise InputError(
            f"Cannot use the nickname {quote(name)}. Start with a letter or digit, "
            "and use only those, spaces and - _ . ' +"
        )
    if split_nickname(name)[1] is not None:
        raise InputError(f"The nickname {quote(name)} holds another `as`. Give a strategy one nickname.")
    return name


def _is_allowed(letter: str) -> bool:
    return letter in _MARKS or unicodedata.category(letter)[0] in "LMN"
