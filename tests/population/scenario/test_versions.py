"""Files and links are written in version 1 wherever pokermodel 1.0 can read them."""

import shutil
import tomllib

import pytest

from pokermodel import InputError, Scenario
from pokermodel.dashboard.widgets.address import read_query
from pokermodel.dashboard.widgets.links import linked_scenario, live_link
from pokermodel.experiments.sweeps.folder import SweepFolder
from pokermodel.experiments.sweeps.grid import SweepGrid
from tests.conftest import ROOT

SAMPLES = ROOT / "tests/samples"
KEYS_OF_VERSION_1 = set(tomllib.loads((SAMPLES / "scenario-1.toml").read_text()))
VERSION_2 = Scenario(
    population="threshold(push=0.1) as timid=4",
    learning="imitation",
    evolve="timid.push",
    evolve_rate=0.2,
    evolve_step=0.1,
    seed=7,
)


def saved(scenario, folder):
    scenario.save(path := folder / "saved.toml")
    assert Scenario.load(path) == scenario
    return tomllib.loads(path.read_text())


def test_a_scenario_with_nothing_new_has_just_the_keys_of_version_1(tmp_path):
    for scenario in (Scenario(), Scenario.load(SAMPLES / "scenario-1.toml"), Scenario.preset("cycle")):
        table = saved(scenario, tmp_path)
        assert table["format"] == 1 and set(table) == KEYS_OF_VERSION_1
    assert live_link(scenario).startswith("/?format=1&")


@pytest.mark.parametrize(
    "settings",
    [
        {"learning": "imitation", "evolve": "bluffer.probability"},
        {"learning": "q-learning"},
        {"population": "rational as sane=2"},
        {"population": "basic(check_when_free=true)=2"},
        {"population": "best-reply=2"},
        {"population": "equilibrium=2"},
        {"population": "painted=2"},
        {"population": "always-call=2", "game": "leduc"},
    ],
)
def test_anything_new_makes_version_2(settings, tmp_path):
    scenario = Scenario(**settings)
    assert saved(scenario, tmp_path)["format"] == 2
    assert live_link(scenario).startswith("/?format=2&")
    for table in (settings, {"sweep": {name: [value] for name, value in settings.items()}}):
        assert SweepGrid.parse(table).dumps().startswith("format = 2\n")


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
