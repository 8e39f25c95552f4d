import importlib

import pytest

from pokermodel import load_results, sweep
from pokermodel.experiments.sweeps.grid import open_grid
from tests.conftest import ROOT

FOLDER = ROOT / "batch_runs"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return importlib.import_module


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.toml")), ids=lambda file: file.name)
def test_a_ready_sweep_runs(inline, tmp_path, file):
    last = load_results(sweep(file, tmp_path, runs=1), last_round=True)
    assert last["share"].sum() == pytest.approx(len(open_grid(file)))


def test_the_scripts_print_their_tables(script, capsys):
    script("learning_rules").main(2, 5)
    assert capsys.readouterr().out.splitlines()[2].split() == ["none", *["0.200"] * 5]
    script("mixes").main(3, 5, 1)
    assert [line.split()[-1] for line in capsys.readouterr().out.splitlines()[2:]] == ["3"] * 3


def test_the_sobol_analysis_finds_the_only_name_that_can_matter(script, inline, tmp_path):
    """Before any hand is played, the share is the swept one."""
    pytest.importorskip("SALib")
    sobol = script("sobol")
    total = sobol.sobol_indices(sobol.SCENARIO.replace(rounds=0), tmp_path, 16, 1)["ST"]
    assert total.pop("share.bluffer") == pytest.approx(1, abs=0.3)
    assert total.tolist() == [0, 0, 0]
