"""The claims of the lessons on the cycle, on seeds that the lessons do not use."""

import numpy as np

from pokermodel import Scenario
from pokermodel.analysis import analyze
from pokermodel.dashboard.pages.lessons.texts import LESSONS
from tests.dashboard.lessons.evolution_runs import CALLER, MANIAC, STEALER, play


def test_the_cycle_is_beyond_the_payoffs_errors():
    scenario = Scenario.preset("cycle")
    analysis = analyze(*scenario.population, game=scenario.game, buy_in_bb=scenario.buy_in_bb, seed=2024)
    wins = [STEALER, CALLER, MANIAC], [CALLER, MANIAC, STEALER]
    assert (analysis.payoffs.to_numpy()[wins] > 5 * analysis.stderrs.to_numpy()[wins]).all()
    assert analysis.cycles == [["stealer", "caller", "maniac"]]
    assert [(point.stability, point.open) for point in analysis.equilibria] == [("neutral", False)]


def test_the_lead_goes_to_the_maniacs_and_then_to_the_callers():
    chased = play("cycle", 10).chased
    assert chased.mean() >= 0.7  # It is 95% over 500 runs, so ten fall below this once in a thousand.


def test_a_lattice_makes_patches_and_starves_the_stealers_before_their_prey_is_common():
    assert Scenario.preset("lattice").replace(**LESSONS["lattice"].against) == Scenario.preset("cycle")
    runs = play("lattice", 5)
    assert (runs.alike > np.square(runs.shares[:, -1]).sum(axis=1) + 0.05).all()  # More than by chance.
    mean = runs.shares.mean(axis=0)
    assert (mean[mean[:, CALLER] > 1 / 3, STEALER] < 0.06).all() and mean[-1, STEALER] < 0.06
