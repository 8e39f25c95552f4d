"""Matching the names that people type."""

import difflib
import re
from collections.abc import Iterable

from pokermodel.base.errors import InputError, quote

_MOST_LISTED = 12


def normalise(name: str) -> str:
    """One spelling for any case, and for spaces, dashes and underscores alike."""
    return re.sub(r"[\s_\-–]+", "-", name.strip().casefold())


def choose(name: object, known: Iterable[str], kind: str) -> str:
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
    raise InputError(f"Unknown {kind} {quote(name)}. {advice}")
