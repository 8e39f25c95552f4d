"""The figures are from tables 2.3 to 2.8 of Vieira da Costa Cunha (2022)."""

from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel import InputError
from pokermodel.decisions import CRITERIA, Table, decide
from pokermodel.decisions.reading import parse_problem

A1, A2 = [25, 10, 12, 15, 40], [26, 7, 15, 18, 35]
THESIS = Table({"a1": A1, "a2": A2, "a3": [13, 25, 37, 14, 35]}, prior=[0.2, 0.2, 0.3, 0.1, 0.2])


def test_dominance_turns_table_2_3_into_2_4():
    kept = {"a1": A1, "a2": A2, "a3": [13, 25, 37, 13, 35]}
    table = Table({**kept, "a4": A1, "a5": [25, 10, 12, 15, 37], "a6": [23, 8, 10, 8, 33]})
    assert table.dominated() == [("a4", "equivalent", "a1"), ("a5", "weak", "a1"), ("a6", "strong", "a1")]
    assert table.without_dominated() == Table(kept)
    assert list(table.without_dominated(kinds=["strong"]).acts) == ["a1", "a2", "a3", "a4", "a5"]
    assert list(table.without_dominated(kinds=["equivalent"]).acts) == ["a1", "a2", "a3", "a5", "a6"]


@pytest.mark.parametrize(
    ("criterion", "scores", "best"),
    [
        ("maximax", "40 35 37", "a1"),
        ("maximin", "10 7 13", "a3"),
        ("laplace", "20.4 20.2 24.8", "a3"),
        ("hurwicz", "25 21 25", "a1 a3"),
        ("Minimax Regret", "-25 -22 -13", "a3"),
        ("bernoulli", "20.1 19.9 27.1", "a3"),
        ("hodges_lehmann", "15.05 13.45 20.05", "a3"),
    ],
)
def test_the_thesis_s_scores(criterion, scores, best):
    solution = decide(THESIS, criterion)
    assert list(solution.scores.values()) == [F(score) for score in scores.split()]
    assert solution.best == tuple(best.split())


def test_the_thesis_s_regrets():
    assert THESIS.regrets() == {"a1": (1, 15, 25, 3, 0), "a2": (0, 18, 22, 0, 5), "a3": (13, 0, 0, 4, 5)}


def test_the_parameters_run_between_the_plain_criteria():
    assert decide(THESIS, "hurwicz", alpha=1).scores == decide(THESIS, "maximin").scores
    assert decide(THESIS, "hurwicz", alpha=0).scores == decide(THESIS, "maximax").scores
    assert decide(THESIS, "hodges-lehmann", lambda_="100%").scores == decide(THESIS, "bernoulli").scores


def test_tenths_tie_exactly():
    assert decide(Table({"a": [0.1, 0.2], "b": [0.3, 0]}), "laplace").best == ("a", "b")
    assert decide(Table({"a": [0.1 + 0.2], "b": [0.3]}), "maximin").best == ("a", "b")
    assert decide(parse_problem(b"act;x;y\na;0,1;0,2\nb;0,3;0", "t.csv"), "laplace").best == ("a", "b")


def test_a_prior_can_name_its_states():
    table = Table({"a": [1, 2], "b": [3, 4]}, states=["x", "y"], prior="Y=25%, x=3/4")
    assert table == Table({"a": [1, 2], "b": [3, 4]}, states=["x", "y"], prior=[0.75, 0.25])


ROWS = st.lists(
    st.lists(st.fractions(-3, 3, max_denominator=2), min_size=3, max_size=3), min_size=1, max_size=5
)


@given(ROWS, st.randoms(use_true_random=False))
def test_reordering_changes_nothing(rows, random):
    acts, prior = {f"a{at}": row for at, row in enumerate(rows)}, [F(1, 2), F(1, 3), F(1, 6)]
    order = random.sample(range(3), 3)
    shuffled = {act: [acts[act][at] for at in order] for act in random.sample(sorted(acts), len(acts))}
    tables = Table(acts, prior=prior), Table(shuffled, prior=[prior[at] for at in order])
    for criterion in CRITERIA:
        one, other = (decide(table, criterion) for table in tables)
        assert (one.scores, set(one.best)) == (other.scores, set(other.best))


@given(ROWS)
def test_dropping_dominated_acts_keeps_every_best_score(rows):
    table = Table({f"a{at}": row for at, row in enumerate(rows)}, prior=[0.5, 0.25, 0.25])
    smaller = table.without_dominated()
    assert smaller.dominated() == []
    assert all(decide(smaller, name).value == decide(table, name).value for name in CRITERIA)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Table({"a": {1: 5}}), "must be a list"),
        (lambda: Table({}), "at least one act"),
        (lambda: Table({"a": [1, 2], "b": [1]}), "'b' has 1 utilities for 2 states"),
        (lambda: Table({"a": [1, None]}), "state 'state 2': None is not a number"),
        (lambda: Table({"a": [float("nan")]}), "not a finite number"),
        (lambda: Table({"a": [1, 2]}, prior=[0.5, 0.4]), "sums to 0.9, not 1"),
        (lambda: Table({"a": [1, 2]}, prior=[1.5, -0.5]), "cannot be negative"),
        (lambda: Table({"a": [F(1, 10**90 + at) for at in range(50)]}), "common denominator"),
        (lambda: decide(Table({"a": [1]}), "bernoulli"), "needs a prior"),
        (lambda: decide(THESIS, "hurwitz"), "Did you mean 'hurwicz'"),
        (lambda: decide(THESIS, "hurwicz", alpha=2), "from 0 to 1"),
        (lambda: parse_problem(b",x,y\na,1,2\nPrior,33%,66%", "t.csv"), "t.csv: The prior sums to 0.99"),
        (lambda: parse_problem(b",a,b,prior\nx,1,2,0.5\ny,1,2,0.5", "t.csv"), "The prior is a column"),
    ],
)
def test_faults_are_named(build, message):
    with pytest.raises(InputError, match=message):
        build()
