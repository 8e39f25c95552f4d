"""Saving charts as PNG, SVG, PDF or self-contained HTML."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import vl_convert

from pokermodel._compile import cache_folder
from pokermodel.base.errors import InputError
from pokermodel.charts.theme import Chart, chart_spec, theme
from pokermodel.files.writing import CHART_SUFFIXES, MADE_BY, check_target, provenance_text, write_file

# vl-convert carries this font, so a picture looks the same on every machine, minus signs included.
_FONT = "Liberation Sans, Arial, sans-serif"


@cache
def vega_bundle() -> str:
    """A script that sets `window.vegaEmbed`. It takes seconds to make, so it is kept on disk."""
    path = cache_folder() / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return path.read_text(encoding="utf-8")
    script = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, script)
    return script


def save_chart(chart: Chart, path: str | PathLike[str]) -> None:
    """Write a chart as .png, .svg, .pdf, or .html that opens with no network.

    If it draws what `simulate` returned, the record of that is written beside it, as `NAME.pdf.json`.
    """
    check_target(path, CHART_SUFFIXES)
    write_file(path, chart_bytes(chart, Path(path).suffix, title=Path(path).stem))
    records = list(dict.fromkeys(_records(chart)))
    if len(records) > 1:
        records = [provenance_text("save_chart", {"parts": list(map(json.loads, records))})]
    if records:
        write_file(f"{path}.json", records[0])


def _records(chart: Any) -> Iterator[str]:
    if (description := str(getattr(chart, "description", ""))).startswith(MADE_BY):
        yield description.removeprefix(MADE_BY)
    for kind in ("layer", "hconcat", "vconcat", "concat"):
        for part in getattr(chart, kind, None) or ():
            yield from _records(part)


def chart_bytes(chart: Chart, suffix: str, *, title: str = "Chart") -> bytes:
    """The content of a .png, .svg, .pdf or .html file."""
    if suffix.lower() == ".png":
        return vl_convert.vegalite_to_png(_themed(chart), scale=2, allowed_base_urls=[])
    if suffix.lower() == ".svg":
        return vl_convert.vegalite_to_svg(_themed(chart), allowed_base_urls=[]).encode()
    if suffix.lower() == ".pdf":
        return vl_convert.vegalite_to_pdf(_themed(chart), allowed_base_urls=[])
    return page_html(title, "body { margin: 2rem }", scripts_html(), chart_html(chart)).encode()


def page_html(title: str, style: str, *body: str) -> str:
    head = (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{html.escape(title)}</title>\n<link rel="icon" href="data:,">\n<style>{style}</style>'
    )
    return "\n".join([head, "<body>", *body, "</body></html>\n"])


def scripts_html() -> str:
    """The element that a page needs once, before any `chart_html`."""
    script = re.sub(r"<(?=/script|!--)", r"\\x3c", vega_bundle(), flags=re.IGNORECASE)
    return f"<script>{script}</script>"


def chart_html(chart: Chart) -> str:
    """A chart as part of a page."""
    spec = json.dumps(_themed(chart)).replace("<", "\\u003c")
    options = "{actions: false, renderer: 'svg'}"
    draw = f"vegaEmbed(document.currentScript.previousElementSibling, {spec}, {options})"
    return f'<div class="chart"></div><script>{draw}</script>'


def _themed(chart: Chart) -> dict[str, Any]:
    spec = chart_spec(chart)
    config: dict[str, Any] = theme() | {"font": _FONT}
    for name, own in spec.get("config", {}).items():
        config[name] = {**config.get(name, {}), **own} if isinstance(own, Mapping) else own
    return {"padding": 12, **spec, "config": config}
