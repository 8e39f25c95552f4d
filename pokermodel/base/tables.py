"""Tables for people, as plain text and as HTML. The first `text_columns` align left, and the rest right."""

from collections.abc import Iterable, Sequence
from html import escape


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
