"""The buttons, counter, charts and population.

The browser asks for each frame once it has the last, and gets one message in answer. So play needs no thread,
never runs ahead of the screen, and stops when the tab is hidden or closed.
"""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import solara

from pokermodel.charts.live import live_chart
from pokermodel.charts.runs import MANY_STRATEGIES, MEASURES
from pokermodel.charts.theme import chart_spec
from pokermodel.dashboard.pages.population.agent_map import agent_markers, seating_plan
from pokermodel.dashboard.pages.population.cloud import cloud_frame
from pokermodel.dashboard.pages.population.history import CHARTED
from pokermodel.dashboard.pages.population.notes import charts_made_by, download_notes
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets import check_fields, clear_fields, explain_error
from pokermodel.dashboard.widgets.buttons import save_record
from pokermodel.dashboard.widgets.compiling import PLAYABLE
from pokermodel.dashboard.widgets.tab import call_browser
from pokermodel.dashboard.widgets.turns import TURNS
from pokermodel.population.scenario.arrivals import read_arrivals
from pokermodel.population.scenario.blinds import schedule_text

_SECONDS_A_FRAME = 0.03
_SECONDS_A_STRATEGY = 0.002  # A frame of many lines is slow to draw, so it may bring more rounds.
_MOST_BLIND_MARKS = 40
_HELP = {
    "share": "The chance that a living agent plays each",
    "deaths": "Agents who went broke playing each",
    "chips": "Held by each one's followers",
}


def Stage(
    session: LiveSession,
    address: str,
    tools: solara.Element,
    notes: solara.Element,
    on_settled: Callable[[], None],
    cloud: dict[str, Any] | None,
) -> solara.Element:
    """`on_settled` is called after a frame, but during play only now and then."""
    scenario, colours, luck = session.scenario, session.backdrop.colours(), session.backdrop.fitting_luck
    changes = [
        {"round": level.round, "label": "blinds" + schedule_text([level]).partition(":")[2]}
        for level in scenario.blind_schedule[:_MOST_BLIND_MARKS]
    ]
    changes += [
        {"round": arrival.round, "label": f"{arrival.agents:,} switch"}
        for arrival in read_arrivals(scenario.arrivals)[:_MOST_BLIND_MARKS]
    ]
    setup = {
        "revision": session.revision,
        "address": address,
        "colours": colours,
        "blinds": changes,
        "onNetwork": scenario._on_network,
        "needsReset": bool(session.waiting),
        "fitsShares": len(colours) >= MANY_STRATEGIES,
        "notes": download_notes(session),
        "view": dict(session.view),
        "cloud": cloud,
    }

    def ask(request: dict[str, Any]) -> None:
        _answer(session, request)
        if request.get("settled") or session.finished:
            on_settled()

    def draw_parameters(names: list[str]) -> None:
        session.view["cloud"] = [str(name) for name in names[:2]]
        session.changed()

    def start_again(how: Callable[[], None]) -> None:
        clear_fields()
        how()

    return _Stage(
        charts=_charts(tuple(colours)),
        setup=setup,
        luck=luck.tables if luck else "{}",
        children=[tools, notes],
        event_ask=ask,
        event_reset=lambda _: start_again(session.reset),
        event_pin=lambda _: start_again(session.pin),
        event_keep=lambda view: session.view.update(notch=int(view["notch"]), focus=str(view["focus"])),
        event_parameters=draw_parameters,
        event_record=lambda name: save_record(name, charts_made_by(session)),
        event_choose=lambda agent: session.inspect(int(agent)),
    )


@lru_cache(maxsize=64)
def _charts(labels: tuple[str, ...]) -> list[dict[str, str]]:
    designs = {name: json.dumps(chart_spec(live_chart(labels, name))) for name in CHARTED}
    return [
        {"measure": name, "title": MEASURES[name].title, "help": _HELP[name], "design": design}
        for name, design in designs.items()
    ]


def _answer(session: LiveSession, request: dict[str, Any]) -> None:
    if not PLAYABLE.wait(0.2):  # Compiling here would keep this tab from its other pages.
        call_browser("liveFrame", json.dumps({"compiling": True}))
        return
    try:
        if request["flatOut"]:
            TURNS.take()
        if rounds := max(int(request["rounds"]), 0):
            if session.finished or not session.round:
                check_fields()
            session.restart_if_due()
        session.advance(rounds, max(_SECONDS_A_FRAME, _SECONDS_A_STRATEGY * len(session.scenario.population)))
        frame, data = _frame(session, request), agent_markers(session.history.run)
    except Exception as error:
        frame, data = {"error": explain_error(error)}, b""
    finally:
        TURNS.leave()
    call_browser("liveFrame", json.dumps(frame), data=data)


def _frame(session: LiveSession, request: dict[str, Any]) -> dict[str, Any]:
    history, pinned = session.history, session.backdrop.pinned
    is_new = not request["live"] or request["live"][0] != history.serial
    play, session.wants_play = session.wants_play, False
    return {
        "round": history.round,
        "rounds": session.scenario.rounds,
        "alive": history.run.now.alive,
        "play": play,
        "plan": seating_plan(history.run) if is_new else None,
        "live": history.new_points(request["live"]),
        "pinned": pinned and pinned.new_points(request["pinned"]),
        "cloud": cloud_frame(session, request.get("cloud")),
        "behind": bool(pinned and pinned.round < history.round and not pinned.run.over),
    }


@solara.component_vue("stage.vue", vuetify=False)
def _Stage(
    charts: list[dict[str, str]],
    setup: dict[str, Any],
    luck: str,
    children: list[solara.Element],
    event_ask: Any,
    event_reset: Any,
    event_pin: Any,
    event_keep: Any,
    event_parameters: Any,
    event_record: Any,
    event_choose: Any,
) -> None: ...
