from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pokermodel.base.rng import subkey
from pokermodel.strategies import CALL, FOLD, pot_odds_action, raise_to, strategy_class
from tests.positions import decide, position

Rational, Bluffer = strategy_class("rational"), strategy_class("bluffer")
KEYS = [subkey(1, index) for index in range(900)]


@pytest.mark.parametrize(
    ("equity", "action"),
    [
        (0.2499, FOLD),
        (0.25, CALL),
        (0.33, CALL),
        (0.375, raise_to(4)),
        (0.49, raise_to(49)),
        (0.5, raise_to(100)),
    ],
)
def test_the_small_blind_calls_one_chip_into_three(equity, action):
    assert pot_odds_action(position("7c2d"), equity) == action


@given(st.integers(3, 60), st.integers(1, 511))
def test_a_raise_is_the_most_whose_odds_stay_favourable_once_matched(bet, in_1024):
    view, equity = position("7c2d", [raise_to(bet)], stacks=(10**6, 10**6)), Fraction(in_1024, 1024)
    action = pot_odds_action(view, float(equity))

    def favourable(chips):
        return Fraction(chips, view.pot + 2 * chips - view.call) <= equity

    assert (action == FOLD) == (not favourable(view.call))
    if action != FOLD:
        chips = view.call if action == CALL else action - view.bet
        assert favourable(chips) and not favourable(chips + 1)


def test_a_short_stack_counts_only_the_chips_it_could_win():
    view = position("7c2d", [raise_to(100)], stacks=(10, 100))
    assert (view.call, view.pot) == (8, 12)


def test_less_than_a_legal_raise_is_a_call():
    assert pot_odds_action(position("7c2d", game="no-limit"), 0.34) == CALL
    assert pot_odds_action(position("7c2d", game="preflop"), 0.34) == raise_to(3)


def test_in_push_fold_the_small_blind_folds_what_it_would_only_call_with():
    assert decide(Rational(), position("7c2d", game="push-fold")) == FOLD
    assert decide(Rational(), position("2c2d", game="push-fold")) == raise_to(100)


def test_equity_is_against_the_hands_still_in():
    assert position("AcAd", stacks=[100] * 6).equity == pytest.approx(0.4920, abs=0.001)
    assert position("AcAd", [FOLD] * 4, stacks=[100] * 6).equity == pytest.approx(0.852037, abs=1e-6)
    flop = position("AdQc", [CALL] * 3, board="3h4cJh", game="limit", stacks=[100] * 3)
    assert flop.equity == flop.equity_against(2) < flop.equity_against(1)


def test_a_bluffer_plays_the_hand_it_represents_and_calls_if_its_real_one_has_the_odds():
    shove = [raise_to(100)]
    assert decide(Bluffer(), position("7c2d")) == raise_to(100)
    assert decide(Bluffer(aggression=169), position("AcAd", shove)) == CALL
    assert decide(Bluffer(aggression=169), position("7c2d", shove)) == FOLD


def test_a_bluffer_bluffs_with_its_probability():
    bluffs = sum(decide(Bluffer(probability=0.3), position("7c2d", key=key)) == 100 for key in KEYS)
    assert stats.binomtest(bluffs, len(KEYS), 0.3).pvalue > 0.001


@pytest.mark.parametrize(("name", "redraws"), [("one-choice-random", False), ("forgetful-random", True)])
def test_random_equity_is_uniform_and_drawn_once_or_each_time(name, redraws):
    drawn = []
    for key in KEYS:
        strategy, view = strategy_class(name)(low=0.2, high=0.6), position("AcAd", key=key)
        decide(strategy, view)
        drawn.append(strategy.perceived_equity)
        strategy.act(view)
        assert (strategy.perceived_equity != drawn[-1]) == redraws
    assert stats.kstest(drawn, stats.uniform(0.2, 0.4).cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("actions", "chances"),
    [([CALL], {FOLD: 1 / 3, CALL: 1 / 3, 3: 1 / 9, 4: 1 / 9, 5: 1 / 9}), ([5], {FOLD: 1 / 2, CALL: 1 / 2})],
)
def test_the_wheel_is_even_and_folds_even_when_a_check_is_free(actions, chances):
    wheel = strategy_class("wheel-spin-random")()
    counts = Counter(decide(wheel, position("AcAd", actions, stacks=(5, 5), key=key)) for key in KEYS)
    assert set(counts) == set(chances)
    assert (
        stats.chisquare([counts[a] for a in chances], [len(KEYS) * p for p in chances.values()]).pvalue
        > 0.001
    )
