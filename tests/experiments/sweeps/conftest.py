from concurrent.futures import Future
from pathlib import Path

import pytest

from pokermodel.charts import _sweep_report
from pokermodel.experiments._sweeps import _running

SAMPLES = Path(__file__).parent.parent / "samples"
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
    monkeypatch.setattr(_sweep_report, "_charts", lambda grid, summary: [])


@pytest.fixture
def inline(monkeypatch, no_charts):
    """Spare the seconds that a worker takes to start, where the test is about something else."""
    monkeypatch.setattr(_running, "LocalPool", InlinePool)


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
