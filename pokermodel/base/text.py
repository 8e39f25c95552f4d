"""Text for people: tables, counts with their nouns, and commands that suit every shell."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from pokermodel.base.errors import InputError, quote


def table_text(header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> str:
    """
    >>> print(table_text(["player", "chips"], [["rational", 12]]))
    player    chips
    rational     12
    """
    lines = [list(map(str, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    styles = [f"{'<' if place < text_columns else '>'}{width}" for place, width in enumerate(widths)]
    return "\n".join("  ".join(map(format, line, styles)).rstrip() for line in lines)


def table_html(header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        starts = [tag if place < text_columns else f'{tag} class="number"' for place in range(len(cells))]
        pairs = zip(starts, cells, strict=True)
        return "<tr>" + "".join(f"<{start}>{escape(str(cell))}</{tag}>" for start, cell in pairs) + "</tr>"

    lines = "\n".join([line("th", header), *(line("td", row) for row in rows)])
    return f'<div class="table"><table>{lines}</table></div>'


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "run"), counted(2000, "hand")
    ('1 run', '2,000 hands')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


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
