"""Building an HTML page of text, tables and charts that needs no network. All text is escaped."""

from collections.abc import Iterable
from html import escape

from pokermodel.charts.saving import scripts_html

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


def report_html(title: str, parts: Iterable[str], *, charts: bool = True) -> str:
    """The page. Its parts come from the functions below, and from `chart_html`."""
    head = (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(title)}</title>\n<link rel="icon" href="data:,">\n<style>{_STYLE}</style>'
    )
    return "\n".join(
        [
            head,
            "<body>",
            scripts_html() if charts else "",
            f"<h1>{escape(title)}</h1>",
            *parts,
            "</body></html>\n",
        ]
    )


def heading_html(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def paragraph_html(text: str) -> str:
    return f"<p>{escape(text)}</p>"
