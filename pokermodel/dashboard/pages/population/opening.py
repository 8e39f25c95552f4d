"""What an address asks the main page to show: a lesson, a preset, or a scenario spelt out."""

from contextlib import suppress
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.dashboard.pages.lessons.registry import find_lesson
from pokermodel.dashboard.pages.population.comparing import differences
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets import link
from pokermodel.dashboard.widgets.address import read_query
from pokermodel.dashboard.widgets.links import check_watchable, linked_scenario, live_link
from pokermodel.dashboard.widgets.presets import shown_preset
from pokermodel.population.scenario.mix import population_text
from pokermodel.population.scenario.scenario import Scenario

_PINNED = "pinned."  # Starts the name of a setting in which the pinned run differs.


def address_of(session: LiveSession, lesson: str) -> str:
    """The address that a bookmark needs to come back to this run, and to the one pinned behind it."""
    named = {"lesson": lesson} if lesson else {}
    for more in (_pinned_query(session) | named, named):
        with suppress(InputError):
            address = live_link(session.scenario) + link("", **more).replace("?", "&", 1)
            limits.LINK_LENGTH.check(len(address))
            return address
    return "/"


def _pinned_query(session: LiveSession) -> dict[str, Any]:
    if not (pinned := session.backdrop.pinned_scenario):
        return {}
    settings = pinned.to_dict() | {"population": population_text(pinned.population)}
    query = {_PINNED + name: settings[name] for name in differences(pinned, session.scenario) or ["seed"]}
    return {} if isinstance(query.get(f"{_PINNED}seating"), dict) else query  # A link cannot hold a graph.


def open_address(session: LiveSession, search: str) -> None:
    """An address that names nothing, or the run that is showing, leaves the session as it is.

    One that names a run set aside, as Back does after a lesson, brings that run back.
    """
    query = read_query(search)
    lesson, play = find_lesson(query.pop("lesson", "")), query.pop("play", "0") not in ("0", "false")
    pinned = {name.removeprefix(_PINNED): query.pop(name) for name in list(query) if name.startswith(_PINNED)}
    preset = query.pop("preset", "") or (lesson.preset if lesson and "format" not in query else "")
    if not (query or preset or pinned):
        return
    scenario = linked_scenario(query, shown_preset(preset) if preset else Scenario())
    is_other = differences(scenario, session.scenario)
    if play or preset or (is_other and not session.return_to(scenario)):
        scenario, changes = scenario._seeded(), pinned or (lesson.against if lesson else {})
        against = scenario.replace(**changes) if changes else None
        check_watchable(scenario if against is None else against)
        session.open(scenario, play=play)
        session.backdrop.pin_scenario(against, for_lesson=lesson is not None)
    elif pinned:
        check_watchable(asked := scenario.replace(**pinned))
        if session.backdrop.pinned_scenario is None or differences(asked, session.backdrop.pinned_scenario):
            session.backdrop.pin_scenario(asked, for_lesson=lesson is not None)
