"""What the table's last step says."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pokerkit import ChipsPushing, HandHistory

from pokermodel import league, read_hands
from pokermodel.dashboard.pages.table.scene import payouts, scene
from pokermodel.game.histories.reader import read_hand, sections

SITES = Path(__file__).parents[1] / "samples" / "sites"
ACES, OTHER_ACES, KINGS, OTHER_KINGS, QUEENS = HOLES = ["AsAh", "AdAc", "KsKh", "KdKc", "QsQh"]


def all_in(stacks, holes, more=""):
    """A hand in which everyone goes all-in. The third seat acts first, and has the most chips."""
    order = [*range(4, len(stacks) + 1), 1, 2]
    actions = [f"d dh p{seat} {hole}" for seat, hole in enumerate(holes, 1)]
    actions += [f"p3 cbr {stacks[2]}", *(f"p{seat} cc" for seat in order)]
    actions += [f"p{seat} sm {holes[seat - 1]}" for seat in [3, *order]] + [
        "d db 2c7d9h",
        "d db 3s",
        "d db 4c",
    ]
    blinds = [1, 2] + [0] * (len(stacks) - 2)
    return (
        f"variant = 'NT'\nantes = {[0] * len(stacks)}\nblinds_or_straddles = {blinds}\nmin_bet = 2\n"
        f"starting_stacks = {stacks}\nactions = {actions}\n{more}"
    )


def read(text):
    ((section, table),) = sections(text.encode(), "a.phh")
    return read_hand(table, "a.phh", section)


@pytest.mark.parametrize(
    ("stacks", "holes", "words"),
    [
        ([10, 30, 50], [KINGS, QUEENS, ACES], "C collects 70 (pair)"),
        ([10, 30, 50], [ACES, KINGS, QUEENS], "you collect 30 (pair); B collects 40 (pair)"),
        ([30, 30, 50], [ACES, QUEENS, OTHER_ACES], "you collect 45 (pair); C collects 45 (pair)"),
        ([10, 30, 50], [ACES, OTHER_ACES, KINGS], "you collect 15 (pair); B collects 55 (pair)"),
    ],
)
def test_the_last_step_names_every_winner(stacks, holes, words):
    assert scene(read(all_in(stacks, holes, "players = ['you', 'B', 'C']")))["frames"][-1]["text"] == words


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.sampled_from([12, 24, 36, 60]), min_size=5, max_size=5), st.permutations(HOLES))
def test_the_payouts_are_those_that_pokerkit_pushes(stacks, holes):
    text = all_in([*stacks[:2], 72, *stacks[3:]], holes)
    *_, state = HandHistory.loads(text)
    pushed = Counter()
    for push in state.operations:
        if isinstance(push, ChipsPushing):
            pushed += Counter(dict(enumerate(push.amounts)))
    assert payouts(read(text)) == pushed


@pytest.mark.parametrize("game", ["no-limit", "preflop", "kuhn"])
@pytest.mark.parametrize("rake", [0, 0.1, 1])
def test_every_simulated_hand_has_its_outcome(game, rake):
    result = league("wheel-spin-random", "always-call", game=game, rake=rake, hands=40, seed=1, workers=1)
    for hand in result.matches["wheel-spin-random", "always-call"].records():
        text = scene(hand)["frames"][-1]["text"]
        assert ("rake" in text) == (sum(hand.gains) < 0)
        assert ("collect" in text) == (rake < 1)
        assert all(p.strategy in text for p in hand.players if p.gain > 0)


def test_a_winner_is_not_given_the_gain_of_a_loser_who_cashed_out():
    paid = "_site = 'GGPoker'\nfinishing_stacks = [30, 0, 50]"
    text = scene(read(all_in([10, 10, 20], [ACES, KINGS, QUEENS], paid)))["frames"][-1]["text"]
    assert "p1 collects 30" in text and "wins" not in text


def test_a_cash_out_is_told_before_the_last_cards_and_explained():
    paid = "_site = 'GGPoker'\nfinishing_stacks = [30, 6, 10]\n_cashed_out = [false, true, false]"
    frames = scene(read(all_in([10, 10, 20], [ACES, KINGS, QUEENS], paid)))["frames"]
    texts = [frame["text"] for frame in frames]
    assert texts[4:] == [
        *("p2 takes a cash-out of 6", "Flop", "Turn", "River"),
        "p1 collects 30 (pair); p2 collects 6 (cash-out)",
    ]
    assert "share of the pot" in frames[4]["why"]["text"]


def test_insurance_is_told_apart_from_the_pot():
    paid = "_site = 'GGPoker'\nfinishing_stacks = [27, 8, 10]\n_side_payments = [-3, 8, 0]"
    assert scene(read(all_in([10, 10, 20], [ACES, KINGS, QUEENS], paid)))["frames"][-1]["text"] == (
        "p1 collects 30 (pair); p1 pays 3 in insurance or side bets; p2 gets 8 in insurance or side bets"
    )


def test_a_hand_run_twice_has_both_boards_and_the_sites_own_payments():
    drawn = scene(read_hands(SITES / "pokerstars.txt", on_error=str)[-1])
    assert list(map(" ".join, drawn["boards"])) == ["2c 3d 8h Js Kc", "2c 3d 8h 5s Th"]
    assert [(frame["runs"], frame["text"]) for frame in drawn["frames"][-3:]] == [
        (1, "Board 1 of 2, best hand: Zoë (pair)"),
        (2, "Board 2 of 2, best hand: Cy (pair)"),
        (2, "Cy collects 39.50; Zoë collects 39.50; the rake takes 1.00"),
    ]


def test_a_result_has_one_number_of_decimals():
    hand = read(all_in([10, 10, 20], [ACES, KINGS, QUEENS], "finishing_stacks = [28, 0, 10]"))
    last = scene(replace(hand, chip=Decimal("1.00"), _reported=(Decimal("18.00"), -10, -10), _stated_rake=2))
    assert last["frames"][-1]["text"] == "p1 collects 28.00 (pair); the rake takes 2.00"
    assert [seat["gain"] for seat in last["frames"][-1]["seats"]] == ["+18.00", "−10.00", "−10.00"]
