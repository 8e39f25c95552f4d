import json
from contextlib import suppress
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from phevaluator import evaluate_cards

from pokermodel import InputError, equity
from pokermodel.cards import equity_calculator, parse_cards
from pokermodel.cards.cards import cards_in
from pokermodel.cards.ranges import parse_ranges


def by_brute_force(hands, board):
    """Each hand's equity, win and tie, and the number of deals, from phevaluator."""
    board = parse_cards(board)
    shares = []
    for holes in product(*([cards_in(int(mask)) for mask in hand.masks] for hand in parse_ranges(hands))):
        dealt = {*board, *(card for hole in holes for card in hole)}
        if len(dealt) == len(board) + 2 * len(holes):
            for rest in combinations({*range(52)} - dealt, 5 - len(board)):
                ranks = [evaluate_cards(*hole, *board, *rest) for hole in holes]
                shares.append([(rank == min(ranks)) / ranks.count(min(ranks)) for rank in ranks])
    shares = np.array(shares)
    return np.mean([shares, shares == 1, (shares > 0) & (shares < 1)], axis=1).T, len(shares)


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


def test_the_largest_heads_up_cases_are_exact():
    for board in ("", "2c7d9h"):
        result = equity("random", "random", board=board)
        assert result.exact
        assert [hand.equity for hand in result.hands] == pytest.approx([0.5, 0.5], abs=1e-12)


def test_sampling_is_unbiased_and_its_error_is_honest(monkeypatch):
    hands, board = ["AK", "random", "AQs", "KQ"], "Ks7s2d9h"  # Each class blocks the others.
    truth = np.array([hand.equity for hand in equity(*hands, board=board).hands])
    monkeypatch.setattr(equity_calculator, "count_showdowns", lambda *_: None)
    results = [equity(*hands, board=board, samples=20_000, seed=seed).hands for seed in range(60)]
    errors = (np.array([[hand.equity for hand in result] for result in results]) - truth) / [
        [hand.stderr for hand in result] for result in results
    ]
    assert np.abs(errors.mean(axis=0)).max() < 0.4
    assert 0.8 < errors.std() < 1.2


def test_a_seed_is_reported_and_repeats_the_result():
    first = equity("AA", players=6, samples=1001)
    assert not first.exact
    assert equity("AA", players=6, samples=1001, seed=first.seed) == first


def test_hands_that_barely_fit_the_deck_are_sampled():
    result = equity(*["AK"] * 4, *["QJ"] * 4, "22", samples=20_000, seed=1)
    assert sum(hand.equity for hand in result.hands) == pytest.approx(1)


@given(st.lists(st.text("AKT102shdo♥, ", max_size=5), max_size=3))
def test_any_text_gives_hands_or_a_clear_error(texts):
    with suppress(InputError):
        assert all(len(hand.masks) for hand in parse_ranges(texts))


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
