"""A strategy's wrong answers and exceptions, as errors that name it."""

import difflib
import operator
import os
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from types import FrameType

from pokermodel._compile import Struct
from pokermodel.base.errors import InputError, StrategyError, quote
from pokermodel.game.actions import CALL, FOLD, raise_to
from pokermodel.strategies.component import Component
from pokermodel.strategies.strategy import Strategy

FAULTS = (Exception, SystemExit)  # All that a user's code can raise by mistake.
_PACKAGE = str(Path(__file__).parent.parent) + os.sep


def as_action(strategy: Strategy, answer: object) -> int:
    if type(answer) is not int and (isinstance(answer, bool | Enum) or not hasattr(answer, "__index__")):
        raise StrategyError(
            f"The strategy {strategy!r} answered {quote(answer)}. "
            "`act` must return FOLD, CALL or raise_to(chips)."
        )
    return nearest_action(operator.index(answer))


def nearest_action(number: int) -> int:
    return raise_to(number) if number > CALL else max(number, FOLD)


def failure(culprit: Component | str, error: BaseException, family: str = "strategy") -> StrategyError:
    """An exception in a strategy or learning rule, with its name and, where Python knows it, the line."""
    label = f"{family} {culprit}" if isinstance(culprit, str) else f"{culprit._family} {culprit!r}"
    return StrategyError(f"The {label} failed: {locate_error(error)}")


@contextmanager
def blaming(culprit: Component) -> Iterator[None]:
    """Name a strategy or learning rule in whatever this block raises."""
    try:
        yield
    except StrategyError:
        raise
    except InputError as error:
        raise InputError(f"{culprit!r}: {error}") from None
    except FAULTS as error:
        raise failure(culprit, error) from error


def describe_error(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return (
            f"It called exit({'' if error.code is None else quote(error.code)}), which only a script may do."
        )
    text = re.sub(r"pokermodel_plugin_\w+\.", "", str(error))  # A helper goes by its user's name for it.
    return text if isinstance(error, InputError) else f"{type(error).__name__}: {text}{_advice(error)}"


def _advice(error: BaseException) -> str:
    """What to do about a common slip. For a misspelt field of the view or another record, the nearest one."""
    called = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, NameError) and "get_annotations" in called:
        return ". A field's type is needed at once, so define or import it above the class that has the field"
    if isinstance(error, SyntaxError) and re.match(r"lazy (import|from) ", error.text or ""):
        return ". A lazy import needs Python 3.15, so remove the word lazy"
    if isinstance(error, FileNotFoundError) and not Path(str(error.filename)).is_absolute():
        return ". A file beside a plugin is found only at import, in `__init__` and in `prepare`"
    if not (isinstance(error, AttributeError) and error.name and isinstance(error.obj, Struct)):
        return ""
    close = difflib.get_close_matches(error.name, [name for name in dir(error.obj) if name[0] != "_"], n=1)
    return f". Did you mean {close[0]!r}?" if close and close != [error.name] else ""


def locate_error(error: BaseException) -> str:
    """An exception in a user's code, and its line. No folder is named, since a visitor may read this."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith((_PACKAGE, "<frozen"))]
    text = describe_error(error)
    for folder in sorted({Path(frame.filename).parent for frame in theirs}, reverse=True):
        if folder.name:
            text = text.replace(f"{folder}{os.sep}", "")
    return text + (place(theirs[-1].filename, theirs[-1].lineno) if theirs else "")


def place(file: str, line: object) -> str:
    return f" ({Path(file).name}, line {line})"


def strategy_in(frames: Iterable[tuple[FrameType, int]]) -> Strategy | None:
    """The first strategy that has a method running in these frames."""
    owners = (frame.f_locals.get("self") for frame, _ in frames)
    return next((owner for owner in owners if isinstance(owner, Strategy)), None)
