import json
from itertools import combinations, product
from math import prod

import numpy as np
import pytest

from pokermodel import equity
from pokermodel.cards import equity_calculator, parse_cards
from pokermodel.cards.cards import card_text, cards_in
from pokermodel.cards.ranges import parse_ranges
from tests.peers import evaluate_cards


def by_brute_force(hands, board, dead=""):
    """Each hand's equity, win and tie, and the number of deals, from phevaluator."""
    board, dead = parse_cards(board), parse_cards(dead)
    shares, weights = [], []
    choices = [
        [
            (cards_in(int(mask)), weight)
            for mask, weight in zip(hand.masks, hand.weights[hand.weights > 0], strict=True)
        ]
        for hand in parse_ranges(hands)
    ]
    for deal in product(*choices):
        holes, odds = zip(*deal, strict=True)
        dealt = {*board, *dead, *(card for hole in holes for card in hole)}
        if len(dealt) == len(board) + len(dead) + 2 * len(holes):
            for rest in combinations({*range(52)} - dealt, 5 - len(board)):
                ranks = [evaluate_cards(*hole, *board, *rest) for hole in holes]
                shares.append([(rank == min(ranks)) / ranks.count(min(ranks)) for rank in ranks])
                weights.append(prod(odds))
    shares = np.array(shares)
    return np.average([shares, shares == 1, (shares > 0) & (shares < 1)], 1, weights).T, len(shares)


def test_aces_against_kings_of_the_same_suits():
    result = equity("AdAc", "KdKc")
    aces, kings = result.hands
    assert (result.exact, result.deals) == (True, 1_712_304)
    assert [round(share * result.deals) for share in (aces.win, aces.tie, kings.win)] == [
        1_410_336,
        9_308,
        292_660,
    ]


@pytest.mark.parametrize(
    ("hands", "board"),
    [
        (["AsKs", "QQ"], "Qs7s2d"),
        (["AKs", "JJ"], "2c7c9c"),
        (["random", "AdQc"], "3h4cJh9s9d"),
        (["AK", "AKs", "7h7d"], "As8s8d2c"),
        (["2c3d", "2d3c", "2h3s", "AA"], "4c5d6h"),
    ],
)
def test_exact_results_agree_with_brute_force(hands, board):
    expected, deals = by_brute_force(hands, board)
    result = equity(*hands, board=board)
    assert (result.exact, result.deals) == (True, deals)
    assert np.array([(hand.equity, hand.win, hand.tie) for hand in result.hands]) == pytest.approx(expected)


LOW_CARDS = "".join(rank + suit for rank in "23456789" for suit in "cdhs")


@pytest.mark.parametrize(
    ("hands", "board", "dead"),
    [
        (["QQ+:0.3,AKs", "AK:0.123456789,KK,7h6h"], "Kh8h2c3d", "As"),
        (["AsKs,AhKh:0.5", "QQ"], "2c7c9d", ""),
        (["AA,KQs:0.25", "AKs,KK:0.7"], "", LOW_CARDS + "TcTdJh"),
        (["AhKh", "QQ:0.5,JTs"], "", LOW_CARDS + "TsJs"),
        (["KK+:0.2,AQs", "AKs,7s7d:0.5", "QQ,AQs:0.9"], "Qs8s8d2c", "Kd3s"),
    ],
)
def test_weights_and_dead_cards_agree_with_brute_force(hands, board, dead):
    expected, deals = by_brute_force(hands, board, dead)
    result = equity(*hands, board=board, dead=dead)
    assert (result.exact, result.deals) == (True, deals)
    found = np.array([(hand.equity, hand.win, hand.tie) for hand in result.hands])
    assert found == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [("AhKh 22+,A2s+,KTo-K8o --board Qh7d2c", "50.09%"), ("AA QQ,77:0.5 --board Jh7d2c", "75.07%")],
)
def test_the_command_takes_ranges(cli, arguments, answer):
    out = cli("equity", *arguments.split()).out
    assert out.splitlines()[2].split()[1] == answer
    assert "Combos" in out and "Exact" in out


@pytest.mark.parametrize("board", ["Qh7d2c9h3s", "AsAd8c8h8s"])
def test_a_hand_against_a_range_agrees_with_eval7_on_the_river(board):
    eval7 = pytest.importorskip("eval7")
    text = "22+,A2s+,KTo-K8o"
    hand, shown = ([eval7.Card(card_text(card)) for card in parse_cards(cards)] for cards in ("AhKh", board))
    theirs = eval7.py_hand_vs_range_exact(hand, eval7.HandRange(text), shown)
    assert equity("AhKh", text, board=board).hands[0].equity == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("board", ["", "Qh7d2c"])
def test_a_hand_against_a_range_agrees_with_eval7s_sample(board):
    eval7 = pytest.importorskip("eval7")
    eval7.xorshift_rand.seed(1)
    text = "TT-77,ATs+,KJ+"
    hand, shown = ([eval7.Card(card_text(card)) for card in parse_cards(cards)] for cards in ("AhQs", board))
    theirs = eval7.py_hand_vs_range_monte_carlo(hand, eval7.HandRange(text), shown, 400_000)
    assert equity("AhQs", text, board=board).hands[0].equity == pytest.approx(theirs, abs=0.003)


def test_the_largest_heads_up_cases_are_exact():
    for board in ("", "2c7d9h"):
        result = equity("random", "random", board=board)
        assert result.exact
        assert [hand.equity for hand in result.hands] == pytest.approx([0.5, 0.5], abs=1e-12)


@pytest.mark.parametrize(
    ("hands", "dead"),
    [(["AK", "random", "AQs", "KQ"], ""), (["AA,76s:0.3", "A2+:0.2,KK+", "AT+,QQ:0.05,98s"], "AhQd")],
)
def test_sampling_is_unbiased_and_its_error_is_honest(monkeypatch, hands, dead):
    cards = {"board": "Ks7s2d9h", "dead": dead}  # Each range blocks the others.
    exact = equity(*hands, **cards)
    assert exact.exact
    truth = np.array([hand.equity for hand in exact.hands])
    monkeypatch.setattr(equity_calculator, "count_showdowns", lambda *_: None)
    results = [equity(*hands, **cards, samples=20_000, seed=seed).hands for seed in range(60)]
    errors = (np.array([[hand.equity for hand in result] for result in results]) - truth) / [
        [hand.stderr for hand in result] for result in results
    ]
    assert np.abs(errors.mean(axis=0)).max() < 0.4
    assert 0.8 < errors.std() < 1.2


def test_a_seed_is_reported_and_repeats_the_result():
    first = equity("AA", players=6, samples=1001)
    assert not first.exact
    assert equity("AA", players=6, samples=1001, seed=first.seed) == first


def test_nine_wide_ranges_share_the_pot_equally():
    result = equity(*["40%,AA:0.123456789"] * 9, samples=20_000, seed=1)
    assert all(abs(hand.equity - 1 / 9) < 4 * hand.stderr < 0.02 for hand in result.hands)


def test_a_range_of_all_hands_is_a_random_hand():
    result = equity("AA", "random", "100%", "random", samples=50_000, seed=1)
    assert all(abs(hand.equity - (1 - 0.639) / 3) < 4 * hand.stderr for hand in result.hands[1:])


def test_hands_that_barely_fit_the_deck_are_sampled():
    result = equity(*["AK"] * 4, *["QJ"] * 4, "22", samples=20_000, seed=1)
    assert sum(hand.equity for hand in result.hands) == pytest.approx(1)


def test_the_command_prints_json(cli):
    result = json.loads(cli("equity", "A♥", "10H", "vs", "kqO", "--board", "2h, 7h, Kc", "--json").out)
    assert result["exact"] is True
    assert [hand["hand"] for hand in result["hands"]] == ["AhTh", "KQo"]
    assert sum(hand["equity"] for hand in result["hands"]) == pytest.approx(1)


def test_the_command_prints_a_table(cli):
    assert "85.20%" in cli("equity", "AA").out
    sampled = cli("equity", "AA", "--players", 5, "--samples", 2000, "--seed", 7).out
    assert "Standard error" in sampled
    assert "against 4 random hands. Sampled from 2,000 deals, with seed 7." in sampled


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("AsKs AsQd", "As appears twice"),
        ("AsKs --board Ks7d2c", "Ks appears twice"),
        ("AsKs --board 7d2c", "3, 4 or 5 cards"),
        ("AsKsQs", "not one hand"),
        ("As", "not one hand"),
        ("AsKx", "'Kx'"),
        ("AAs", "write AA"),
        ("vs", "at least one hand"),
        ("AA AA AA", "cannot deal AA, AA, AA"),
        ("AA --board AsAdAh", "cannot deal AA with the board"),
        ("AA AA AK --players 9 --samples 1000", "cannot deal"),
        ("QQ+ 0%", "Player 2's range '0%' is empty"),
        ("JJ KK+ --board AsAdAh --dead KsKdKh", "cannot deal KK+ with the board AsAdAh and KsKdKh dead"),
        ("AsKs AsQs,AsJs", "cannot deal AsKs, (AsQs,AsJs)"),
        ("AsKs --dead As", "As appears twice"),
        ("AsKs --board 2c3c4c --dead 2c", "2c appears twice"),
        ("AsKs --dead Zz", "not a card"),
        (f"AA --players 9 --dead {LOW_CARDS}", "at most 29 cards can be dead"),
        ("AA --players 10", "at most 9"),
        ("AA --players 1", "at least 2"),
        ("AA KK QQ --players 2", "3 hands but 2 players"),
        ("AA --samples 99999999999", "limit"),
        ("AA --seed -1", "seed"),
    ],
)
def test_bad_input_is_named(cli, arguments, cause):
    code, out, err = cli("equity", *arguments.split())
    assert (code, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize(
    ("words", "players"),
    [(["QhQs,", "KhKd"], 3), (["QQ, KK, AA"], 2), (["QQ+,", "AK"], 2), (["QQ,", "KK"], 0)],
)
def test_a_list_that_may_be_a_range_or_several_players_is_refused(cli, words, players):
    code, out, err = cli("equity", "AsKs", "vs", *words, "--board", "2c3d7h8s9s", "--json")
    assert json.loads(out)["players"] == players if players else (code, "quote it" in err) == (2, True)
