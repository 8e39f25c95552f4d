from concurrent.futures import Future

import pytest

from pokermodel.experiments.sweeps import running
from pokermodel.reports import sweep as report
from tests.conftest import ROOT

SAMPLES = ROOT / "tests" / "samples"
SAMPLE = SAMPLES / "sweep-v1.toml"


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


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
