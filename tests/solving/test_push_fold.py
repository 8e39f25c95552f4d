import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel import StrategyError, equity
from pokermodel._compile import compiled
from pokermodel.analysis import solve_push_fold
from pokermodel.base.rng import subkey
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.strategies import CALL, FOLD, Strategy, strategy_class
from pokermodel.strategies.strategy import DEFINED
from pokermodel.table.dealer import play_one_hand, seat_players
from pokermodel.table.lineup import Lineup
from tests.positions import decide, position


@pytest.fixture(autouse=True)
def forget_strategies():
    before = set(DEFINED)
    yield
    for name in set(DEFINED) - before:
        del DEFINED[name]


def test_the_published_equilibrium_at_ten_big_blinds():
    play = solve_push_fold(10)
    assert (round(play.push_share, 3), round(play.call_share, 3)) == (0.583, 0.374)
    assert play.value == pytest.approx(-0.04537, abs=5e-6)
    assert play.exploitability < 1e-6


@settings(max_examples=15)
@given(st.floats(0.001, 60) | st.floats(60, 1e6), st.integers(0, 10), st.integers(0, 5))
def test_no_equilibrium_can_be_exploited(stack, small_blind, ante):
    play = solve_push_fold(stack, small_blind=small_blind, big_blind=10, ante=ante)
    assert play.exploitability < 1e-6
    assert play.best_reply_as_small_blind == pytest.approx(play.value, abs=1e-6)


@pytest.mark.parametrize(
    ("stack", "blinds", "most"),
    [
        (0.5, {}, 1e-6),
        (1, {}, 1e-6),
        (10, {}, 1e-6),
        (37.5, {}, 1e-6),
        (50, {"small_blind": 5, "big_blind": 10}, 1e-6),
        (7.3, {"small_blind": 5, "big_blind": 10, "ante": 1}, 0.002),
        (420, {}, 0.002),
    ],
)
def test_the_equilibrium_strategy_plays_the_solution(stack, blinds, most):
    assert solve_push_fold(stack, strategy="equilibrium", **blinds).exploitability < most


def test_the_equilibrium_strategy_goes_by_the_shorter_stack():
    def pushes(stacks):
        strategy, view = strategy_class("equilibrium")(), position("Kd2c", game="push-fold", stacks=stacks)
        strategy.weights = [0.0] * 5
        strategy.prepare(view.rules)
        return decide(strategy, view) != FOLD

    assert [pushes(stacks) for stacks in [(10, 100), (100, 10), (100, 100)]] == [True, True, False]


@compiled
def small_blinds_gains(table, hands):
    gains = np.zeros(hands)
    for deal in range(hands):
        seat_players(table, (0, 1), 12)
        play_one_hand(table, subkey(1, deal))
        gains[deal] = table.hand.players[1].gain
    return gains


@pytest.mark.parametrize("strategy", [strategy_class("equilibrium")(), strategy_class("threshold")(call=0.1)])
def test_real_hands_earn_the_calculated_value(strategy):
    lineup = Lineup([strategy, strategy], GAMES["push-fold"].rules(Stakes(ante=1)), 2)
    gains = lineup.run(small_blinds_gains, lineup.table, 1_000_000) / 2
    assert gains.mean() == pytest.approx(
        solve_push_fold(6, strategy=strategy, ante=1).value, abs=gains.std() / 250
    )


def test_threshold_plays_its_shares_exactly_and_best_hands_first():
    play = solve_push_fold(10, strategy="threshold(push=0.25, call=0.007)")
    assert play.exact
    assert (play.push_share, play.call_share) == pytest.approx((0.25, 0.007), abs=1e-9)
    assert {name: chance for name, chance in play.call.items() if chance} == pytest.approx(
        {"AA": 1, "KK": 0.007 * 1326 / 6 - 1}
    )


def test_threshold_in_games_with_more_choices():
    threshold = strategy_class("threshold")(push=0.5, call=0.1)
    assert decide(threshold, position("Kd9c", game="no-limit")) == 100
    assert decide(threshold, position("Kd9c", [6], game="no-limit")) == FOLD
    assert decide(threshold, position("7d2c", [CALL], game="no-limit")) == CALL
    assert decide(threshold, position("7d2c", [CALL, CALL, 2], game="limit", board="AsKsQs")) == CALL


def test_always_folding_loses_both_blinds():
    play = solve_push_fold(10, strategy="always-fold")
    figures = (play.value, play.best_reply_as_small_blind, play.best_reply_as_big_blind, play.exploitability)
    assert figures == pytest.approx((-0.5, 1, 0.5, 0.75))


def test_a_best_reply_uses_suits_against_a_strategy_that_does():
    class _RedAces(Strategy):
        def act(self, view):
            return CALL if set(view.cards) == {49, 50} else FOLD

    # Any hand that holds a red ace can push, and is never called. With this stack only black aces join them.
    blockers, called = 101, 1 / 1225
    assert equity("AsAc", "AhAd").hands[0].equity == 0.5
    expected = (blockers + (1 - called) - 0.5 * (1326 - blockers - 1)) / 1326
    assert solve_push_fold(10**6, strategy=_RedAces).best_reply_as_small_blind == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rule", "chance", "exact"),
    [
        (lambda draw: 0.3 < draw() < 0.301 and draw() < 0.5, 0.0005, True),
        (lambda draw: draw() ** 2 < 0.5, 0.5**0.5, True),
        (lambda draw: draw() + draw() < 0.5, 1 / 8, False),
    ],
    ids=["branches", "bisection", "sampling"],
)
def test_randomised_strategies_are_measured(rule, chance, exact):
    class _Coins(Strategy):
        def act(self, view):
            return CALL if view.rank <= 10 and rule(view.random) else FOLD

    play = solve_push_fold(10, strategy=_Coins)
    assert play.exact == exact
    found = [share for share in play.push.values() if share]
    assert found == pytest.approx([chance] * 10, abs=1e-9 if exact else 0.03)


def test_a_strategy_that_fails_is_named():
    class _Mute(Strategy):
        def act(self, view):
            pass

    with pytest.raises(StrategyError, match="mute answered None"):
        solve_push_fold(strategy=_Mute)


def test_the_command_prints_ranges_and_draws_them(cli, tmp_path):
    code, out, _ = cli("solve", "Push Fold", "--stack-bb", 10, "--plot", tmp_path / "ranges.svg")
    assert code == 0
    assert "pushes 58.3% of hands\n\nAA   AKs  AQs" in out
    assert "-0.045371" in out
    assert "calls with 37.4% of hands" in (tmp_path / "ranges.svg").read_text(encoding="utf-8")


def test_the_command_prints_json(cli):
    result = json.loads(cli("solve", "push-fold", "--strategy", "always-call", "--json").out)
    assert result["value"] == pytest.approx(0, abs=1e-9)
    assert result["exploitability"] > 0.1
    assert result["push"]["72o"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("limit", "cannot be solved"),
        ("stud", "Unknown game"),
        ("push-fold --stack-bb 0", "at least"),
        ("push-fold --stack-bb nan", "must be a number"),
        ("push-fold --stack-bb 1e9", "limit"),
        ("push-fold --small-blind 3", "above big_blind"),
        ("push-fold --stack-bb 7.3 --strategy rational", "whole chips"),
        ("push-fold --strategy treshold", "Did you mean 'threshold'"),
        ("push-fold --plot ranges.txt", ".png"),
    ],
)
def test_bad_input_is_named(cli, arguments, cause):
    code, out, err = cli("solve", *arguments.split())
    assert (code, out) == (2, "")
    assert cause in err
