import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from pokermodel import InputError, Scenario, load_results, simulate, sweep
from pokermodel.experiments.sweeps.axes import with_shares
from pokermodel.experiments.sweeps.grid import SweepGrid, open_grid
from tests.conftest import InlinePool
from tests.experiments.sweeps.conftest import SAMPLES, snapshot

SMALL = Scenario(population="rational=6, bluffer=6", rounds=10, seed=7)
FRAME = pd.DataFrame({"Rake": [0.1, 0, 0.1], "bluffer.probability": [0.3, 0.9, 0.3]}, index=[9, 4, 2])


def columns(points, **options):
    return open_grid(SMALL, points=points, **options).swept()["points"]


def test_each_row_gives_what_simulate_gives(inline, tmp_path):
    frame = load_results(sweep(SMALL, tmp_path, points=FRAME, runs=2))
    assert list(frame)[7:] == ["raked", "point", "rake", "bluffer.probability"]
    for number, (rake, chance) in enumerate(FRAME.to_numpy()):
        alone = simulate(SMALL, 2, rake=rake, population=f"rational=6, bluffer(probability={chance})=6")
        rows = frame[frame["point"] == number]
        assert rows["chips"].tolist() == alone["chips"].tolist()
        assert set(rows["rake"]) == {rake}


def test_points_resume_and_other_points_are_refused(inline, tmp_path):
    whole = load_results(sweep(SMALL, tmp_path, points=FRAME, runs=2))
    for file in tmp_path.glob("results/cell-00001-*"):
        file.unlink()
    FRAME.to_csv(saved := tmp_path / "points.csv")
    pd.testing.assert_frame_equal(load_results(sweep(SMALL, tmp_path, points=saved, runs=2)), whole)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=r"its rake at point 1 is 0\.0, not 0\.1"):
        sweep(SMALL, tmp_path, points=FRAME.iloc[[0, 2, 1]], runs=2)
    assert snapshot(tmp_path) == before


def test_the_samples_of_version_2_open_and_continue(inline, tmp_path):
    folder = shutil.copytree(SAMPLES / "sweep-folder-v2-points", tmp_path / "out")
    stored = load_results(folder, last_round=True).query("run == 0 and strategy == 'rational'")
    assert stored["point"].tolist() == [0, 0, 1, 1, 2, 2]
    assert stored["buy_in_bb"].tolist() == [50, 50, "none", "none", 50, 50]
    assert load_results(sweep(SAMPLES / "sweep-v2.toml", folder, runs=3))["run"].max() == 2
    grid = open_grid(SAMPLES / "sweep-v2.toml")
    (tmp_path / "again.toml").write_text(grid.dumps())
    assert open_grid(tmp_path / "again.toml") == grid


@given(st.integers(1, 60))
def test_a_hypercube_has_one_point_in_each_part_of_each_range(count):
    ranges = {"rake": [0, 0.2], "bluffer": {"probability": [0.5, 1]}, "ante": [1, 2 * count]}
    drawn = SweepGrid.parse({"points": count, "ranges": ranges}).swept()["points"]
    for name, ends in {
        "rake": (0, 0.2),
        "bluffer.probability": (0.5, 1),
        "ante": (0.5, 2 * count + 0.5),
    }.items():
        assert np.histogram(drawn[name], count, ends)[0].tolist() == [1] * count


def test_a_hypercubes_columns_are_unrelated():
    drawn = SweepGrid.parse({"points": 2000, "ranges": {"rake": [0, 0.2], "ante": [0, 3]}}).swept()["points"]
    assert abs(spearmanr(drawn["rake"], drawn["ante"]).statistic) < 0.07
    assert np.bincount(drawn["ante"]).tolist() == [500] * 4


def test_the_command_reports_on_scattered_points(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("pokermodel.experiments.sweeps.running.LocalPool", InlinePool)
    file = tmp_path / "s.toml"
    file.write_text("population='rational=20,bluffer=20'\nrounds=0\nruns=1\n[ranges]\nshare.bluffer=[0,1]")
    finished = cli("sweep", file, "--points", 10, "--out", tmp_path / "out")
    assert ["bluffer", "share.bluffer", "+1.00", "+1.00", "-", "+1.00"] in map(
        str.split, finished.out.split("\n")
    )
    assert "Sweep of share.bluffer at 10 points" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "3 cells (3 points)" in cli("sweep", file, "--points", SAMPLES / "points.csv", "--dry-run").out


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("rake\n0,05\n10%", {"rake": [0.05, 0.1]}),
        ("My design\n\nrake;stack\n0,05;1.500\n\n", {"rake": [0.05], "stack": [1500]}),
        ("# rake ante\n1.0e-01 2.0e+00", {"rake": [0.1], "ante": [2]}),
        ("# rake\nante\n# Low\n1", {"ante": [1]}),
        ("learning,game\nnone,limit", {"learning": ["none"], "game": ["limit"]}),
        ('"","rake","seats"\n"1",1e-2,3.0', {"rake": [0.01], "seats": [3]}),
        ("population\nrational=5, bluffer=5", {"population": ["rational=5,bluffer=5"]}),
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, text, wanted):
    (tmp_path / "p.csv").write_text(text, encoding="utf-16")
    assert columns(tmp_path / "p.csv") == wanted


def test_a_workbook_and_a_named_index_are_read(tmp_path):
    FRAME.to_excel(tmp_path / "p.xlsx")
    assert columns(tmp_path / "p.xlsx") == columns(FRAME.set_index("Rake")) == columns(FRAME)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("rake\n", "no points"),
        ("raek,ante\n0,1", "Did you mean 'rake'"),
        ("rake,ante\n0,1\n0,1.5", "line 3: ante must be a whole number"),
        ("rake,ante\n0,", "line 2: ante has no value"),
        ("rake,ante\n0,1,2", "line 2: '2' is in a column that has no name"),
        ("rake,ante\n#N/A,1\n0,1", "line 2: rake must be a number"),
        ("0.1,0.2\n0.1,0.3", "Put the swept names above"),
        ("rake,Rake\n0,0", "two columns are named rake"),
        ("rake,stack\n0,5.000", "could be 5 or 5000"),
        ("learning\nnone\nurm-complete", "line 3: Unknown"),
        ("share.bluffer,share.rational\n0.5,0.4", "point = 0.*add up to 0.9"),
        ("share.bluffer,population.rational\n0.5,4", "only one kind"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, text, words):
    (tmp_path / "p.csv").write_text(text)
    with pytest.raises(InputError, match=words):
        columns(tmp_path / "p.csv")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"points": 5}, "with ranges, a number"),
        ({"points": None, "ranges": {"rake": [0, 0.1]}}, "number of points"),
        ({"points": 10**9, "ranges": {"rake": [0, 0.1]}}, "Too many cells"),
        ({"points": 5, "ranges": {"rake": [0.1, 0]}}, "a low number and a higher"),
        ({"points": pd.DataFrame({"buy_in_bb": [50, None]})}, "row 1: buy_in_bb has no value"),
        ({"points": {"rake": [0], "ante": [0, 1]}}, "from 1 to 2 values"),
        ({"points": FRAME, "sweep": {"rake": [0]}}, "twice"),
    ],
)
def test_bad_points_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        columns(**options)


def test_a_share_keeps_the_total_and_the_others_proportions():
    mix = "rational=60, always-call=20, bluffer(probability=0.3)=20"
    grid = SweepGrid.parse({"population": mix, "sweep": {"share": {"bluffer": [0, "60%", 1]}}})
    counts = [list(cell.scenario.population.values()) for cell in grid.cells()]
    assert counts == [[75, 25, 0], [30, 10, 60], [0, 0, 100]]


def test_a_strategy_called_share_keeps_its_parameters():
    table = {"population": "rational=2, bluffer as share=3", "sweep": {"share.probability": [0.5]}}
    assert SweepGrid.parse(table).cell(0).scenario.population["bluffer(probability=0.5) as share"] == 3


@given(st.lists(st.integers(0, 500), min_size=2, max_size=5), st.floats(0, 1))
def test_shares_are_met_to_within_one_agent(counts, share):
    found = with_shares(dict(enumerate(counts)), {0: share})
    assert sum(found.values()) == sum(counts)
    assert abs(found[0] - share * sum(counts)) < 1


def test_a_rules_parameter_without_its_prefix_is_told_its_name():
    with pytest.raises(InputError, match=r"belongs to the learning rule. Sweep it as learning\.rate"):
        open_grid(SMALL.replace(learning="q-learning"), points={"rate": [0.1]})
