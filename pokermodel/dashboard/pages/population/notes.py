"""The line above the charts, which says what is drawn behind the run and what waits for a Reset."""

import textwrap
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import solara

from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.population.comparing import differences
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets.editors import label_of, setting_text
from pokermodel.dashboard.widgets.layout import Child
from pokermodel.population.scenario.arrivals import NOBODY_ARRIVES, read_arrivals

_LONGEST_NOTE = 110


class _Overlay(NamedTuple):
    """Something drawn on the charts besides the run: what it is, and how to take it away."""

    kind: str
    look: str  # Stands for its symbol in a downloaded chart.
    text: str
    action: str
    remove: Callable[[], None]


def notes_on(session: LiveSession) -> list[Child]:
    overlays = _overlays(session)
    aim = " ".join(overlay.kind for overlay in overlays if overlay)
    keys = (overlay and _key(overlay, aim) for overlay in overlays)
    return [*keys, _reset_note(session), ui.Note(session.ignored)]


def download_notes(session: LiveSession) -> list[str]:
    """The same in lines of text, for a chart that leaves the page."""
    overlays = [overlay for overlay in _overlays(session) if overlay and overlay.look]
    lines = [f"Solid lines: the run with seed {session.scenario.seed}"] * bool(overlays)
    lines += [f"{overlay.look}: {overlay.text[0].lower()}{overlay.text[1:]}" for overlay in overlays]
    return [part for line in lines for part in textwrap.wrap(line, _LONGEST_NOTE, max_lines=4)]


def charts_made_by(session: LiveSession) -> dict[str, object]:
    """All that is drawn: the run so far, and any pinned run and band of runs."""
    made_by: dict[str, object] = {"scenario": session.scenario.to_dict(), "round": session.round}
    if pinned := session.backdrop.pinned_scenario:
        made_by["pinned"] = pinned.to_dict()
    if luck := session.backdrop.fitting_luck:
        made_by["runs"] = luck.runs
    return made_by


def _overlays(session: LiveSession) -> list[_Overlay | None]:
    return [find(session) for find in (_luck, _pin, _blinds, _arrivals)]


def _key(overlay: _Overlay, aim: str) -> solara.Element:
    text = overlay.text
    short = text if len(text) <= _LONGEST_NOTE else text[: _LONGEST_NOTE - 1] + "…"
    button = ui.Button(overlay.action, overlay.remove, kind="quiet", icon="close", icon_only=True, aim=aim)
    return ui.tag("div", ui.tag("span", short, title=text[:2000]), button, classes=f"overlay {overlay.kind}")


def _luck(session: LiveSession) -> _Overlay | None:
    if not (luck := session.backdrop.fitting_luck):
        return None
    text = f"The mean of {luck.runs} runs, and where 95% of them lie"
    return _Overlay("luck", "Pale lines and bands", text, "Hide the band", session.backdrop.hide_luck)


def _pin(session: LiveSession) -> _Overlay | None:
    if not (pinned := session.backdrop.pinned_scenario):
        return None
    names = [name for name in differences(pinned, session.scenario) if name != "rounds"]
    told = "; ".join(
        f"{label_of(name).lower()} {setting_text(name, getattr(pinned, name)) or 'none'}" for name in names
    )
    text = f"Pinned, with {told}" if told else "Pinned, with the same settings. Change one, and press Play"
    return _Overlay(
        "pinned", "Dashed lines" * bool(told), text, "Unpin", lambda: session.backdrop.pin_scenario(None)
    )


def _blinds(session: LiveSession) -> _Overlay | None:
    if not (schedule := session.typed["blind_schedule"]):
        return None
    text = f"Blinds change at round {setting_text('blind_schedule', schedule)}"
    if len(schedule) > 3:
        text = f"Blinds change {len(schedule):,} times, from round {schedule[0].round}"
    look = "" if "blind_schedule" in session.waiting else "Dotted uprights"
    return _Overlay(
        "blinds", look, text, "Clear the blind changes", lambda: session.set("blind_schedule", ())
    )


def _arrivals(session: LiveSession) -> _Overlay | None:
    if not (arrivals := read_arrivals(session.typed["arrivals"])):
        return None
    told = "; ".join(
        f"{agents:,} switch to {label} after round {round:,}" for round, label, agents in arrivals
    )
    look = "" if "arrivals" in session.waiting else "Dotted uprights"
    clear = partial(session.set, "arrivals", NOBODY_ARRIVES)
    return _Overlay("blinds arrivals", look, told, "Clear the arrivals", clear)


def _reset_note(session: LiveSession) -> Child:
    names = ", ".join(label_of(name).lower() for name in session.waiting)
    return ui.Note(f"Press Reset to start again with the new {names}." if names else "", kind="warning")
