"""The lessons quote means of 500 runs, which take minutes. A few of those runs must agree with them."""

import numpy as np
from pytest import approx

from pokermodel import Scenario
from pokermodel.analysis import analyze
from pokermodel.dashboard.pages.lessons.registry import lesson_named
from tests.dashboard.lessons.evolution_runs import CALLER, MANIAC, ROUNDS, STEALER, play

RUNS = 10


def agrees(samples, figure):
    return samples.mean() == approx(figure, abs=3 * samples.std(ddof=1) / RUNS**0.5)


def test_the_cycle_is_beyond_the_payoffs_errors():
    scenario = Scenario.preset("cycle")
    analysis = analyze(*scenario.population, game=scenario.game, buy_in_bb=scenario.buy_in_bb, seed=2024)
    wins = [STEALER, CALLER, MANIAC], [CALLER, MANIAC, STEALER]
    assert (analysis.payoffs.to_numpy()[wins] > 5 * analysis.stderrs.to_numpy()[wins]).all()
    assert analysis.cycles == [list(scenario.population)]
    assert [(point.stability, point.open) for point in analysis.equilibria] == [("neutral", False)]


def test_the_lead_goes_round_the_cycle():
    runs = play("cycle", RUNS)
    assert runs.chased.mean() >= 0.7  # At 95%, ten runs fall below this once in a thousand.
    assert agrees(runs.shares[:, ROUNDS == 300, STEALER], 0.17)
    assert agrees(runs.shares[:, -1, STEALER], 0.35)


def test_a_lattice_makes_patches_and_starves_the_stealers():
    assert Scenario.preset("lattice").replace(**lesson_named("lattice").against) == Scenario.preset("cycle")
    runs = play("lattice", RUNS)
    assert agrees(runs.alike, 0.84)
    assert (runs.alike > np.square(runs.shares[:, -1]).sum(axis=1) + 0.05).all()  # More than by chance.
    assert agrees(runs.shares[:, -1, STEALER], 0.02)
    assert agrees(runs.shares[:, ROUNDS == 400, MANIAC], 0.71)
    assert agrees(runs.shares[:, -1, MANIAC], 0.63)
