"""The main page: settings on the left, and the run on the right."""

from collections.abc import Callable

import solara

from pokermodel.base.errors import InputError
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.population.agent import AgentDialog
from pokermodel.dashboard.pages.population.controls import Controls
from pokermodel.dashboard.pages.population.luck import LuckButton
from pokermodel.dashboard.pages.population.notes import notes_on
from pokermodel.dashboard.pages.population.opening import address_of, open_address
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.pages.population.stage import Stage


@solara.component
def Page() -> solara.Element:
    session = ui.per_tab(LiveSession)
    search = solara.use_router().search or ""
    lesson = ui.use_query().get("lesson", "")
    bad_link = solara.use_memo(lambda: _follow_link(session, search), [search])
    opened_at = solara.use_memo(lambda: session.revision, [search])
    _use_changes(session)
    luck = ui.use_job()
    solara.use_effect(lambda: session.show_luck(luck.result) if luck.result else None, [luck.result])
    notes = ui.Row(
        ui.Note(bad_link if session.revision == opened_at else "", kind="error"),
        ui.JobStatus(luck, "Runs dealt"),
        *notes_on(session),
        classes="notes",
    )
    return ui.tag(
        "div",
        ui.tag("h1", "Population", classes="unseen"),
        Stage(session, address_of(session, lesson), LuckButton(session, luck.start), notes),
        Controls(session),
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


def _use_changes(session: LiveSession) -> None:
    """Draw the page again whenever the session changes."""
    _, set_revision = solara.use_state(0)

    def listen() -> Callable[[], None]:
        session.on_change = lambda: set_revision(session.revision)
        return lambda: setattr(session, "on_change", lambda: None)

    solara.use_effect(listen, [])
