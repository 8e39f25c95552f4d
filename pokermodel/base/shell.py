"""Writing a command that means the same in a POSIX shell, cmd.exe and PowerShell."""

import re
from collections.abc import Iterable

from pokermodel.base.errors import InputError, quote

_PLAIN = re.compile(r"[\w+=:./-]+", re.ASCII)
# What at least one of the shells still acts on between double quotes, which are all that cmd.exe knows.
_ACTIVE = re.compile(r"""["“”„$`!\x00-\x1f]|\\(?=\\|$)|%[^\W\d][^%]*%""")


def command_line(words: Iterable[str]) -> str:
    """Join the words, with double quotes where they are needed. Text that no quoting makes safe is refused.

    >>> print(command_line(["pokermodel", "match", "bluffer(probability=0.3)", "--hands=10"]))
    pokermodel match "bluffer(probability=0.3)" --hands=10
    """
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if active := _ACTIVE.search(word):
        raise InputError(f"{quote(word)} cannot go in a command, since a shell would act on {active[0]!r}.")
    return word if _PLAIN.fullmatch(word) else f'"{word}"'
