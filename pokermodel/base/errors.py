"""The two errors that users are meant to read."""

_LONGEST_QUOTE = 60


class InputError(ValueError):
    """Bad input. The message names the value, its place and the mend, in a line or two."""


class StrategyError(RuntimeError):
    """A strategy raised an exception, gave no action, or could not be compiled."""


def quote(value: object) -> str:
    """A user's value as a message shows it: on one line, and short."""
    try:
        text = " ".join(line.strip() for line in repr(value).splitlines())
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
