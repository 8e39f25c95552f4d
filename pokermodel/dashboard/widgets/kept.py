"""What the server keeps for each tab, so that it survives a visit to another page, Back and a reload.

It is kept under the browser's cookie and a random name that only that tab knows.
"""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import solara
from solara.server import kernel_context

from pokermodel.base import limits
from pokermodel.dashboard.widgets.tab_store import Tab, Tabs

T = TypeVar("T")
Setter = Callable[[T | Callable[[T], T]], None]


class Watched(Generic[T]):
    """A value that lives outside the components, and redraws those that `use` it when it is set."""

    def __init__(self, value: T) -> None:
        self.value = value
        self._watchers: dict[Callable[[], None], object] = {}

    def set(self, new: T | Callable[[T], T]) -> None:
        """Takes the new value, or a function that makes it from the old."""
        self.value = new(self.value) if callable(new) else new
        try:
            connection = kernel_context.get_current_context()
        except RuntimeError:  # A job has outlived its tab's connection, so there is nothing to redraw.
            return
        for redraw, owner in list(self._watchers.items()):
            if owner is connection:
                redraw()


def use_watched(watched: Watched[T]) -> T:
    _, set_count = solara.use_state(0)
    value = watched.value

    def redraw() -> None:
        set_count(lambda count: count + 1)

    def forget() -> None:
        del watched._watchers[redraw]

    def watch() -> Callable[[], None]:
        watched._watchers[redraw] = kernel_context.get_current_context()
        if watched.value is not value:
            redraw()
        return forget

    solara.use_effect(watch, [watched])
    return value


TABS = Tabs(limits.CLOSED_TABS.most, 60 * limits.CLOSED_TAB_MINUTES.most, limits.CLOSED_TAB_BYTES.most)


def connection_values() -> dict[Any, Any]:
    """What belongs to the page as it is loaded now, and goes with a reload."""
    return kernel_context.get_current_context().user_dicts.setdefault("pokermodel", {})


def open_tab(name: str) -> None:
    """Give this connection the state of the tab that calls itself `name`."""
    if "tab" not in connection_values():
        connection = kernel_context.get_current_context()
        whole_name = connection.session_id, name[:64]
        connection_values()["tab"] = TABS.open(whole_name, connection)
        connection.on_close(lambda: TABS.close(whole_name, connection))


def current_tab() -> Tab:
    return connection_values()["tab"]


def per_tab(make: Callable[[], T], key: Hashable = None) -> T:
    """The tab's own result of `make()`, made on first use and kept under `key`, or else under `make`.

    It outlives the page's widgets, so it must not hold on to them or to their setters.
    """
    values, key = current_tab().values, key or make
    if key not in values:
        values[key] = make()
    return values[key]


def use_kept(key: str, first: T) -> tuple[T, Setter[T]]:
    """As `solara.use_state`, but kept for the tab. Components that give the same key share the value.

    speed, set_speed = use_kept("population speed", 10)
    """
    watched = per_tab(lambda: Watched(first), key)
    return use_watched(watched), watched.set
