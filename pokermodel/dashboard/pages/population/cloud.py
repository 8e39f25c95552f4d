"""Evolving parameters on the main page: which ones are drawn, their charts, and each frame's data."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from pokermodel.charts.live import ParameterAxis, cloud_chart, parameter_chart
from pokermodel.charts.theme import chart_json
from pokermodel.dashboard.pages.lessons.lesson import Lesson
from pokermodel.dashboard.pages.population.history import RunHistory
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets.links import differences
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario

MOST_DOTS = 500
# Settings that change who learns what, and leave the game and so its equilibrium as they are.
_NOT_OF_THE_GAME = {"population", "learning", "seating", "neighbours", "rewiring", "rounds", "seed"}
_NOT_OF_THE_GAME |= {"selection", "mutation", "recency", "evolve", "evolve_rate", "evolve_step", "arrivals"}


def cloud_setup(session: LiveSession, lesson: Lesson | None) -> dict[str, Any] | None:
    """The parameters to choose from, those chosen, and their charts. None if nothing evolves."""
    scenario = session.scenario
    if not (names := drawn_names(scenario, session.view.get("cloud"))):
        return None
    partners, marks = _partners(scenario), _equilibrium(scenario, lesson)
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


def _equilibrium(scenario: Scenario, lesson: Lesson | None) -> Mapping[str, float]:
    """The lesson's, for as long as the game is the lesson's."""
    if lesson and lesson.equilibrium:
        is_same_game = set(differences(lesson.scenario, scenario)) <= _NOT_OF_THE_GAME
        return lesson.equilibrium if is_same_game else {}
    return {}


@lru_cache(maxsize=64)
def _designs(labels: tuple[str, ...], across: ParameterAxis, up: ParameterAxis | None = None) -> list[str]:
    charts = [
        cloud_chart(labels, across, up),
        *(parameter_chart(labels, axis) for axis in (across, up) if axis),
    ]
    return [chart_json(chart) for chart in charts]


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
