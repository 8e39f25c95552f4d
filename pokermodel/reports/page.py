"""Building an HTML page of text, tables and charts that needs no network. All text is escaped."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from pokermodel.base.text import Block, Heading, block_html
from pokermodel.charts.saving import chart_html, page_html, scripts_html
from pokermodel.charts.theme import Chart

_STYLE = """
body { font: 16px/1.5 Inter, 'Segoe UI', 'Helvetica Neue', Arial, sans-serif; color: #1b2420;
       background: #fff; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
h1 { line-height: 1.2 } h2 { margin-top: 2.2rem; font-size: 1.2rem }
p { max-width: 48rem; overflow-wrap: anywhere }
pre { background: #f6f5f0; padding: .7rem; font-size: 14px; max-height: 20rem; overflow: auto;
      white-space: pre-wrap; overflow-wrap: anywhere }
.table, .chart { overflow-x: auto; display: block }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .7rem; border-bottom: 1px solid #e9e8e2; text-align: left; vertical-align: top }
th { color: #5a6560; font-weight: 600 }
.number { text-align: right } td.number { white-space: nowrap }
"""


class Figure(NamedTuple):
    """A chart. `name` is the stem of its file, if it is saved."""

    title: str
    chart: Chart
    name: str = ""


class Links(dict[str, str]):
    """A line of links: the relative path that each text leads to."""


Part = Block | Figure | Links


def report_html(title: str, parts: Iterable[Part]) -> str:
    parts = list(parts)
    scripts = scripts_html() if any(isinstance(part, Figure) for part in parts) else ""
    return page_html(title, _STYLE, scripts, f"<h1>{escape(title)}</h1>", *map(_html, parts))


def _html(part: Part) -> str:
    if isinstance(part, Figure):
        return block_html(Heading(part.title)) * bool(part.title) + chart_html(part.chart)
    if isinstance(part, Links):
        anchors = (f'<a href="{quote(path)}">{escape(text)}</a>' for text, path in part.items())
        return f"<p>{' · '.join(anchors)}</p>"
    return block_html(part)
