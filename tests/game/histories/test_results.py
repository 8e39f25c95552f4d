"""A file's own result, hands that have none, and reading a file a little at a time."""

import json
import math
import tracemalloc
from decimal import Decimal

import pytest
import tomli_w

from pokermodel import InputError, match, read_hands, write_hands
from pokermodel.game.histories.reader import each_hand, file_sections, sections
from pokermodel.game.records import stacks_text, story
from tests.game.histories.test_reading import ALL_IN, BOARD, HIDDEN, THREE_WAY, read, table

SHOWN = f"{ALL_IN}; {BOARD}; p1 sm -; p2 sm -"
UNSEEN = f"{ALL_IN}; {BOARD}; p1 sm ????; p2 sm ????"


@pytest.mark.parametrize("result", [{"winnings": [195.5, 0, 0]}, {"finishing_stacks": [195.5, 0, 100]}])
def test_the_rake_is_shown_and_stacks_keep_their_meaning(cli, tmp_path, result):
    (path := tmp_path / "a.phh").write_text(tomli_w.dumps(table(SHOWN, **result)))
    assert cli("replay", path, "--stacks") == (0, f"{path}: 195.5  0  100 (rake 4.5)\n", "")
    line = json.loads(cli("replay", path, "--json").out)
    assert (line["stacks"], line["finishing_stacks"], line["rake"]) == ([200, 0, 100], [195.5, 0, 100], 4.5)


@pytest.mark.parametrize("winnings", [[0, 200, 0], [100, 0, 0], [201, 0, 0], [190, 0, 10], [200], "all"])
def test_winnings_that_do_not_fit_are_reported_and_not_used(winnings):
    hand = read(SHOWN, winnings=winnings)
    assert (hand.net, hand.rake, "winnings" in hand.disagreement) == ((100, -100, 0), 0, True)


@pytest.mark.parametrize("winnings", [5, 53])
def test_winnings_may_include_an_uncalled_bet(winnings):
    hand = read("p3 cbr 50; p1 f; p2 f", winnings=[0, 0, winnings])
    assert (hand.net, hand.disagreement) == ((-1, -2, 3), "")


@pytest.mark.parametrize("actions", [UNSEEN, f"{ALL_IN}; {BOARD}", f"{ALL_IN}; {BOARD}; p1 sm 2d4d"])
def test_the_file_names_a_hidden_winner(actions):
    hand = read(actions, deal=HIDDEN, winnings=[0, 197, 0])
    assert (hand.stacks, hand.finishing_stacks) == ((0, 200, 100), (0, 197, 100))
    assert not (hand.unknown or hand.unfinished or hand.disagreement)


@pytest.mark.parametrize(
    ("actions", "changes"),
    [
        (UNSEEN, {"deal": HIDDEN}),
        (UNSEEN, {"deal": HIDDEN, "winnings": [0, 0, 0]}),
        (UNSEEN, {"deal": HIDDEN, "winnings": [0, 0, 200]}),
        (UNSEEN, {}),
        (f"{ALL_IN}; {BOARD}; p2 sm -", {}),  # The hand that stays hidden is the better one.
        (f"{THREE_WAY}; p3 sm 5h5d", {"deal": HIDDEN, "starting_stacks": [100, 100, 20]}),
    ],
)
def test_a_pot_is_never_split_silently(actions, changes):
    hand = read(actions, **changes)
    assert (hand.unknown, stacks_text(hand)[:4], "unknown" in story(hand)) == (True, "?  ?", True)


def test_an_unfinished_hand_is_given_so_far():
    hand = read("p3 cbr 6", finishing_stacks=[99, 98, 103])
    assert (hand.unfinished, hand.stacks, hand.rake) == ("it is p1's turn", (99, 98, 94), 0)
    assert story(hand).endswith("Unfinished: it is p1's turn.")


def test_ten_seats_and_float_noise():
    deal = "; ".join(f"d dh p{seat} ????" for seat in range(1, 11))
    folds = "; ".join(f"p{seat} f" for seat in [*range(3, 11), 1])
    stakes = {"antes": [0] * 10, "blinds_or_straddles": [0.1, 0.1 + 0.2] + [0] * 8}
    hand = read(folds, deal=deal, starting_stacks=[100] * 10, **stakes)
    assert hand.stacks == (Decimal("99.9"), Decimal("100.1"), *[100] * 8)


def test_decisions_get_the_equity_that_they_had_in_the_match(tmp_path):
    played = list(match("always-call", "always-call", "rational", game="limit", hands=6, seed=1).records())
    write_hands(tmp_path / "a.phhs", played)
    equities = [
        [d.equity for hand in hands for d in hand.decisions]
        for hands in (played, read_hands(tmp_path / "a.phhs"))
    ]
    assert equities[0] == equities[1]
    (tmp_path / "b.phh").write_text(
        tomli_w.dumps(table("p3 f; p1 f", deal=HIDDEN.replace("p1 ????", "p1 AsAd")))
    )
    hidden, aces = read_hands(tmp_path / "b.phh")[0].decisions
    assert (math.isnan(hidden.equity), aces.equity) == (True, pytest.approx(0.852037, abs=1e-6))


def test_broken_toml_costs_only_its_own_hand():
    hand = tomli_w.dumps(table("p3 f; p1 f")) + "_note = '''\n[9]\n'''\n_rows = [\n[1]\n]\n"
    first, broken, last = each_hand(sections(f"[1]\n{hand}[2]\nx = = 1\n[3]\n{hand}", "x"), "x")
    assert (first.section, last.section, type(first), isinstance(broken, InputError)) == (
        1,
        3,
        type(last),
        True,
    )
    assert f"line {hand.count(chr(10)) + 3}," in str(broken)


def test_a_long_file_is_read_in_level_memory(tmp_path):
    hand = tomli_w.dumps(table("p3 f; p1 f")) + "#" * 20_000 + "\n"
    (path := tmp_path / "a.phhs").write_text("".join(f"[{number}]\n{hand}" for number in range(100)))
    lines = file_sections(path)
    tracemalloc.start()
    count = sum(1 for _ in lines)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < path.stat().st_size / 2) == (100, True)
