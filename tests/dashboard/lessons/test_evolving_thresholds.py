"""The lesson on evolving thresholds: its mark, its own seed, and its claims on other seeds."""

import numpy as np
import pytest

from pokermodel import Scenario, match, simulate
from pokermodel.dashboard.pages.lessons.texts import LESSONS
from pokermodel.dashboard.pages.population.page import many_runs, screen_figures
from tests.dashboard.lessons.test_own_seeds import near, percents, played

LESSON = LESSONS["evolving-thresholds"]
SCENARIO = Scenario.preset(LESSON.preset)
EQUILIBRIUM = np.array([LESSON.equilibrium["push"], LESSON.equilibrium["call"]])


def ends(scenario, runs=1):
    """Each run's last mean push and call."""
    frame = simulate(scenario, runs=runs, every=scenario.rounds, workers=1)
    return frame[frame["round"] == scenario.rounds][["mean_push", "mean_call"]].to_numpy()


def distance(values):
    return np.linalg.norm(values - EQUILIBRIUM, axis=-1)


@pytest.mark.parametrize("step", [(0.15, 0), (-0.15, 0), (0, 0.15), (0, -0.15)])
def test_a_step_from_the_marked_equilibrium_loses_to_it(step):
    mover, stayer = (
        f"threshold(push={push}, call={call})" for push, call in (EQUILIBRIUM + step, EQUILIBRIUM)
    )
    result = match(mover, stayer, game="push-fold", stack=20, hands=1_000_000, seed=1, workers=1)
    assert result.players["bb_per_hand"].iloc[0] < 0


def test_the_run_on_the_screen_bears_out_the_answer_and_is_quoted():
    session = played("lesson=evolving-thresholds")
    solid, dashed, many = (
        ends(session.scenario)[0],
        ends(session.backdrop.pinned_scenario)[0],
        ends(session.scenario, 2),
    )
    assert distance(solid) < 0.2 and (solid > EQUILIBRIUM).all() and (dashed > EQUILIBRIUM + 0.15).all()
    assert distance(dashed) > 3 * distance(solid)
    session.backdrop.show_luck(many_runs(session.scenario, 2, LESSON, lambda *_: None))
    quoted = percents(screen_figures(session, LESSON))
    assert quoted == [near(value) for value in (*solid, *dashed, *many.mean(axis=0))]


def test_weak_selection_ends_nearer_on_other_seeds_and_is_a_little_loose():
    weak, strong = (
        ends(SCENARIO.replace(seed=2024), 8),
        ends(SCENARIO.replace(seed=2024, **LESSON.against), 4),
    )
    assert distance(weak).max() < distance(strong).min()
    assert distance(weak.mean(axis=0)) < 0.15 and (weak.mean(axis=0) > EQUILIBRIUM).all()
    assert (strong > EQUILIBRIUM + 0.1).all()


def test_nothing_is_said_of_a_parameter_that_does_not_evolve():
    session = played("lesson=evolving-thresholds&evolve=threshold.push&rounds=2")
    assert screen_figures(session, LESSON) == "You have changed the lesson's settings."
