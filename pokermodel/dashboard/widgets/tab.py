"""Access to the current browser tab: its own state, its address, notifications and downloads."""

from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode

import solara
from solara.server import kernel_context

T = TypeVar("T")


def _values() -> dict[Any, Any]:
    return kernel_context.get_current_context().user_dicts.setdefault("pokermodel", {})


def per_tab(make: Callable[[], T]) -> T:
    """The tab's own result of `make()`, made on first use. It survives page changes until the tab closes."""
    if make not in _values():
        _values()[make] = make()
    return _values()[make]


def is_connected() -> bool:
    statuses = kernel_context.get_current_context().page_status
    return kernel_context.PageStatus.CONNECTED in list(statuses.values())


def link(path: str, **query: object) -> str:
    """An address within the dashboard."""
    return f"{path}?{urlencode(query, safe='(),=:/')}" if query else path


def use_query() -> dict[str, str]:
    """The names and values after the `?` in the tab's address."""
    return dict(parse_qsl(solara.use_router().search or "", keep_blank_values=True))


@solara.component_vue("bridge.vue", vuetify=False)
def _Bridge() -> None: ...


@solara.component
def Bridge() -> solara.Element:
    """The hidden widget through which `call_browser` reaches the tab. The frame draws the only one."""
    element = _Bridge()
    solara.use_effect(lambda: _values().update(bridge=solara.get_widget(element)), [])
    return element


def call_browser(function: str, *arguments: object, data: bytes | None = None) -> None:
    """Call `pm.<function>(*arguments, data)`, from a script of the widgets or pages."""
    if bridge := _values().get("bridge"):
        bridge.send({"method": "call", "args": [function, arguments]}, None if data is None else [data])


def notify(text: str, *, error: bool = False) -> None:
    """Show a notification that disappears by itself."""
    call_browser("notify", text, error)


def save_file(name: str, content: str | bytes) -> None:
    """Hand the visitor a file."""
    call_browser("saveFile", name, data=content.encode() if isinstance(content, str) else content)
