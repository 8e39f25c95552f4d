import numpy as np
import pytest
from pytest import approx

from pokermodel import InputError
from pokermodel.analysis import analyze, kuhn_payoff
from pokermodel.analysis.text import uncertainty_note

BASELINES = ("always-fold", "always-call", "always-raise")


def test_measured_payoffs_hold_the_exact_ones_within_their_errors():
    players = ("maximin", "laplace", "always-raise")
    analysis = analyze(*players, game="kuhn", hands=40_000, seed=1)
    exact = np.array([[float(kuhn_payoff(row, column)) for column in players] for row in players])
    assert (abs(analysis.payoffs - exact) <= 3 * analysis.stderrs).all(axis=None)
    assert 0 < analysis.stderrs.max(axis=None) < 0.01
    assert (analysis.hands_won + analysis.hands_won.T).to_numpy() == approx(1)


def test_the_bluffer_wins_the_hands_and_loses_the_chips():
    analysis = analyze("rational", "bluffer", hands=20_000, seed=1)
    assert analysis.hands_won.loc["bluffer", "rational"] > 0.6
    assert analysis.invasion.loc["rational", "bluffer"] == "yes"
    (point,) = analysis.equilibria
    assert (point.shares["rational"], point.stable, point.open, uncertainty_note(analysis)) == (
        1,
        True,
        False,
        "",
    )


def test_a_close_match_is_left_open():
    analysis = analyze("bluffer(probability=0.5)", "bluffer(probability=0.52)", hands=2000, seed=1)
    assert analysis.invasion.iloc[0, 1] == "open"
    assert analysis.equilibria[0].open and len(analysis.possible_equilibria) == 1
    assert "leave open: who invades whom" in uncertainty_note(analysis)


def test_a_strategy_ties_exactly_with_itself():
    analysis = analyze("rational", "rational", hands=200)
    assert analysis.equilibrium_continua == [[0, 1]]
    assert analysis.invasion.iloc[0, 1] == "neutral"
    with pytest.raises(InputError, match="twice"):
        analysis.scenario()


def test_a_rake_costs_a_strategy_against_itself():
    stakes = {"small_blind": 50, "big_blind": 100, "stack": 5000, "rake": 0.1}
    analysis = analyze("always-call", "always-raise", hands=200, seed=1, **stakes)
    assert analysis.payoffs.iloc[0, 0] == approx(-0.1)  # Half of a tenth of a pot of two big blinds.
    assert analysis.scenario().rake == 0.1


def test_a_seed_gives_one_result_on_any_number_of_workers():
    one, two = (analyze(*BASELINES, hands=500, seed=3, workers=n, mutation=0.01).to_dict() for n in (1, 2))
    assert one == two
