"""Reading hands that we did not make, from small files written here."""

import json
import math
from decimal import Decimal

import pytest
import tomli_w

from pokermodel import InputError, read_hands, write_hands
from pokermodel.base import limits
from pokermodel.game.histories.reader import read_hand, sections

DEAL = "d dh p1 AsAd; d dh p2 KsKd; d dh p3 7h2c"
HIDDEN = "d dh p1 ????; d dh p2 ????; d dh p3 ????"
BOARD = "d db 3c8d9h; d db Jc; d db 4s"
ALL_IN = "p3 f; p1 cbr 100; p2 cc"
LIMIT = {"variant": "FT", "small_bet": 2, "big_bet": 4}


def table(actions, deal=DEAL, **changes):
    fields = {
        "variant": "NT",
        "antes": [0, 0, 0],
        "blinds_or_straddles": [1, 2, 0],
        "min_bet": 2,
        "starting_stacks": [100, 100, 100],
        "actions": [action.strip() for action in f"{deal}; {actions}".split(";")],
    }
    return {key: value for key, value in (fields | changes).items() if value is not None}


def read(actions, **changes):
    ((_, parsed),) = sections(tomli_w.dumps(table(actions, **changes)), "x.phh")
    return read_hand(parsed, "x.phh")


HEADS_UP = {"deal": "d dh p1 AsAd; d dh p2 KsKd", "starting_stacks": [100, 100], "antes": [0, 0]}
THREE_WAY = f"p3 cbr 20; p1 cbr 100; p2 cc; {BOARD}"


@pytest.mark.parametrize(
    ("actions", "changes", "gains"),
    [
        ("p3 f # too weak; ; # a remark; P1  F", {}, (-1, 1, 0)),
        ("p3 f; p1 f; p2 sm KsKd; p3 sm -", {}, (-1, 1, 0)),
        (f"{ALL_IN}; p1 sm -; p2 sm KdKs; {BOARD}; p1 sm AsAd", {}, (100, -100, 0)),
        (f"{ALL_IN}; {BOARD}; p2 sm -; p1 sm", {}, (-100, 100, 0)),
        (f"{ALL_IN}; p1 sm", {}, (-100, 100, 0)),
        (f"{ALL_IN}; p1 sm ????; {BOARD}; p1 sm 5h5d; p2 sm ????", {"deal": HIDDEN}, (100, -100, 0)),
        (f"{ALL_IN}; {BOARD}; p1 sm -", {}, (100, -100, 0)),
        (f"{ALL_IN}; p1 sm -; p2 sm -; {BOARD}; d db Kh2d5s; d db 6c; d db Td", {}, (0, 0, 0)),
        (
            "d db 3c8d9h; p1 cbr 10; p2 f; p3 f",
            {"antes": [5] * 3, "blinds_or_straddles": [0] * 3},
            (10, -5, -5),
        ),
        ("p3 cbr 6.000000000000001; p1 f; p2 f", {"antes": [0.1 + 0.2 - 0.3] * 3}, (-1, -2, 3)),
        (f"{ALL_IN}; {BOARD}; p1 sm Jh??; p2 sm 5h5d", {"deal": HIDDEN}, (100, -100, 0)),
        # The last to muck still has the side pot.
        (f"{THREE_WAY}; p3 sm -; p1 sm; p2 sm", {"starting_stacks": [100, 100, 20]}, (-100, 60, 40)),
        ("p2 f", HEADS_UP | {"blinds_or_straddles": [1, 2], "antes": [0, 5]}, (1, -1)),
        ("p2 cbr 6; p1 f", HEADS_UP | {"blinds_or_straddles": [1, 2], "antes": [0, 5]}, (-7, 7)),
        ("p2 f", HEADS_UP | {"blinds_or_straddles": [2, 2]}, (2, -2)),
        ("p1 f", HEADS_UP | {"blinds_or_straddles": [2, 2]}, (-2, 2)),
        ("p1 f; p2 cc; p3 cbr 10; p2 f", {"blinds_or_straddles": [1, 2, 4]}, (-1, -4, 5)),
        ("p3 cc; p1 f; p2 f", {"blinds_or_straddles": [1, 2, -2]}, (-1, -2, 3)),
        ("p2 f; p3 f", {"blinds_or_straddles": [2, 0, 0]}, (0, 0, 0)),
        ("p3 cbr 1,000; p1 cbr 2000; p2 f; p3 f", {"starting_stacks": [float("inf")] * 3}, (1002, -2, -1000)),
        ("p3 cbr 4; p1 cbr 6; p2 cbr 8; p3 cbr 10; p1 f; p2 f", LIMIT, (-6, -8, 14)),
        ("p3 cbr 4; p1 cbr 6; p2 f; p3 cbr 8; p1 cbr 10; p3 cbr 12; p1 cbr 14; p3 f", LIMIT, (14, -2, -12)),
        # The big blind has nothing to decide, and may check all the same.
        (f"p3 cc; p1 f; p2 cc; {BOARD}; p2 sm -; p3 sm -", {"starting_stacks": [9, 9, 2]}, (-1, 3, -2)),
        (f"p3 cc; p1 f; {BOARD}; p2 sm -; p3 sm -", {"starting_stacks": [9, 9, 2]}, (-1, 3, -2)),
    ],
)
def test_legal_hands(actions, changes, gains):
    assert read(actions, **changes).gains == gains


@pytest.mark.parametrize(("trims", "stacks"), [(True, (6, 103, 93)), (False, (12, 97, 93))])
def test_whether_a_short_ante_limits_the_winnings(trims, stacks):
    checks = "p2 cc; p3 cc"
    streets = f"p3 cc; p2 cc; d db 3c8d9h; {checks}; d db Jc; {checks}; d db 4s; {checks}"
    changes = {"antes": [5, 5, 5], "starting_stacks": [2, 100, 100], "ante_trimming_status": trims}
    assert read(f"{streets}; p1 sm -; p2 sm -; p3 sm -", **changes).stacks == stacks


@pytest.mark.parametrize("flop", ["??????", "3c????"])
def test_a_board_may_be_unknown(flop, tmp_path):
    write_hands(tmp_path / "a.phh", read(f"p3 f; p1 cc; p2 cc; d db {flop}; p1 cbr 9; p2 f"))
    (hand,) = read_hands(tmp_path / "a.phh")
    assert (hand.gains, hand.board, hand.unknown) == ((2, -2, 0), (), False)
    assert "bets 9" in str(hand) and math.isnan(hand.decisions[-1].equity)
    showdown = f"{ALL_IN}; p1 sm -; p2 sm -; d db {flop}; d db Jc; d db 4s"
    assert read(showdown).unknown
    told = read(showdown, finishing_stacks=[0, 200, 100])
    assert (told.gains, told.unknown, told.disagreement) == ((-100, 100, 0), False, "")


def test_a_users_fields_may_differ_only_in_case():
    own = {"_Note": 1, "_note": 2, "_NOTE": 3}
    assert own.items() <= read("p3 f; p1 f", **own).fields.items()


def test_cents_are_exact():
    changes = {"blinds_or_straddles": [0.1, 0.2, 0], "min_bet": 0.2, "starting_stacks": [10.1, 0.3, 7]}
    assert read("p3 cbr 0.7; p1 f; p2 f", **changes).stacks == (10, Decimal("0.1"), Decimal("7.3"))


@pytest.mark.parametrize(("bet", "gains"), [("50", (-1, 1, 0)), ("50.00", (-1, 0.5, 0.5))])
def test_a_pot_is_split_in_the_unit_of_its_bets(bet, gains):
    actions = f"p3 cbr {bet}; p1 f; p2 cc; {BOARD}; p2 sm AhKh; p3 sm AdKd"
    assert read(actions, deal=HIDDEN, starting_stacks=[9.75, 50, 50]).gains == gains


@pytest.mark.parametrize(
    ("actions", "changes", "message"),
    [
        ("p1 f", {}, "action 4, 'p1 f': it is p3's turn"),
        ("p3 f; p3 cc", {}, "p3 has folded"),
        ("p3 cbr 100; p1 cc; p3 cc", {}, "p3 is all-in"),
        ("p3 f; p1 f; p2 cc", {}, "the hand is over"),
        ("p3 f; p1 f; d db 3c8d9h", {}, "the hand is over"),
        ("p3 cc; p1 cc; p2 cc; p1 cc", {}, "the flop has yet to be dealt"),
        ("p3 cc; p1 cc; d db 3c8d9h", {}, "it is p2's turn"),
        ("p3 cbr 3", {}, "at least 4"),
        ("p3 cbr 101", {}, "at most 100"),
        ("p3 cbr 5", LIMIT, "to only 4"),
        ("p3 cbr 4; p1 cbr 6; p2 cbr 8; p3 cbr 10", LIMIT | {"_pokermodel": 1, "_game": "limit"}, "capped"),
        ("p3 cbr 10; p1 cbr 13; p2 cc; p3 cbr 40", {"starting_stacks": [13, 99, 99]}, "does not reopen"),
        ("p3 cbr 50; p1 f; p2 cbr 100", {"starting_stacks": [99, 100, 50]}, "nobody could call"),
        ("p3 cbr 100; p1 cbr 100", {}, "a call takes all its chips"),
        ("p3 cbr 4,5", {}, "not an amount"),
        ("p3 cbr nan", {}, "not an amount"),
        ("p3 cbr 1e9999", {}, "too large"),
        ("p3 cbr 4.000000001", {}, "decimal places"),
        ("p4 f", {}, "only 3 players"),
        ("p0 f", {}, "not a player"),
        ("p3 sd", {}, "not a hold'em action"),
        ("p3 f", {"deal": "d dh p1 AsAd"}, "p2 has yet to be dealt"),
        ("", {"deal": "d dh p1 AsAd; d dh p2 AsKd"}, "As appears twice"),
        ("", {"deal": "d dh p1 AsAs"}, "As appears twice"),
        ("d dh p1 2d", {}, "more than two cards"),
        (f"{ALL_IN}; d db As8d9h", {}, "As appears twice"),
        (f"{ALL_IN}; d db 8d9h", {}, "the flop is three cards"),
        (f"{ALL_IN}; {BOARD}; d db 5s", {}, "the flop is three cards"),
        (f"{ALL_IN}; {BOARD}; d db 5s6s3c", {}, "3c appears twice"),
        (f"{ALL_IN}; {BOARD}; p1 sm QhQd", {}, "p1 holds AsAd"),
        (f"{ALL_IN}; {BOARD}; p1 sm JcJd", {"deal": HIDDEN}, "Jc appears twice"),
        ("p3 cc; p1 cc; p2 cc; p1 sm", {}, "the betting is not over"),
        ("", {"variant": "PO"}, "unsupported variant 'PO'"),
        ("", {"starting_stacks": [9] * 11}, "unsupported.*11 players"),
        ("", {"starting_stacks": [9, 0, 9]}, "no chips"),
        ("", {"starting_stacks": [9, -1, 9]}, "cannot be -1"),
        ("", {"starting_stacks": [9, "9", 9]}, "not a number"),
        ("", {"starting_stacks": [9.5, 10**17, 9]}, "the limit is"),
        ("", {"antes": [0, 0]}, "antes has 2 numbers, but starting_stacks has 3"),
        ("", {"min_bet": 0}, "more than 0"),
        ("", {"min_bet": None, "min_bets": 2}, "Is 'min_bets' meant to be min_bet"),
        ("", {"ante_triming_status": True}, "meant to be ante_trimming_status"),
        ("", {"Min Bet": 2}, "given twice"),
        ("", {"_pokermodel": 3}, "Upgrade"),
    ],
)
def test_refusals(actions, changes, message):
    with pytest.raises(InputError, match=f"^x.phh: .*{message}"):
        read(actions, **changes)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    fields = table("p3 f; p1 f", players=["Zoë", "Al", "Bo"], variant=" nt")
    text = tomli_w.dumps({key.upper(): value for key, value in fields.items()})
    (tmp_path / "a.PHH").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    (hand,) = read_hands(tmp_path / "a.PHH")
    assert (hand.players[0].strategy, hand.stacks) == ("Zoë", (99, 101, 100))


@pytest.fixture
def mixed(tmp_path):
    """A file with gaps in its numbers, in which the second hand is illegal."""
    hands = {
        "2": table("p3 f; p1 f", starting_stacks=[10.5, 20, 30], venue="Home"),
        "5": table("p3 cbr 3"),
        "9": table("p3 cbr 6; p1 f; p2 f", starting_stacks=[float("inf")] * 3),
    }
    (tmp_path / "mixed.phhs").write_text(tomli_w.dumps(hands))
    return tmp_path / "mixed.phhs"


def test_python_raises_or_reports_and_keeps_the_fields(mixed, tmp_path):
    with pytest.raises(InputError, match="section 5"):
        read_hands(mixed)
    errors = []
    hands = read_hands(mixed, on_error=errors.append)
    assert ([hand.section for hand in hands], len(errors)) == ([2, 9], 1)
    write_hands(tmp_path / "good.phhs", hands)
    assert [hand.fields for hand in read_hands(tmp_path / "good.phhs")] == [hand.fields for hand in hands]


def test_the_command_names_what_fails_and_goes_on(cli, mixed):
    code, out, err = cli("replay", "absent.phh", mixed, "--json")
    assert code == 2
    assert list(map(json.loads, out.splitlines())) == [
        {"file": str(mixed), "section": 2, "stacks": [9.5, 21, 30]},
        {"file": str(mixed), "section": 9, "stacks": [-1, -2, 3], "unlimited": [True] * 3},
    ]
    assert err.splitlines() == [
        "Error: Cannot read absent.phh: No such file or directory.",
        f"Error: {mixed}, section 5: action 4, 'p3 cbr 3': p3 may bet or raise to at least 4.",
    ]


def test_the_command_prints_stacks_or_one_section(cli, mixed):
    assert cli("replay", mixed).out.splitlines() == [
        f"{mixed}, section 2: 9.50  21.00  30.00",
        f"{mixed}, section 9: -1  -2  +3 (gains)",
    ]
    code, out, _ = cli("replay", mixed, "--section", 9)
    assert (code, "p3  raises to 6" in out) == (0, True)
    assert cli("replay", mixed, "--section", 3) == (2, "", f"Error: {mixed}: there is no section '3'.\n")


def test_the_command_tells_a_lone_hand(cli, tmp_path):
    actions = "p3 f; p1 cc; p2 cc; d db 3c8d9h; p1 cbr 98; p2 cc; d db Jc; d db 4s; p1 sm -; p2 sm -"
    (path := tmp_path / "a.phh").write_text(tomli_w.dumps(table(actions, players=["Al\x1b[2J", "", "Cy"])))
    lines = [" ".join(line.split()) for line in cli("replay", path).out.splitlines()]
    assert {"Flop 3c 8d 9h", "p1 Al [2J bets 98", "p2 calls 98", "p2 Ks Kd 100 -100 0 pair"} <= set(lines)
    assert json.loads(cli("replay", path, "--json").out) == {
        "file": str(path),
        "section": None,
        "stacks": [200, 0, 100],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no hand"),
        ("variant = NT", "not valid TOML"),
        ("Dear diary", "not a hand history in a format that we know"),
        ("Full Tilt Poker Game #1: Table A", "a Full Tilt history, a format that is not read"),
        ('<?xml version="1.0"?>', "XML"),
        ("PK\x03\x04", "zip archive"),
        ("actions = " + "[" * 100_000, "levels"),
        ("a" + ".a" * 100_000 + " = 1", "levels"),
        ("variant = 0x" + "f" * 5_000, "must be text"),
        ("min_bet = " + "9" * 5_000, "not valid TOML"),
    ],
    ids=lambda text: text[:12],
)
def test_unreadable_files(cli, tmp_path, text, message):
    (tmp_path / "a.phh").write_text(text)
    code, _, err = cli("replay", tmp_path / "a.phh")
    assert (code, message in err, err.count("\n")) == (2, True, 1)


def test_size_limits(cli, tmp_path):
    with (tmp_path / "big.phhs").open("wb") as file:
        file.write(b"# A hand")
        file.truncate(limits.FILE_BYTES.most + 1)
    assert "Too many characters" in cli("replay", tmp_path / "big.phhs").err
    with pytest.raises(InputError, match=r"Too many bytes.*iter_hands"):
        read_hands(tmp_path / "big.phhs")
    with pytest.raises(InputError, match="Too many actions"):
        read_hand(table("") | {"actions": [""] * (limits.HAND_ACTIONS.most + 1)}, "x")
