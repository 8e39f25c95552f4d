"""The population lessons' answers and claims, against 500 runs on a seed that the lessons do not use."""

import numpy as np
import pytest
from pytest import approx

from pokermodel import Scenario, simulate
from pokermodel.dashboard.pages.lessons.texts import LESSONS
from pokermodel.dashboard.pages.registry import PAGES
from pokermodel.dashboard.widgets.address import check_watchable
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import preset_descriptions


def ending(name, **changes):
    """The last round of a lesson's preset: `result[measure][strategy]` has a value for each run."""
    scenario = Scenario.preset(LESSONS[name].preset).replace(seed=2024, **changes)
    frame = simulate(scenario, runs=500, every=scenario.rounds, profit=True)
    return frame[frame["round"] == scenario.rounds].pivot(index="run", columns="strategy")


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_whole(name):
    lesson = LESSONS[name]
    assert lesson.answer in lesson.choices
    assert lesson.page.partition("?")[0] in [f"/{page.path}" for page in PAGES]
    if lesson.preset:
        check_watchable(Scenario.preset(lesson.preset).replace(**lesson.against))


@pytest.mark.parametrize("name", preset_descriptions())
def test_every_preset_can_be_watched(name):
    assert check_watchable(Scenario.preset(name)) is None


def test_death_alone():
    end = ending("death-alone")
    assert end["share"]["rational"].mean() == approx(0.40, abs=0.025)
    assert end["alive"]["rational"].mean() > 17
    assert end["chips"]["rational"].mean() > 0.5 * end["chips"].sum(axis=1).mean()


def test_urns():
    end = ending("urns")
    assert end["share"]["bluffer"].mean() == approx(0.70, abs=0.03)
    assert end["chips"]["bluffer"].mean() > 0.9 * end["chips"].sum(axis=1).mean()
    assert ((end["profit"]["bluffer"] < 0) & (end["profit"]["rational"] > 0)).mean() > 0.95
    pairs = {"nodes": 2000, "edges": [(agent, agent + 1) for agent in range(0, 2000, 2)]}
    run = Run(
        Scenario(
            population="rational=1000,bluffer=1000", learning="none", reset_stacks=True, seating=pairs, seed=1
        )
    )
    lead, gains = run.rows["strategy"], []
    facing_rational = (lead == 1) & (lead[np.arange(2000) ^ 1] == 0)
    for _ in range(200):
        run.step()
        gains.append(run.rows["gain"][facing_rational] / 2)
    assert np.mean(np.array(gains) > 0) == approx(2 / 3, abs=0.02)
    assert np.mean(gains) == approx(-3, abs=0.5)


def test_information():
    assert ending("information", **LESSONS["information"].against)["share"]["rational"].mean() > 0.98
    shares = ending("information")["share"].mean()
    assert shares["rational"] < 0.25
    assert shares["rational"] == approx(shares.filter(like="random").mean(), abs=0.02)


def test_blinds():
    high, low = ending("blinds"), ending("blinds", **LESSONS["blinds"].against)
    assert [end["alive"].sum(axis=1).mean() for end in (high, low)] == approx([7, 60], abs=1)
    assert high["share"]["rational"].mean() > 0.5
    assert low["share"]["rational"].mean() == approx(0.31, abs=0.01)
    assert high["share"]["rational"].quantile(0.025) < 0.20
    assert high["share"]["rational"].quantile(0.975) > 0.85
    assert list(low["share"]["rational"].quantile([0.025, 0.975])) == approx([0.25, 0.36], abs=0.015)


def test_luck():
    assert (ending("luck")["share"]["bluffer"] == 1).mean() == approx(1 / 3, abs=0.05)
    assert (ending("luck", population="rational=100,bluffer=100")["share"]["rational"] > 0.5).mean() > 0.99
