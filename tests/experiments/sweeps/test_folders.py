import errno
import json
import os
import shutil
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from pokermodel import InputError, PokerModel, Scenario, load_results, simulate, sweep
from pokermodel.charts.runs import summarise
from pokermodel.experiments.intervals import interval_ends
from pokermodel.experiments.sweeps import running
from pokermodel.experiments.sweeps.folder import SweepFolder, read_chunk
from pokermodel.experiments.sweeps.grid import SweepGrid, open_grid
from pokermodel.experiments.user_code import model_files
from pokermodel.reports.sweep import SweepSummary, summary_table
from pokermodel.strategies import CALL, FOLD, Strategy
from tests.conftest import ROOT, InlinePool
from tests.experiments.sweeps.conftest import SAMPLE, SAMPLES, snapshot

SMALL = Scenario(population="rational=6, bluffer=6", rounds=10, seed=1)
OVER = {"learning": ["none", "urn-complete"], "rake": [0, 0.1]}


def test_each_cell_is_what_simulate_and_the_model_give(inline, tmp_path):
    frame = load_results(sweep(SMALL, tmp_path, over=OVER, runs=5, every=4))
    cells = [
        simulate(SMALL, 5, every=4, learning=rule, rake=rake).assign(learning=rule, rake=float(rake))
        for rule in OVER["learning"]
        for rake in OVER["rake"]
    ]
    expected = pd.concat(cells, ignore_index=True).fillna({"raked": 0})
    assert_frame_equal(frame, expected, check_exact=True, check_like=True)
    model = PokerModel(SMALL, learning="urn-complete", rake=0.1, run=4)
    model.run_model()
    assert model.datacollector.model_vars["chips_bluffer"][-1] == frame["chips"].iloc[-1]
    assert load_results(tmp_path, last_round=True).equals(frame[frame["round"] == 10].reset_index(drop=True))
    assert len(pd.read_parquet(tmp_path / "results").query("rake == 0.1")) == len(frame) / 2


def test_a_sweep_with_no_seed_continues_and_extends(inline, tmp_path):
    def stop(done, total):
        if done > 3:
            raise KeyboardInterrupt

    unseeded = SMALL.replace(seed=None)
    with pytest.raises(KeyboardInterrupt):
        sweep(unseeded, tmp_path / "a", over=OVER, runs=4, workers=1, progress=stop)
    with pytest.warns(UserWarning, match="of its 16 runs"):
        seed = load_results(tmp_path / "a").attrs["seed"]
    before = snapshot(tmp_path / "a/results")
    sweep(unseeded, tmp_path / "a", over=OVER, runs=7, workers=3)
    sweep(unseeded, tmp_path / "a", over=OVER, runs=2)  # Asking for fewer loses none.
    whole = sweep(SMALL.replace(seed=seed), tmp_path / "b", over=OVER, runs=7)
    assert_frame_equal(load_results(tmp_path / "a"), load_results(whole), check_exact=True)
    assert before.items() <= snapshot(tmp_path / "a/results").items()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"scenario": SMALL.replace(seed=2)}, "its seed is 1, not 2"),
        ({"scenario": SMALL.replace(population="bluffer=6, rational=6")}, "its population is"),
        ({"over": {"rake": [0, 0.2]}}, "its rake is"),
        ({"over": {"ante": [0]}}, "swept names"),
        ({"every": 2}, "its every is 1, not 2"),
    ],
)
def test_a_different_sweep_is_refused_and_left_untouched(inline, tmp_path, change, words):
    same = {"scenario": SMALL, "out": tmp_path, "over": {"rake": [0]}, "runs": 1}
    before = snapshot(sweep(**same))
    with pytest.raises(InputError, match=words):
        sweep(**same | change)
    assert snapshot(tmp_path) == before


@pytest.fixture
def older(tmp_path, monkeypatch):
    """The sample folder, as a release with other sources finds it."""
    monkeypatch.setattr(running, "model_digest", lambda: "a later release")
    return shutil.copytree(SAMPLES / "sweep-folder-v1", tmp_path / "older")


def test_a_folder_of_version_1_still_continues(inline, older, tmp_path):
    extended = load_results(sweep(SAMPLE, older, runs=5))
    assert_frame_equal(extended, load_results(sweep(SAMPLE, tmp_path / "new", runs=5)), check_exact=True)
    assert SweepFolder(older).manifest().code == {"the model": "a later release"}
    assert json.loads((older / "sweep.json").read_bytes())["format"] == 3


def test_a_model_that_gives_other_results_is_refused(inline, older):
    (part,) = older.glob("results/cell-00003-runs-0-*")
    pd.read_parquet(part).eval("chips = chips + 1").to_parquet(part)
    before = snapshot(older)
    with pytest.raises(InputError, match=r"run 0 of buy_in_bb = none.* now gives other results"):
        sweep(SAMPLE, older, runs=5)
    assert snapshot(older) == before


def test_code_may_change_while_there_are_no_results(inline, tmp_path, monkeypatch):
    shutil.rmtree(sweep(SMALL, tmp_path, runs=1) / "results")
    monkeypatch.setattr(running, "model_digest", lambda: "changed")
    assert SweepFolder(sweep(SMALL, tmp_path, runs=1)).manifest().code == {"the model": "changed"}


def test_other_folders_and_files_are_refused(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        sweep(SMALL, tmp_path)
    with pytest.raises(InputError, match="it is a file"):
        sweep(SMALL, tmp_path / "report.html")
    with pytest.raises(InputError, match="not a sweep's folder"):
        load_results(tmp_path)
    assert snapshot(tmp_path) == {tmp_path / "report.html": b"mine"}


@pytest.mark.parametrize("writes", [0, 1, 3, 6])
def test_a_full_disk_spoils_nothing(inline, cli, tmp_path, monkeypatch, writes):
    room = iter(range(writes))

    def fsync(file):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "full")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        finished = cli("sweep", SAMPLE, "--out", tmp_path / "a", "--workers", 1)
    assert finished.code == 2
    assert "No space left on device" in finished.err
    assert not list(tmp_path.rglob("*.part"))
    assert_frame_equal(
        load_results(sweep(SAMPLE, tmp_path / "a")), load_results(sweep(SAMPLE, tmp_path / "b"))
    )


def test_a_damaged_or_repeated_chunk_is_named(inline, tmp_path):
    whole = load_results(sweep(SAMPLE, tmp_path))
    part = min(tmp_path.glob("results/*"))
    part.write_bytes(part.read_bytes()[:100])
    with pytest.raises(InputError, match=f"{part.name}. Delete it"):
        load_results(tmp_path)
    part.unlink()
    assert_frame_equal(load_results(sweep(SAMPLE, tmp_path)), whole)
    (tmp_path / "results/cell-0-runs-0-2.parquet").touch()
    with pytest.raises(InputError, match="repeats runs"):
        load_results(tmp_path)


def test_a_folder_of_version_1_still_loads(tmp_path):
    frame = load_results(SAMPLES / "sweep-folder-v1")
    assert frame.shape == (72, 9)
    assert set(frame["buy_in_bb"]) == {50, "none"}
    assert set(frame["strategy"]) == {"rational", "bluffer(aggression=10)"}
    assert (frame.query("round == 0")["chips"] == 6000).all()
    assert SweepFolder(SAMPLES / "sweep-folder-v1").manifest().grid.axes == open_grid(SAMPLE).axes

    manifest = shutil.copytree(SAMPLES / "sweep-folder-v1", tmp_path / "new") / "sweep.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 4}))
    with pytest.raises(InputError, match="newer pokermodel"):
        load_results(manifest.parent)
    manifest.write_text("[")
    with pytest.raises(InputError, match="damaged"):
        load_results(manifest.parent)
    shutil.copy(SAMPLES / "sweep-folder-v1/sweep.json", manifest)
    shutil.rmtree(manifest.parent / "results")
    with pytest.warns(UserWarning, match="0 of its 12"):
        assert list(load_results(manifest.parent)) == list(frame)


@given(st.sets(st.integers(1, 11), max_size=4))
def test_the_running_summary_equals_one_made_at_once(cuts):
    last = simulate(SMALL, 12, every=10, workers=1).query("round == 10")
    summary, edges = SweepSummary(SweepGrid.parse({})), [0, *sorted(cuts), 12]
    for start, stop in pairwise(edges):
        summary.add(0, last[last["run"].between(start, stop - 1)])
    at_once = SweepSummary(summary.grid)
    at_once.add(0, last.sort_values("run", ascending=False, kind="stable"))
    assert_frame_equal(summary.table(), at_once.table(), check_exact=True)
    for name in ("share", "chips"):
        runs = last.groupby("strategy", sort=False, observed=True)[name]
        expected = np.column_stack([runs.mean(), *interval_ends(runs.mean(), runs.sem(), runs.count(), name)])
        assert summary.table()[[name, f"{name}_low", f"{name}_high"]].to_numpy() == pytest.approx(expected)


def test_intervals_of_shares_stay_within_0_and_1():
    last = simulate(SMALL, 3, every=10, workers=1).query("round == 10").assign(share=[0, 1, 0, 1, 1, 0])
    summary = SweepSummary(SweepGrid.parse({}))
    summary.add(0, last)
    assert summary.table()[["share_low", "share_high"]].to_numpy().tolist() == [[0, 1]] * 2
    assert summarise(last, "share", band="mean")[["low", "high"]].to_numpy().tolist() == [[0, 1]] * 2
    assert summary_table(summary.grid, summary.table()).rows[0][2] == "0.333 [0.000, 1.000]"


@pytest.mark.parametrize("version", [1, 2])
def test_a_flipped_bit_is_named(tmp_path, version):
    """Version 1 has no checksums, so there a flip may pass unseen, but it never gives a traceback."""
    folder = SweepFolder(shutil.copytree(SAMPLES / f"sweep-folder-v{version}", tmp_path / "copy"))
    chunk = folder.chunks(folder.manifest().grid)[0]
    whole, unseen = folder.file(chunk).read_bytes(), 0
    for place in range(0, len(whole), 41 if version == 1 else 13):
        flipped = bytearray(whole)
        flipped[place] ^= 1 << place % 8
        folder.file(chunk).write_bytes(flipped)
        try:
            read_chunk(folder, chunk)
            unseen += 1
        except InputError as error:
            assert f"{folder.file(chunk).name}. Delete it" in str(error)
    assert version == 1 or unseen == 0


def test_the_samples_of_both_versions_hold_the_same_results():
    assert_frame_equal(*(load_results(SAMPLES / f"sweep-folder-v{version}") for version in (1, 2)))


def test_the_command_prints_a_table_and_writes_a_report(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "LocalPool", InlinePool)
    finished = cli("sweep", SAMPLE, "--out", tmp_path, "--runs", 2)
    assert finished.code == 0
    assert "(seed 7)" in finished.out
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert report.count('<div class="chart">') == 6
    assert "<script src" not in report
    assert set(pd.read_csv(tmp_path / "summary.csv")["runs"]) == {2}


def test_the_model_digest_covers_every_package_that_a_run_imports():
    code = "import pokermodel, sys; pokermodel.PokerModel().step(); print(*sys.modules)"
    names = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    used = {name.split(".")[1] for name in names if name.startswith("pokermodel.")}
    covered = {file.relative_to(ROOT / "pokermodel").parts[0] for file in model_files()}
    assert {"table", "population"} <= used <= covered


@pytest.mark.usefixtures("inline")
def test_a_notebooks_class_continues_under_another_release_only_if_it_plays_as_before(tmp_path):
    def begun_by_another_release(answer, runs):
        class Local(Strategy):
            def act(self, view):
                return answer

        sweep(
            Scenario(population={Local: 4, "rational": 4}, rounds=5, seed=1), tmp_path, runs=runs, workers=1
        )
        stored = json.loads((tmp_path / "sweep.json").read_text())
        (tmp_path / "sweep.json").write_text(
            json.dumps(stored | {"code": dict.fromkeys(stored["code"], "0")})
        )

    begun_by_another_release(CALL, runs=1)
    begun_by_another_release(CALL, runs=2)
    assert set(load_results(tmp_path)["run"]) == {0, 1}
    with pytest.raises(InputError, match="now gives other results"):
        begun_by_another_release(FOLD, runs=3)
