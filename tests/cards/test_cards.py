from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel import InputError
from pokermodel.cards import card_text, parse_cards
from pokermodel.cards.cards import (
    CLASS_NAMES,
    CLASS_SIZES,
    card_count,
    cards_in,
    cards_text,
    hand_class,
    mask_of,
)


def test_cards_are_numbered_by_rank_then_suit():
    assert [card_text(card) for card in (0, 1, 2, 3, 4, 51)] == ["2c", "2d", "2h", "2s", "3c", "As"]


@pytest.mark.parametrize(
    "text",
    [
        "AhTs",
        "AH TS",
        "ah,10s",
        " Ah, 10S ",
        "A♥10♠",
        "A♥\ufe0f T♠\ufe0f",
        "A♡\u00a0T♤",
        "[Ah Ts]",
        "A h\tT s",
    ],
)
def test_cards_are_read_as_people_type_them(text):
    assert cards_text(parse_cards(text)) == "AhTs"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("As as", "As appears twice"),
        ("AsKx", "'Kx'"),
        ("AsK", "'K'"),
        ("1s", "'1s'"),
        ("1 0s", "not a card"),
        (51, "not 51"),
    ],
)
def test_bad_cards_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_cards(text)


@given(st.lists(st.integers(0, 51), unique=True))
def test_text_and_masks_keep_the_cards(cards):
    assert list(parse_cards(cards_text(cards))) == cards
    assert cards_in(mask_of(cards)) == sorted(cards, reverse=True)
    assert card_count(mask_of(cards)) == len(cards)


@pytest.mark.parametrize(("text", "name"), [("AsAd", "AA"), ("KhAh", "AKs"), ("2c7d", "72o"), ("2c2d", "22")])
def test_classes_have_their_usual_names(text, name):
    first, second = parse_cards(text)
    assert CLASS_NAMES[hand_class(first, second)] == CLASS_NAMES[hand_class(second, first)] == name


def test_classes_cover_all_holdings():
    assert Counter(CLASS_SIZES.tolist()) == {6: 13, 4: 78, 12: 78}
