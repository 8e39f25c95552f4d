"""The record beside each result file is enough to make that file again."""

import hashlib
import json
from pathlib import Path

import pandas as pd
import pytest

from pokermodel import Scenario, __version__, league, match, simulate
from tests.conftest import ROOT

SAMPLES = ROOT / "tests" / "samples"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def record(name):
    found = json.loads(Path(f"{name}.json").read_text())
    assert (found["format"], found["versions"]["pokermodel"]) == (1, __version__)
    return found


def test_a_run_with_no_seed_can_be_repeated(cli):
    Path("mine.py").write_text(
        "from pokermodel.strategies import Strategy\nclass Mine(Strategy):\n def act(self, view): return 0\n"
    )
    flags = ["--rounds", 9, "--rake", "5%", "--runs", 2, "--every", 4, "--plugin", "mine.py"]
    assert cli("run", "urns", *flags, "--out", "a.parquet", "--plot", "a.pdf").code == 0
    made = record("a.parquet")
    again = simulate(Scenario(**made["scenario"]), made["runs"], every=made["every"])
    pd.testing.assert_frame_equal(pd.read_parquet("a.parquet"), again)
    assert made["inputs"] == {"mine.py": hashlib.sha256(Path("mine.py").read_bytes()).hexdigest()}
    assert record("a.pdf") == made


def test_the_sample_of_version_1_gives_its_scenario():
    made = json.loads((SAMPLES / "provenance-v1.csv.json").read_text())
    assert Scenario(**made["scenario"]) == Scenario(rounds=3, seed=5)


@pytest.mark.parametrize("play", [match, league])
def test_a_match_with_no_seed_can_be_repeated(cli, play):
    flags = ["--hands", 21, "--ante", 1, "--json", *["--round-robin"] * (play is league)]
    printed = cli("match", "rational", "bluffer", *flags, "--phh", "a.phhs", "--plot", "a.svg").out
    made = record("a.phhs")
    assert play(made["strategies"], **made["settings"]).to_dict() == json.loads(printed)
    assert record("a.svg") == made


def test_a_decision_records_the_seed_that_was_drawn(cli):
    flags = ["--against", "always-call", "--hands", 20, "--criterion", "laplace"]
    finished = cli("decide", "kuhn", *flags, "--out", "a.csv")
    assert f"with seed {record('a.csv')['settings']['seed']}:" in finished.err


def test_an_analysis_and_a_solution_record_their_settings(cli):
    matrix = SAMPLES / "rock-paper-scissors.csv"
    cli("analyze", "--matrix", matrix, "--mutation", 0.01, "--runs", 0, "--plot", "a.svg")
    assert record("a.svg")["settings"]["mutation"] == 0.01
    assert list(record("a.svg")["inputs"]) == [matrix.as_posix()]
    finished = cli("analyze", "rational", "bluffer", "--hands", 100, "--runs", 0, "--plot", "b.svg")
    assert f"seed {record('b.svg')['settings']['seed']}" in finished.out
    cli("solve", "push-fold", "--plot", "c.svg")
    assert record("c.svg")["settings"].items() >= {"stack_bb": 10, "big_blind": 2}.items()
