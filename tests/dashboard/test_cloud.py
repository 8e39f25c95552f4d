"""What the main page is sent to draw evolving parameters."""

import json

import numpy as np
import pytest

from pokermodel import Scenario, simulate
from pokermodel.dashboard.pages.lessons.texts import LESSONS
from pokermodel.dashboard.pages.population.page import many_runs, open_address
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.pages.population.stage import (
    MOST_DOTS,
    cloud_frame,
    cloud_setup,
    drawn_names,
)

MIXED = Scenario(
    population="threshold=30, bluffer(probability=0.5)=20, rational=10",
    evolve="threshold.push, threshold.call, bluffer.probability",
    evolve_rate=0.5,
    learning="imitation",
    stack=100,
    rounds=4,
    seed=1,
)


def played(scenario):
    session = LiveSession()
    session.open(scenario)
    session.advance(scenario.rounds, 600)
    return session


def frame_of(session, *names, live=None):
    return cloud_frame(session, {"names": names, "live": live, "pinned": None})


@pytest.mark.parametrize("names", [("call", "push"), ("probability",)])
def test_the_dots_are_the_living_agents_own_values_and_the_path_is_their_mean(names):
    session = played(MIXED)
    own = [agent.parameters for agent in session.history.model.agents if names[0] in agent.parameters]
    values = np.array([[each[name] for name in names] for each in own])
    frame = frame_of(session, *names)
    dots = np.array(frame["dots"])
    assert frame["count"] == len(own) > 1
    assert dots[:, 1 : 1 + len(names)] == pytest.approx(values, abs=1e-4)
    means = frame["live"][f"mean_{names[0]}"][-1]
    assert means.pop(int(dots[0, 0])) == pytest.approx(values[:, 0].mean(), abs=1e-4)
    assert means == [None, None]
    assert frame_of(session, *names, live=frame["live"]["seen"])["live"]["rounds"] == [4]


def test_a_frame_does_not_grow_with_the_population_and_its_sample_is_fair():
    session = played(MIXED.replace(population="threshold=30000, bluffer=10000", reset_stacks=True))
    frame = frame_of(session, "push", "call")
    assert len(frame["dots"]) == MOST_DOTS < frame["count"]
    assert len(json.dumps(frame, allow_nan=False)) < 15_000
    spread = frame["live"]["sd_push"][-1][0]
    assert np.array(frame["dots"])[:, 1].std() == pytest.approx(spread, rel=0.15)


@pytest.mark.parametrize(
    ("wanted", "drawn"),
    [
        (None, ["push", "call"]),
        (["call", "call"], ["call", "push"]),
        (["probability", "call"], ["probability"]),
        (["gone"], ["push", "call"]),
    ],
)
def test_two_parameters_are_drawn_together_only_if_one_strategy_has_both(wanted, drawn):
    assert drawn_names(MIXED, wanted) == drawn


def test_the_equilibrium_is_marked_only_in_the_lessons_game():
    def is_marked(change):
        open_address(session := LiveSession(), f"lesson=evolving-thresholds&{change}")
        return "equilibrium" in cloud_setup(session, LESSONS["evolving-thresholds"])["designs"][0]

    assert is_marked("selection=1") and not is_marked("buy_in_bb=20")
    assert cloud_setup(LiveSession(), None) is None


def test_many_runs_are_summarised_only_where_a_strategy_has_the_parameter():
    frame = simulate(MIXED, runs=3)
    rows = json.loads(many_runs(MIXED, 3, None, lambda *_: None).tables)["mean_push"]
    assert {row["strategy"] for row in rows} == {"threshold"}
    assert rows[-1]["value"] == pytest.approx(frame.query("round == 4")["mean_push"].mean(), abs=1e-4)
