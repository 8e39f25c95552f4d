import numpy as np
import pytest

from pokermodel.cards import equity, parse_cards
from pokermodel.cards.cards import CLASS_NAMES, CLASS_SIZES, FULL_DECK, every_set
from pokermodel.cards.preflop import (
    CLASS_EQUITY,
    CLASS_STDERR,
    MATCHUP_EQUITY,
    MATCHUP_PAIRS,
    equity_of_rank,
    hand_rank,
    preflop_equity,
    rank_name,
)
from pokermodel.cards.ranges import parse_ranges
from pokermodel.cards.showdowns import _count

AGAINST_ONE = {
    "AsAd": 0.852037,
    "KsKd": 0.823957,
    "AsKs": 0.670446,
    "AsKd": 0.653201,
    "2s2d": 0.503340,
    "Js5s": 0.499868,
    "7s2d": 0.345836,
    "3s2d": 0.323032,
}


@pytest.mark.parametrize(("hand", "published"), AGAINST_ONE.items())
def test_heads_up_equities_are_the_published_ones(hand, published):
    assert preflop_equity(*parse_cards(hand), 2) == pytest.approx(published, abs=5e-7)
    assert equity(hand).hands[0].equity == pytest.approx(published, abs=5e-7)


def test_aces_at_fuller_tables_match_within_both_errors():
    published = [0.8520, 0.7342, 0.6383, 0.5587, 0.4920, 0.4354, 0.3873, 0.3461]
    for players, value in enumerate(published, 2):
        tolerance = 0.0002 + 3 * CLASS_STDERR[players, 0]
        assert equity_of_rank(1, players) == pytest.approx(value, abs=tolerance)


def test_the_average_hand_gets_an_equal_share():
    averages = np.average(CLASS_EQUITY[2:], axis=1, weights=CLASS_SIZES)
    assert averages == pytest.approx(1 / np.arange(2, 10), abs=1e-4)
    assert 0 < CLASS_STDERR[3:].min() < CLASS_STDERR.max() < 0.0002


@pytest.mark.parametrize(("name", "players"), [("76s", 3), ("K9o", 6), ("33", 9)])
def test_stored_multiway_equities_agree_with_plain_sampling(name, players):
    (fresh,) = equity(name, players=players, samples=500_000, seed=1).hands
    assert CLASS_EQUITY[players, CLASS_NAMES.index(name)] == pytest.approx(fresh.equity, abs=4 * fresh.stderr)


@pytest.mark.parametrize(("name", "hand", "other"), [("AKo", "AsKd", "AQs"), ("76s", "7h6h", "77")])
def test_stored_matchups_agree_with_dealing_every_board(name, hand, other):
    mine, theirs = parse_ranges([hand, other])
    boards = every_set(5, FULL_DECK - mine.known)
    tally, even = np.zeros((2, 3)), np.ones_like(theirs.masks)
    _count(boards, np.ones_like(boards), mine.masks[None], np.ones(1), theirs.masks, even, tally)
    (losses, wins, ties), deals = tally[0], tally[0].sum()

    cell = CLASS_NAMES.index(name), CLASS_NAMES.index(other)
    assert MATCHUP_EQUITY[cell] == pytest.approx((wins + ties / 2) / deals, abs=1e-12)
    assert MATCHUP_PAIRS[cell] * 1_712_304 == deals * CLASS_SIZES[cell[0]]
    result = equity(hand, other)
    assert (result.deals, result.hands[0].win, result.hands[1].win) == (deals, wins / deals, losses / deals)


def test_ranks_follow_heads_up_equity():
    assert [rank_name(rank) for rank in (1, 2, 8, 169)] == ["AA", "KK", "AKs", "32o"]
    assert hand_rank(*parse_cards("KhAh")) == 8
    assert (np.diff([equity_of_rank(rank, 2) for rank in range(1, 170)]) < 0).all()
