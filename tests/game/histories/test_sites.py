"""Poker sites' own text: small samples written here, and real files where they are present."""

import json
import math
import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel import InputError, match, read_hands, stats
from pokermodel.base import limits
from pokermodel.game.histories.reader import each_hand, sections
from pokermodel.game.histories.writer import hand_text
from pokermodel.game.records import story
from tests.conftest import ROOT
from tests.game.histories.test_public_hands import PUBLIC, needs_public_hands

SAMPLES = ROOT / "tests" / "samples" / "sites"
RESULTS = {
    "pokerstars.txt": {
        101: {"Zoë": "-11", "b: folds": "40.50", "Newt": "-1.50", "Cy": "-30.50"},
        103: {"Di": "-600", "Ed": "800", "Flo": "-200"},
        104: {"Cy": "-0.50", "Zoë": "-0.50"},
    },
    "ggpoker.txt": {"TM7": {"a1": "-12000", "b2": "-2000", "Hero": "14000"}},
    "partypoker.txt": {
        201: {"Cy": "-0.50", "big al": "-2", "Bo": "2.30"},
        202: {"Ed": "-1000", "Di": "1000"},
    },
    "partypoker-summary.txt": {
        "17a": {"Al": "-0.10", "Bo": "-5", "Hero": "4.60"},
        "17b": {"Di": "-1100", "Ed": "1100"},
    },
    "odd-hands.txt": {
        "RC1": {"Al": "-0.1", "Bo": "3.9"},  # A Cash Drop.
        "HD2": {"Al": "-20", "Bo": "47"},  # Insurance.
        3: {"Al": "40", "Away": "-10", "Cy": "-30"},
        4: {"Al": "42", "Bo": "-50", "Spent": "8"},
        5: {"Al": "60", "Bo": "-20", "Cy": "-40"},  # Unwritten blinds, after the level went up,
        6: {"Al": "40", "Bo": "-40", "Cy": "0"},  # with no small blind,
        7: {"Al": "20", "Bo": "-20"},  # and heads-up.
        8: {"Al": "0", "Bo": "-0.25", "New": "-0.5", "Cy": "0", "Zero": "-0.75", "Late": "1.5"},
    },
    "acpc.log": {
        0: {"one": "900", "two": "-900"},
        1: {"two": "50", "one": "-50"},
        2: {"a": "-5", "b": "-70", "c": "75"},
        3: {"b": "-5", "c": "5", "a": "0"},
    },
}


def hands_in(content):
    return [hand for hand in each_hand(sections(content, "x"), "x") if not isinstance(hand, InputError)]


def nets(hand):
    return {player.strategy: net for player, net in zip(hand.players, hand.net, strict=True)}


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("cp1252", "\r\n"), ("utf-16", "\r")])
def test_each_player_gets_what_the_site_paid_and_the_engine_agrees(name, encoding, end):
    hands = hands_in(
        ("My hands\n\n" + sample(name).replace("Hold'em ", "Hold’em\xa0")).replace("\n", end).encode(encoding)
    )
    expected = {key: {who: Decimal(net) for who, net in row.items()} for key, row in RESULTS[name].items()}
    assert {hand.section: nets(hand) for hand in hands} == expected
    for hand in hands:
        assert not (hand.disagreement or hand.unknown or hand.unfinished)
        (again,) = hands_in(hand_text(hand))
        assert (again.finishing_stacks, again.rake) == (hand.finishing_stacks, hand.rake)


def test_the_rake_the_cards_and_the_second_board_are_kept():
    errors = []
    first, _, twice = read_hands(SAMPLES / "pokerstars.txt", on_error=errors.append)
    assert (first.rake, [len(player.cards) for player in first.players]) == (Decimal("2.50"), [2, 2, 0, 2])
    assert ("Run again  2c 3d 8h 5s Th" in story(twice), twice.stacks) == (True, (90, 100))
    assert "section 102: unsupported variant 'Omaha Pot Limit'" in str(*errors)


def test_money_from_outside_the_pot_is_not_taken_for_rake_and_an_unknown_payment_is_not_passed_over():
    drop, insured, *_ = hands_in(text := sample("odd-hands.txt"))
    assert (drop.rake, insured.rake, insured.gains) == (Decimal("0.2"), 3, (50, -50))
    assert "Paid outside the pot  p2 Al +30" in story(insured)
    assert "HD2" not in [hand.section for hand in hands_in(text.replace("get main comp", "is given comp"))]


def test_a_tournaments_chips_are_not_dollars():
    assert [hand.section for hand in hands_in(sample("odd-hands.txt")) if "currency" in hand.fields] == [
        "RC1",
        "HD2",
        8,
    ]


def test_a_raise_that_nobody_could_call_counts_as_one_even_after_saving():
    hand = hands_in(sample("odd-hands.txt"))[1]
    for same in (hand, *hands_in(hand_text(hand))):
        assert stats([same]).loc["Bo", ["pfr", "aggression"]].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pokerstars.txt", "$", "Rs. "),
        ("pokerstars.txt", "Hold'em No Limit", "No Limit Texas Hold'em"),
        ("partypoker.txt", "Game #202", "\0Game #202"),
        ("partypoker.txt", "Nines.\n", "Nines.\n\0"),
    ],
)
def test_other_spellings_give_the_same_results(name, old, new):
    assert list(map(nets, hands_in(sample(name).replace(old, new)))) == list(
        map(nets, hands_in(sample(name)))
    )


def test_the_command_counts_and_names_what_it_skips(cli, tmp_path):
    text = sample("pokerstars.txt").rpartition("*** SUMMARY")[0] + "Winamax Poker - CashGame\n"
    (path := tmp_path / "joined").write_text(text + "\ufeff" + sample("ggpoker.txt"), "utf-8")
    assert cli("replay", path).err.splitlines()[-1] == (
        "Replayed 3; 3 failed: 1 of the variant 'Omaha Pot Limit', 1 cut off, 1 from a Winamax history."
    )
    assert json.loads(cli("replay", path, "--section", 101, "--json").out)["rake"] == 2.5


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Hero collected", "a1 collected", "The site's result"),
        ("pot 26,000", "pot 27,000", "its pot is 27000"),
        ("Jackpot 0", "Jackpot 9", "its rake is 9"),
    ],
)
def test_a_site_that_disagrees_with_the_play_is_followed_and_reported(old, new, words):
    (hand,) = hands_in(sample("ggpoker.txt").replace(old, new))
    assert words in hand.disagreement
    assert nets(hand)["a1"] == (14_000 if "a1" in new else -12_000)


@pytest.mark.parametrize("game", ["6+ Hold'em No Limit", "Omaha Hi/Lo Limit", "Razz Limit"])
def test_other_variants_are_never_read_as_holdem(game):
    text = sample("pokerstars.txt").replace(":  Hold'em No Limit", f":  {game}")
    assert [hand.section for hand in hands_in(text)] == [103]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pokerstars.txt", "Hold'em No Limit", "Hold'em Pot Limit"),
        ("partypoker.txt", "NL Texas", "PL Texas"),
        ("partypoker-summary.txt", "(NL)", "(PL)"),
    ],
)
def test_pot_limit_holdem_is_read(name, old, new):
    hands = hands_in(sample(name).replace(old, new))
    assert list(map(nets, hands)) == list(map(nets, hands_in(sample(name))))
    assert any("_pot_limit" in hand.fields for hand in hands)
    assert not any(hand.disagreement for hand in hands)


@pytest.mark.parametrize("risk", [500, 20_000])
def test_a_cash_out_is_not_taken_for_rake(risk):
    text = sample("ggpoker.txt").replace("*** SUMMARY", f"Hero: Pays Cashout Risk ({risk})\n*** SUMMARY")
    (hand,) = hands_in(text)
    assert (nets(hand)["Hero"], hand.rake) == (14_000 - risk, 0)
    assert not hand.disagreement and "Cashed out  p3 Hero" in story(hand)
    assert [again.net for again in hands_in(hand_text(hand)) if not again.disagreement] == [hand.net]


@pytest.mark.parametrize(
    ("paid", "results", "agrees"),
    [
        ("a1: Receives Cashout (4,000)\nHero collected 26,000 from pot", (-8000, 14_000), True),
        ("a1 cashed out the hand for 4,000 | Cash Out Fee 40\nHero collected 26,000", (-8000, 14_000), True),
        ("Hero cashed out the hand for 21,000 | Cash Out Fee 210", (-12_000, 9000), True),
        ("a1: Receives Cashout (4,000)\nHero collected 6,000 from pot", (-8000, -6000), False),
        ("Hero cashed out the hand for 21,000\na1 collected 26,000 from pot", (14_000, 9000), False),
    ],
)
def test_beside_a_cash_out_the_others_results_are_still_checked(paid, results, agrees):
    (hand,) = hands_in(sample("ggpoker.txt").replace("Hero collected 26,000 from pot", paid))
    assert (nets(hand)["a1"], nets(hand)["Hero"], hand.rake) == (*results, 0)
    assert (not hand.disagreement) == agrees


@pytest.mark.parametrize(
    ("before", "big_blind"),
    [
        ("STATE:0:f:7h2d|8c3s:50|-50:a|b", 100),
        ("STATE:0:f:7h2d|8c3s:5|-5:a|b", 10),
        ("# name/game/hands/seed x holdem.nolimit.2p.reverse_blinds.game 9 0", 100),
    ],
)
def test_an_acpc_pot_that_is_checked_down_and_split_has_the_stakes_of_its_log(before, big_blind):
    *_, hand = hands_in(f"{before}\nSTATE:1:cc/cc/cc/cc:2d3c|2c3d/AsKsQh/Jh/Th:0|0:b|a\n")
    assert (hand.rules.big_blind, hand.net) == (big_blind, (0, 0))


def test_a_hand_that_pays_nobody_costs_nobody():
    text = sample("ggpoker.txt")
    assert not hands_in(re.sub(r".*(collected|returned).*\n", "", text))
    (error,) = each_hand(sections(text.replace("*** SUMMARY", "Hand cancelled\n*** SUMMARY"), "x"), "x")
    assert error.reason == "cancelled"


def test_a_summary_that_is_cut_anywhere_never_gives_another_result():
    text = sample("partypoker-summary.txt").partition("\n\n")[0]
    (whole,) = hands_in(text)
    assert (whole.rake, [player.showed for player in whole.players]) == (Decimal("0.5"), [False, True, True])
    for end in range(text.index("** Summary"), len(text)):
        assert [hand.net for hand in hands_in(text[:end])] in ([], [whole.net])


@needs_public_hands
def test_real_files_agree_with_their_own_summaries():
    read, odd = 0, []
    for path in [*PUBLIC.glob("sites/*/*.txt"), *PUBLIC.glob("sites/*/*.log")]:
        hands, text = hands_in(path.read_bytes()), path.read_text("utf-8")
        read += len(hands)
        odd += [path.stem for hand in hands if hand.disagreement or hand.unknown or hand.unfinished]
        if hands and path.parent.name == "pokerstars":
            assert [hand.rake for hand in hands] == list(
                map(Decimal, re.findall(r"\| Rake .([\d.]+)", text))
            ) or (path.stem in odd)
    assert (read, odd) == (365, ["Limits-AnteTable"])  # Its pot lacks the antes and small blind.


@pytest.mark.parametrize("name", [*RESULTS, "pokernow.csv"])
@settings(max_examples=100)
@given(data=st.data())
def test_damaged_text_gives_hands_or_clear_errors(name, data):
    pieces = re.split(r"(?<=[\n:|/ ])", sample(name))
    junk = st.sampled_from([*pieces, "", "0", "9" * 30, "1,2.3.4", "٣", "[", "\n"])
    for _ in range(data.draw(st.integers(1, 3))):
        pieces[data.draw(st.integers(0, len(pieces) - 1))] = data.draw(junk)
    try:
        tables = sections("".join(pieces), "x")
    except InputError:
        return
    for hand in each_hand(tables, "x"):
        assert len(str(hand)) < 350 if isinstance(hand, InputError) else story(hand)


def test_an_acpc_line_with_too_many_actions_is_refused_before_they_are_listed():
    ((_, error),) = sections(f"STATE:0:{'r' * (limits.HAND_ACTIONS.most + 1)}:7h2d|8c3s:5|-5:a|b", "x")
    assert str(error).startswith("Too many actions")


def test_a_folder_is_read_whole_and_python_counts_what_the_command_does(cli, tmp_path):
    for name in ("ggpoker.txt", "partypoker.txt"):
        (tmp_path / name).write_text(sample(name), "utf-8")
    (tmp_path / "notes.txt").write_text("Bring snacks")
    errors = []
    hands = read_hands(tmp_path, on_error=errors.append)
    assert [hand.section for hand in hands] == ["TM7", 201, 202] and "notes.txt" in str(*errors)
    with pytest.warns(UserWarning, match="1 as a whole file"):
        assert stats(tmp_path).equals(stats(hands))
    printed = json.loads(cli("stats", tmp_path, "--json").out)["players"]
    assert stats(hands).reset_index().replace({math.nan: None}).to_dict("records") == printed


def test_simulated_hands_are_counted_by_strategy():
    table = stats(match("always-call", "always-raise", hands=20, seed=1).records())
    assert table.loc["always-call", ["hands", "pfr", "aggression"]].tolist() == [20, 0, 0]
    assert table.loc["always-raise", "pfr"] == 1
