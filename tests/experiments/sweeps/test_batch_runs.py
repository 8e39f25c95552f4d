import importlib

import pytest

from pokermodel import load_results, sweep
from pokermodel.experiments.sweeps.grid import SweepGrid
from tests.conftest import ROOT

FOLDER = ROOT / "batch_runs"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return importlib.import_module


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.toml")), ids=lambda file: file.name)
def test_a_ready_sweep_runs(inline, tmp_path, file):
    last = load_results(sweep(file, tmp_path, runs=1), last_round=True)
    assert last["share"].sum() == pytest.approx(len(SweepGrid.load(file)))


def test_the_scripts_print_their_tables(script, capsys):
    script("learning_rules").main(2, 5)
    assert capsys.readouterr().out.splitlines()[2].split() == ["none", *["0.200"] * 5]
    script("mixes").main(3, 5, 1)
    assert [line.split()[-1] for line in capsys.readouterr().out.splitlines()[2:]] == ["3"] * 3
