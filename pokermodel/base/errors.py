"""The exceptions and the warning whose messages are shown to users, without a traceback."""

import copy
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LONGEST_QUOTE = 60
_gathered: ContextVar[list[str]] = ContextVar("gathered")


class InputError(ValueError):
    """Bad input. In a line or two, the message names the value, where it was given and what to do."""


class StrategyError(RuntimeError):
    """A strategy raised an exception, gave no action, or could not be compiled."""


class InputWarning(UserWarning):
    """A note on how input was read, which changes no result. Input that is in doubt is an `InputError`."""


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Put a place, such as a file's name, in front of any `InputError` from this block."""
    try:
        yield
    except InputError as error:
        again = copy.copy(error)
        again.args = (f"{place}: {error}",)
        raise again from None


def warn(message: str) -> None:
    """Give an `InputWarning`, at the line of the user's code that called into the package."""
    if (gathered := _gathered.get(None)) is not None:
        gathered.append(message)
        return
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("pokermodel.", "contextlib")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)


@contextmanager
def gathered_warnings() -> Iterator[list[str]]:
    """A list that takes this thread's messages from `warn`. Python's own way would catch every thread's."""
    gathered: list[str] = []
    token = _gathered.set(gathered)
    try:
        yield gathered
    finally:
        _gathered.reset(token)


def quote(value: object) -> str:
    """A user's value, shortened to one line for an error message."""
    try:
        text = " ".join(line.strip() for line in repr(value).splitlines())
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
