"""The main page: settings on the left, and the run on the right."""

from collections.abc import Callable

import solara

from pokermodel._errors import InputError
from pokermodel.dashboard import _parts as ui
from pokermodel.dashboard._editors import label_of, setting_text
from pokermodel.dashboard._live._agent import AgentDialog
from pokermodel.dashboard._live._controls import Controls
from pokermodel.dashboard._live._luck import many_runs
from pokermodel.dashboard._live._opening import address_of, open_address
from pokermodel.dashboard._live._session import Session, differences
from pokermodel.dashboard._live._stage import Stage
from pokermodel.dashboard._parts._layout import Child

_LONGEST_NOTE = 110


@solara.component
def Page() -> solara.Element:
    session = ui.per_tab(Session)
    search = solara.use_router().search or ""
    lesson = ui.use_query().get("lesson", "")
    bad_link = solara.use_memo(lambda: _follow_link(session, search), [search])
    opened_at = solara.use_memo(lambda: session.revision, [search])
    _use_changes(session)
    runs, set_runs = solara.use_state(100)
    luck = ui.use_job()
    solara.use_effect(lambda: session.show_luck(luck.result) if luck.result else None, [luck.result])

    def ask_luck() -> None:
        scenario = session.scenario
        luck.start(lambda report: many_runs(scenario, runs, report))

    tools = ui.Row(
        ui.Button(
            "Is it luck?", ask_luck, icon="dice", help="Deal this scenario many times, and draw the spread"
        ),
        ui.Select("Runs to deal", runs, set_runs, {100: "×100", 500: "×500"}, hide_label=True),
        classes="split",
    )
    notes = ui.Row(
        ui.Note(bad_link if session.revision == opened_at else "", kind="error"),
        ui.JobStatus(luck, "Runs dealt"),
        _luck_key(session),
        _pin_key(session),
        _blinds_key(session),
        _reset_note(session),
        classes="notes",
    )
    return ui.tag(
        "div",
        ui.tag("h1", "Population", classes="unseen"),
        Stage(session, address_of(session, lesson), tools, notes),
        Controls(session),
        None if session.agent is None else AgentDialog(session, session.agent, session.round),
        classes="live",
    )


def _follow_link(session: Session, search: str) -> str:
    """Returns what is wrong with the link, if anything."""
    try:
        open_address(session, search)
    except InputError as error:
        return f"This link cannot be opened. {error}"
    return ""


def _use_changes(session: Session) -> None:
    """Draw the page again whenever the session changes."""
    _, set_revision = solara.use_state(0)

    def listen() -> Callable[[], None]:
        session.on_change = lambda: set_revision(session.revision)
        return lambda: setattr(session, "on_change", lambda: None)

    solara.use_effect(listen, [])


def _key(kind: str, text: str, action: str, remove: Callable[[], None]) -> solara.Element:
    """Says what something drawn on the charts is, and takes it away."""
    short = text if len(text) <= _LONGEST_NOTE else text[: _LONGEST_NOTE - 1] + "…"
    button = ui.Button(action, remove, kind="quiet", icon="close", icon_only=True)
    return ui.tag("div", ui.tag("span", short, title=text[:2000]), button, classes=f"overlay {kind}")


def _luck_key(session: Session) -> Child:
    if not (luck := session.fitting_luck):
        return None
    text = f"The mean of {luck.runs} runs, and where 95% of them lie"
    return _key("luck", text, "Hide the band", lambda: session.show_luck(None))


def _pin_key(session: Session) -> Child:
    if not (pinned := session.pinned_scenario):
        return None
    names = [name for name in differences(pinned, session.scenario) if name != "rounds"]
    told = "; ".join(
        f"{label_of(name).lower()} {setting_text(name, getattr(pinned, name)) or 'none'}" for name in names
    )
    text = f"Pinned, with {told}" if told else "Pinned. Now change a setting, and Play the same seed"
    return _key("pinned", text, "Unpin", lambda: session.pin_scenario(None))


def _blinds_key(session: Session) -> Child:
    if not (schedule := session.typed["blind_schedule"]):
        return None
    text = f"Blinds change at round {setting_text('blind_schedule', schedule)}"
    if len(schedule) > 3:
        text = f"Blinds change {len(schedule):,} times, from round {schedule[0].round}"
    return _key("blinds", text, "Clear the blind changes", lambda: session.set("blind_schedule", ()))


def _reset_note(session: Session) -> Child:
    names = ", ".join(label_of(name).lower() for name in session.waiting)
    return ui.Note(f"Press Reset to start again with the new {names}." if names else "", kind="warning")
