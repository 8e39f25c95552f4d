"""Nicknames: `threshold(push=0.7, call=0) as stealer` plays as written, and its results say `stealer`."""

import re
import unicodedata

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote

_BRACKET_OR_AS = re.compile(r"[()]|(?<=[\s)])as(?!\S)", re.IGNORECASE)
_MARKS = " -_.'+!?"  # The rest of ASCII separates a list, marks a copy, or means something to a page.
_EMOJI = re.compile("[\U0001f000-\U0001faff]")  # With those that are newer than this Python's Unicode.
_JOINERS = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")  # Within Persian words, emoji and flags.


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
    if not (name[0].isalnum() or _is_emoji(name[0])) or not all(map(_is_allowed, name)):
        raise InputError(
            f"Cannot use the nickname {quote(name)}. Start with a letter, digit or emoji, "
            "and use only those, spaces and - _ . ' + ! ?"
        )
    if split_nickname(name)[1] is not None:
        raise InputError(f"The nickname {quote(name)} holds the word 'as'. Give one nickname, without it.")
    return name


def _is_emoji(letter: str) -> bool:
    return unicodedata.category(letter) == "So" or bool(_EMOJI.match(letter))


def _is_allowed(letter: str) -> bool:
    if letter.isascii():
        return letter.isalnum() or letter in _MARKS
    return unicodedata.category(letter)[0] in "LMNP" or _is_emoji(letter) or bool(_JOINERS.match(letter))
