"""What the server keeps for each tab, so that it survives a visit to another page, Back and a reload.

A reload is a new connection, and cannot be told from closing the tab. So the state of a closed tab waits for
a while, under the browser's cookie and a random name that only that tab knows.
"""

import gc
import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import solara
from solara.server import kernel_context

from pokermodel.base import limits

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
        connection = kernel_context.get_current_context()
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


class Tab:
    """One browser tab's state. Each of `on_close` is called whenever the tab closes or reloads."""

    def __init__(self) -> None:
        self.values: dict[Hashable, Any] = {}
        self.on_close: list[Callable[[], None]] = []
        self.connection: object = None


class Tabs:
    """The open tabs, and the last `most_closed` that were closed, each for `seconds`."""

    def __init__(self, most_closed: int, seconds: float) -> None:
        self.most_closed, self.seconds = most_closed, seconds
        self._lock = threading.RLock()
        self._tabs: dict[Hashable, Tab] = {}
        self._closed: dict[Hashable, threading.Timer] = {}

    def open(self, name: Hashable, connection: object) -> Tab:
        with self._lock:
            tab = self._tabs.setdefault(name, Tab())
            if tab.connection is not None:  # A reload can arrive before the news that the old page has gone.
                self.close(name, tab.connection)
            if timer := self._closed.pop(name, None):
                timer.cancel()
            tab.connection = connection
            return tab

    def close(self, name: Hashable, connection: object) -> None:
        with self._lock:
            tab = self._tabs.get(name)
            if tab is None or tab.connection is not connection:
                return
            tab.connection = None
            for stop in tab.on_close:
                stop()
            with kernel_context.without_context():
                timer = self._closed[name] = threading.Timer(self.seconds, self._expire, [name])
            timer.daemon = True
            timer.start()
            while len(self._closed) > self.most_closed:
                self._forget(next(iter(self._closed)))

    def _expire(self, name: Hashable) -> None:
        with self._lock:
            if name in self._closed:
                self._forget(name)
        gc.collect()  # A tab's objects refer to each other.

    def _forget(self, name: Hashable) -> None:
        self._closed.pop(name).cancel()
        del self._tabs[name]


TABS = Tabs(limits.CLOSED_TABS.most, 60 * limits.CLOSED_TAB_MINUTES.most)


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
