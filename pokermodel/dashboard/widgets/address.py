"""Addresses that open what is on the screen: a page's state, and scenarios that fit a live run."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import parse_qsl

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import match_keys, spell
from pokermodel.dashboard.widgets import tab
from pokermodel.dashboard.widgets.fields import clear_fields
from pokermodel.dashboard.widgets.layout import Child, Note
from pokermodel.dashboard.widgets.tab import Setter, T, link
from pokermodel.population.scenario.lists import population_text
from pokermodel.population.scenario.networks import Graph
from pokermodel.population.scenario.scenario import FORMAT, SETTINGS, Scenario, without_format

_PAGE_FORMAT = 1  # The main page's links have the versions of scenario files instead.
_TRACKERS = ("utm_", "fbclid", "gclid")  # Mail and social sites add these to links.
_TOO_LONG = "This is too long for a link, so the address does not hold it. Save it to share it."


def same(one: Any, other: Any) -> bool:
    """Whether two values of a setting give the same run. The order of a population counts."""
    return one == other and (not isinstance(one, dict) or list(one) == list(other))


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
    watched, router = tab.per_tab(lambda: tab.Watched(first), key), solara.use_router()
    search, lesson = router.search or "", tab.use_query().get("lesson")

    def follow() -> tuple[str, T]:
        last = tab.current_tab().searches.get(key)
        tab.current_tab().searches[key] = search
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
    value = tab.use_watched(watched)
    problem = problem if value is opened else ""
    more = {"lesson": lesson} if lesson else {}
    written = link("", **write(value), **more)
    fits = len(router.path + written) <= limits.LINK_LENGTH.most

    def show() -> None:
        if not problem:
            tab.call_browser("showSearch", key, router.path, written if fits else link("", **more))

    solara.use_effect(show, [search, written, problem])
    solara.use_effect(clear_fields, [search])
    return value, watched.set, Note(problem, kind="error") or Note("" if fits else _TOO_LONG)


def changed_query(now: Mapping[str, object], first: Mapping[str, object]) -> dict[str, object]:
    """A query of the values that are not as they were at first, after the version of the link's layout."""
    changed = {name: spell(value) for name, value in now.items() if value != first.get(name)}
    return {"format": _PAGE_FORMAT, **changed} if changed else {}


def known_names(query: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    """A query without its version. A newer version or an unknown name is an InputError."""
    return match_keys(without_format(query, _PAGE_FORMAT), names, "setting")


def read_query(search: str) -> dict[str, str]:
    """The names and values after an address's `?`."""
    query: dict[str, str] = {}
    for name, value in parse_qsl(search, keep_blank_values=True):
        if name in query:
            raise InputError(f"{quote(name)} is given twice. Keep one.")
        if not name.startswith(_TRACKERS):
            query[name] = value
    return query


def changed_settings(scenario: Scenario) -> dict[str, Any]:
    """The settings that differ from their defaults, as plain data."""
    changed = {name for name, value in scenario if not same(value, SETTINGS[name].default)}
    return {name: value for name, value in scenario.to_dict().items() if name in changed}


def live_link(scenario: Scenario, *, play: bool = False) -> str:
    """The address that opens a scenario on the main page."""
    if isinstance(scenario.seating, Graph):
        raise InputError("A link cannot hold a seating graph of your own. Share the scenario file.")
    settings = changed_settings(scenario)
    if "population" in settings:
        settings["population"] = population_text(scenario.population)
    address = link("/", format=FORMAT, **settings, **({"play": 1} if play else {}))
    limits.LINK_LENGTH.check(len(address), advice="Share the scenario file.")
    return address


def linked_scenario(query: Mapping[str, str], base: Scenario) -> Scenario:
    """`base`, with the settings in a link."""
    return base.replace(**without_format(query))


def check_watchable(scenario: Scenario) -> None:
    advice = "The command line and Python take more."
    limits.LIVE_AGENTS.check(scenario._agents, advice=advice)
    limits.LIVE_STRATEGIES.check(len(scenario.population), advice=advice)
    limits.LIVE_ROUNDS.check(scenario.rounds, advice=advice)
    limits.LIVE_SITTING.check(scenario._longest_sitting, advice=advice)
    limits.LIVE_MEMORY.check(scenario._memory_bytes(), advice=advice)
    limits.LIVE_EVOLVING.check(len(scenario._evolving()), advice=advice)
    if isinstance(scenario.seating, Graph):
        limits.LIVE_EDGES.check(len(scenario.seating.edges), advice=advice)
    elif scenario._on_network:
        limits.LIVE_EDGES.check(scenario._agents * scenario.neighbours // 2, advice=advice)


def differences(one: Scenario, other: Scenario) -> list[str]:
    """The names of the settings in which two scenarios differ."""
    return [name for name in SETTINGS if not same(getattr(one, name), getattr(other, name))]
