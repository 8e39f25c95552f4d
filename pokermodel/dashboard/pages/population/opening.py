"""What an address asks the main page to show: a lesson, a preset, or a scenario spelt out."""

from contextlib import suppress
from urllib.parse import parse_qsl, urlencode

from pokermodel.base.errors import InputError, quote
from pokermodel.dashboard.pages.lessons.registry import NAMES, lesson_named
from pokermodel.dashboard.pages.population.session import LiveSession, differences
from pokermodel.dashboard.widgets.links import linked_scenario, live_link
from pokermodel.dashboard.widgets.presets import shown_preset
from pokermodel.population.scenario.scenario import Scenario

_TRACKERS = ("utm_", "fbclid", "gclid")  # Mail and social sites add these to links.


def address_of(session: LiveSession, lesson: str) -> str:
    """The address that a reload or a bookmark needs to come back to this run."""
    with suppress(InputError):
        return live_link(session.scenario) + (f"&{urlencode({'lesson': lesson})}" if lesson else "")
    return "/"


def open_address(session: LiveSession, search: str) -> None:
    """An address that names nothing, or the run that is showing, leaves the session as it is."""
    query = _read(search)
    name, play = query.pop("lesson", ""), query.pop("play", "0") not in ("0", "false")
    lesson = lesson_named(name) if name in NAMES else None
    preset = query.pop("preset", "") or (lesson.preset if lesson and "format" not in query else "")
    if not (query or preset):
        return
    scenario = linked_scenario(query, shown_preset(preset) if preset else Scenario())
    if play or preset or differences(scenario, session.scenario):
        session.open(scenario, play=play)
        against = lesson and lesson.against
        session.pin_scenario(session.scenario.replace(**against) if against else None)


def _read(search: str) -> dict[str, str]:
    query: dict[str, str] = {}
    for name, value in parse_qsl(search, keep_blank_values=True):
        if name in query:
            raise InputError(f"{quote(name)} is given twice. Keep one.")
        if not name.startswith(_TRACKERS):
            query[name] = value
    return query
