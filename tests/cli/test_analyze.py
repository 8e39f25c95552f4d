import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from pokermodel import InputError
from pokermodel.analysis import analyze
from pokermodel.charts.evolution import mix_at
from tests.conftest import ROOT

SAMPLE = ROOT / "tests" / "samples" / "rock-paper-scissors.csv"
HAWK_DOVE = [[-1, 2.5], [0, 1]]


def test_a_matrix_as_json_and_as_a_plot(cli, tmp_path):
    plot = tmp_path / "flow.svg"
    result = json.loads(cli("analyze", "--matrix", SAMPLE, "--json", "--start", "5,3,2", "--plot", plot).out)
    assert result["strategies"] == ["rock", "paper", "scissors"]
    assert result["payoffs"][0] == [0, -1, 1.5]
    (point,) = result["equilibria"]
    assert point["shares"] == approx(dict.fromkeys(result["strategies"], 1 / 3))
    assert (point["stable"], point["exact"]["rock"]) == (True, "1/3")
    assert result["trajectory"]["shares"][0] == approx([0.5, 0.3, 0.2])
    assert all(words in plot.read_text() for words in ("scissors", "simulated runs", "stable"))


def test_strategies_and_a_plugin_as_tables(cli, tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text(
        "from pokermodel.strategies import FOLD, Strategy\n\n"
        "class Timid(Strategy):\n    def act(self, view):\n        return FOLD\n"
    )
    done = cli(
        "analyze", "timid", "always-raise", "--plugin", plugin, "--hands", 100, "--time", 5, "--workers", 1
    )
    assert done.code == 0
    assert all(words in done.out for words in ("-0.750", "Hands won", "1. stable", "Long run", "path"))


@pytest.mark.parametrize(
    "content",
    [
        "Hawks and doves\n\n;Dove ;HAWK\r\nhawk;2,5;-1\r\ndove;1;0\r\n".encode("utf-16"),
        b"hawk\tdove\nhawk\t(1)\t5/2\ndove\t0\t100%",
    ],
)
def test_a_matrix_file_is_read_leniently_and_its_columns_by_name(tmp_path, content):
    (path := tmp_path / "game.csv").write_bytes(content)
    assert analyze(matrix=path).payoffs.to_numpy().tolist() == HAWK_DOVE


def test_a_matrix_from_python():
    frame = pd.DataFrame(HAWK_DOVE, ["a", "b"], ["a", "b"])
    for matrix in (HAWK_DOVE, np.array(HAWK_DOVE), frame[["b", "a"]], frame.to_dict("index")):
        assert analyze(matrix=matrix).payoffs.to_numpy().tolist() == HAWK_DOVE
    for bad in (5, [1, 2], [[1]], [[1, 2], [3]], [[1, np.nan], [0, 0]], np.zeros((13, 13)), {"a": {"b": 1}}):
        with pytest.raises(InputError):
            analyze(matrix=bad)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "at least two"),
        (["rational"] * 13, "the limit is 12"),
        (["rational", "bluffer", "--hands", "5"], "at least 100"),
        (["rational", "--matrix", SAMPLE], "not both"),
        (["--matrix", SAMPLE, "--game", "kuhn"], "game does not apply"),
        (["--matrix", SAMPLE, "--agents", "1"], "at least 2"),
        (["--matrix", SAMPLE, "--process", "moran", "--selection", "1"], "fitness above 0"),
        (["--matrix", SAMPLE, "--plot", "flow.gif"], ".png"),
        ([",a,b\na,1,2\nc,3,4"], "row 'c' has no column"),
        ([",a,b\na,1,2"], "1 by 2"),
    ],
)
def test_bad_input_exits_2(cli, tmp_path, arguments, words):
    if len(arguments) == 1:
        (tmp_path / "bad.csv").write_text(arguments[0])
        arguments = ["--matrix", tmp_path / "bad.csv"]
    done = cli("analyze", *arguments)
    assert (done.code, done.out) == (2, "") and words in done.err


def test_a_point_of_the_simplex_is_a_mix():
    assert mix_at(0.5, 3**0.5 / 6) == approx([1 / 3] * 3)
    assert mix_at(1, 0) == approx([0, 0, 1])
    assert mix_at(0, 0.8) is None


def test_a_start_may_name_its_strategies():
    names = ["bluffer(probability=0.3, aggression=10)", "Dove"]
    analysis = analyze(matrix=pd.DataFrame(HAWK_DOVE, index=names, columns=names))
    assert list(analysis.trajectory(f"dove=25%, {names[0]}=3/4", time=1).iloc[0]) == approx([0.75, 0.25])
    for start, words in {"dove=1,DOVE=2": "twice", "dove=1,3": "has no share"}.items():
        with pytest.raises(InputError, match=words):
            analysis.trajectory(start)
