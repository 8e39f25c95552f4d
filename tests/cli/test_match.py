import json

import pytest

from pokermodel import match, read_hands


def test_json_is_the_python_result(cli, capsys):
    expected = match("rational", "bluffer(probability=0.3)", game="limit", seed=4).to_dict()
    capsys.readouterr()  # With an empty cache, the first such match says that it is making a table.
    done = cli("match", "Rational", "bluffer(probability=0.3)", "--game", "limit", "--seed", 4, "--json")
    assert (result := json.loads(done.out)) == expected
    assert [player["name"] for player in result["players"]] == ["rational", "bluffer(probability=0.3)"]
    assert (result["hands"], result["buy_in"], done.err) == (10_000, 100, "")


def test_one_rotation_is_rounded_up_and_has_no_error(cli):
    done = cli("match", "rational", "rational", "bluffer", "--hands", 1, "--json")
    result = json.loads(done.out)
    assert result["hands"] == 3 and "Played 3 hands" in done.err
    assert [(player["name"], player["stderr"]) for player in result["players"]] == [
        ("rational", None),
        ("rational #2", None),
        ("bluffer", None),
    ]
    assert "too few" in cli("match", "rational", "bluffer", "--hands", 2).out


def test_the_table_for_people(cli):
    done = cli("match", "always-raise", "always-fold", "--game", "kuhn", "--sessions", 2, "--no-duplicate")
    assert "2 sessions of 10,000 hands of kuhn" in done.out and "antes a hand" in done.out
    assert "always-raise +1.000 ± 0.000 +20,000 20,000 0 0 0 2 0.000 -" in " ".join(done.out.split())


def test_a_round_robin_takes_more_than_a_table_does(cli, tmp_path):
    names = [f"bluffer(probability=0.{tenths})" for tenths in range(10)]
    done = cli("match", *names, "--round-robin", "--hands", 200, "--json", "--plot", tmp_path / "league.html")
    result = json.loads(done.out)
    rates = [player["bb_per_hand"] for player in result["players"]]
    assert len(result["matches"]) == 45 and rates == sorted(rates, reverse=True)
    assert names[3] in (tmp_path / "league.html").read_text()
    assert "B: always-fold -0.750 -" in " ".join(
        cli("match", "always-fold", "always-raise", "--round-robin").out.split()
    )


def test_a_plugin_plays_and_the_winnings_are_drawn(cli, tmp_path):
    (plugin := tmp_path / "mine.py").write_text(
        "from pokermodel.strategies import FOLD, Strategy\n"
        "class MatchQuitter(Strategy):\n"
        "    def act(self, view): return FOLD\n"
    )
    plot = tmp_path / "match.svg"
    done = cli("match", "match-quitter", "always-raise", "--plugin", plugin, "--hands", 50, "--plot", plot)
    assert "-0.750" in done.out and "match-quitter" in plot.read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "at least two"),
        ("rational", "at least two"),
        ("rational bluffr", "bluffer"),
        ("rational " * 10, "at most 9 players, not 10"),
        ("rational rational rational --game push-fold", "at most 2"),
        ("rational rational --game kuhn", "cannot play kuhn"),
        ("rational bluffer --hands 0", "hands must be at least 1"),
        ("rational bluffer --hands 1,5", "without a comma"),
        ("rational bluffer --hands 1e12 --sessions 2", "Too many hands"),
        ("rational bluffer --sessions -1", "sessions must be at least 1"),
        ("rational bluffer --warm-up x", "warm_up must be a whole number"),
        ("rational bluffer --small-blind 5", "blind"),
        ("rational bluffer --stack 1", "below the big blind"),
        ("rational bluffer --workers 0", "workers"),
        ("rational bluffer --plot out.txt", ".png"),
        ("rational bluffer --phh out.phh", ".phhs"),
        ("rational bluffer --phh out.phhs --hands 1e9", "leave out --phh"),
        ("always-call always-call --game kuhn --phh out.phhs", "cannot write kuhn"),
    ],
)
def test_bad_input_gets_a_line(cli, arguments, words):
    done = cli("match", *arguments.split())
    assert (done.code, done.out) == (2, "")
    assert words in done.err and done.err.count("\n") == 1


def test_written_hands_replay_to_the_same_chips(cli, tmp_path):
    players, file = ["rational", "bluffer", "always-call"], tmp_path / "match.phhs"
    done = cli(
        "match", *players, "--game", "no-limit", "--hands", 15, "--sessions", 2, "--phh", file, "--json"
    )
    hands = read_hands(file)
    chips = [sum(p.gain for hand in hands for p in hand.players if p.strategy == name) for name in players]
    assert len(hands) == 30 and chips == [player["chips"] for player in json.loads(done.out)["players"]]
    cli("match", *players, "--round-robin", "--hands", 4, "--phh", file)
    assert len(read_hands(file)) == 12


def test_two_copies_of_a_strategy_have_two_names_in_the_hands(cli, tmp_path):
    cli("match", "rational", "rational", "--hands", 2, "--phh", file := tmp_path / "match.phhs")
    names = [sorted(player.strategy for player in hand.players) for hand in read_hands(file)]
    assert names == [["rational", "rational #2"]] * 2


@pytest.mark.parametrize("hands", ["1,000", "1 000", "1'000", "1e3"])
def test_hands_may_be_written_as_any_whole_number(cli, hands):
    done = cli("match", "always-call", "always-fold", "--hands", hands, "--json")
    assert (done.code, json.loads(done.out)["hands"], done.err) == (0, 1000, "")
