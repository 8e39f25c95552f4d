"""Why hands were not read, in few enough words to count them by."""

from collections import Counter

from pokermodel.base.errors import InputError, quote

_MOST_REASONS = 8


class SkippedError(InputError):
    """A hand that may be sound, but is of a kind that we do not read."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


def other_variant(name: str) -> SkippedError:
    message = f"unsupported variant {quote(name)}. Only Texas hold'em (NT or FT in PHH) can be read."
    return SkippedError(message, f"of the variant {quote(name)}")


def cut_off() -> SkippedError:
    return SkippedError("the text is cut off before the hand's result.", "cut off")


def placed(error: InputError, place: str) -> InputError:
    """The error with its place in front."""
    message = f"{place}: {error}"
    return SkippedError(message, error.reason) if isinstance(error, SkippedError) else InputError(message)


def reason_of(error: InputError) -> str:
    return error.reason if isinstance(error, SkippedError) else "illegal or damaged"


def reasons_text(reasons: Counter[str]) -> str:
    """The commonest reasons.

    >>> reasons_text(Counter({"cut off": 1, "unfinished": 2}))
    '2 unfinished, 1 cut off'
    """
    named = [f"{count:,} {reason}" for reason, count in reasons.most_common(_MOST_REASONS)]
    return ", ".join(named + ["and others"] * (len(reasons) > _MOST_REASONS))
