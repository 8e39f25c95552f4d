import warnings
from fractions import Fraction

import nashpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import nnls

from pokermodel.analysis import analyze
from pokermodel.analysis.replicator import velocity

RPS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
tied_games = st.integers(2, 4).flatmap(
    lambda n: st.lists(st.lists(st.integers(-1, 1), min_size=n, max_size=n), min_size=n, max_size=n)
)


def mixes(points):
    return np.array([list(point.shares.values()) for point in points])


def verdicts(points):
    return {tuple(map(str, point.exact.values())): point.stability for point in points}


@pytest.mark.parametrize("seed", range(12))
def test_equilibria_are_nashpys_symmetric_ones(seed):
    table = np.random.default_rng(seed).normal(size=(2 + seed % 4,) * 2)
    with warnings.catch_warnings(action="ignore"):
        both = list(nashpy.Game(table, table.T).vertex_enumeration())
    theirs = sorted(tuple(row.round(8) + 0) for row, column in both if np.allclose(row, column))
    ours = sorted(map(tuple, mixes(analyze(matrix=table).equilibria).round(8)))
    assert np.array(ours) == approx(np.array(theirs), abs=1e-7)


def test_two_by_two_games_have_their_closed_forms():
    hawk_dove = analyze(matrix={"hawk": [-2, 2], "dove": [0, 1]})  # A prize of 2 and a cost of 6.
    assert hawk_dove.equilibria[0].exact == {"hawk": Fraction(1, 3), "dove": Fraction(2, 3)}
    assert [point.stability for point in hawk_dove.rest_points] == ["unstable", "unstable", "stable"]
    stag_hunt = analyze(matrix=[[4, 0], [3, 3]])
    assert verdicts(stag_hunt.equilibria) == {
        ("1", "0"): "stable",
        ("0", "1"): "stable",
        ("3/4", "1/4"): "unstable",
    }
    assert set(stag_hunt.invasion.to_numpy().flat) == {"", "no"}


@pytest.mark.parametrize(("win", "expected"), [(2, "stable"), (1, "neutral"), (0.5, "unstable")])
def test_rock_paper_scissors_spirals_in_circles_or_spirals_out(win, expected):
    analysis = analyze(matrix=np.where(RPS > 0, win, RPS))
    assert verdicts(analysis.equilibria) == {("1/3",) * 3: expected}
    assert analysis.cycles == [["s1", "s3", "s2"]]


def test_a_centre_that_is_not_zero_sum_is_neutral_and_an_attractor_need_not_be_an_ess():
    centre = analyze(matrix=RPS * [1, 2, 30])  # Scaling columns keeps the closed orbits.
    assert [point.stability for point in centre.equilibria] == ["neutral"]
    zeeman = analyze(matrix=[[0, 6, -4], [-3, 0, 5], [-1, 3, 0]])
    assert verdicts(zeeman.equilibria)[("1/3",) * 3] == "stable"


@pytest.mark.parametrize(("corner", "expected", "invades"), [(-1, "stable", "no"), (1, "unstable", "yes")])
def test_a_tie_with_the_resident_is_broken_by_play_among_mutants(corner, expected, invades):
    analysis = analyze(matrix=[[0, 0], [0, corner]])
    assert verdicts(analysis.equilibria)["1", "0"] == expected
    assert analysis.invasion.loc["s2", "s1"] == invades


def test_ties_give_a_continuum_with_its_true_ends():
    # The first two tie. The third gains from the first, and loses twice as much to the second.
    analysis = analyze(matrix=[[0, 0, -1], [0, 0, 2], [1, -2, 0]])
    assert verdicts(analysis.equilibria) == {("0", "1", "0"): "neutral", ("2/3", "1/3", "0"): "neutral"}
    assert analysis.equilibrium_continua == [[0, 1]]
    assert analysis.invasion.loc["s1", "s2"] == "neutral"
    flat = analyze(matrix=np.ones((12, 12)))
    assert flat.equilibrium_continua == flat.rest_continua == [list(range(12))]


@given(tied_games)
def test_in_games_full_of_ties_all_that_is_listed_is_at_rest_and_no_equilibrium_is_missed(table):
    analysis, table = analyze(matrix=table), np.array(table)
    points, best = mixes(analysis.rest_points), mixes(analysis.equilibria)
    blends = [points[group].mean(axis=0) for group in analysis.rest_continua]
    assert velocity(table, np.vstack([points, *blends])) == approx(0, abs=1e-12)
    groups = [*analysis.equilibrium_continua, *([place] for place in range(len(best)))]
    for group in groups:
        mix = best[group].mean(axis=0)
        assert (table @ mix).max() == approx(mix @ table @ mix)
    grid = np.indices((7,) * len(table)).reshape(len(table), -1).T
    grid = grid[grid.sum(axis=1) == 6]
    for mix in grid[6 * (grid @ table.T).max(axis=1) == (grid @ table.T * grid).sum(axis=1)] / 6:
        assert min(nnls(best[group].T, mix)[1] for group in groups) < 1e-9


@pytest.mark.parametrize("seed", range(6))
def test_paths_return_to_stable_points_and_leave_unstable_ones(seed):
    rng = np.random.default_rng(seed)
    analysis = analyze(matrix=rng.normal(size=(3, 3)))
    for point, mix in zip(analysis.rest_points, mixes(analysis.rest_points), strict=True):
        path = analysis.trajectory(mix + 1e-4 * rng.random(3), 400).to_numpy()
        assert (abs(path - mix).max() < 1e-3) == point.stable


def test_mutation_damps_the_cycle_and_moves_rest_points_inside():
    (centre,) = analyze(matrix=RPS, mutation=0.01).rest_points
    assert centre.stable and list(centre.shares.values()) == approx([1 / 3] * 3)
    # Coordination: x(1 − x)(2x − 1) = m(x − 1/2) has the outer roots (1 ± √(1 − 2m)) / 2.
    points = sorted(
        analyze(matrix=np.eye(2), mutation=0.18).rest_points, key=lambda point: point.shares["s1"]
    )
    assert mixes(points)[:, 0] == approx([0.1, 0.5, 0.9])
    assert [point.stable for point in points] == [True, False, True]
