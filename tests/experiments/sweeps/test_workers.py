"""Real processes: stopped, killed and failing."""

import json
import os
import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest
from pandas.testing import assert_frame_equal

from pokermodel import InputError, Scenario, StrategyError, load_results, simulate, sweep
from pokermodel.experiments import pools
from pokermodel.experiments.sweeps import running
from pokermodel.strategies import load_plugin
from tests.conftest import InlinePool
from tests.experiments.sweeps.conftest import snapshot

posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

# It stalls while a file named `hold` exists, which lets a test act in the middle of a sweep.
PLUGIN = """
import os, time
from pokermodel.strategies import CALL, FOLD, Strategy, parameter
from sweep_helper import LEAST

class Waiter(Strategy):
    mood: int = parameter(0)

    def act(self, view):
        while self.mood == 1 and os.path.exists({hold!r}):
            open({hold!r} + f".{{os.getpid()}}", "w").close()
            time.sleep(0.05)
        if self.mood == 2 and view.random() < 0.03:
            raise ValueError("tilt")
        if self.mood == 3:
            os._exit(1)
        return CALL if view.equity > LEAST else FOLD
"""
FILE = 'population = "rational=2, waiter=2"\nrounds = 5\nseed = 3\nruns = 8\n[sweep]\nwaiter.mood = [0, 1]'
SCENARIO = {"population": "rational=2, waiter=2", "rounds": 5, "seed": 3}


@pytest.fixture
def files(tmp_path):
    (tmp_path / "plugin.py").write_text(PLUGIN.format(hold=str(tmp_path / "hold")))
    (tmp_path / "sweep_helper.py").write_text("LEAST = 0.45")
    (tmp_path / "sweep.toml").write_text(FILE)
    load_plugin(tmp_path / "plugin.py")
    return tmp_path


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return found


def held_workers(files):
    return [int(file.suffix[1:]) for file in files.glob("hold.*")]


def assert_whole(folder):
    cell = simulate(Scenario(**SCENARIO), 8)
    expected = pd.concat([cell.assign(**{"waiter.mood": mood}) for mood in (0, 1)], ignore_index=True)
    assert_frame_equal(load_results(folder), expected, check_exact=True)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix
@pytest.mark.parametrize("how", ["kill", "interrupt"])
def test_a_stopped_sweep_leaves_no_worker_and_continues(files, no_charts, monkeypatch, how):
    (files / "hold").touch()
    command = "-m pokermodel sweep sweep.toml --out out --workers 1 --plugin plugin.py"
    with subprocess.Popen(
        [sys.executable, *command.split()],
        cwd=files,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_for(lambda: held_workers(files) or process.poll() is not None)
            family = psutil.Process(process.pid).children(recursive=True)
            before = snapshot(files / "out")
            with pytest.raises(InputError, match="Another sweep is writing"):
                sweep(files / "sweep.toml", files / "out")
            assert snapshot(files / "out") == before
            if how == "interrupt":
                os.killpg(process.pid, signal.SIGINT)
                assert process.wait(60) == 130
        finally:
            process.kill()
        wait_for(lambda: all(map(is_gone, family)), 30)
        said = process.stderr.read()
        assert "Traceback" not in said
        assert ("At work: runs of rational, waiter(mood=1)." in said) == (how == "interrupt")
    with pytest.warns(UserWarning, match="8 of its 16"):
        load_results(files / "out")
    (files / "hold").unlink()
    monkeypatch.setattr(running, "LocalPool", InlinePool)
    assert_whole(sweep(files / "sweep.toml", files / "out", workers=3))


def test_a_killed_worker_is_replaced(files, quick_workers, capsys):
    def kill_one(done, total):
        if (held := held_workers(files)) and (files / "hold").exists():
            psutil.Process(held[0]).kill()
            (files / "hold").unlink()

    (files / "hold").touch()
    assert_whole(sweep(files / "sweep.toml", files / "out", workers=1, progress=kill_one))
    assert "A worker died during" in capsys.readouterr().err


def test_a_run_that_kills_its_workers_is_reported(files, no_charts):
    with pytest.raises(StrategyError, match=r"1 of 2 runs failed(.|\n)*Its worker died"):
        sweep(Scenario(**SCENARIO), files / "out", over={"waiter.mood": [0, 3]}, runs=1, workers=1)
    with pytest.warns(UserWarning):
        assert set(load_results(files / "out")["waiter.mood"]) == {0}


def test_failing_runs_are_listed_and_the_others_kept(files, inline, cli):
    (files / "sweep.toml").write_text(FILE.replace("[0, 1]", "[2, 0]"))
    finished = cli("sweep", files / "sweep.toml", "--out", files / "out")
    assert finished.code == 1
    assert "ValueError: tilt" in finished.err
    failed = set(pd.read_csv(files / "out/failures.csv")["run"])
    with pytest.warns(UserWarning):
        kept = load_results(files / "out").groupby("waiter.mood")["run"].agg(set)
    assert 0 < len(failed) < 8
    assert (kept[2], kept[0]) == (set(range(8)) - failed, set(range(8)))
    assert "runs failed" in (files / "out/report.html").read_text(encoding="utf-8")


def test_an_edit_to_a_file_that_a_plugin_imports_is_noticed(files, quick_workers):
    sweep(files / "sweep.toml", files / "out", runs=1, workers=1)
    (files / "sweep_helper.py").write_text("LEAST = 0.4500001")
    load_plugin(files / "plugin.py")
    with pytest.raises(InputError, match="different code for the strategy waiter"):
        sweep(files / "sweep.toml", files / "out")


def test_a_folder_of_an_earlier_release_continues_only_with_the_same_results(files, inline):
    def continue_from_1_1(runs):
        stored = json.loads((manifest := files / "out/sweep.json").read_bytes())
        stored["code"] = {"the model": "1d7269680497246a", "the strategy waiter": "0f788d1c6f5101dc"}
        manifest.write_text(json.dumps(stored))
        return sweep(files / "sweep.toml", files / "out", runs=runs)

    sweep(files / "sweep.toml", files / "out", runs=1)
    assert_whole(continue_from_1_1(8))
    (files / "plugin.py").write_text(PLUGIN.format(hold="").replace("> LEAST", "< LEAST"))
    load_plugin(files / "plugin.py")
    with pytest.raises(InputError, match="now gives other results"):
        continue_from_1_1(9)


SCRIPT = """
from pokermodel import InputError, PokerAgent, Scenario, load_results, simulate, sweep
from pokermodel.reports import sweep as report
from pokermodel.strategies import *

report._charts = lambda grid, summary: []

GOOD = {"a", "b", "c", "d"}
LEAST = 0.5

class Notes(Struct):
    seen: Array[int] = array(2)

    def total(self):
        return self.seen[0] + self.seen[1]

class Counter(Strategy):
    memory: Span[Notes]
    patience: int = parameter(2)

    def act(self, view):
        notes = self.memory[view.players[view.seat].agent]
        notes.seen[view.seat] += 1
        return CALL if notes.total() > self.patience and "a" in GOOD else FOLD

class Own(PokerAgent):
    def act(self, view):
        return CALL if view.equity > LEAST else FOLD

scenario = Scenario(population={Counter: 3, Own: 3}, learning="none", rounds=6, seed=1)
frame = load_results(sweep(scenario, "out", runs=2, workers=1))
assert frame.equals(simulate(scenario, 2))
sweep(scenario, "out", runs=2)
LEAST = 0.9
try:
    sweep(scenario, "out", runs=2)
except InputError as error:
    print(error)
"""


def test_a_script_needs_no_guard_and_its_classes_reach_the_workers(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    finished = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert "different code for the strategy own" in finished.stdout


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler and two workers, on loopback, in a folder that has none of the sweep's files."""
    pytest.importorskip("distributed")
    home = tmp_path_factory.mktemp("cluster")
    shared = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --scheduler-file address.json"
    roles = ["scheduler --port 0", *["worker --nthreads 1 --no-nanny"] * 2]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *f"{role} {shared}".split()], cwd=home)
        for role in roles
    ]

    def address():
        try:
            return pd.read_json(home / "address.json", typ="series")["address"]
        except (OSError, ValueError):
            return None

    try:
        yield wait_for(address), processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_dask_cluster_survives_a_killed_worker(files, cluster, no_charts, capsys, monkeypatch):
    address, (scheduler, *workers) = cluster
    killed = []

    def kill_one(done, total):
        (files / "plugin.py").unlink(missing_ok=True)  # Workers must get the code through the scheduler.
        (files / "sweep_helper.py").unlink(missing_ok=True)
        if not killed and (held := held_workers(files)):
            killed.append(psutil.Process(held[0]))
            killed[0].kill()
        if "died or left" in capsys.readouterr().err:
            (files / "hold").unlink()

    (files / "hold").touch()
    assert_whole(sweep(files / "sweep.toml", files / "out", scheduler=address, progress=kill_one))
    assert sum(worker.poll() is None for worker in workers) == 1

    def kill_scheduler(done, total):
        if done:
            scheduler.kill()
            scheduler.wait()

    monkeypatch.setattr(pools, "_CONNECT_SECONDS", 1)
    with pytest.raises(InputError, match="Lost the Dask scheduler"):
        sweep(Scenario(), files / "lost", scheduler=address, progress=kill_scheduler)
    assert "Traceback" not in capsys.readouterr().err


def test_an_empty_address_starts_no_cluster(tmp_path):
    pytest.importorskip("distributed")
    with pytest.raises(InputError, match="must be an address"):
        sweep(Scenario(), tmp_path, scheduler=" ")
