"""Files and links are written in the newest version, and read in every one."""

import shutil
import tomllib

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from pokermodel import InputError, Scenario, load_results, simulate
from pokermodel.dashboard.widgets.address import linked_scenario, live_link, read_query
from pokermodel.experiments.sweeps.folder import SweepFolder
from pokermodel.experiments.sweeps.grid import SweepGrid, open_grid
from tests.conftest import ROOT

SAMPLES = ROOT / "tests/samples"
VERSION_2 = Scenario(
    population="threshold(push=0.1) as timid=4",
    learning="imitation",
    evolve="timid.push",
    evolve_rate=0.2,
    evolve_step=0.1,
    seed=7,
)


def test_a_file_of_version_1_is_saved_and_linked_in_the_newest(tmp_path):
    scenario = Scenario.load(SAMPLES / "scenario-1.toml")
    scenario.save(path := tmp_path / "saved.toml")
    assert Scenario.load(path) == scenario
    assert tomllib.loads(path.read_text()) == {"format": 3, **scenario.to_dict()}
    assert live_link(Scenario(seed=1)) == "/?format=3&seed=1"


def test_the_samples_of_version_2_open():
    assert Scenario.load(SAMPLES / "scenario-2.toml") == VERSION_2
    query = read_query((SAMPLES / "link-v2.txt").read_text().strip().partition("?")[2])
    assert linked_scenario(query, Scenario()) == VERSION_2


def test_a_folder_of_version_1_takes_no_sweep_that_uses_a_new_setting(tmp_path):
    folder = SweepFolder(shutil.copytree(SAMPLES / "sweep-folder-v1", tmp_path / "old"))
    old = folder.manifest()
    with folder.writing(SweepGrid.parse(old.grid.to_dict() | {"runs": 50}), old.code):
        assert folder.manifest().grid.runs == 50
        assert folder.manifest().grid.settings.items() >= old.grid.settings.items()
    with pytest.raises(InputError, match="its evolve is 'none'"):
        folder.admit(SweepGrid.parse(old.grid.to_dict() | {"evolve": "bluffer.probability"}), old.code)


VERSION_3 = Scenario(
    table_hands="freeze-out", seats=3, prizes="70/30", level_hands=5, rake=0.05, rake_cap=9, seed=7
)


def test_the_samples_of_version_3_open():
    assert Scenario.load(SAMPLES / "scenario-3.toml") == VERSION_3
    query = read_query((SAMPLES / "link-v3.txt").read_text().strip().partition("?")[2])
    assert linked_scenario(query, Scenario()) == VERSION_3
    grid, stored = open_grid(SAMPLES / "sweep-v3.toml"), load_results(SAMPLES / "sweep-folder-v3")
    assert SweepFolder(SAMPLES / "sweep-folder-v3").manifest().grid.axes == grid.axes
    for cell in grid.cells():
        rows = stored[(stored[list(cell.point)] == pd.Series(cell.point)).all(axis=1)]
        again = simulate(cell.scenario, runs=2, every=2)
        assert_frame_equal(rows[list(again)].reset_index(drop=True), again)
        assert rows["raked"].notna().all()
