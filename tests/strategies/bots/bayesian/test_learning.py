"""Beliefs opponents, and the style node that acts on the reading."""

import numpy as np
import pytest

from pokermodel import match
from pokermodel.base.rng import subkey
from pokermodel.strategies import CALL, FOLD
from pokermodel.strategies.bots.bayesian.network import (
    AFTER_CALL,
    AFTER_RAISE,
    CALLS,
    FOLDS,
    RAISES,
    TYPE_NAMES,
    ActionTables,
)
from pokermodel.strategies.registry import parse_strategy
from pokermodel.table.dealer import play_one_hand, seat_players
from pokermodel.table.lineup import Lineup
from tests.strategies.bots.bayesian.seated import TO_FLOP, TO_RIVER, habits_of, limit, player

BOARD = "Ks9d4cJh2s"


def habits_after(hands, *names):
    """The record of each player, after they have played together."""
    lineup = Lineup([parse_strategy(name) for name in names], limit("AsAh").rules, len(names))
    for deal in range(hands):
        seat_players(lineup.table, np.roll(range(len(names)), deal).tolist(), 100)
        lineup.run(play_one_hand, lineup.table, subkey(11, deal))
    return lineup.memories[ActionTables].copy()


def after_two_bets(habits):
    bot, view = player(habits=habits, bluffing="off"), limit("KdQh", [*TO_FLOP, 2, CALL, 4], BOARD)
    action = bot.act(view)
    beliefs = bot.explain(view, action).beliefs
    return sum(beliefs[name] for name in TYPE_NAMES[TYPE_NAMES.index("three of a kind") :]), action


def test_it_learns_that_basic_bets_only_three_of_a_kind_or_better():
    assert after_two_bets(None)[0] < 0.25
    belief, action = after_two_bets(habits_after(10_000, "bayesian", "basic")[1])
    assert belief > 0.8
    assert action == FOLD


def test_it_learns_that_the_bets_of_always_raise_mean_nothing():
    habits = habits_after(5000, "bayesian", "always-raise")[1]
    bot = player(habits=habits, bluffing="off")
    view = limit("7h3d", [4])
    beliefs = bot.explain(view, bot.act(view)).beliefs
    assert sum(beliefs[name] for name in TYPE_NAMES if "pair of" in name) == pytest.approx(1 / 17, abs=0.01)


def test_each_opponent_has_one_record_however_many_watch():
    habits = habits_after(30, "bayesian", "bayesian(style_node=true)", "always-call", "always-fold")
    caller, folder = habits["shown"]["by_type"]["cells"][2:]
    assert caller[..., CALLS].sum() == caller.sum() > 0
    assert folder.sum() == 0
    assert habits["every"]["by_type"]["cells"][3][..., FOLDS].sum() == pytest.approx(30)


def test_hands_not_shown_teach_the_style_node_which_types_fold():
    habits = habits_after(10_000, "bayesian(style_node=true)", "basic")[1]
    counts = habits["every"]["by_type"]["cells"][1, AFTER_RAISE]
    high_cards, pairs = counts[:5].sum(axis=0), counts[5:10].sum(axis=0)
    assert high_cards[FOLDS] / high_cards.sum() > 0.85  # In truth always,
    assert pairs[FOLDS] / pairs.sum() < 0.15  # and never.


def opponent(*, if_checked_to, if_raised):
    counts = np.zeros((3, 17, 3))
    counts[AFTER_CALL, :, if_checked_to] = counts[AFTER_RAISE, :, if_raised] = 1e9
    return habits_of(counts)


def styled(cards, habits, actions=TO_RIVER):
    bot, view = player(style_node=True, habits=habits), limit(cards, actions, BOARD)
    action = bot.act(view)
    return bot, action, bot.explain(view, action)


def test_the_style_node_bluffs_only_an_opponent_who_folds():
    bot, action, said = styled("7h3d", opponent(if_checked_to=CALLS, if_raised=FOLDS))
    assert (action, bot.is_bluffing) == (4, True)
    assert said.numbers["chips from bluffing"] == pytest.approx(4)
    assert said.numbers["chips from normal play"] == pytest.approx(4 * bot.perceived_equity)

    bot, action, said = styled("7h3d", opponent(if_checked_to=CALLS, if_raised=CALLS))
    assert (action, bot.is_bluffing) == (CALL, False)
    assert said.numbers["chips from bluffing"] == pytest.approx(12 * bot.perceived_equity - 4)


def test_the_style_node_sandbags_only_an_opponent_who_bets():
    bot, action, said = styled("KdKh", opponent(if_checked_to=RAISES, if_raised=CALLS))
    assert action == CALL
    assert said.numbers["chips from sandbagging"] == pytest.approx(20 * bot.perceived_equity - 8)
    assert said.numbers["chips from normal play"] == pytest.approx(12 * bot.perceived_equity - 4)
    assert styled("KdKh", opponent(if_checked_to=CALLS, if_raised=CALLS))[1] == 4


def test_the_style_node_gains_nothing_by_bluffing_an_opponent_who_folds_anyway():
    said = styled("7h3d", opponent(if_checked_to=FOLDS, if_raised=FOLDS))[2]
    assert said.numbers["chips from normal play"] == pytest.approx(said.numbers["chips from bluffing"])


def test_a_raise_with_the_better_hand_is_not_called_a_bluff():
    bot, action, said = styled("KdQh", opponent(if_checked_to=CALLS, if_raised=CALLS), [*TO_RIVER, 4])
    assert (action, bot.is_bluffing) == (8, False)
    assert "raising for value" in said.text


@pytest.mark.parametrize("blinds", [{}, {"small_blind": 5, "big_blind": 10}])
@pytest.mark.parametrize(
    "pair", [("bayesian(style_node=true)", "bayesian"), ("bayesian", "basic"), ("bayesian", "always-call")]
)
def test_the_first_beats_the_second_by_three_standard_errors(pair, blinds):
    first = match(*pair, game="limit", hands=40_000, seed=20261, workers=1, **blinds).players.iloc[0]
    assert first.bb_per_hand > 3 * first.stderr
