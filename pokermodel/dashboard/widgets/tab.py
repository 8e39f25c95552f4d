"""One browser tab: what the server keeps for it, and how a page reaches its address, notices and downloads.

Its state survives a visit to another page, Back and a reload. It is kept under the browser's cookie and a
random name that only that tab knows.
"""

import gc
import logging
import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar
from urllib.parse import parse_qsl, urlencode

import psutil
import solara
from solara.server import kernel_context

from pokermodel.base import limits
from pokermodel.base.errors import InputError, StrategyError
from pokermodel.dashboard.widgets.layout import vue

# A reload is a new connection, and cannot be told from closing the tab. So a closed tab's state waits.
_SECONDS_TO_RELOAD = 2.0
T = TypeVar("T")
Setter = Callable[[T | Callable[[T], T]], None]
_log = logging.getLogger("pokermodel.dashboard")


class Tab:
    """One browser tab's state."""

    def __init__(self) -> None:
        self.values: dict[Hashable, Any] = {}
        self.on_leave: list[Callable[[], None]] = []  # Called when it has closed, and not come straight back.
        self.on_forget: list[Callable[[], None]] = []
        self.connection: Any = None
        # For each page's key, what the browser last had after the `?`. It can lag behind the page's state.
        self.searches: dict[str, str] = {}

    @property
    def is_connected(self) -> bool:
        statuses = getattr(self.connection, "page_status", {})
        return kernel_context.PageStatus.CONNECTED in list(statuses.values())


class TabStore:
    """The open tabs, and the last `most_closed` that were closed, each for `seconds`.

    While the server takes over `most_bytes` of memory, it keeps only the tab that closed last.
    """

    def __init__(self, most_closed: int, seconds: float, most_bytes: int) -> None:
        self.most_closed, self.seconds, self.most_bytes = most_closed, seconds, most_bytes
        self._lock = threading.RLock()
        self._tabs: dict[Hashable, Tab] = {}
        self._closed: dict[Hashable, threading.Event] = {}  # Each is set when its tab's wait is over.

    def open(self, name: Hashable, connection: object) -> Tab:
        """A reload can arrive before the news that the old page has gone, so this takes the tab over."""
        with self._lock:
            if name in self._closed:
                self._closed.pop(name).set()
            tab = self._tabs.setdefault(name, Tab())
            tab.connection = connection
            return tab

    def close(self, name: Hashable, connection: object) -> None:
        with self._lock:
            tab = self._tabs.get(name)
            if tab is None or tab.connection is not connection:
                return
            tab.connection, self._closed[name] = None, threading.Event()
            with kernel_context.without_context():
                threading.Thread(target=self._wait, args=[name, tab, self._closed[name]], daemon=True).start()
            room = 1 if psutil.Process().memory_info().rss > self.most_bytes else self.most_closed
            for oldest in list(self._closed)[:-room]:
                self._forget(oldest)

    def _wait(self, name: Hashable, tab: Tab, over: threading.Event) -> None:
        if not over.wait(min(_SECONDS_TO_RELOAD, self.seconds)):
            for call in tab.on_leave:
                call()
        gc.collect()  # The closed page's objects refer to each other.
        if not over.wait(self.seconds):
            self._expire(name)

    def _expire(self, name: Hashable) -> None:
        with self._lock:
            if name in self._closed:
                self._forget(name)
        gc.collect()

    def _forget(self, name: Hashable) -> None:
        self._closed.pop(name).set()
        for call in self._tabs.pop(name).on_forget:
            call()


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


TABS = TabStore(limits.CLOSED_TABS.most, 60 * limits.CLOSED_TAB_MINUTES.most, limits.SERVER_BYTES.most)


def connection_values() -> dict[Any, Any]:
    """What belongs to the page as it is loaded now, and goes with a reload."""
    return kernel_context.get_current_context().user_dicts.setdefault("pokermodel", {})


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


def link(path: str, /, **query: object) -> str:
    """An address within the dashboard."""
    return f"{path}?{urlencode(query, safe='(),=:/')}" if query else path


def use_query() -> dict[str, str]:
    """The names and values after the `?` in the tab's address."""
    return dict(parse_qsl(solara.use_router().search or "", keep_blank_values=True))


@solara.component
def Bridge(on_open: Callable[[], object]) -> solara.Element:
    """The hidden widget through which `call_browser` reaches the tab. The frame draws the only one.

    `on_open` is called once the tab has given its name, and so has its state.
    """

    def named(name: object) -> None:
        if "tab" not in connection_values():
            connection = kernel_context.get_current_context()
            whole_name = connection.session_id, str(name)[:64]
            connection_values()["tab"] = TABS.open(whole_name, connection)
            connection.on_close(lambda: TABS.close(whole_name, connection))
        on_open()

    def search_shown(shown: dict[str, str]) -> None:
        if shown["key"] in current_tab().searches:
            current_tab().searches[shown["key"]] = str(shown["search"])[: limits.LINK_LENGTH.most]

    element = vue("widgets/bridge.vue", event_named=named, event_search_shown=search_shown)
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


def attempt(work: Callable[..., T], *arguments: Any, **options: Any) -> tuple[T | None, str]:
    """The result of a call, or else None and the message of its InputError."""
    try:
        return work(*arguments, **options), ""
    except InputError as error:
        return None, str(error)


def explain_error(error: BaseException) -> str:
    """The message to show a visitor. An unexpected error is logged, and gets a general message."""
    if isinstance(error, InputError | StrategyError):
        return str(error)
    _log.error("A dashboard page failed.", exc_info=error)
    return "Something went wrong on the server. The details are in its terminal."
