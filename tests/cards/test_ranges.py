"""Reading and writing ranges."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel import InputError
from pokermodel.cards.cards import CLASS_NAMES, mask_of, parse_cards
from pokermodel.cards.ranges import EMPTY, parse_range, parse_ranges, split_hands

PIECES = [*"AKT972sohd+-:%,;. 01♥[", "vs", "random", "AA", "AKs", "As", "Kd", "0.5", "10", "\u2013", "²"]
LINES = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=12)


@pytest.mark.parametrize(
    ("text", "same", "combos"),
    [
        ("QQ+", "QQ,KK,AA", 18),
        ("TT-77", "77 88 99 1010", 24),
        ("77 \u2013 tt", "TT-77", 24),
        ("a10S+", "ATs,AJs,AQs,AKs", 16),
        ("KTo-K8o", "KTo, K9o, K8o", 36),
        ("KJ+", "KJs,KJo,KQ", 32),
        ("T9s-76s", "T9s,98s,87s,76s", 16),
        ("AK,AKs,AsKs", "AK", 16),
        ("77+,88+:0,KK: 50%", "77,KK:.5", 9),
        ("A♠ K♦:0.10, 22", "22,KdAs:0.1", 6.1),
        ("1%", "KK+", 12),
        ("0.01%", "AA", 6),
        ("1%-2%", "5%:0,QQ-JJ", 12),
        ("100%", "random", 1326),
    ],
)
def test_what_the_notation_means(text, same, combos):
    assert (parse_range(text).weights == parse_range(same).weights).all()
    assert parse_range(text).combos() == combos


def test_a_share_is_within_half_a_class_of_its_size():
    sizes = np.array([parse_range(f"{percent}%").combos() for percent in range(101)])
    assert np.abs(sizes - np.linspace(0, 1326, 101)).max() <= 6


@pytest.mark.parametrize("text", ["22+,A2s+,KTo-K8o", "TT-77,ATs+,KJ+,AsQd", "T6s+,A7o-ATo,76s+,32"])
def test_the_holdings_are_those_of_eval7(text):
    eval7 = pytest.importorskip("eval7")
    theirs = [mask_of(parse_cards(f"{first}{second}")) for (first, second), _ in eval7.HandRange(text).hands]
    assert sorted(parse_range(text).masks) == sorted(theirs)


@pytest.mark.parametrize(
    ("line", "players"),
    [
        ("AsKs vs QQ,KK,AA", ["AsKs", "QQ,KK,AA"]),
        ("As Ks VS. QQ, KK , AA", ["AsKs", "QQ,KK,AA"]),
        ("AsKs 22+, A2s+; 15 %", ["AsKs", "22+,A2s+", "15%"]),
        ("QQ,As Kd,Ah Kh vs JJ", ["QQ,AsKd,AhKh", "JJ"]),
        ("QQ+,AKs", ["QQ+,AKs"]),
        ("[50%]AKs, 77[/50%]", ["AKs:0.5,77:0.5"]),
        ("AA KK, vs QQ", ["AA", "KK", "QQ"]),
        ("A♦ A♣, KdKc", ["AdAc", "KdKc"]),
        ("As,Kd,QQ,random", ["AsKd", "QQ", "random"]),
        ("As Kd Qs Qd", ["AsKd", "QsQd"]),
    ],
)
def test_a_line_is_parted_into_players(line, players):
    assert [hand.name for hand in parse_ranges(split_hands(line))] == players


@pytest.mark.parametrize(
    ("words", "players"),
    [
        (["AsKs", "vs", "QQ+,", "AKs"], ["AsKs", "QQ+,AKs"]),
        (["QQ+,AKs,", "JsJh"], ["QQ+,AKs", "JsJh"]),
        (["QQ+, AKs, ", "JsJh,"], ["QQ+,AKs", "JsJh"]),
        (["QQ+,[50]AKs[/50]", "[12.5]77, As Kd[/12.5],22"], ["QQ+,AKs:0.5", "77:0.125,AsKd:0.125,22"]),
        (["AA,", "KK", "vs", "QQ"], ["AA", "KK", "QQ"]),
        (["As,Kd", "Qs", "Qd", "[k, a]"], ["AsKd", "QsQd", "AK"]),
    ],
)
def test_words_that_a_shell_split_are_joined(words, players):
    assert [hand.name for hand in parse_ranges(words)] == players


@pytest.mark.parametrize("line", ["QQ+, JsJh", "AsKs QQ+ ,AKs", "QQ+ , AKs"])
def test_a_comma_between_arguments_is_not_guessed_at(line):
    with pytest.raises(InputError, match="one range or two players"):
        parse_ranges(line.split())


@pytest.mark.parametrize("line", ["QQ+,AKs, JsJh", "QQ+, JsJh", "AsKs QQ+ ,AKs"])
def test_a_comma_at_a_gap_needs_a_vs_in_the_line(line):
    with pytest.raises(InputError, match="one range or two players"):
        split_hands(line)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("0%", "is empty"),
        ("AA:0", "is empty"),
        ("101%", "most is 100%"),
        ("77:2", "from 0 to 1"),
        ("77:-1", "from 0 to 1"),
        ("77:nan", "from 0 to 1"),
        ("77:0,55", "two ways"),
        ("22,5%", "two ways"),
        ("AKs-QTs", "not a run"),
        ("KTo-K8s", "not a run"),
        ("KK-K8", "not a run"),
        ("AsKs+", "not one hand or a range"),
        ("QQ,XX", "'XX'"),
        ("QQ+,[50]AKs", "closing tag"),
        ("[50]AKs[/25]", "closing tag"),
        ("QQ,AsAs", "appears twice"),
        ("AA vs KK", "more than one player"),
        pytest.param("AA," * 70_000, "limit", id="long"),
    ],
)
def test_a_bad_range_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_ranges([text])


@given(LINES)
def test_any_line_gives_ranges_whose_names_read_back_or_a_clear_error(line):
    ranges = []
    with suppress(InputError):
        ranges += parse_ranges([line])
    with suppress(InputError):
        ranges += parse_ranges(split_hands(line))
    for hand in ranges:
        assert hand.weights.min() >= 0 and 0 < hand.weights.max() <= 1
        assert (parse_range(hand.name).weights == hand.weights).all()


@given(
    st.sampled_from(["0%", "random", "30%,AsKd:0.25,7h2c"]),
    st.dictionaries(st.sampled_from(CLASS_NAMES), st.sampled_from([0, 0.3, 1, 1e-9])),
)
def test_a_painted_range_reads_back(start, changes):
    before = parse_range(start)
    painted = before.with_classes(changes)
    (text, _) = split_hands(f"{painted.name} vs AA")
    assert (parse_range(text).weights == painted.weights).all()
    assert painted.by_class() == before.by_class() | changes


def test_a_range_is_written_shortly():
    text = "QQ+,99-77:0.5,ATs+,KTo-K8o,AsKd"
    assert parse_range(text).with_classes({}).name == text
    assert EMPTY.with_classes(dict.fromkeys(CLASS_NAMES, 1)).name == "random"
