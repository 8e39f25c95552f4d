import math

import nashpy
import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from pokermodel import InputError
from pokermodel.analysis import analyze

RPS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])


def test_shifted_rock_paper_scissors_keeps_its_sum_and_product():
    path = analyze(matrix=RPS - 1).trajectory([0.5, 0.3, 0.2], 100)
    assert path.index[-1] == 100 and path["s1"].min() < 0.25
    assert path.sum(axis=1).to_numpy() == approx(1, abs=1e-12)
    assert path.prod(axis=1).to_numpy() == approx(0.03, abs=1e-9)


def test_payoffs_of_1000_and_999_do_not_overflow():
    with np.errstate(over="raise", invalid="raise"):
        analysis = analyze(matrix=[[1000, 1000], [999, 999]], selection=1000, agents=1000)
        path = analysis.trajectory([1, 1], 2000)
    assert path["s1"].to_numpy() == approx(expit(path.index.to_numpy()))
    assert [analysis.fixation.loc["s1", "s2"], analysis.fixation.loc["s2", "s1"]] == [1, 0]
    assert list(analysis.long_run["share"]) == [1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_the_path_is_nashpys(seed):
    table, start = np.random.default_rng(seed).uniform(1, 3, (4, 4)), np.array([0.4, 0.3, 0.2, 0.1])
    path = analyze(matrix=table).trajectory(start, 10)
    theirs = nashpy.Game(table).replicator_dynamics(y0=start, timepoints=path.index.to_numpy())
    assert path.to_numpy() == approx(theirs, abs=1e-5)


def test_an_absent_strategy_arrives_only_by_mutation():
    assert not analyze(matrix=RPS).trajectory({"S1": 1, "s2": 1})["s3"].any()
    path = analyze(matrix=np.zeros((2, 2)), mutation=0.5).trajectory("1, 0", 8)
    assert path["s2"].to_numpy() == approx((1 - np.exp(-0.5 * path.index.to_numpy())) / 2, abs=1e-8)


@pytest.mark.parametrize(("process", "selection"), [("moran", 1), ("fermi", math.log(2))])
def test_one_mutant_of_double_fitness_among_four_fixes_with_chance_8_in_15(process, selection):
    analysis = analyze(matrix=[[2, 2], [1, 1]], agents=4, process=process, selection=selection)
    assert analysis.fixation.to_numpy() == approx(np.array([[1 / 4, 8 / 15], [1 / 15, 1 / 4]]))
    assert list(analysis.long_run["share"]) == approx([8 / 9, 1 / 9])


def test_fixation_is_that_of_nashpys_simulated_moran_process():
    table = np.array([[1, 4], [2, 1]])
    np.random.seed(0)
    ends = nashpy.Game(table).fixation_probabilities(initial_population=(0, 1, 1, 1), repetitions=600)
    ours = analyze(matrix=table, agents=4, process="moran", selection=1).fixation.loc["s1", "s2"]
    assert ends[0, 0, 0, 0] == approx(ours, abs=3 * math.sqrt(0.25 / 600))


def test_fixation_solves_the_markov_chain_and_the_long_run_is_stationary():
    table, agents = np.random.default_rng(1).normal(size=(4, 4)), 9
    analysis = analyze(matrix=table, agents=agents, selection=0.7)
    for mutant, resident in [(0, 2), (3, 1)]:
        chain = np.eye(agents + 1)
        for k in range(1, agents):
            own = table[mutant, [mutant, resident]] @ [k - 1, agents - k]
            other = table[resident, [mutant, resident]] @ [k, agents - k - 1]
            up = expit(0.7 * (own - other) / (agents - 1))
            chain[k, k - 1 : k + 2] = 1 - up, 0, up
        assert analysis.fixation.iloc[mutant, resident] == approx(np.linalg.matrix_power(chain, 9999)[1, -1])
    takeovers, shares = analysis.fixation.to_numpy(), analysis.long_run["share"].to_numpy()
    assert takeovers @ shares == approx(takeovers.sum(axis=0) * shares)


def test_a_large_population_under_weak_imitation_follows_the_replicator_within_its_band():
    """Nothing is fitted: the payoffs come from matches, and a round is selection / 2 of time."""
    players = ("always-fold", "always-call", "always-raise")
    analysis = analyze(*players, game="kuhn", hands=200_000, seed=1)
    runs = analysis.runs([6, 3, 1], 5, runs=12, agents=6000, selection=0.05)
    assert runs["round"].max() == 200
    shares = runs.pivot(index=["run", "round"], columns="strategy", values="share")[list(players)]
    by_round, path = shares.groupby("round"), analysis.trajectory([6, 3, 1], 5).to_numpy()[::2]
    mean, spread = by_round.mean().to_numpy(), by_round.std().to_numpy()
    assert (abs(mean - path) <= spread + 1e-9).all()
    for pace in (0.5, 2):  # The band is narrow enough to refuse a clock that is wrong.
        wrong = analysis.trajectory([6, 3, 1], 5 * pace).to_numpy()[::2]
        assert (abs(mean - wrong) > 2 * spread + 1e-9).any()


@pytest.mark.parametrize("mutation", [0, 0.2])
def test_a_matrixs_runs_follow_the_replicator_too(mutation):
    analysis = analyze(matrix=RPS, mutation=mutation)
    runs = analysis.runs([5, 3, 2], 10, runs=1, agents=10**7, selection=0.01)
    assert runs["share"].to_numpy()[-3:] == approx(analysis.trajectory([5, 3, 2], 10).iloc[-1], abs=0.015)


@pytest.mark.parametrize(
    ("start", "time", "words"),
    [
        ([1, 2], 1, "3 shares"),
        ("1,-1,1", 1, "0 or more"),
        ({"s9": 1}, 1, "Unknown"),
        (None, 0, "above 0"),
        (None, 1e9, "Shorten"),
    ],
)
def test_a_bad_course_is_refused(start, time, words):
    with pytest.raises(InputError, match=words):
        analyze(matrix=RPS).trajectory(start, time)
