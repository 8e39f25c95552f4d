"""The two exceptions whose messages are shown to users, without a traceback."""

_LONGEST_QUOTE = 60


class InputError(ValueError):
    """Bad input. In a line or two, the message names the value, where it was given and what to do."""


class StrategyError(RuntimeError):
    """A strategy raised an exception, gave no action, or could not be compiled."""


def quote(value: object) -> str:
    """A user's value, shortened to one line for an error message."""
    try:
        text = " ".join(line.strip() for line in repr(value).splitlines())
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
