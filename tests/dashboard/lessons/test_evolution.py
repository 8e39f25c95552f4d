"""The claims of the lessons on the cycle, on seeds that the lessons do not use."""

import numpy as np

from pokermodel import Scenario
from pokermodel.analysis import analyze
from pokermodel.dashboard.pages.lessons.registry import lesson_named
from pokermodel.dashboard.widgets.presets import shown_preset
from pokermodel.population.scenario.networks import network_edges
from pokermodel.population.start import start_run

STEALER, CALLER, MANIAC = range(3)


def play(preset, runs):
    """Each run at its end, with its shares by round and strategy."""
    for number in range(runs):
        run = start_run(Scenario.preset(preset).replace(seed=2024), number)
        yield run, run.play_to(np.arange(0, 601, 25))["share"]


def test_the_cycle_is_beyond_the_payoffs_errors():
    scenario = shown_preset("cycle")
    analysis = analyze(*scenario.population, game=scenario.game, buy_in_bb=scenario.buy_in_bb, seed=2024)
    wins = [STEALER, CALLER, MANIAC], [CALLER, MANIAC, STEALER]
    assert (analysis.payoffs.to_numpy()[wins] > 5 * analysis.stderrs.to_numpy()[wins]).all()
    assert analysis.cycles == [["stealer", "caller", "maniac"]]
    assert [(point.stability, point.open) for point in analysis.equilibria] == [("neutral", False)]


def test_the_lead_goes_to_the_maniacs_and_then_to_the_callers():
    leaders = np.array([shares.argmax(axis=1) for _, shares in play("cycle", 10)])
    chased = ((np.cumsum(leaders == MANIAC, axis=1) > 0) & (leaders == CALLER)).any(axis=1)
    assert chased.mean() >= 0.7  # It is 95% over 500 runs, so ten fall below this once in a thousand.


def test_a_lattice_makes_patches_and_starves_the_stealers_before_their_prey_is_common():
    assert Scenario.preset("lattice").replace(**lesson_named("lattice").against) == Scenario.preset("cycle")
    links = network_edges("lattice", 1600, 4, 0, 0)
    runs = list(play("lattice", 5))
    for run, shares in runs:
        alike = np.equal(*run.rows["strategy"][links.T]).mean()
        assert alike > np.square(shares[-1]).sum() + 0.05  # More than by chance.
    mean = np.mean([shares for _, shares in runs], axis=0)
    assert (mean[mean[:, CALLER] > 1 / 3, STEALER] < 0.06).all() and mean[-1, STEALER] < 0.06
