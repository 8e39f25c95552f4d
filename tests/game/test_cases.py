"""Betting and pots in cases that other engines have got wrong. Blinds are 1/2 unless stated."""

import pytest

from pokermodel.game.actions import CALL, FOLD, raise_to
from pokermodel.game.betting import nearest_legal
from pokermodel.game.hand import NOBODY
from pokermodel.game.rules import Street
from tests.game.playing import act, options, pay_out, start, values_of


@pytest.mark.parametrize(
    ("board", "first", "second", "stacks"),
    [
        ("2c3d4hKs9c", "Ah5s", "KhKd", [20, 0]),
        ("2c3d4hKs9c", "Ah5s", "6h5d", [0, 20]),
        ("AcAdKhQs9c", "7h2s", "4h3d", [10, 10]),
        ("QcQd6h6s3c", "9h9s", "Ah2d", [20, 0]),
    ],
)
def test_showdowns(board, first, second, stacks):
    assert pay_out(act(start([10, 10]), 10, CALL), values_of(board, first, second)) == stacks


def test_a_split_main_pot_and_a_side_pot():
    hand = act(start([20, 50, 50]), 50, CALL, CALL)
    assert pay_out(hand, values_of("As7c8d2h3s", "AhKd", "AdKc", "QhJd")) == [30, 90, 0]


@pytest.mark.parametrize(
    ("values", "stacks"), [([5, 5, 5, 1], [7, 7, 6, 0]), ([1, 5, 5, 5], [0, 7, 7, 6])], ids=str
)
def test_odd_chips_go_one_each_from_the_left_of_the_button(values, stacks):
    assert pay_out(act(start([5] * 4), 5, CALL, CALL, CALL), values) == stacks


def test_a_short_all_in_does_not_reopen_the_betting():
    hand = act(start([13, 100, 10, 100]), 10, CALL, 13, CALL)
    assert options(hand) == (3, 3, 0, 0)
    assert nearest_legal(hand, 50) == CALL
    assert nearest_legal(hand, FOLD) == FOLD


def test_a_short_all_in_as_the_first_raise_does_not_reopen_it_either():
    assert options(act(start([100, 100, 100, 3]), CALL, 3, CALL, CALL)) == (2, 1, 0, 0)


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_the_betting():
    hand = act(start([18, 100, 100, 14]), 10, 14, 18, CALL)
    assert options(hand) == (2, 8, 26, 100)


def test_a_further_short_all_in_does_not_close_the_betting_again():
    hand = act(start([19, 100, 100, 14, 18]), 10, 14, 18, 19, CALL)
    assert options(hand) == (2, 9, 27, 100)


def test_the_least_raise():
    assert options(act(start([100, 100, 100]), 7)) == (0, 6, 12, 100)
    assert options(act(start([9, 100, 100]), 7)) == (0, 6, 9, 9)


def test_a_short_all_in_leaves_the_least_raise_as_it_was():
    hand = act(start([60, 500, 500], small_blind=5, big_blind=10), 37, 60)
    assert hand.min_raise == 87


def test_a_short_big_blind_does_not_lower_the_call():
    assert options(start([100, 3, 100], small_blind=5, big_blind=10)) == (2, 10, 20, 100)


def test_the_unmatched_part_of_an_all_in_is_returned():
    assert pay_out(act(start([30, 100]), 100, CALL), [2, 1]) == [60, 70]
    assert pay_out(act(start([30, 100]), 100, FOLD), [2, 1]) == [28, 102]


def test_heads_up_the_button_is_first_before_the_flop_and_last_after_it():
    hand = start([100, 100])
    assert (hand.actor, hand.players[1].bet, hand.players[0].bet) == (1, 1, 2)
    assert options(act(hand, CALL)) == (0, 0, 4, 100)
    assert (act(hand, CALL).street, hand.actor) == (Street.FLOP, 0)


def test_a_player_may_fold_when_a_check_is_free():
    assert pay_out(act(start([100, 100]), CALL, FOLD), [9, 1]) == [98, 102]


@pytest.mark.parametrize(("asked", "given"), [(-5, 4), (3, 4), (17, 17), (10**30, 100), (float("inf"), 100)])
def test_a_raise_that_is_not_allowed_becomes_the_nearest_legal_one(asked, given):
    assert nearest_legal(start([100, 100]), raise_to(asked)) == given


def test_limit_has_a_bet_and_three_raises_and_doubles_on_the_turn():
    hand = start([100, 100], "limit")
    for raises in ([4, 6, 8], [2, 4, 6, 8], [4, 8, 12, 16], [4, 8, 12, 16]):
        for amount in raises:
            assert (hand.min_raise, hand.max_raise) == (amount, amount)
            act(hand, amount)
        assert hand.min_raise == 0
        act(hand, CALL)
    assert pay_out(hand, [2, 1]) == [148, 52]


def test_limit_sizes_and_cap_can_be_set():
    hand = act(start([100, 100], "limit", small_bet=3, big_bet=10, cap=2), 5)
    assert hand.min_raise == 0
    assert act(hand, CALL, 3, CALL).min_raise == 10


def test_preflop_has_one_round_and_raises_of_one_chip():
    hand = act(start([100, 100], "preflop"), 20, 21, 22, CALL)
    assert pay_out(hand, [2, 1]) == [122, 78]


def test_push_fold():
    hand = start([20, 20], "push-fold")
    assert [nearest_legal(hand, action) for action in (FOLD, CALL, 5)] == [FOLD, 20, 20]
    assert options(act(hand, 20)) == (0, 18, 0, 0)
    assert act(hand, CALL).actor == NOBODY


def test_a_short_ante_limits_what_its_player_can_win():
    hand = act(start([50, 50, 2], ante=5), CALL, *[CALL] * 7)
    assert pay_out(hand, [2, 1, 3]) == [53, 43, 6]


def test_the_rake_is_taken_from_each_pot_and_not_from_an_unmatched_bet():
    hand = act(start([15, 50, 100], rake=0.1), 100, CALL, CALL)
    assert pay_out(hand, [3, 2, 1]) == [45 - 4, 70 - 7, 50]
    assert hand.raked == 11
