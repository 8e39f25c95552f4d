import networkx as nx
import numpy as np
import pytest

from pokermodel import InputError, Scenario
from pokermodel.experiments.sweeps.grid import SweepGrid, open_grid
from tests.experiments.sweeps.conftest import SAMPLE


def test_cells_vary_settings_counts_and_parameters():
    over = {
        "Big Blind": np.array([2, 4]),
        "population": {"Rational": range(5, 7)},
        "bluffer.aggression": ["9"],
    }
    grid = SweepGrid.parse(
        {"population": "rational=1, bluffer(probability=0.5, aggression=2)=3", "sweep": over}
    )
    cell = grid.cell(2)
    assert len(grid) == 4
    assert cell.point == {"big_blind": 4, "population.rational": 5, "bluffer.aggression": 9}
    assert cell.scenario == Scenario(
        population="rational=5, bluffer(probability=0.5, aggression=9)=3", big_blind=4
    )
    assert cell.strategies == ["rational", "bluffer(probability=0.5)"]


def test_a_parameter_reaches_every_mix_that_has_its_strategy():
    mixes = ["rational=2", {"bluffer(probability=0.1)": 1, "bluffer": 1}]
    grid = SweepGrid.parse({"sweep": {"population": mixes, "bluffer.probability": [0.7]}})
    assert [list(cell.scenario.population) for cell in grid.cells()] == [
        ["rational"],
        ["bluffer(probability=0.1)", "bluffer(probability=0.7)"],
    ]


def test_a_saved_sweep_opens_the_same(tmp_path):
    over = {
        "seating": ["random", nx.cycle_graph(100)],
        "blind_schedule": ["", "5: 2/4"],
        "bluffer.probability": [1],
    }
    grid = SweepGrid.parse({"sweep": over})
    (tmp_path / "s.toml").write_text(grid.dumps())
    assert open_grid(tmp_path / "s.toml") == grid
    assert grid.point(2) == {"seating": "graph 2", "blind_schedule": "none", "bluffer.probability": 1}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_are_read_as_windows_saves_them(tmp_path, encoding):
    text = SAMPLE.read_text().upper().replace("\n", "\r\n")
    (tmp_path / "s.toml").write_bytes(text.encode(encoding))
    assert open_grid(tmp_path / "s.toml") == open_grid(SAMPLE)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "holds no settings"),
        ("format = 4", "newer pokermodel"),
        ("rnus = 5", "Did you mean 'runs'?"),
        ("runs = 0", "runs must be at least 1"),
        ("sweep = 3", "must be a table"),
        ("[sweep]\nraek = [0]", "Did you mean 'rake'?"),
        ("[sweep]\nrake = 0.1", "needs a list"),
        ("[sweep]\nrake = []", "has no values"),
        ("[sweep]\nrake = [0, 0.0]", "twice"),
        ("[sweep]\nrake = [0]\nRake = [1]", "twice"),
        ("[sweep]\nrake = [0]\nruns = 5", "above the [sweep] line"),
        ("[sweep]\nprobability = [0]", "bluffer.probability"),
        ("[sweep]\nbluffer.probability = [2]", "at most 1"),
        ("[sweep]\nalways-call.x = [2]", "not in the population"),
        ("[sweep]\nsmall_blind = [1, 3]", "With small_blind = 3: small_blind (3) is above"),
        (f"[sweep]\nante = {list(range(400))}\nseed = {list(range(400))}", "Too many cells"),
        (
            "population = 'bluffer(aggression=2)=1, bluffer(aggression=3)=1'\nsweep.population.bluffer = [1]",
            "could mean",
        ),
        ("rounds = 1e9", "Raise `every`"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_before_anything_is_written(cli, tmp_path, text, words):
    (tmp_path / "s.toml").write_text(text)
    finished = cli("sweep", tmp_path / "s.toml", "--out", tmp_path / "out")
    assert finished.code == 2
    assert words in finished.err
    assert "s.toml" in finished.err
    assert not (tmp_path / "out").exists()


def test_a_huge_range_is_refused_without_being_listed():
    with pytest.raises(InputError, match="Too many cells"):
        SweepGrid.parse({"sweep": {"stack": range(10**15)}})


def test_a_dry_run_gives_the_size_and_writes_nothing(cli, tmp_path):
    finished = cli("sweep", SAMPLE, "--dry-run", "--out", tmp_path / "out")
    assert "12 runs: up to 720 hands, and 72 rows" in finished.out
    assert "12 runs are still to do" in finished.out
    assert not (tmp_path / "out").exists()
