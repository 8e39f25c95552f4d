"""`solve`, against figures from separate code and from OpenSpiel."""

import json

import pytest

from pokermodel import Game, match
from pokermodel.analysis import kuhn_exploitability, solve, solve_push_fold
from pokermodel.analysis.heads_up import chart_at, exploitability
from pokermodel.cards.cards import CLASS_NAMES, CLASS_SIZES
from pokermodel.strategies import CALL, FOLD, Strategy, raise_to


@pytest.mark.parametrize(
    ("strategy", "wanted"),
    [
        ("always-fold", 0.75),
        ("forgetful-random", 1.16250),
        ("bluffer", 1.24891),
        ("always-call", 1.52374),
        ("rational", 2.03595),
        ("wheel-spin-random", 3.26371),
    ],
)
def test_preflop_exploitability_and_its_leaks(strategy, wanted):
    found = solve("preflop", stack_bb=20, strategy=strategy)
    assert found.exact
    assert found.exploitability == pytest.approx(wanted, abs=6e-6)
    leaks = [found.leaks[name] for name in CLASS_NAMES]
    assert CLASS_SIZES @ leaks / 1326 == pytest.approx(found.exploitability)


def test_the_draws_of_the_pot_odds_players_are_followed_and_not_searched_for():
    assert exploitability("forgetful-random", stack_bb=15, quick=True).exact


def test_a_value_that_no_search_can_follow_is_played_out():
    class _Coins(Strategy):
        def act(self, view):
            return CALL if view.seat == 0 or view.random() + view.random() < 1 else FOLD

    found = solve("preflop", stack_bb=1, strategy=_Coins)
    assert not found.exact
    assert found.value == pytest.approx(-0.25, abs=4 * found.value_stderr)


def test_each_seat_at_fifty_big_blinds():
    found = solve("preflop", strategy="bluffer")
    assert (found.best_reply_first, found.best_reply_second) == pytest.approx((3.76158, 3.52047), abs=6e-6)


@pytest.mark.parametrize(
    ("strategy", "words"),
    [
        ("always-fold", "makes it fold in 100% of hands"),
        ("always-call", "call with fewer weak hands"),
        ("bluffer", "raise less"),
        ("rational", "gives its cards away"),
    ],
)
def test_the_advice_names_the_fault(strategy, words):
    assert words in solve("preflop", stack_bb=20, strategy=strategy).advice


class _Even(Strategy):
    games = ("leduc",)

    def act(self, view):
        actions = [FOLD] * (view.call > 0) + [CALL] + [raise_to(1)] * view.can_raise
        return actions[int(view.random() * len(actions))]


@pytest.mark.parametrize(
    ("strategy", "wanted"), [("always-call", 1.466667), ("always-raise", 2.366667), (_Even, 2.373611)]
)
def test_leduc_exploitability_is_open_spiel_s(strategy, wanted):
    assert solve("leduc", strategy=strategy).exploitability == pytest.approx(wanted, abs=1e-6)


def test_leduc_is_solved_to_the_tolerance():
    calls = []
    found = solve("leduc", tolerance=1e-4, progress=lambda *counts: calls.append(counts))
    assert 0 < found.exploitability <= 1e-4
    assert found.value == pytest.approx(-0.0856, abs=1e-4)
    assert calls and all(done <= expected for done, expected in calls)


def test_the_other_solved_games_agree_with_their_own_functions():
    assert solve("kuhn", deck=5, strategy="maximin").exploitability == pytest.approx(
        float(kuhn_exploitability("maximin", deck=5))
    )
    assert exploitability("threshold", "push-fold").exploitability == pytest.approx(
        solve_push_fold(strategy="threshold").exploitability
    )


def test_a_chart_gives_the_range_and_each_action_s_chances():
    chart = chart_at("threshold(push=0.25, call=0.007)", [6])
    assert (chart.reach["72o"], chart.chances[CALL]["AA"], chart.chances[FOLD]["QQ"]) == (1, 1, 1)
    after_limping = chart_at("equilibrium", [CALL, 7])
    assert after_limping.reach == pytest.approx(chart_at("equilibrium").chances[CALL])


def test_the_command(cli):
    code, out, _ = cli("solve", "preflop", "--strategy", "always-call")
    assert code == 0
    assert "3.929658" in out and "Its leak with each hand" in out and "call with fewer" in out
    assert "The small blind raises with" in cli("solve", "preflop", "--stack-bb", 10).out
    assert "The first player earns" in cli("solve", "leduc", "--strategy", "always-raise").out
    result = json.loads(cli("solve", "leduc", "--json").out)
    assert result["exact"] and result["exploitability"] <= 0.001
    assert result["value"] == pytest.approx(-0.0856, abs=0.001)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("no-limit", "cannot be solved"),
        ("preflop --strategy advanced --warm-up 2000000", "the limit is 1,000,000"),
        ("preflop --warm-up 10", "Name one with --strategy"),
        ("preflop --stack-bb 7.3", "whole chips"),
        ("preflop --stack-bb 0", "at least 1"),
        ("preflop --stack-bb 1e9", "limit"),
        ("preflop --tolerance 0.1", "--tolerance is not for preflop"),
        ("leduc --tolerance 0", "at least"),
        ("leduc --ante 2", "--ante is not for leduc"),
        ("leduc --strategy rational", "cannot play leduc"),
    ],
)
def test_bad_input_is_named(cli, arguments, cause):
    code, out, err = cli("solve", *arguments.split())
    assert (code, out) == (2, "")
    assert any(words in err for words in cause.split("|"))


def test_a_game_of_ones_own_has_open_spiel_s_value():
    big = Game("big-leduc", ranks=4, suits=2, board=(0, 1), bets=(2, 4), cap=2, ante=1)
    found = solve(big)
    assert found.value == pytest.approx(-0.102, abs=0.002) and found.exploitability < 0.001


@pytest.mark.parametrize("board", [(0, 0), (0, 0, 1), (0, 1, 1)])
def test_in_a_game_of_ones_own_a_best_reply_wins_what_was_computed(board):
    game = Game("odd", ranks=3, suits=2, board=board, bets=(1, 2, 3)[: len(board)], ante=2)
    assert solve(game, strategy="equilibrium").exploitability < 0.001
    found = solve(game, strategy="wheel-spin-random")
    players = "best-reply(to=wheel-spin-random)", "wheel-spin-random"
    won = match(*players, game=game, hands=100_000, seed=1).players.iloc[0]
    assert won["bb_per_hand"] == pytest.approx(found.exploitability, abs=4 * won["stderr"])
