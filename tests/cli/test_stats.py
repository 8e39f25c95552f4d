import json

import pytest
import tomli_w
from scipy import stats

from pokermodel import match, write_hands
from pokermodel.base import limits
from tests.game.histories.test_reading import HIDDEN, table
from tests.game.histories.test_results import UNSEEN
from tests.game.histories.test_sites import SAMPLES


def players(output):
    return {player["name"]: player for player in json.loads(output)["players"]}


def test_a_site_file_counted_by_hand(cli):
    code, out, err = cli("stats", SAMPLES / "pokerstars.txt", "--json")
    assert (code, json.loads(out)["hands"], json.loads(out)["skipped"]) == (0, 3, 1)
    assert "1 of the variant 'Omaha Pot Limit'" in err
    keys = ("hands", "vpip", "pfr", "aggression", "showdowns", "net")
    found = {name: tuple(player[key] for key in keys) for name, player in players(out).items()}
    assert found["Cy"] == (2, 0.5, 0.5, 0.5, 2, -31)
    assert found["Zoë"] == (2, 1, 0, 0.2, 2, -11.5)
    assert found["Newt"] == (1, 0, 0, None, 0, -1.5)  # A forced post is not voluntary.
    assert "Idle" not in found
    assert "50.0%" in cli("stats", SAMPLES / "pokerstars.txt").out


def test_a_simulated_match_agrees_with_its_own_result_and_with_scipy(cli, tmp_path):
    result = match("rational", "always-call", game="limit", hands=40, seed=2)
    hands = list(result.records())
    write_hands(tmp_path / "a.phhs", hands)
    found = players(cli("stats", tmp_path / "a.phhs", "--json").out)
    for name, row in result.players.iterrows():
        gains = [player.gain for hand in hands for player in hand.players if player.strategy == name]
        interval = stats.ttest_1samp(gains, 0).confidence_interval()
        assert (found[name]["net"], found[name]["showdowns"]) == (row["chips"], row["showdowns"])
        assert found[name]["bb_per_hand"] == pytest.approx(row["bb_per_hand"])
        assert found[name]["net_margin"] == pytest.approx(40 * (interval.high - interval.low) / 2)
    assert (found["always-call"]["pfr"], found["always-call"]["aggression"]) == (0, 0)


def test_what_is_left_out_is_said(cli, tmp_path):
    hands = {"1": table(UNSEEN, deal=HIDDEN), "2": table("p3 cc"), "3": table("p3 f; p1 f", currency="EUR")}
    (path := tmp_path / "a.phhs").write_text(tomli_w.dumps(hands))
    code, out, err = cli("stats", path, "absent.txt", "--json")
    assert (code, json.loads(out)["reasons"]) == (2, {"unfinished": 1})
    assert [players(out)["p1"][key] for key in ("hands", "unknown")] == [2, 1]
    assert all(words in err for words in ("no known winner: 1", "Cannot read absent.txt"))


def test_currencies_are_kept_apart(cli, tmp_path):
    hands = {str(n): table("p3 f; p1 f", currency=unit) for n, unit in enumerate(["USD", "EUR", "USD"])}
    (path := tmp_path / "a.phhs").write_text(tomli_w.dumps(hands))
    found = players(cli("stats", path, "--json").out)["p1"]
    assert [found[key] for key in ("net", "net_margin", "nets")] == [None, None, {"USD": -2, "EUR": -1}]
    assert "-1 EUR; -2 USD" in cli("stats", path).out


def test_a_hand_in_two_files_counts_once(cli, tmp_path):
    for seed in (1, 2):
        write_hands(tmp_path / f"{seed}.phhs", match("rational", "bluffer", hands=4, seed=seed).records())
    for file in (SAMPLES / "ggpoker.txt", SAMPLES / "acpc.log", tmp_path / "1.phhs"):
        once, twice = (cli("stats", *[file] * count, "--json") for count in (1, 2))
        assert players(twice.out) == players(once.out) and "already counted" in twice.err
    assert json.loads(cli("stats", tmp_path, "--json").out)["hands"] == 8


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Hero" / "2024").mkdir(parents=True)
    (tmp_path / "Hero" / "2024" / "HH 1.TXT").write_bytes((SAMPLES / "partypoker.txt").read_bytes())
    (tmp_path / "gg.txt").write_bytes((SAMPLES / "ggpoker.txt").read_bytes())
    (tmp_path / "._gg.txt").write_bytes(b"\0\5")  # As macOS leaves on a memory stick.
    return tmp_path


def test_a_folder_stands_for_its_histories(cli, folder):
    named = cli("stats", SAMPLES / "ggpoker.txt", SAMPLES / "partypoker.txt", "--json")
    assert cli("stats", folder, "--json") == named and named.code == 0
    lines = map(json.loads, cli("replay", folder, "--json").out.splitlines())
    assert [line["section"] for line in lines] == ["TM7", 201, 202]


def test_a_hand_is_found_by_its_number_in_any_file_of_a_folder(cli, folder):
    code, out, err = cli("replay", folder, "--section", 202)
    assert (code, err) == (0, "") and "HH 1.TXT, section 202\n" in out and "Preflop" in out
    assert cli("replay", folder, "--section", 9) == (2, "", f"Error: {folder}: there is no section '9'.\n")


@pytest.mark.parametrize("command", ["stats", "replay"])
def test_what_a_folder_leaves_out_is_said(cli, folder, command):
    (folder / "zipped").mkdir()
    (folder / "zipped" / "older.zip").touch()
    code, _, err = cli(command, folder)
    assert code == 0 and "Files left out" in err and "older.zip" in err
    code, _, err = cli(command, folder / "zipped")
    assert code == 2 and "holds no .txt" in err


@pytest.fixture
def crowd(tmp_path):
    lines = (f"STATE:{hand}:f:7h2d|8c3s:50|-50:won{hand}|lost{hand}\n" for hand in range(600))
    (file := tmp_path / "crowd.log").write_text("".join(lines))
    return file


def test_a_long_table_has_a_row_for_every_player(cli, crowd):
    rows = [line.split() for line in cli("stats", crowd).out.splitlines() if line.startswith(("won", "lost"))]
    assert len(rows) == 1200 and rows[0] == ["lost0", "1", "0.0%", "0.0%", "–", "0", "-50", "-0.50"]


def test_past_the_limit_on_players_the_hands_before_are_given(cli, crowd, monkeypatch):
    monkeypatch.setattr(limits, "COUNTED_PLAYERS", limits.COUNTED_PLAYERS._replace(most=5))
    code, out, err = cli("stats", crowd, "--json")
    assert code == 2 and "Too many players" in err
    assert (json.loads(out)["hands"], set(players(out))) == (2, {"won0", "lost0", "won1", "lost1"})
