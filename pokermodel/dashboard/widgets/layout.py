"""Layout and text. These are plain functions that return elements, and they hold no state."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from inspect import Parameter, Signature
from typing import Any, Literal

import ipyvue
import solara

Child = solara.Element | str | None


def tag(name: str, *children: Child, classes: str = "", style: str = "", **attributes: Any) -> solara.Element:
    """An HTML element. `aria_label` is `aria-label`; a child of None keeps its place, and draws nothing."""
    return _widget(name).element(
        tag=name,
        children=[child or "" for child in children],
        class_=classes or None,
        style_=style or None,
        attributes={key.replace("_", "-"): _relative(key, value) for key, value in attributes.items()},
        layout=None,
    )


def _relative(attribute: str, value: Any) -> Any:
    """An address such as `/lessons` starts at the dashboard's root, which may lie under a path prefix."""
    return f".{value}" if attribute in ("href", "src") and value.startswith("/") else value


@cache
def _widget(name: str) -> Any:
    """A class for each tag. Solara would reuse one class's widget for another tag, which ipyvue ignores."""
    return type(name, (ipyvue.Html,), {})


def vue(template: str, /, **props: Any) -> solara.Element:
    """The Vue component in a file of the dashboard. It calls a prop such as `event_press` as `press`."""
    return _component(template, tuple(props))(**props)


@cache
def _component(template: str, props: tuple[str, ...]) -> Any:
    """Solara reads a component's props from a function's signature."""
    blank: Any = lambda: None  # noqa: E731
    blank.__signature__ = Signature([Parameter(name, Parameter.KEYWORD_ONLY) for name in props])
    return solara.component_vue(f"../{template}", vuetify=False)(blank)


def Stack(*children: Child, classes: str = "") -> solara.Element:
    return tag("div", *children, classes=f"stack {classes}")


def Row(*children: Child, classes: str = "") -> solara.Element:
    """Side by side, wrapping when there is no room. Fields share the width evenly."""
    return tag("div", *children, classes=f"row {classes}")


def Columns(*children: Child, least: int = 340) -> solara.Element:
    """As many equal columns of at least `least` pixels as fit."""
    return tag("div", *children, classes="columns", style=f"--least: {least}px")


def Panel(title: str, *children: Child, help: str = "", classes: str = "") -> solara.Element:
    """A card with a heading."""
    heading = tag("header", tag("h2", title), Text(help, muted=True) if help else None) if title else None
    return tag("section", heading, *children, classes=f"panel {classes}", aria_label=title or None)


def ColumnPage(*children: Child, title: str = "", lead: str = "") -> solara.Element:
    """A page of one column."""
    return tag("div", _heading(title, lead), *children, classes="column-page stack")


def Workbench(
    title: str, lead: str, *, controls: Sequence[Child], results: Sequence[Child]
) -> solara.Element:
    """A page with its controls on the left and its results on the right. On a phone they stack."""
    side = tag("aside", _heading(title, lead), *controls, classes="controls stack", aria_label="Settings")
    return tag("div", side, Stack(*results, classes="results"), classes="workbench")


def _heading(title: str, lead: str) -> Child:
    return tag("header", tag("h1", title), Text(lead, muted=True) if lead else None) if title else None


def Details(summary: str, *children: Child, open: bool = False) -> solara.Element:
    """A section that folds away."""
    return tag("details", tag("summary", summary), Stack(*children), open=open)


def Text(text: str, *, muted: bool = False) -> solara.Element:
    return tag("p", text, classes="muted" if muted else "")


def Prose(text: str) -> solara.Element:
    """Paragraphs, parted by blank lines, with **bold** and `code`."""

    def piece(part: str, marked: bool) -> Child:
        return tag("code" if part[0] == "`" else "strong", part.strip("*`")) if marked else part

    paragraphs = (re.split(r"(\*\*.+?\*\*|`.+?`)", " ".join(block.split())) for block in text.split("\n\n"))
    drawn = (tag("p", *(piece(part, at % 2 == 1) for at, part in enumerate(parts))) for parts in paragraphs)
    return tag("div", *drawn, classes="prose")


def Note(text: str, *, kind: Literal["info", "warning", "error"] = "info") -> Child:
    """A message in a box, or nothing if there is no text."""
    role = "alert" if kind == "error" else "status"
    return tag("p", text, classes=f"note {kind}", role=role) if text else None


def Link(text: str, href: str, *, button: bool = False) -> solara.Element:
    """Goes to another page of the dashboard without loading it afresh."""
    return tag("a", text, href=href, data_route="", classes="button" if button else "")


def Stat(label: str, value: str, note: str = "") -> solara.Element:
    """A headline figure."""
    return tag("div", tag("span", label), tag("strong", value), tag("small", note), classes="stat")


def Swatch(label: str, colour: str) -> solara.Element:
    """A strategy's name after a dot of its colour. A long one breaks between parameters, not in a number."""
    pieces = [part for piece in re.split(r"(?<=[(=])", label) for part in (tag("wbr"), piece)][1:]
    return tag("span", tag("span", *pieces), classes="swatch", style=f"--colour: {colour}")


def Cards(
    cards: str | Iterable[str], *, size: Literal["small", "normal", "large"] = "normal"
) -> solara.Element:
    """Playing cards, from `"AsKh"` or `["As", "Kh"]`. `"??"` lies face down, and `"K"` has no suit."""
    faces = re.findall(r"\?\?|[2-9TJQKA][cdhs]?", cards) if isinstance(cards, str) else list(cards)
    return vue("widgets/cards.vue", faces=faces, size=size)


def Table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    text_columns: int = 1,
    colours: Mapping[str, str] | None = None,
    marked: Iterable[int | tuple[int, int]] = (),
    stacked: bool = False,
) -> solara.Element:
    """The first `text_columns` align left. A cell named in `colours` gets its dot.

    `marked` lists the rows, or (row, column) cells, that stand out. On a phone, a `stacked` table has a line
    for each cell.
    """
    stand_out, dots = set(marked), colours or {}
    cells = [
        [
            {"text": str(cell), "colour": dots.get(str(cell)), "marked": bool({r, (r, c)} & stand_out)}
            for c, cell in enumerate(row)
        ]
        for r, row in enumerate(rows)
    ]
    return vue(
        "widgets/table.vue", header=list(header), rows=cells, text_columns=text_columns, stacked=stacked
    )
