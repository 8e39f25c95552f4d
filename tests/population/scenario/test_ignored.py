import warnings

import pytest

from pokermodel import Scenario, match, simulate
from pokermodel.analysis import analyze
from pokermodel.base.errors import InputWarning
from pokermodel.experiments.sweeps.grid import open_grid
from pokermodel.population.scenario.scenario import preset_descriptions
from tests.conftest import ROOT

pytestmark = pytest.mark.filterwarnings("error::pokermodel.base.errors.InputWarning")
SAVED = ROOT / "tests/samples/scenario-1.toml"
KUHN = {"game": "kuhn", "population": "always-call=6, always-raise=6"}
SMALL = {"population": "rational=6, bluffer=6, always-raise=6", "stack": 20, "rounds": 40, "seed": 1}


@pytest.mark.parametrize(
    ("change", "ignoring", "reading"),
    [
        ({"deck": 9}, {}, KUHN),
        ({"small_bet": 4}, {"game": "no-limit"}, {"game": "limit"}),
        ({"cap": 1}, {}, {"game": "limit"}),
        ({"ante": 2}, KUHN, {}),
        ({"blind_schedule": "2: 2/4"}, KUHN, {}),
        ({"selection": 9}, {}, {"learning": "imitation"}),
        ({"recency": 0.9}, {"learning": "roth-erev-holistic"}, {"learning": "roth-erev-recency"}),
        ({"mutation": 0.9}, {}, {"on_broke": "replace"}),
        ({"mutation": 0.9}, {"on_broke": "rebuy"}, {"learning": "imitation"}),
        ({"on_broke": "rebuy"}, {"reset_stacks": True}, {}),
        ({"neighbours": 8}, {}, {"seating": "lattice"}),
        ({"rewiring": 0.9}, {"seating": "lattice"}, {"seating": "small-world"}),
    ],
)
def test_a_setting_is_warned_of_just_when_it_changes_nothing(change, ignoring, reading):
    def results(settings):
        return simulate(Scenario(**SMALL | settings), runs=1, compiled=False)

    with pytest.warns(InputWarning, match=f"{next(iter(change))} has no effect") as caught:
        assert results(ignoring | change).equals(results(ignoring))
    assert [warning.filename for warning in caught] == [__file__]
    assert not results(reading | change).equals(results(reading))


@pytest.mark.parametrize("play", [match, analyze])
def test_matches_and_analyses_warn(play):
    with pytest.warns(InputWarning, match="deck has no effect: the game preflop does not use it"):
        play("rational", "bluffer", hands=100, deck=9)


def test_defaults_presets_saved_files_and_copies_are_quiet():
    Scenario(deck=3, cap=4, selection=0.1)
    for name in preset_descriptions():
        Scenario.preset(name)
    saved = Scenario.load(SAVED)
    assert saved.deck == 5
    Scenario(**saved.replace(rounds=3).to_dict())
    with pytest.warns(InputWarning, match="deck"):
        saved.replace(deck=9)


def test_a_flag_over_a_saved_file_gives_one_line(cli):
    finished = cli("run", SAVED, "--deck", 9, "--runs", 1)
    assert (finished.code, finished.err) == (
        0,
        "Warning: deck has no effect: the game limit does not use it.\n",
    )


def test_a_sweep_warns_only_of_what_no_cell_reads(tmp_path):
    (file := tmp_path / "s.toml").write_text(
        'selection = 2\ndeck = 9\n[sweep]\nlearning = ["none", "imitation"]\nrecency = [0.01, 0.5]'
    )
    with warnings.catch_warnings(record=True, action="always") as caught:
        open_grid(file)
    assert [str(warning.message).split()[0] for warning in caught] == ["deck", "recency"]
