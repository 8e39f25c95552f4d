"""The line above the charts, which says what is drawn behind the run and what waits for a Reset."""

from collections.abc import Callable

import solara

from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.population.session import LiveSession, differences
from pokermodel.dashboard.widgets.editors import label_of, setting_text
from pokermodel.dashboard.widgets.layout import Child

_LONGEST_NOTE = 110


def notes_on(session: LiveSession) -> list[Child]:
    return [note(session) for note in (_luck_key, _pin_key, _blinds_key, _reset_note)]


def _key(kind: str, text: str, action: str, remove: Callable[[], None]) -> solara.Element:
    """Says what something drawn on the charts is, and takes it away."""
    short = text if len(text) <= _LONGEST_NOTE else text[: _LONGEST_NOTE - 1] + "…"
    button = ui.Button(action, remove, kind="quiet", icon="close", icon_only=True)
    return ui.tag("div", ui.tag("span", short, title=text[:2000]), button, classes=f"overlay {kind}")


def _luck_key(session: LiveSession) -> Child:
    if not (luck := session.fitting_luck):
        return None
    text = f"The mean of {luck.runs} runs, and where 95% of them lie"
    return _key("luck", text, "Hide the band", lambda: session.show_luck(None))


def _pin_key(session: LiveSession) -> Child:
    if not (pinned := session.pinned_scenario):
        return None
    names = [name for name in differences(pinned, session.scenario) if name != "rounds"]
    told = "; ".join(
        f"{label_of(name).lower()} {setting_text(name, getattr(pinned, name)) or 'none'}" for name in names
    )
    text = f"Pinned, with {told}" if told else "Pinned. Now change a setting, and Play the same seed"
    return _key("pinned", text, "Unpin", lambda: session.pin_scenario(None))


def _blinds_key(session: LiveSession) -> Child:
    if not (schedule := session.typed["blind_schedule"]):
        return None
    text = f"Blinds change at round {setting_text('blind_schedule', schedule)}"
    if len(schedule) > 3:
        text = f"Blinds change {len(schedule):,} times, from round {schedule[0].round}"
    return _key("blinds", text, "Clear the blind changes", lambda: session.set("blind_schedule", ()))


def _reset_note(session: LiveSession) -> Child:
    names = ", ".join(label_of(name).lower() for name in session.waiting)
    return ui.Note(f"Press Reset to start again with the new {names}." if names else "", kind="warning")
