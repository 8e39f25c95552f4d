from itertools import combinations

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pokermodel import InputError
from pokermodel._compile import compiled
from pokermodel.cards import Category, category, evaluate_hands, evaluator, parse_cards
from pokermodel.cards.cards import every_set, mask_of
from pokermodel.cards.evaluator import evaluate
from pokermodel.cards.stored_tables import load_tables
from pokermodel.cards.strength import strength_counts
from pokermodel.strategies.bots.hand_odds import standing
from tests.peers import evaluate_cards

COUNTS = {
    Category.STRAIGHT_FLUSH: {5: 40, 7: 41_584},
    Category.FOUR_OF_A_KIND: {5: 624, 7: 224_848},
    Category.FULL_HOUSE: {5: 3_744, 7: 3_473_184},
    Category.FLUSH: {5: 5_108, 7: 4_047_644},
    Category.STRAIGHT: {5: 10_200, 7: 6_180_020},
    Category.THREE_OF_A_KIND: {5: 54_912, 7: 6_461_620},
    Category.TWO_PAIR: {5: 123_552, 7: 31_433_400},
    Category.PAIR: {5: 1_098_240, 7: 58_627_800},
    Category.HIGH_CARD: {5: 1_302_540, 7: 23_294_460},
}


def mask(text):
    return mask_of(parse_cards(text))


@compiled
def count_values(lows, highs):
    """Count the hands made of a low set and a high set wholly above it. `highs` falls by lowest bit."""
    counts = np.zeros(7463, np.int64)
    for low in lows:
        for high in highs:
            if high & -high < low + 1:
                break
            counts[evaluate(low + high)] += 1
    return counts


@pytest.mark.parametrize(("size", "distinct"), [(5, 7462), (7, 4824)])
def test_every_hand_falls_into_the_published_counts(size, distinct):
    highs = every_set(3)
    counts = count_values(every_set(size - 3), highs[np.argsort(-(highs & -highs))])
    found = dict.fromkeys(Category, 0)
    for value in range(1, 7463):
        found[category(value)] += counts[value]
    assert found == {kind: by_size[size] for kind, by_size in COUNTS.items()}
    assert np.count_nonzero(counts) == distinct


@pytest.mark.parametrize("size", [5, 6, 7])
@pytest.mark.parametrize(
    "deck", [range(52), range(28, 52), range(0, 52, 2)], ids=["all", "high", "two suits"]
)
def test_values_are_phevaluators_ranks_reversed(size, deck):
    hands = np.random.default_rng(size).permuted(np.tile(deck, (6000, 1)), axis=1)[:, :size]
    expected = [7463 - evaluate_cards(*hand) for hand in hands.tolist()]
    assert evaluate_hands(hands).tolist() == expected
    assert [evaluate(mask_of(hand)) for hand in hands[:300].tolist()] == expected[:300]


def test_showdowns_that_other_engines_got_wrong():
    def values(board, *holes):
        return [evaluate(mask(board + hole)) for hole in holes]

    kings, wheel, six_high = values("2c3d4hKs9c", "KdKh", "Ad5s", "6d5h")
    assert kings < wheel < six_high
    assert len(set(values("AcAdKhQs9c", "7d2h", "4d3h"))) == 1
    nines, ace = values("QcQd6h6s3c", "9d9h", "Ad2h")
    assert nines > ace


def test_the_stored_tables_are_what_the_builder_makes():
    np.testing.assert_equal(load_tables("evaluator"), evaluator.build())


@pytest.mark.parametrize(
    ("hands", "cause"),
    [
        ([[0, 1, 2, 3, 4], [0, 1, 2, 3, 3]], "Row 1"),
        ([[0, 1, 2, 3, 52]], "Row 0"),
        ([[0, 1, 2, 3, 68]], "Row 0"),
        ([[0, 1, 2, 3, -20]], "Row 0"),
        ([[0, 1, 2, 3]], "five to seven"),
        ([0, 1, 2, 3, 4], "five to seven"),
        ([[0, 1, 2, 3, 4.5]], "whole numbers"),
        ([[0, 1, 2, 3, 4], [0]], "same number"),
    ],
)
def test_an_array_is_checked(hands, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_hands(hands)


def test_the_published_hand_strength():
    assert strength_counts(mask("AdQc"), mask("3h4cJh")) == (628, 9, 444)
    assert standing(*parse_cards("AdQc"), mask("3h4cJh")) == 632.5 / 1081


def deals(deck):
    return st.lists(st.sampled_from(deck), min_size=5, max_size=7, unique=True)


@given(deals(range(52)) | deals(range(0, 52, 2)) | deals([*range(3, 52, 4), 0, 1, 2]))
@example(list(parse_cards("2c2d AsKsQsJsTs")))
@example(list(parse_cards("2s3d 5s6s7s8s8d")))
def test_strength_agrees_with_trying_every_holding(cards):
    own, board = evaluate_cards(*cards), cards[2:]
    others = np.array([evaluate_cards(*board, *pair) for pair in combinations({*range(52)} - {*cards}, 2)])
    expected = ((others > own).sum(), (others == own).sum(), (others < own).sum())
    assert strength_counts(mask_of(cards[:2]), mask_of(board)) == expected


def test_a_large_array_gives_the_same_values_and_the_first_bad_row():
    decks = np.random.default_rng(0).permuted(np.tile(np.arange(52, dtype=np.uint8), (1001, 1)), axis=1)
    hands = np.tile(decks[:, :7], (700, 1))
    assert np.array_equal(evaluate_hands(hands), np.tile(evaluate_hands(decks[:, :7]), 700))
    for row in (700_699, 466_000, 233_566, 3):
        hands[row, 6] = hands[row, 0]
        with pytest.raises(InputError, match=f"Row {row},"):
            evaluate_hands(hands)
