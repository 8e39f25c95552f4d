"""How long commands take from a cold interpreter, beside importing Mesa."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.helpers.timing import Line, Stint, against, rates, rounded

BASELINE = "import mesa"
COMMANDS = {
    BASELINE: (["-c", BASELINE], ""),
    "pokermodel run": (["-m", "pokermodel", "run"], "at most 3×"),
    "pokermodel --help": (["-m", "pokermodel", "--help"], "under 1×"),
}


def running(arguments: list[str], **environment: str) -> Stint:
    def stint() -> int:
        subprocess.run(
            [sys.executable, *arguments], env=os.environ | environment, capture_output=True, check=True
        )
        return 1

    return stint


def first_compile() -> float:
    with tempfile.TemporaryDirectory() as empty:
        began = time.perf_counter()
        running(COMMANDS["pokermodel run"][0], POKERMODEL_CACHE=empty)()
        return time.perf_counter() - began


def measure() -> list[Line]:
    measured = rates({name: running(arguments) for name, (arguments, _) in COMMANDS.items()})
    seconds = {name: [1 / rate for rate in turns] for name, turns in measured.items()}
    cold = statistics.median(first_compile() for _ in range(3))
    return [
        *(against(seconds, name, BASELINE, "s", target) for name, (_, target) in COMMANDS.items()),
        Line("pokermodel run, with its first compile", f"{rounded(cold)} s", target="8 s"),
    ]
