"""The buttons, counter, charts, population, and cloud of evolving parameters.

The browser asks for each frame once it has the last, and gets one message in answer. So play needs no thread,
never runs ahead of the screen, and stops when the tab is hidden or closed.
"""

import json
import math
import textwrap
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

import networkx as nx
import numpy as np
import solara

from pokermodel.charts.live import ParameterAxis, cloud_chart, live_chart, parameter_chart
from pokermodel.charts.runs import MANY_STRATEGIES, MEASURES
from pokermodel.charts.theme import chart_json
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.texts import Lesson
from pokermodel.dashboard.pages.population.history import CHARTED, RunHistory
from pokermodel.dashboard.pages.population.learners import LearnerTools, MoveKey, learners_frame
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets.editors import label_of, setting_text
from pokermodel.population.run import Run
from pokermodel.population.scenario.lists import NOTHING, read_arrivals, schedule_text
from pokermodel.population.scenario.networks import lattice_width
from pokermodel.population.scenario.scenario import Scenario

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
MOST_DOTS = 500
# Settings that change who learns what, and leave the game and so its equilibrium as they are.
_NOT_OF_THE_GAME = {"population", "learning", "seating", "neighbours", "rewiring", "rounds", "seed"}
_NOT_OF_THE_GAME |= {"selection", "mutation", "recency", "evolve", "evolve_rate", "evolve_step", "arrivals"}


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


def _overlays(session: LiveSession) -> Iterator[tuple[str, str, str, str, Callable[[], None]]]:
    """What the charts have besides the run: its kind, symbol and meaning, and the button that removes it."""
    backdrop, waiting = session.backdrop, session.waiting
    if luck := backdrop.shown_luck:
        text = f"The mean of {luck.runs} runs, and where 95% of them lie"
        yield "luck", "Pale lines and bands", text, "Hide the band", partial(backdrop.show_luck, None)
    if pinned := backdrop.pinned_scenario:
        told = "; ".join(
            f"{label_of(name).lower()} {setting_text(name, getattr(pinned, name)) or 'none'}"
            for name in ui.differences(pinned, session.scenario)
            if name != "rounds"
        )
        text = f"Pinned, with {told or 'the same settings. Change one, and press Play'}"
        yield "pinned", "Dashed lines" * bool(told), text, "Unpin", partial(backdrop.pin_scenario, None)
    if schedule := session.typed["blind_schedule"]:
        text = f"Blinds change at round {setting_text('blind_schedule', schedule)}"
        if len(schedule) > 3:
            text = f"Blinds change {len(schedule):,} times, from round {schedule[0].round}"
        look = "" if "blind_schedule" in waiting else "Dotted uprights"
        yield "blinds", look, text, "Clear the blind changes", partial(session.set, "blind_schedule", ())
    if arrivals := read_arrivals(session.typed["arrivals"]):
        text = "; ".join(f"{agents:,} switch to {label} after round {at:,}" for at, label, agents in arrivals)
        look = "" if "arrivals" in waiting else "Dotted uprights"
        yield "blinds arrivals", look, text, "Clear the arrivals", partial(session.set, "arrivals", NOTHING)


def notes_on(session: LiveSession) -> list[ui.Child]:
    overlays, ignored, keys = list(_overlays(session)), session.ignored, dict[str, ui.Child]()
    aim = " ".join(kind for kind, *_ in overlays)
    for kind, _, text, action, remove in overlays:
        words = ui.tag("span", textwrap.shorten(text, _LONGEST_NOTE, placeholder="…"), title=text[:2000])
        button = ui.Button(action, remove, kind="quiet", icon="close", icon_only=True, aim=aim)
        keys[kind] = ui.tag("div", words, button, classes=f"overlay {kind}")
    names = ", ".join(label_of(name).lower() for name in session.waiting)
    imitate = ui.Button("Learn by imitation", lambda: session.set("learning", "imitation"), kind="primary")
    return [
        *map(keys.get, ("luck", "pinned", "blinds", "blinds arrivals")),  # Each keeps its place.
        ui.Note(f"Press Reset to start again with the new {names}." if names else "", kind="warning"),
        ui.Note(" ".join(ignored.values())),
        imitate if "evolve" in ignored else None,
    ]


def _download_notes(session: LiveSession) -> list[str]:
    """The overlays in lines of text, for a chart that leaves the page."""
    lines = [f"{look}: {text[0].lower()}{text[1:]}" for _, look, text, *_ in _overlays(session) if look]
    lines[:0] = [f"Solid lines: the run with seed {session.scenario.seed}"] * bool(lines)
    return [part for line in lines for part in textwrap.wrap(line, _LONGEST_NOTE, max_lines=4)]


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

    return ui.vue(
        "pages/population/stage.vue",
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
        event_record=lambda name: ui.save_record(name, session.made_by()),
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
    if not ui.PLAYABLE.wait(0.2):  # Compiling here would keep this tab from its other pages.
        ui.call_browser("liveFrame", json.dumps({"compiling": True}))
        return
    try:
        if request["flatOut"]:
            ui.CORES.take()
        if rounds := max(int(request["rounds"]), 0):
            if session.finished or not session.round:
                ui.check_fields()
            session.restart_if_due()
        session.advance(rounds, max(_SECONDS_A_FRAME, _SECONDS_A_STRATEGY * len(session.scenario.population)))
        frame, data = _frame(session, request), agent_markers(session.history.run)
    except Exception as error:
        frame, data = {"error": ui.explain_error(error)}, b""
    finally:
        ui.CORES.leave()
    ui.call_browser("liveFrame", json.dumps(frame), data=data)


def _frame(session: LiveSession, request: dict[str, Any]) -> dict[str, Any]:
    history, pinned = session.history, session.backdrop.pinned
    is_new = not request["live"] or request["live"][0] != history.serial
    play, session.wants_play = session.wants_play, False
    tallies = [f"The house has taken {history.run.now.ledger.raked:,} chips."] * bool(session.scenario.rake)
    if session.scenario._freezes_out:
        wins = zip(history.run.labels, history.present["place_1"], strict=True)
        tallies.append(f"Freeze-outs won: {', '.join(f'{label} {count:,.0f}' for label, count in wins)}.")
    return {
        "round": history.round,
        "rounds": session.scenario.rounds,
        "alive": history.run.now.alive,
        "tallies": " ".join(tallies),
        "play": play,
        "plan": seating_plan(history.run) if is_new else None,
        "live": history.new_points(request["live"]),
        "pinned": pinned and pinned.new_points(request["pinned"]),
        "cloud": cloud_frame(session, request.get("cloud")),
        "learners": learners_frame(session, request.get("learners") or {}, paused=not request["rounds"]),
        "behind": bool(pinned and pinned.round < history.round and not pinned.run.over),
    }


def cloud_setup(session: LiveSession, lesson: Lesson | None) -> dict[str, Any] | None:
    """The parameters to choose from, those chosen, and their charts. None if nothing evolves."""
    scenario = session.scenario
    if not (names := drawn_names(scenario, session.view.get("cloud"))):
        return None
    partners, marks = _partners(scenario), lesson.equilibrium if lesson else {}
    if lesson and marks and set(ui.differences(lesson.scenario, scenario)) - _NOT_OF_THE_GAME:
        marks = {}
    axes = [_axis(scenario, name, marks.get(name)) for name in names]
    return {
        "names": names,
        "choices": [list(partners), partners[names[0]]],
        "designs": _designs(tuple(session.backdrop.colours()), *axes),
    }


def drawn_names(scenario: Scenario, wanted: list[str] | None) -> list[str]:
    """The parameter that goes across and, if a strategy evolves both, one that goes up."""
    if not (partners := _partners(scenario)):
        return []
    across, up, *_ = *(wanted or []), "", ""
    across = across if across in partners else next(iter(partners))
    return [across, up] if up in partners[across] else [across, *partners[across][:1]]


def _partners(scenario: Scenario) -> dict[str, list[str]]:
    """Each evolving parameter's name, and the others that evolve in a strategy that has it."""
    evolving = [(each.strategy, each.setting.name) for each in scenario._evolving()]
    partners: dict[str, list[str]] = {name: [] for _, name in evolving}
    for strategy, name in evolving:
        known = [name, *partners[name]]
        partners[name] += [other for owner, other in evolving if owner == strategy and other not in known]
    return partners


def _axis(scenario: Scenario, name: str, equilibrium: float | None) -> ParameterAxis:
    """It spans the parameter's range, in every strategy that evolves it."""
    settings = [each.setting for each in scenario._evolving() if each.setting.name == name]
    low = min(-math.inf if each.minimum is None else each.minimum for each in settings)
    high = max(math.inf if each.maximum is None else each.maximum for each in settings)
    return ParameterAxis(name, low, high, equilibrium)


@lru_cache(maxsize=64)
def _designs(labels: tuple[str, ...], across: ParameterAxis, up: ParameterAxis | None = None) -> list[str]:
    over_time = (parameter_chart(labels, axis) for axis in (across, up) if axis)
    return [chart_json(chart) for chart in (cloud_chart(labels, across, up), *over_time)]


def cloud_frame(session: LiveSession, seen: Mapping[str, Any] | None) -> dict[str, Any] | None:
    """The dots, and the means that the browser lacks. `seen` has the `names` that it draws, or is None."""
    if not seen:
        return None
    names = [str(name) for name in seen["names"][:2]]
    columns = [f"{moment}_{name}" for name in names for moment in ("mean", "sd")]

    def means(history: RunHistory | None, run: str) -> dict[str, Any] | None:
        return history.new_points(seen[run], columns) if history else None

    return {
        "names": names,
        "live": means(session.history, "live"),
        "pinned": means(session.backdrop.pinned, "pinned"),
        **sample_dots(session.history.run, names),
    }


def sample_dots(run: Run, names: list[str]) -> dict[str, Any]:
    """Of the living agents that have these parameters: their `count`, and `dots` for up to `MOST_DOTS`.

    A dot is a strategy and two values. With one name, the second is a fixed height from 0 to 1.
    Agents are sampled in a fixed order, so the same ones are followed from frame to frame.
    """
    owned = map(run.traits.columns_of, range(len(run.labels)))
    columns = np.array([[own.get(name, -1) for name in names] for own in owned])
    has_all = columns.min(axis=1) >= 0
    agents = np.flatnonzero(has_all[run.rows["strategy"]] & run.rows["alive"])
    count = len(agents)
    if count > MOST_DOTS:
        agents = np.sort(agents[np.argpartition(_scattered(agents, 5), MOST_DOTS)[:MOST_DOTS]])
    strategies = run.rows["strategy"][agents]
    values = run.traits.values[agents[:, None], columns[strategies]]
    heights = [0.05 + 0.9 * _scattered(agents, 2)] * (len(names) == 1)
    return {"count": count, "dots": np.column_stack([strategies, values, *heights]).round(4).tolist()}


def _scattered(agents: np.ndarray, square: int) -> np.ndarray:
    """A number from 0 to 1 for each. Multiples of an irrational number spread evenly."""
    return agents * square**0.5 % 1
