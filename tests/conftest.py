import gc
import multiprocessing
import os
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from pokermodel.cli import main
from pokermodel.experiments import pools
from pokermodel.experiments.sweeps import running
from pokermodel.game.rules import GAMES
from pokermodel.learning.rule import RULES
from pokermodel.reports import sweep as report
from pokermodel.strategies.strategy import DEFINED

ROOT = Path(__file__).parent.parent
os.environ["PYTHONPATH"] = str(ROOT)  # Subprocesses test this checkout too.
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each of them would start a thread for every core.
gc.set_threshold(100_000)  # By default Python looks for garbage at every 700th new object.

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=int(os.environ.get("POKERMODEL_TEST_EXAMPLES", "40")),
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_collection_finish():
    """The imported libraries and the tests last to the end, so garbage collection may skip them."""
    gc.freeze()


class Finished(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a `pokermodel` command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code or 0, *capsys.readouterr())

    return run


class InlinePool:
    death = ChildProcessError

    def __init__(self, workers):
        self.slots = lambda: workers

    def submit(self, function, task):
        future = Future()
        future.set_result(function(task))
        return future

    def close(self):
        pass


@pytest.fixture
def no_charts(monkeypatch):
    monkeypatch.setattr(report, "_charts", lambda grid, summary: [])


@pytest.fixture
def inline(monkeypatch, no_charts):
    """Spare the seconds that a worker takes to start, where the test is about something else."""
    monkeypatch.setattr(running, "LocalPool", InlinePool)


@pytest.fixture
def quick_workers(monkeypatch, no_charts):
    """Real processes, copied from one that has imported the package and seen nothing of the tests."""
    if "forkserver" in multiprocessing.get_all_start_methods():
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["numba", "pokermodel.experiments.sweeps.running", "pokermodel.cli"])
        monkeypatch.setattr(pools, "ProcessPoolExecutor", partial(pools.ProcessPoolExecutor, context=context))


@pytest.fixture(autouse=True)
def forget_strategies():
    """A strategy, rule or game that a test defines or loads is unknown to the next test."""
    known = [(classes, dict(classes)) for classes in (DEFINED, RULES, GAMES)]
    yield
    for classes, before in known:
        classes.clear()
        classes.update(before)
