"""Page state that is written in the tab's address, so that the address opens what is on the screen."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar
from urllib.parse import parse_qsl

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import match_keys, spell
from pokermodel.dashboard.widgets.fields import clear_fields
from pokermodel.dashboard.widgets.layout import Child, Note
from pokermodel.dashboard.widgets.tab import (
    Setter,
    Watched,
    call_browser,
    link,
    per_tab,
    searches_shown,
    use_query,
    use_watched,
)
from pokermodel.population.scenario.scenario import without_format

T = TypeVar("T")
FORMAT = 1  # The main page's links have the versions of scenario files instead.
_TRACKERS = ("utm_", "fbclid", "gclid")  # Mail and social sites add these to links.
_TOO_LONG = "This is too long for a link, so the address does not hold it. Save it to share it."


def use_address(
    key: str, first: T, read: Callable[[dict[str, str], T], T], write: Callable[[T], Mapping[str, object]]
) -> tuple[T, Setter[T], Child]:
    """As `use_kept`, for the one value that a page's address spells out. Draw the note that comes third.

        stack, set_stack, note = use_address(
            "hands", 10, lambda query, _: parse_number(query["stack"], "stack"), lambda now: {"stack": now}
        )

    An address that names nothing, or that the page wrote itself, leaves the value as it is. Any other is a
    link: `read(query, value)` gives the new value, or raises an InputError for the note. `write(value)` gives
    the query. `lesson` stays in the address, and neither function sees it.
    """
    watched, router = per_tab(lambda: Watched(first), key), solara.use_router()
    search, lesson = router.search or "", use_query().get("lesson")

    def follow() -> tuple[str, T]:
        last = searches_shown().get(key)
        searches_shown()[key] = search
        try:
            limits.LINK_LENGTH.check(len(search))
            query = read_query(search)
            query.pop("lesson", None)
            if query and search != last and link("", **query) != link("", **write(watched.value)):
                watched.value = read(query, watched.value)
        except InputError as error:
            return f"This link cannot be opened. {error}", watched.value
        return "", watched.value

    problem, opened = solara.use_memo(follow, [search])
    value = use_watched(watched)
    problem = problem if value is opened else ""
    more = {"lesson": lesson} if lesson else {}
    written = link("", **write(value), **more)
    fits = len(router.path + written) <= limits.LINK_LENGTH.most

    def show() -> None:
        if not problem:
            call_browser("showSearch", key, router.path, written if fits else link("", **more))

    solara.use_effect(show, [search, written, problem])
    solara.use_effect(clear_fields, [search])
    return value, watched.set, Note(problem, kind="error") or Note("" if fits else _TOO_LONG)


def changed_query(now: Mapping[str, object], first: Mapping[str, object]) -> dict[str, object]:
    """A query of the values that are not as they were at first, after the version of the link's layout."""
    changed = {name: spell(value) for name, value in now.items() if value != first.get(name)}
    return {"format": FORMAT, **changed} if changed else {}


def known_names(query: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    """A query without its version. A newer version or an unknown name is an InputError."""
    return match_keys(without_format(query, FORMAT), names, "setting")


def read_query(search: str) -> dict[str, str]:
    """The names and values after an address's `?`."""
    query: dict[str, str] = {}
    for name, value in parse_qsl(search, keep_blank_values=True):
        if name in query:
            raise InputError(f"{quote(name)} is given twice. Keep one.")
        if not name.startswith(_TRACKERS):
            query[name] = value
    return query
