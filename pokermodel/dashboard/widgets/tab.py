"""Access to the current browser tab: its address, notifications and downloads."""

from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, urlencode

import solara

from pokermodel.base import limits
from pokermodel.dashboard.widgets.kept import connection_values, open_tab, per_tab


def link(path: str, /, **query: object) -> str:
    """An address within the dashboard."""
    return f"{path}?{urlencode(query, safe='(),=:/')}" if query else path


def use_query() -> dict[str, str]:
    """The names and values after the `?` in the tab's address."""
    return dict(parse_qsl(solara.use_router().search or "", keep_blank_values=True))


def searches_shown() -> dict[str, str]:
    """For each page's key, what the browser last had after the `?`. It can lag behind the page's state."""
    return per_tab(dict, "searches")


@solara.component_vue("bridge.vue", vuetify=False)
def _Bridge(event_named: Any, event_search_shown: Any) -> None: ...


@solara.component
def Bridge(on_open: Callable[[], object]) -> solara.Element:
    """The hidden widget through which `call_browser` reaches the tab. The frame draws the only one.

    `on_open` is called once the tab has given its name, and so has its state.
    """

    def named(name: object) -> None:
        open_tab(str(name))
        on_open()

    def search_shown(shown: dict[str, str]) -> None:
        if shown["key"] in searches_shown():
            searches_shown()[shown["key"]] = str(shown["search"])[: limits.LINK_LENGTH.most]

    element = _Bridge(event_named=named, event_search_shown=search_shown)
    solara.use_effect(lambda: connection_values().update(bridge=solara.get_widget(element)), [])
    return element


def call_browser(function: str, *arguments: object, data: bytes | None = None) -> None:
    """Call `pm.<function>(*arguments, data)`, from a script of the widgets or pages."""
    if bridge := connection_values().get("bridge"):
        bridge.send({"method": "call", "args": [function, arguments]}, None if data is None else [data])


def notify(text: str, *, error: bool = False) -> None:
    """Show a notification that disappears by itself."""
    call_browser("notify", text, error)


def save_file(name: str, content: str | bytes) -> None:
    """Hand the visitor a file."""
    call_browser("saveFile", name, data=content.encode() if isinstance(content, str) else content)
