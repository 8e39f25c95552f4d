"""PokerNow's log: a sample written here, and simulated hands told in its words."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel import match, read_hands, stats
from pokermodel.cards.cards import card_text, cards_text
from pokermodel.game.actions import Kind
from pokermodel.game.rules import Street
from tests.game.histories.test_sites import hands_in, nets, sample

LOG, DI = sample("pokernow.csv"), 'Di, "@" calls 5'
RESULTS = [
    {"Sam @ s1": -30, "Sam @ s2": -10, DI: 60, "Al": -20},
    {DI: 0, "Al": 0, "Sam @ s1": 0},
    {"Sam @ s1": 25, "Al": -25},
]


def saved(rows, **style):
    csv.writer(text := io.StringIO(), **style).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("style", [{}, {"delimiter": ";"}, {"delimiter": "\t"}, {"quoting": csv.QUOTE_ALL}])
@pytest.mark.parametrize("way", [1, -1])
def test_a_log_is_read_however_it_was_sorted_and_saved(style, way):
    header, *rows = csv.reader(io.StringIO(LOG))
    hands = hands_in(saved([header, *rows[::way]], **style))
    assert list(map(nets, hands)) == RESULTS
    assert not any(hand.disagreement or hand.unknown or hand.rake for hand in hands)
    assert [hand.rules.big_blind for hand in hands] == [10, 10, 10]


def test_own_cards_go_to_the_player_who_shows_them_in_any_hand():
    assert cards_text(hands_in(LOG)[0].players[-1].cards) == "Ts9s"
    assert not hands_in(LOG.replace("hand is A♠, A♦", "hand is 7♠, 7♦"))[0].players[-1].cards


@pytest.mark.filterwarnings("ignore:Files left out")
def test_a_folder_of_two_games_with_the_same_numbers_is_counted_whole(tmp_path):
    (tmp_path / "ledger.csv").write_text("player_nickname,net\nAl,5")
    (tmp_path / "logs.csv").write_text(LOG + LOG.replace("id: game", "id: next"), "utf-8-sig")
    errors = []
    assert stats(read_hands(tmp_path, on_error=errors.append)).loc["Al", "hands"] == 6
    assert [error.reason for error in errors] == ["of the variant 'Pot Limit Omaha Hi'"] * 2


def test_a_log_that_is_cut_anywhere_never_gives_another_result():
    header, *lines = LOG.splitlines(keepends=True)
    for cut in range(len(lines)):
        for kept in (lines[:cut], lines[cut:]):
            if any("-- starting" in line for line in kept):
                for hand in hands_in("".join([header, *kept])):
                    assert list(hand.gains) in ([-30, -10, 40, 0], [0, 0, 0], [25, -25])


def test_a_hand_without_its_start_is_named(tmp_path):
    (file := tmp_path / "log.csv").write_text(LOG.rpartition('"-- starting')[0], "utf-8")
    errors = []
    assert list(map(nets, read_hands(file, on_error=errors.append))) == RESULTS[1:]
    assert "section 1: the hand's start is cut off" in str(errors[0])


def test_a_player_who_changes_name_is_one_player():
    later, mark, earlier = LOG.partition("-- ending hand #2")
    assert list(map(nets, hands_in(later + mark + earlier.replace("Al @", "Alfred @")))) == RESULTS


def told(hand):
    names = [f'"p{seat} @ id{seat}"' for seat in range(len(hand.players))]
    seats = list(zip(names, hand.players, strict=True))
    yield f"-- starting hand #1  (No Limit Texas Hold'em) (dealer: {names[-1]}) --"
    yield "Player stacks: " + " | ".join(f"#{at} {name} ({p.stack})" for at, (name, p) in enumerate(seats, 1))
    for size, (name, player) in zip(["small", "big"], seats[:: -1 if len(seats) == 2 else 1], strict=False):
        yield f"{name} posts a {size} blind of {player.blind}"
    verbs = {Kind.FOLD: "folds", Kind.CHECK: "checks", Kind.CALL: "calls {}", Kind.RAISE: "raises to {}"}
    for street, cards in zip(Street, [(), hand.board[:3], hand.board[3:4], hand.board[4:]], strict=True):
        if cards:
            yield f"{street.name.title()}: [{', '.join(map(card_text, cards))}]"
        for decision in (decision for decision in hand.decisions if decision.street == street):
            yield f"{names[decision.seat]} {verbs[decision.kind].format(decision.bet)}"
    for (name, player), stake in zip(seats, hand.stakes(), strict=True):
        if player.showed:
            yield f"{name} shows a {', '.join(map(card_text, player.cards))}."
        if player.gain + stake:
            yield f"{name} collected {player.gain + stake} from pot"
    yield "-- ending hand #1 --"


@settings(max_examples=20)
@given(st.lists(st.sampled_from(["always-call", "always-raise"]), min_size=2, max_size=6), st.integers(0, 99))
def test_simulated_hands_read_back(players, seed):
    for hand in match(*players, game="limit", hands=len(players), seed=seed).records():
        (read,) = hands_in(saved([["entry", "at", "order"], *([entry] for entry in list(told(hand))[::-1])]))
        assert (read.net, read.gains) == (hand.gains, hand.gains)
        assert [(d.seat, d.kind, d.paid) for d in read.decisions] == [
            (d.seat, d.kind, d.paid) for d in hand.decisions
        ]
