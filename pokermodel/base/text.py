"""Text for people: tables, figures, and counts with their nouns."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple


class Heading(str):
    __slots__ = ()


class Verbatim(str):
    __slots__ = ()


class TextTable(NamedTuple):
    """Cells are shown as they are, so format numbers first. The first `text_columns` align left."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    text_columns: int = 1


Block = str | TextTable  # A report is a list of these, for a terminal or a page. Plain text is a paragraph.


def block_html(block: Block) -> str:
    if isinstance(block, TextTable):
        return (block_html(Heading(block.title)) if block.title else "") + table_html(*block[1:])
    tag = "h2" if isinstance(block, Heading) else "pre" if isinstance(block, Verbatim) else "p"
    return f"<{tag}>{escape(block)}</{tag}>"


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


def percent_style(value: float, *borders: float) -> str:
    """The shortest format in which a share reads differently from each border that it is not equal to.

    >>> percent_style(0.348, 0.65), percent_style(0.348, 0.35), percent_style(0.35, 0.35)
    ('.0%', '.1%', '.0%')
    """
    for style in (f".{places}%" for places in range(6)):
        if all(border == value or format(border, style) != format(value, style) for border in borders):
            break
    return style
