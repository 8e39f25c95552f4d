"""Matching typed names to known ones, whatever their case or separators, and suggesting near misses."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache

from pokermodel.base.errors import InputError, quote

_MOST_LISTED = 12


@lru_cache(256)
def normalise(name: str) -> str:
    """The name in lower case, with one dash for each run of spaces, dashes and underscores."""
    return re.sub(r"[\s_\-–]+", "-", name.strip().casefold())


def choose(name: object, known: Iterable[str], kind: str, hint: str = "") -> str:
    """The known name that `name` spells, or an error that suggests the nearest one."""
    spellings = {normalise(candidate): candidate for candidate in known}
    wanted = normalise(str(name))
    if wanted in spellings:
        return spellings[wanted]
    if close := difflib.get_close_matches(wanted[:100], spellings, n=1):
        advice = f"Did you mean {spellings[close[0]]!r}?"
    elif names := list(spellings.values()):
        advice = f"Choose from {', '.join(names[:_MOST_LISTED])}{', …' if names[_MOST_LISTED:] else '.'}"
    else:
        advice = "There is none to set."
    raise InputError(f"Unknown {kind} {quote(name)}. {advice}{'' if close else hint}")
