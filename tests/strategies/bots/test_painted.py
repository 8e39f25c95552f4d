"""The painted strategy plays its chart, and its text holds any chart."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel.analysis.heads_up import chart_at, exploitability
from pokermodel.base.errors import InputError
from pokermodel.cards.cards import CLASS_NAMES
from pokermodel.strategies import CALL, FOLD
from pokermodel.strategies.bots.painted import Painted, ranges_of
from pokermodel.strategies.registry import parse_strategy

CHART = "painted(raises=QQ+, calls=JJ AKs, steals=76s, size=1, bluff=0.25)"


@given(st.lists(st.integers(0, 3), min_size=169, max_size=169))
def test_any_chart_comes_back_from_its_text(chart):
    assert parse_strategy(repr(Painted(**ranges_of(chart))))._chart().tolist() == chart


def test_it_opens_as_painted_and_bluffs_with_the_rest():
    chances = chart_at(CHART).chances
    assert set(chances) == {FOLD, CALL, 6}  # The call makes a pot of 4, which is added to the big blind of 2.
    expected = {"AA": (0, 0, 1), "JJ": (0, 1, 0), "76s": (0, 0, 1), "72o": (0.75, 0, 0.25)}
    for name, row in expected.items():
        assert [chances[action][name] for action in (FOLD, CALL, 6)] == pytest.approx(row, abs=0.01)


@pytest.mark.parametrize(("game", "all_in"), [("preflop", 100), ("push-fold", 20)])
def test_only_raises_and_calls_call_an_all_in(game, all_in):
    calls = chart_at(CHART, [all_in], game).chances[CALL]
    assert {name for name in CLASS_NAMES if calls[name]} == {"AA", "KK", "QQ", "JJ", "AKs"}


def test_in_push_fold_every_painted_hand_goes_all_in():
    pushes = chart_at(CHART.replace("0.25", "0"), game="push-fold").chances[20]
    assert {name for name in CLASS_NAMES if pushes[name]} == {"AA", "KK", "QQ", "JJ", "AKs", "76s"}


def test_a_chart_of_calls_is_as_exploitable_as_always_call():
    painted = exploitability("painted(raises=none, calls=100%)", stack_bb=20)
    assert painted == pytest.approx(exploitability("always-call", stack_bb=20))


@pytest.mark.parametrize(
    ("text", "cause"), [("AsKs", "part of a class"), ("ZZ", "ZZ"), ("AA " * 999, "2,000")]
)
def test_a_wrong_range_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        Painted(raises=text)
