"""The whole `pokermodel sweep` command: two workers against one, and memory against size."""

import functools
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.helpers.timing import Line, against, rates

_FILE = """
seed = 1
every = {every}
[sweep]
learning = ["none", "weighted-complete", "urn-complete", "imitation"]
"""
_CELLS = 4


def run_sweep(runs: int, workers: int, every: int) -> int:
    """Run the command, and return the most memory that it and its workers held at once."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sweep.toml").write_text(_FILE.format(every=every))
        options = f"--runs {runs} --workers {workers} --out".split()
        command = [
            sys.executable,
            "-m",
            "pokermodel",
            "sweep",
            f"{folder}/sweep.toml",
            *options,
            f"{folder}/out",
        ]
        process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def speed(runs: int, turns: int) -> list[Line]:
    """Start-up and the report are timed too, so the sweep has to be long."""
    sizes = iter([1, 1, *[runs] * 2 * turns])  # The turn that warms up need not be.

    def stint(workers: int) -> int:
        run_sweep(size := next(sizes), workers, every=10)
        return _CELLS * size

    one, two = "sweep, one worker", "sweep, two workers"
    measured = rates({one: functools.partial(stint, 1), two: functools.partial(stint, 2)}, turns)
    return [against(measured, one, one, "runs/s"), against(measured, two, one, "runs/s", "1.7×")]


def memory(runs: int) -> list[Line]:
    small, large = (run_sweep(size, 2, every=1) for size in (runs, 10 * runs))
    return [
        Line(f"peak memory, sweep of {_CELLS * runs:,} runs", f"{small / 2**20:,.0f} MiB"),
        Line(
            f"peak memory, sweep of {10 * _CELLS * runs:,} runs",
            f"{large / 2**20:,.0f} MiB",
            f"{large / small:.2f}× the smaller",
            "level",
        ),
    ]


def measure() -> list[Line]:
    return [*speed(runs=4_000, turns=2), *memory(runs=250)]
