"""Real hands, which are not part of the repository, and what happens when hands are damaged."""

import csv
import datetime
import json
import tomllib
from decimal import Decimal
from functools import cache
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel import InputError
from pokermodel.game.histories.reader import each_hand, sections
from pokermodel.game.histories.writer import hand_text
from pokermodel.game.records import stacks_text, story
from tests.conftest import ROOT

PUBLIC = ROOT.parent / "shared" / "hands"
needs_public_hands = pytest.mark.skipif(not PUBLIC.is_dir(), reason="The public hands are absent.")


def public_files():
    return sorted(PUBLIC.glob("*/*.phh*"))


@needs_public_hands
def test_every_finished_hand_ends_with_the_stacks_in_the_index(cli):
    code, out, err = cli("replay", *public_files(), "--json")
    lines = [json.loads(line, parse_float=Decimal) for line in out.splitlines()]
    found = {(Path(line["file"]), line["section"]): line for line in lines}
    with (PUBLIC / "INDEX.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        path, section = PUBLIC / row["file"], int(row["section"]) if row["section"] else None
        expected = [Decimal(stack) for stack in row["pokerkit_0.7.7_stacks"].split()]
        if "UNFINISHED" in row["tags"]:
            assert found[path, section]["unfinished"]
        elif expected[0].is_finite():
            assert found[path, section]["stacks"] == expected, row
        else:
            assert all(found[path, section]["unlimited"])
    assert (code, len(found)) == (0, len(rows))
    assert err.count("\n") == err.count("odd chips") == sum("MISMATCH" in row["tags"] for row in rows)


@needs_public_hands
@pytest.mark.filterwarnings("ignore")
def test_gains_from_unlimited_stacks_agree_with_pokerkit():
    from pokerkit import HandHistory

    path = PUBLIC / "handhq" / "ipn-1000nl-edge-cases.phhs"
    hands = each_hand(sections(path.read_bytes(), "x"), "x")
    finished = [hand for hand in hands if not hand.unfinished]
    assert finished
    for hand in finished:
        *_, state = HandHistory.loads(hand_text(hand))
        assert list(hand.gains) == state.payoffs, hand.section


@cache
def originals(source):
    paths = public_files() if source == "public" else [ROOT / "tests" / "samples" / "hands-v1.phhs"]
    paths = [path for path in paths if path.parent.name != "pluribus" or path.stem.endswith("1")]
    documents = [(path, tomllib.loads(path.read_text("utf-8"))) for path in paths]
    return [hand for path, d in documents for hand in (d.values() if path.suffix == ".phhs" else [d])]


NUMBERS = st.integers(-3, 300) | st.floats() | st.sampled_from([0, 0.5, 10**18, 2**63, -(10**30), 1e-9])
VALUES = st.recursive(
    NUMBERS | st.booleans() | st.text(max_size=6) | st.just(datetime.time(5, 30)),
    lambda inner: st.lists(inner, max_size=10) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=10,
)
SPOKEN = "d dh db p1 p2 p3 p9 p0 f cc cbr sm - ???? ?? As?? AsKd 2c 2c3c4c 0 5 2.5 1e30 -1 inf # ²"
WORDS = st.sampled_from(SPOKEN.split())
PLAYED = "variant antes blinds_or_straddles min_bet small_bet big_bet starting_stacks players"
KEYS = st.sampled_from([*PLAYED.split(), "ante_trimming_status", "_pokermodel", "_game", "_cap", "_rake"])


def damage_field(draw, hand):
    key = draw(KEYS | st.sampled_from(sorted(hand)))
    old = hand.pop(key, None)
    if isinstance(old, list) and old and draw(st.integers(0, 3)):
        place = draw(st.integers(0, len(old) - 1))
        hand[key] = [*old[:place], draw(NUMBERS), *old[place + 1 :]]
    elif draw(st.integers(0, 3)):
        hand[key] = draw(VALUES)


def damage_action(draw, hand):
    if not isinstance(hand.get("actions"), list) or not hand["actions"]:
        return
    actions = hand["actions"] = list(hand["actions"])
    places = st.integers(0, len(actions) - 1)
    action = actions.pop(place := draw(places))
    words = str(action).split() or [""]
    words[draw(st.integers(0, len(words) - 1))] = draw(WORDS)
    for new in draw(st.sampled_from([[], [" ".join(words)], [action, " ".join(words)], [action, action]])):
        actions.insert(draw(st.just(place) | places), new)


@pytest.mark.parametrize("source", ["ours", pytest.param("public", marks=needs_public_hands)])
@settings(max_examples=300)
@given(data=st.data())
def test_a_damaged_hand_gives_a_result_or_a_clear_error(source, data):
    hands = originals(source)
    hand = dict(hands[data.draw(st.integers(0, len(hands) - 1))])
    for damage in data.draw(st.lists(st.sampled_from([damage_field, damage_action]), min_size=1, max_size=2)):
        damage(data.draw, hand)
    (result,) = each_hand(sections(tomli_w.dumps({"7": hand}), "x.phhs"), "x.phhs")
    if isinstance(result, InputError):
        assert str(result).startswith("x.phhs, section 7: ")
        assert len(str(result)) < 350
        assert "\n" not in str(result)
    else:
        assert sum(result.gains) == 0 or result.rules.rake or result.unfinished
        assert all(player.stack + player.gain >= 0 for player in result.players)
        assert story(result)
        assert stacks_text(result)
        (again,) = each_hand(sections(hand_text(result), "y"), "y")
        assert again.stacks == result.stacks
