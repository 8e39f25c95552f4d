"""The main page: settings on the left, and the run on the right."""

from contextlib import suppress
from typing import Any

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.page import figures_of, find_lesson, use_explained
from pokermodel.dashboard.pages.population.agent import AgentDialog
from pokermodel.dashboard.pages.population.backdrop import differences
from pokermodel.dashboard.pages.population.best_replies import use_best_replies
from pokermodel.dashboard.pages.population.cloud import cloud_setup
from pokermodel.dashboard.pages.population.controls import Controls
from pokermodel.dashboard.pages.population.explaining import screen_figures
from pokermodel.dashboard.pages.population.luck import use_luck
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.pages.population.stage import Stage, notes_on
from pokermodel.dashboard.widgets.address import read_query
from pokermodel.dashboard.widgets.links import check_watchable, linked_scenario, live_link, shown_preset
from pokermodel.population.scenario.lists import population_text
from pokermodel.population.scenario.scenario import Scenario

_PINNED = "pinned."  # Starts the name of a setting in which the pinned run differs.


def address_of(session: LiveSession, lesson: str) -> str:
    """The address that a bookmark needs to come back to this run, and to the one pinned behind it."""
    named = {"lesson": lesson} if lesson else {}
    for more in (_pinned_query(session) | named, named):
        with suppress(InputError):
            address = live_link(session.scenario) + ui.link("", **more).replace("?", "&", 1)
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


@solara.component
def Page() -> solara.Element:
    session = ui.per_tab(LiveSession)
    router = solara.use_router()
    search, name = router.search or "", ui.use_query().get("lesson", "")
    bad_link = solara.use_memo(lambda: _follow_link(session, search), [search])
    opened_at = solara.use_memo(lambda: session.revision.value, [search])
    solara.use_effect(ui.clear_fields, [search])
    ui.use_watched(session.revision)
    explained = use_explained()
    luck, luck_button = use_luck(session, find_lesson(name), explained=explained is not None)
    replies_menu, replies = use_best_replies(session)
    tools = ui.Row(replies_menu, luck_button, classes="tools")

    def tell_figures() -> None:
        if explained:
            figures_of(explained).set(screen_figures(session, explained))

    def open_other(scenario: Scenario) -> None:
        """A preset or a file ends the lesson."""
        session.open_other(scenario)
        ui.clear_fields()
        if name:
            router.push(address_of(session, ""))

    solara.use_effect(tell_figures, [explained, session.revision.value])
    notes = ui.Row(
        ui.Note(bad_link if session.revision.value == opened_at else "", kind="error"),
        ui.JobStatus(luck, "Runs dealt"),
        *notes_on(session),
        *replies,
        classes="notes",
    )
    cloud = cloud_setup(session, find_lesson(name))
    return ui.tag(
        "div",
        ui.tag("h1", "Population", classes="unseen"),
        Stage(session, address_of(session, name), tools, notes, tell_figures, cloud),
        Controls(session, open_other),
        None if session.agent is None else AgentDialog(session, session.agent, session.round),
        classes="live",
    )


def _follow_link(session: LiveSession, search: str) -> str:
    """Returns what is wrong with the link, if anything."""
    try:
        open_address(session, search)
    except InputError as error:
        return f"This link cannot be opened. {error}"
    return ""
