"""The main page: settings on the left, and the run on the right."""

import solara

from pokermodel.base.errors import InputError
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.progress import figures_of, use_explained
from pokermodel.dashboard.pages.lessons.registry import find_lesson
from pokermodel.dashboard.pages.population.agent import AgentDialog
from pokermodel.dashboard.pages.population.best_replies import use_best_replies
from pokermodel.dashboard.pages.population.cloud import cloud_setup
from pokermodel.dashboard.pages.population.controls import Controls
from pokermodel.dashboard.pages.population.explaining import screen_figures
from pokermodel.dashboard.pages.population.luck import use_luck
from pokermodel.dashboard.pages.population.notes import notes_on
from pokermodel.dashboard.pages.population.opening import address_of, open_address
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.pages.population.stage import Stage
from pokermodel.dashboard.widgets.kept import Watched, use_watched
from pokermodel.population.scenario.scenario import Scenario


@solara.component
def Page() -> solara.Element:
    session, revision = ui.per_tab(_watched_session)
    router = solara.use_router()
    search, name = router.search or "", ui.use_query().get("lesson", "")
    bad_link = solara.use_memo(lambda: _follow_link(session, search), [search])
    opened_at = solara.use_memo(lambda: session.revision, [search])
    solara.use_effect(ui.clear_fields, [search])
    use_watched(revision)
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

    solara.use_effect(tell_figures, [explained, session.revision])
    notes = ui.Row(
        ui.Note(bad_link if session.revision == opened_at else "", kind="error"),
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


def _watched_session() -> tuple[LiveSession, Watched[int]]:
    """A session, and a count that draws the page again whenever it changes."""
    session, revision = LiveSession(), Watched(0)
    session.on_change = lambda: revision.set(session.revision)
    return session, revision


def _follow_link(session: LiveSession, search: str) -> str:
    """Returns what is wrong with the link, if anything."""
    try:
        open_address(session, search)
    except InputError as error:
        return f"This link cannot be opened. {error}"
    return ""
