import math
import statistics
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pokermodel import InputError, StrategyError, league, match
from pokermodel._compile import Span, Struct
from pokermodel.cards.cards import mask_of
from pokermodel.cards.evaluator import evaluate
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.match import play_matches
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.game.rules import GAMES, HOLDEM
from pokermodel.strategies import CALL, FOLD, Strategy, raise_to


class Seen(Struct):
    hands: int


class _Timid(Strategy):
    """Folds until it has watched ten hands, and then raises."""

    name = "match-test-timid"
    memory: Span[Seen]

    def act(self, view):
        return FOLD if self.memory[0].hands < 10 else raise_to(view.min_raise)

    def observe(self, view):
        self.memory[0].hands += 1


def records(result, session=0):
    return list(result.records(session=session))


def gains(hands):
    """Chips, by hand and player."""
    return np.array([[p.gain for p in sorted(hand.players, key=lambda p: p.agent)] for hand in hands])


def test_rational_beats_bluffer_by_the_published_figure():
    result = match("rational", "bluffer", hands=4_000_000, seed=1)
    rational = result.players.loc["rational"]
    assert rational["bb_per_hand"] == pytest.approx(3.15, abs=0.02 + 2 * rational["stderr"])
    assert rational["wins"] / result.hands == pytest.approx(0.33, abs=0.005)


@pytest.mark.parametrize(("game", "seats"), [("preflop", 2), ("limit", 3), ("no-limit", 9), ("push-fold", 2)])
def test_self_play_scores_exactly_zero_on_duplicate_deals(game, seats):
    players = match(["forgetful-random"] * seats, game=game, hands=900, seed=1).players
    assert (players[["chips", "stderr", "low", "high"]] == 0).all(axis=None)
    assert players["wins"].nunique() == 1 and players["wins"].iloc[0] > 0


@pytest.mark.parametrize(
    ("players", "options"),
    [
        (["rational", "rational"], {"duplicate": False}),
        (["rational", "bluffer"], {}),
        (["rational", "bluffer", "always-call"], {}),
    ],
)
def test_intervals_cover_the_truth_95_times_in_100(players, options):
    truth = 0
    if players[0] != players[1]:
        truth = match(players, hands=1_000_000, seed=0, **options).players["bb_per_hand"].iloc[0]
    plan = plan_match(players, {}, hands=1200, **options)
    results = play_matches([replace(plan, seed=seed) for seed in range(1, 401)], workers=1)
    covered = np.mean([r.players["low"].iloc[0] <= truth <= r.players["high"].iloc[0] for r in results])
    assert 0.92 <= covered <= 0.98


@settings(max_examples=15)
@given(
    game=st.sampled_from(["preflop", "limit", "no-limit"]),
    players=st.lists(st.sampled_from(["rational", "bluffer", "always-call"]), min_size=2, max_size=5),
    duplicate=st.booleans(),
    seed=st.integers(0, 999),
)
def test_figures_agree_with_the_hands_written_down(game, players, duplicate, seed):
    result = match(players, game=game, hands=12, sessions=2, duplicate=duplicate, seed=seed, workers=1)
    hands = records(result) + records(result, 1)
    table, seats = result.players, len(players)
    rotations = gains(hands).reshape(-1, seats, seats).mean(axis=1) / 2
    assert table["chips"].tolist() == gains(hands).sum(axis=0).tolist()
    assert table["stderr"].to_numpy() == pytest.approx(stats.sem(rotations), abs=1e-9)
    assert table["showdowns"].sum() == sum(player.showed for hand in hands for player in hand.players)
    assert table["wins"].sum() == sum(map(won_alone, hands))
    assert result.running.tail(seats)["high"].to_numpy() == pytest.approx(table["high"] * result.hands)


def won_alone(hand):
    shown = sorted(evaluate(mask_of(p.cards + hand.board)) for p in hand.players if p.showed)
    return not shown or shown[-1] > shown[-2]


def test_duplicate_deals_give_every_player_every_seats_cards():
    hands = records(match("rational", "bluffer", "always-call", hands=60, seed=1))
    for first in range(0, 60, 3):
        held = {(p.agent, p.cards) for hand in hands[first : first + 3] for p in hand.players}
        assert held == {(agent, p.cards) for agent in range(3) for p in hands[first].players}
    assert len({tuple(p.agent for p in hand.players) for hand in hands}) == 6
    fresh = records(match("rational", "bluffer", hands=10, duplicate=False, seed=1))
    assert len({hand.players[0].cards for hand in fresh}) == 10


def test_ties_in_a_checked_down_game_are_as_common_as_known():
    """Two random hold'em hands tie 4.07% of the time."""
    players = match("always-call", "always-call", hands=400_000, duplicate=False, seed=1).players
    assert players["ties"].iloc[0] / 400_000 == pytest.approx(0.0407, abs=0.001)
    assert players["wins"].tolist() == players["losses"].tolist()[::-1]


@pytest.mark.parametrize("game", GAMES)
def test_a_folder_loses_its_forced_bets_with_no_error(game):
    folder = match("always-fold", "always-raise", game=game, hands=100, sessions=3).players.iloc[0]
    assert (folder["bb_per_hand"], folder["stderr"]) == (-0.75 if game in HOLDEM else -1, 0)
    assert (folder["losses"], folder["sessions_won"], folder["deviation"]) == (300, 0, 0)
    assert np.isnan(folder["t"])


def test_stakes_reach_the_table():
    def chips(**stakes):
        return match("always-raise", "always-raise", hands=2, seed=1, **stakes).players["chips"].sum()

    assert chips(rake=0.5) == -200
    assert chips(rake=0.5, buy_in_bb=10, big_blind=4) == -80
    assert chips(rake=0.5, buy_in_bb=None, stack=300) == -600
    assert chips(rake=0.5, game="limit", small_bet=2, big_bet=10, cap=2, ante=1) == -2 * (1 + 8 + 40)


def test_sessions_give_the_ordinary_t_whatever_the_workers():
    one, two = (match("rational", "bluffer", hands=300, sessions=150, seed=2, workers=n) for n in (1, 2))
    pd.testing.assert_frame_equal(one.players, two.players, check_exact=True)
    pd.testing.assert_frame_equal(one.running, two.running, check_exact=True)
    rates, row = one.sessions["rational"], one.players.loc["rational"]
    assert row["t"] == pytest.approx(stats.ttest_1samp(rates, 0).statistic)
    assert (row["sessions_won"], row["deviation"]) == ((rates > 0).sum(), pytest.approx(rates.std()))


def test_warm_up_teaches_without_counting_and_sessions_forget():
    def chips(**options):
        return match(_Timid, "always-fold", hands=20, duplicate=False, **options).players["chips"].iloc[0]

    assert (chips(), chips(warm_up=10), chips(sessions=3)) == (15, 30, 45)


def test_plain_python_and_compiled_loops_agree():
    plan = plan_match(["rational", "bluffer", "always-call"], {"game": "no-limit", "seed": 1}, hands=60)
    assert Dealer(plan).play(0).tolist() == Dealer(plan, compiled=False).play(0).tolist()


def test_a_stretch_of_hands_is_dealt_again():
    result = match(_Timid, "rational", "bluffer", hands=30, warm_up=4, seed=1)
    stretch = [(hand.players, hand.decisions) for hand in result.records(4, 11)]
    assert stretch == [(hand.players, hand.decisions) for hand in records(result)[4:11]]


def test_the_largest_stakes_are_summed_exactly_or_refused():
    stakes = {"small_blind": 10**11 - 1, "big_blind": 10**11, "stack": 10**12}
    players = match("always-raise", "always-fold", hands=100_000, **stakes).players
    assert (players["chips"].iloc[0], players["stderr"].iloc[0]) == (50_000 * (2 * 10**11 - 1), 0)
    with pytest.raises(InputError, match="Lower the stakes"):
        match("always-raise", "always-fold", hands=10**7, **stakes)


@pytest.mark.parametrize("sessions", [1, 4])
def test_a_huge_match_takes_little_memory_and_can_be_interrupted(sessions):
    def interrupt(done, total):
        if done > 500_000:
            raise KeyboardInterrupt

    match("rational", "bluffer", hands=2)
    tracemalloc.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            match("rational", "bluffer", hands=10**11, sessions=sessions, workers=2, progress=interrupt)
        assert tracemalloc.get_traced_memory()[1] < 5 * 2**20
    finally:
        tracemalloc.stop()


def test_a_failing_strategy_is_named():
    class _Broken(Strategy):
        name = "match-test-broken"

        def act(self, view):
            return CALL // 0

    with pytest.raises(StrategyError, match="match-test-broken failed: ZeroDivisionError"):
        match(_Broken, "rational", sessions=2)


def test_a_league_is_its_matches():
    result = league("always-fold", "bluffer", "rational", "rational", hands=20_000, seed=1)
    assert set(result.players.index[:2]) == {"rational", "rational #2"}
    assert result.players["place"].tolist()[:3] == [1, 1, 3]
    assert result.players.loc["rational", ["won", "drawn", "lost"]].tolist() == [2, 1, 0]
    assert np.nan_to_num(result.payoffs + result.payoffs.T).max() == 0
    again = match("bluffer", "rational", hands=20_000, seed=result.matches["bluffer", "rational"].seed)
    assert again.players.loc["bluffer", "bb_per_hand"] == result.payoffs.loc["bluffer", "rational"]
    assert len({pair.seed for pair in result.matches.values()}) == 6


def test_under_a_rake_a_match_has_a_loser_only_if_it_has_a_winner():
    result = league("always-call", "always-call", "always-fold", rake=0.9, hands=2000, seed=1)
    assert (result.payoffs.iloc[0, 1] < 0) and (result.payoffs.iloc[1, 0] < 0)
    assert result.players["won"].sum() == result.players["lost"].sum()
    assert result.players.loc["always-call", "drawn"] == 1
    assert {row["name"] for row in result.to_dict()["players"]} == set(result.payoffs.index)


def test_the_deviation_of_a_hand_and_the_hands_to_lead_come_from_single_hands():
    result = match("rational", "wheel-spin-random", hands=1000, rake=0.02, seed=1)
    gains = [p.gain / 2 for hand in result.records() for p in hand.players if p.strategy == "rational"]
    best, worst = result.players.to_dict("records")
    assert best["hand_deviation"] == pytest.approx(statistics.stdev(gains))
    assert best["hands_to_lead"] == math.ceil((1.645 * statistics.stdev(gains) / statistics.mean(gains)) ** 2)
    assert math.isnan(worst["hands_to_lead"]) and result.raked == sum(hand.rake for hand in result.records())
    assert "Nobody is shown to win" in repr(match("rational", "rational", hands=100, seed=1))
