"""Simulated hands, written as PHH, and read back by us and by pokerkit."""

import random
import tomllib
from dataclasses import replace

import pytest
from pokerkit import HandHistory

from pokermodel import InputError, read_hands, stats, write_hands
from pokermodel.game.betting import clear_table
from pokermodel.game.histories.reader import read_hand, sections
from pokermodel.game.histories.writer import hand_text
from pokermodel.game.rules import GAMES, HOLDEM, Stakes
from pokermodel.strategies import Strategy
from pokermodel.table.dealer import play_one_hand, seat_player
from pokermodel.table.lineup import Lineup
from pokermodel.table.recording import Recorder
from tests.conftest import ROOT
from tests.game.playing import random_action, random_stacks

pytestmark = pytest.mark.filterwarnings("ignore:There is no reason for this player to fold")
SAMPLE = ROOT / "tests" / "samples" / "hands-v1.phhs"


class _Wild(Strategy):
    def act(self, view):
        return random_action(random.Random(view.random()), view.min_raise, view.max_raise)


def simulated(game, seeds, rake=0.0):
    """Hands with every kind of stakes, and stacks that may not even cover the ante."""
    lineup = Lineup([_Wild()], GAMES[game].rules(Stakes()), 9, compiled=False)
    with Recorder(lineup).watching() as hands:
        for seed in seeds:
            rng = random.Random(seed)
            blinds, ante = rng.choice([(1, 2), (1, 2), (2, 5), (0, 2), (2, 2)]), rng.choice([0, 0, 1, 3])
            sizes = rng.choice([(None, None, 4), (None, None, 4), (3, 7, 2), (1, 2, 4), (4, 1, 7)])
            lineup.set_rules(
                GAMES[game].rules(Stakes(*blinds, ante, *sizes, rake=rake, rake_cap=9 if rake else None))
            )
            clear_table(lineup.table.hand)
            seats = min(rng.choice([2, 2, 3, 3, 4, 6, 9]), GAMES[game].most_seats)
            for agent, stack in enumerate(random_stacks(rng, seats)):
                seat_player(lineup.table, agent, 0, stack + rng.choice([0, 8, 8]))
            lineup.run(play_one_hand, lineup.table, seed)
    return hands


def read_back(text):
    ((_, table),) = sections(text, "hand.phh")
    return read_hand(table, "hand.phh")


def essence(hand):
    moves = [replace(decision, equity=0, explanation=None) for decision in hand.decisions]
    return bytes(hand.rules), hand.players, hand.board, moves


def pokerkit_stacks(text):
    """Its final stacks, having checked that it had to make up no check or fold."""
    history = HandHistory.loads(text)
    *_, state = history
    moves = ("Folding", "CheckingOrCalling", "CompletionBettingOrRaisingTo")
    made = sum(type(operation).__name__ in moves for operation in state.operations)
    assert made == sum(action.split()[1] in ("f", "cc", "cbr") for action in history.actions), text
    assert not state.status, text
    return state.stacks


def check_with_both_readers(hand):
    text = hand_text(hand)
    assert essence(read_back(text)) == essence(hand), text
    theirs = pokerkit_stacks(text)
    assert sum(theirs) == sum(hand.stacks), text
    paid = sum(player.gain + stake > 0 for player, stake in zip(hand.players, hand.stakes(), strict=True))
    pots = len({stake for p, stake in zip(hand.players, hand.stakes(), strict=True) if p.showed})
    odd_chips = 0 if paid == 1 or (paid, pots) == (2, 1) else (paid - 1) * pots
    assert all(abs(a - b) <= odd_chips for a, b in zip(theirs, hand.stacks, strict=True)), text
    return "_played_actions" in text


@pytest.mark.parametrize("game", list(HOLDEM))
def test_we_and_pokerkit_read_what_we_write(game):
    summaries = [check_with_both_readers(hand) for hand in simulated(game, range(140))]
    assert 0 < sum(summaries) < 70


@pytest.mark.parametrize("game", list(HOLDEM))
def test_we_take_the_rake_again_and_pokerkit_leaves_it_in(game):
    hands = simulated(game, range(20), rake=0.15)
    assert sum(sum(hand.gains) for hand in hands) < 0
    for hand in hands:
        text = hand_text(hand)
        assert essence(read_back(text)) == essence(hand)
        assert tuple(tomllib.loads(text)["finishing_stacks"]) == hand.stacks
        assert sum(pokerkit_stacks(text)) == sum(player.stack for player in hand.players)


def test_a_file_of_many_hands(tmp_path):
    hands, path = simulated("no-limit", range(5)), tmp_path / "hands.phhs"
    write_hands(path, iter(hands))
    again = read_hands(path)
    assert [hand.section for hand in again] == [1, 2, 3, 4, 5]
    assert list(map(essence, again)) == list(map(essence, hands))
    with path.open("rb") as file:
        assert len(list(HandHistory.load_all(file))) == 5


def test_names_stay_text():
    (hand,) = simulated("push-fold", [1])
    names = ['say "hi"\n[2]\\', "Zoë ♠"]
    players = tuple(replace(p, strategy=name) for p, name in zip(hand.players, names, strict=True))
    assert [p.strategy for p in read_back(hand_text(replace(hand, players=players))).players] == names


@pytest.mark.parametrize(
    ("name", "game", "count", "message"),
    [
        ("a.phh", "limit", 2, "holds one hand"),
        ("a.phhs", "kuhn", 1, "Kuhn"),
        ("a.phhs", "limit", 0, "no hands"),
        ("a.txt", "limit", 1, "end its name with .phhs or .phh"),
    ],
)
def test_a_refusal_leaves_an_earlier_file_alone(tmp_path, name, game, count, message):
    (tmp_path / name).write_text("earlier")
    with pytest.raises(InputError, match=message):
        write_hands(tmp_path / name, simulated(game, range(count)))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_version_1_still_reads():
    hands = read_hands(SAMPLE)
    assert {hand.fields["_game"] for hand in hands} == set(HOLDEM)
    assert all(list(hand.stacks) == hand.fields["finishing_stacks"] for hand in hands)


def test_a_summary_must_agree_with_the_hand_as_played():
    hand = next(hand for hand in read_hands(SAMPLE) if "_played_actions" in hand.fields)
    antes = [hand.fields["antes"][0] + 1, *hand.fields["antes"][1:]]
    with pytest.raises(InputError, match="different stacks"):
        read_hand({**hand.fields, "antes": antes}, "x")


def test_one_hand_is_written_without_a_list(tmp_path):
    hand = read_hands(SAMPLE)[0]
    write_hands(tmp_path / "one.phh", hand)
    assert [again.stacks for again in read_hands(tmp_path / "one.phh")] == [hand.stacks]


def test_the_sample_of_version_2_has_its_rake_rounded_and_capped():
    hands = list(read_hands(ROOT / "tests/samples/hands-v2.phhs"))
    assert all(hand.stacks == tuple(hand.fields["finishing_stacks"]) for hand in hands)
    assert {(sum(hand.stakes()), -sum(hand.gains)) for hand in hands} == {(4, 0), (4, 1), (200, 3)}


def test_a_folder_is_read_without_a_word_about_our_own_records(cli, tmp_path, recwarn):
    cli("match", "rational", "bluffer", "--hands", 10, "--phh", tmp_path / "a.phhs")
    assert (tmp_path / "a.phhs.json").exists()
    assert (len(read_hands(tmp_path)), list(recwarn)) == (10, [])


def test_the_first_hand_that_stats_skips_is_named(tmp_path):
    (tmp_path / "a.phhs").write_text(SAMPLE.read_text(encoding="utf-8") + "\n[99]\nvariant = 'PO'\n")
    with pytest.warns(UserWarning, match="Hands skipped: .* The first: .*a.phhs, section 99"):
        stats(tmp_path)


@pytest.mark.parametrize(("path", "on_error"), [([SAMPLE], None), (SAMPLE, "ignore")])
def test_a_list_of_paths_or_a_word_for_on_error_is_refused(path, on_error):
    with pytest.raises(InputError, match="one file or folder"):
        read_hands(path, on_error=on_error)
