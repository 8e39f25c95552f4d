"""The buttons, counter, charts and population.

The browser asks for each frame once it has the last, and gets one message in answer. So play needs no thread,
never runs ahead of the screen, and stops when the tab is hidden or closed.
"""

import json
import textwrap
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import solara

from pokermodel.charts.live import live_chart
from pokermodel.charts.runs import MANY_STRATEGIES, MEASURES
from pokermodel.charts.theme import chart_json
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.population.cloud import cloud_frame
from pokermodel.dashboard.pages.population.history import CHARTED
from pokermodel.dashboard.pages.population.learners import LearnerTools, MoveKey, learners_frame
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets.editors import label_of, setting_text
from pokermodel.dashboard.widgets.jobs import CORES, PLAYABLE
from pokermodel.dashboard.widgets.links import differences
from pokermodel.population.run import Run
from pokermodel.population.scenario.lists import NOTHING, read_arrivals, schedule_text
from pokermodel.population.scenario.networks import lattice_width

_MOST_UNTANGLED = 400  # A force layout of more agents would take seconds.
_MOST_EDGES_DRAWN = 20_000
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_LONGEST_NOTE = 110
_SECONDS_A_FRAME = 0.03
_SECONDS_A_STRATEGY = 0.002  # A frame of many lines is slow to draw, so it may bring more rounds.
_MOST_BLIND_MARKS = 40
_HELP = {
    "share": "The chance that a living agent plays each",
    "deaths": "Agents who went broke playing each",
    "chips": "Held by the agents who favour each",
}


def seating_plan(run: Run) -> dict[str, Any]:
    """A lattice's width, or a network's places (from 0 to 1) and edges, or else nothing."""
    agents = len(run.rows)
    if run.scenario.seating == "lattice":
        return {"columns": lattice_width(agents)}
    if run.edges is None:
        return {}
    places = _places(run.edges, agents, by_degree=run.scenario.seating != "small-world")
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    edges = run.edges[:: -(-len(run.edges) // _MOST_EDGES_DRAWN)]
    return {"places": places.round(3).tolist(), "edges": edges.tolist()}


def _places(edges: np.ndarray, agents: int, *, by_degree: bool) -> np.ndarray:
    if agents <= _MOST_UNTANGLED:
        graph = nx.empty_graph(agents)
        graph.add_edges_from(edges.tolist())
        start = None if by_degree else nx.circular_layout(graph)
        return np.array(list(nx.spring_layout(graph, k=1.5 / agents**0.5, pos=start, seed=0).values()))
    if by_degree:  # A sunflower, with the hubs in the middle.
        rank = np.argsort(np.argsort(-np.bincount(edges.ravel(), minlength=agents), kind="stable"))
        radius, angle = np.sqrt(rank), rank * _GOLDEN_ANGLE
    else:  # The ring, coiled up, so that neighbours stay side by side.
        radius = np.sqrt(np.arange(agents) + 1)
        angle = 2 * np.sqrt(np.pi) * radius
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def agent_markers(run: Run) -> bytes:
    """Each agent's strategy, and then each one's radius from 1 to 255, or 0 if dead. Area shows chips."""
    rows = run.rows[: run.rows_used]
    stacks = rows["stack"]
    radii = 1 + 254 * np.sqrt(stacks / max(stacks.max(), 2 * run.scenario.stack))
    return np.concatenate([rows["strategy"], radii * rows["alive"]]).astype(np.uint8).tobytes()


class _Overlay(NamedTuple):
    """Something drawn on the charts besides the run: what it is, and how to take it away."""

    kind: str
    look: str  # Stands for its symbol in a downloaded chart.
    text: str
    action: str
    remove: Callable[[], None]


def notes_on(session: LiveSession) -> list[ui.Child]:
    overlays = _overlays(session)
    aim = " ".join(overlay.kind for overlay in overlays if overlay)
    keys = (overlay and _key(overlay, aim) for overlay in overlays)
    return [*keys, _reset_note(session), ui.Note(session.ignored), _imitation_offer(session)]


def _imitation_offer(session: LiveSession) -> ui.Child:
    if not session.evolves_in_vain:
        return None
    return ui.Button("Learn by imitation", lambda: session.set("learning", "imitation"), kind="primary")


def _download_notes(session: LiveSession) -> list[str]:
    """The same in lines of text, for a chart that leaves the page."""
    overlays = [overlay for overlay in _overlays(session) if overlay and overlay.look]
    lines = [f"Solid lines: the run with seed {session.scenario.seed}"] * bool(overlays)
    lines += [f"{overlay.look}: {overlay.text[0].lower()}{overlay.text[1:]}" for overlay in overlays]
    return [part for line in lines for part in textwrap.wrap(line, _LONGEST_NOTE, max_lines=4)]


def _charts_made_by(session: LiveSession) -> dict[str, object]:
    """All that is drawn: the run so far, and any pinned run and band of runs."""
    made_by: dict[str, object] = {"scenario": session.scenario.to_dict(), "round": session.round}
    if pinned := session.backdrop.pinned_scenario:
        made_by["pinned"] = pinned.to_dict()
    if luck := session.backdrop.shown_luck:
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
    if not (luck := session.backdrop.shown_luck):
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
    clear = partial(session.set, "arrivals", NOTHING)
    return _Overlay("blinds arrivals", look, told, "Clear the arrivals", clear)


def _reset_note(session: LiveSession) -> ui.Child:
    names = ", ".join(label_of(name).lower() for name in session.waiting)
    return ui.Note(f"Press Reset to start again with the new {names}." if names else "", kind="warning")


def Stage(
    session: LiveSession,
    address: str,
    tools: solara.Element,
    notes: solara.Element,
    on_settled: Callable[[], None],
    cloud: dict[str, Any] | None,
    learners: dict[str, Any] | None,
) -> solara.Element:
    """`on_settled` is called after a frame, but during play only now and then."""
    scenario, colours, luck = session.scenario, session.backdrop.colours(), session.backdrop.shown_luck
    changes = [
        {"round": level.round, "label": "blinds" + schedule_text([level]).partition(":")[2]}
        for level in scenario.blind_schedule[:_MOST_BLIND_MARKS]
    ]
    changes += [
        {"round": arrival.round, "label": f"{arrival.agents:,} switch"}
        for arrival in read_arrivals(scenario.arrivals)[:_MOST_BLIND_MARKS]
    ]
    setup = {
        "revision": session.revision.value,
        "address": address,
        "colours": colours,
        "blinds": changes,
        "played": "hand" if scenario.table_hands == 1 else "sitting",
        "onNetwork": scenario._on_network,
        "needsReset": bool(session.waiting),
        "fitsShares": len(colours) >= MANY_STRATEGIES,
        "notes": _download_notes(session),
        "view": dict(session.view),
        "cloud": cloud,
        "learners": learners,
    }

    def ask(request: dict[str, Any]) -> None:
        _answer(session, request)
        if request.get("settled") or session.finished:
            on_settled()

    def draw_parameters(names: list[str]) -> None:
        session.view["cloud"] = [str(name) for name in names[:2]]
        session.changed()

    def start_again(how: Callable[[], None]) -> None:
        ui.clear_fields()
        how()

    return _Stage(
        charts=_charts(tuple(colours)),
        setup=setup,
        luck=luck.tables if luck else "{}",
        children=[tools, notes, LearnerTools(session), MoveKey(scenario)],
        event_ask=ask,
        event_reset=lambda _: start_again(session.reset),
        event_pin=lambda _: start_again(session.pin),
        event_keep=lambda view: session.view.update(
            notch=view["notch"] and int(view["notch"]), focus=str(view["focus"])
        ),
        event_parameters=draw_parameters,
        event_record=lambda name: ui.save_record(name, _charts_made_by(session)),
        event_choose=lambda agent: session.inspect(int(agent)),
    )


@lru_cache(maxsize=64)
def _charts(labels: tuple[str, ...]) -> list[dict[str, str]]:
    designs = {name: chart_json(live_chart(labels, name)) for name in CHARTED}
    return [
        {"measure": name, "title": MEASURES[name].title, "help": _HELP[name], "design": design}
        for name, design in designs.items()
    ]


def _answer(session: LiveSession, request: dict[str, Any]) -> None:
    if not PLAYABLE.wait(0.2):  # Compiling here would keep this tab from its other pages.
        ui.call_browser("liveFrame", json.dumps({"compiling": True}))
        return
    try:
        if request["flatOut"]:
            CORES.take()
        if rounds := max(int(request["rounds"]), 0):
            if session.finished or not session.round:
                ui.check_fields()
            session.restart_if_due()
        session.advance(rounds, max(_SECONDS_A_FRAME, _SECONDS_A_STRATEGY * len(session.scenario.population)))
        frame, data = _frame(session, request), agent_markers(session.history.run)
    except Exception as error:
        frame, data = {"error": ui.explain_error(error)}, b""
    finally:
        CORES.leave()
    ui.call_browser("liveFrame", json.dumps(frame), data=data)


def _tallies(run: Run, census: np.ndarray) -> str:
    """What the house has taken, and who has won the freeze-outs."""
    words = [f"The house has taken {run.now.ledger.raked:,} chips."] * bool(run.scenario.rake)
    if run.scenario._freezes_out:
        wins = zip(run.labels, census["place_1"], strict=True)
        words.append(f"Freeze-outs won: {', '.join(f'{label} {count:,.0f}' for label, count in wins)}.")
    return " ".join(words)


def _frame(session: LiveSession, request: dict[str, Any]) -> dict[str, Any]:
    history, pinned = session.history, session.backdrop.pinned
    is_new = not request["live"] or request["live"][0] != history.serial
    play, session.wants_play = session.wants_play, False
    return {
        "round": history.round,
        "rounds": session.scenario.rounds,
        "alive": history.run.now.alive,
        "tallies": _tallies(history.run, history.present),
        "play": play,
        "plan": seating_plan(history.run) if is_new else None,
        "live": history.new_points(request["live"]),
        "pinned": pinned and pinned.new_points(request["pinned"]),
        "cloud": cloud_frame(session, request.get("cloud")),
        "learners": learners_frame(session, request.get("learners") or {}, paused=not request["rounds"]),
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
