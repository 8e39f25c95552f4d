"""The hand types, the card tables, and inference."""

from collections import Counter
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel.cards.cards import card_text, mask_of, parse_cards
from pokermodel.cards.stored_tables import load_tables
from pokermodel.strategies import CALL
from pokermodel.strategies.bots.bayesian.network import (
    AFTER_CALL,
    AFTER_RAISE,
    CALLS,
    DEALS,
    LOSE,
    OPENING,
    RAISES,
    TYPE_NAMES,
    UNSEEN,
    WIN,
    Tables,
    board_look,
    count_deals,
    hand_type,
    load_network,
)
from pokermodel.studies.bayesian_player import by_tenths, calibration_error, forecasts
from tests.strategies.bots.bayesian.seated import TO_FLOP, habits_of, limit, player


def cards(text):
    return mask_of(parse_cards(text))


def test_there_is_a_hand_of_each_of_the_seventeen_types():
    hands = ["9s2d", "TsJd", "Qs2d", "KsQd", "As2d7h8c9c", "9s9d", "TsTdAhKh2c", "QsQd", "KsKd", "AsAd"]
    hands += ["2s2d3h3c4s4d9h", "2s2d2h3c9s", "As2d3h4c5s", "2s4s6s8sTsTdTh", "2s2d2h3c3s", "2s2d2h2c3s"]
    assert [hand_type(cards(hand)) for hand in [*hands, "As2s3s4s5s"]] == list(range(17))
    assert len(TYPE_NAMES) == 17


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 51), min_size=5, max_size=7, unique=True))
def test_types_agree_with_phevaluator(hand):
    rank = pytest.importorskip("phevaluator").evaluate_cards(*map(card_text, hand))
    category = sum(rank <= worst for worst in (6185, 3325, 2467, 1609, 1599, 322, 166, 10))
    held = Counter(card_text(card)[0] for card in hand)
    telling = max(held, key=lambda rank: (held[rank], "23456789TJQKA".index(rank)))
    band = {"T": 1, "J": 1, "Q": 2, "K": 3, "A": 4}.get(telling, 0)
    assert hand_type(mask_of(hand)) == (5 * category + band if category < 2 else 8 + category)


@pytest.mark.parametrize(
    ("board", "paired", "suited", "connected"),
    [
        ("", 0, 0, 0),
        ("Ks8d2c", 0, 0, 0),
        ("KsKd2c", 1, 0, 0),
        ("KsKdKc", 2, 0, 0),
        ("As2s5s", 0, 1, 1),
        ("9h8h7h6h6c", 1, 2, 2),
    ],
)
def test_the_look_of_a_board(board, paired, suited, connected):
    assert board_look(cards(board)) == 9 * paired + 3 * suited + connected


def test_the_stored_counts_match_the_known_frequencies_of_hands():
    finals = load_tables("bayesian")["finals"]
    by_type = finals[0].sum(axis=(0, 2, 3))
    seven_cards = [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584]
    expected = np.array(seven_cards) * DEALS / comb(52, 7)
    found = np.array([by_type[:5].sum(), by_type[5:10].sum(), *by_type[10:]])
    assert (abs(found - expected) < 4 * np.sqrt(expected)).all()
    aces = finals[0, TYPE_NAMES.index("pair of aces")]
    assert aces[..., WIN].sum() / aces.sum() == pytest.approx(0.8493, abs=0.004)
    assert finals[0, ..., WIN].sum() == pytest.approx(finals[0, ..., LOSE].sum(), rel=0.002)


def test_the_script_makes_the_stored_counts():
    stored, deals = load_tables("bayesian"), 50_000
    for name, counts in zip(stored, count_deals(deals, np.random.default_rng(5)), strict=True):
        expected = stored[name] * (deals / DEALS)
        assert (abs(counts - expected) < 5 * np.sqrt(expected) + 4).all()


def enumerate_joint(tables, habits, street, held, look, actions):
    """Every state of (our final, their final, their current on each street), weighed by the evidence."""
    tally = habits["shown"]
    tilted = tables["prior"]["cells"] * ((tally["seen"] + 4) / (tally["expected"] + 4))[:, :, None]
    counts = 4 * tilted / tilted.sum(axis=-1, keepdims=True) + tally["by_type"]["cells"]
    action_table = counts / counts.sum(axis=-1, keepdims=True)
    now = tables["cards"][street, held]
    joint = now["our_final"][:, None] * now["their_final"]
    for past in range(street + 1):
        factor = tables["cards"][past, held if past == street else UNSEEN]["their_current"].copy()
        for cue, action in actions[past]:
            factor *= action_table[past, cue, :, action]
        joint = joint[..., None] * factor.reshape(17, *[1] * past, 17)
    joint *= now["look"][look]
    return joint / joint.sum(), now


@pytest.mark.parametrize("linked", [True, False])
@pytest.mark.parametrize(
    ("hole", "moves", "board", "theirs"),
    [
        ("Kd7c", [], "", [[]]),
        ("QsQh", [4], "", [[(OPENING, RAISES)]]),
        ("Ah8h", [*TO_FLOP, 2, 4], "8s8d2h", [[(OPENING, CALLS)], [(AFTER_RAISE, RAISES)]]),
        (
            "Js9s",
            [CALL, 4, CALL, CALL, CALL, 4, 8, 12],
            "Ts8s3dJh",
            [[(AFTER_CALL, RAISES)], [(OPENING, CALLS)], [(OPENING, RAISES), (AFTER_RAISE, RAISES)]],
        ),
    ],
)
def test_beliefs_equal_enumeration_of_the_joint(hole, moves, board, theirs, linked):
    random = np.random.default_rng(1)
    habits = habits_of(random.integers(0, 9, (4, 3, 17, 3)))
    habits["shown"]["seen"], habits["shown"]["expected"] = random.integers(0, 50, (2, 4, 3, 3))
    bot, view = player(habits=habits, bluffing="off", linked=linked), limit(hole, moves, board)
    said = bot.explain(view, bot.act(view))

    tables = np.frombuffer(load_network(linked=linked), np.dtype(Tables))[0]
    held, look = hand_type(cards(hole + board)), board_look(cards(board))
    joint, now = enumerate_joint(tables, habits, view.street, held, look, theirs)
    by_finals_and_current = joint.reshape(17, 17, -1, 17).sum(axis=2)
    finals, current = by_finals_and_current.sum(axis=2), by_finals_and_current.sum(axis=(0, 1))
    assert list(said.beliefs) == list(TYPE_NAMES)
    assert list(said.beliefs.values()) == pytest.approx(current, abs=1e-12)
    assert said.numbers["P(win)"] == pytest.approx((finals * now["win"]).sum(), abs=1e-12)
    assert said.numbers["P(draw)"] == pytest.approx((finals * now["draw"]).sum(), abs=1e-12)
    shares = np.einsum("abc,ab->c", by_finals_and_current, now["win"] + now["draw"] / 2) / current
    assert list(bot.network.share) == pytest.approx(shares, abs=1e-9)


@pytest.mark.parametrize("seats", [2, 3, 6, 9])
def test_networks_combine_to_about_the_true_equity(seats):
    bot, view = player(), limit("AsAh", stacks=(100,) * seats)
    bot.act(view)
    assert bot.perceived_equity == pytest.approx(view.equity, abs=0.05)


def test_a_long_raising_war_leaves_its_beliefs_whole():
    habits = habits_of([0, 1e9, 0])
    bot, view = player(habits=habits), limit("AsAh", range(4, 304, 2), game="no-limit", stacks=(999, 999))
    assert sum(bot.explain(view, bot.act(view)).beliefs.values()) == pytest.approx(1)


def test_its_chances_are_calibrated_against_showdowns():
    rows = forecasts("bayesian(bluffing=off)", "always-call", 12_000, seed=3)
    assert rows["street"].nunique() == 4
    for _, street in rows.groupby("street"):
        assert calibration_error(street) < 0.03
    tenths = by_tenths(rows).query("decisions > 500")
    assert len(tenths) >= 8
    assert (tenths["forecast"] - tenths["result"]).abs().max() < 0.05
