"""The parts of the dashboard page that need no browser."""

from fractions import Fraction as F

from hypothesis import given
from hypothesis import strategies as st

from pokermodel.dashboard.pages.decisions.question import DecisionQuestion, posed, uploaded, with_chance
from pokermodel.decisions import Table, decide, kuhn_tree


@given(st.lists(st.integers(0, 9), min_size=2, max_size=8).filter(any), st.integers(0, 100))
def test_moving_one_chance_leaves_a_prior(weights, percent):
    chances = {str(at): F(weight, sum(weights)) for at, weight in enumerate(weights)}
    moved = with_chance(chances, "0", F(percent, 100))
    assert (moved["0"], sum(moved.values()), min(moved.values()) >= 0) == (F(percent, 100), 1, True)


def test_an_upload_comes_back_from_the_editor_unchanged():
    table, _ = posed(DecisionQuestion(**uploaded("t.csv", b';10;20\n"-a, b";1/3;1,125\n=c;0;2')))
    assert table == Table({"-a, b": ["1/3", 1.125], "=c": [0, 2]}, states=["10", "20"], prior=[0.5, 0.5])


def test_the_lesson_s_claims():
    tree = kuhn_tree()
    normal, extensive = (decide(tree, "maximin", form=form) for form in ("normal", "extensive"))
    assert (normal.count, normal.kept["K", "fold"], normal.value) == (12, F(4, 12), -1)
    assert ("K", "fold") not in extensive.kept
    assert extensive.steps[0].scores == {"raise": 1, "check": 1, "fold": -1}
    assert decide(tree, "bernoulli").best == decide(tree, "bernoulli", form="extensive").best
