"""The task that a sweep sends to a worker: play some runs of one cell, and return them as Parquet."""

import threading
import time
from typing import Any, NamedTuple

import numpy as np

from pokermodel.base.errors import InputError, StrategyError
from pokermodel.experiments.simulate import recorded_rounds, tidy_frame
from pokermodel.experiments.sweeps.results import checked_parquet
from pokermodel.experiments.user_code import UserCode, install, model_digest
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.start import start_run

_SECONDS = 2.0  # A worker reports back this often, so a stop loses little.
_registry_lock = threading.Lock()  # The threads of a Dask worker share one registry of strategies.


class Task(NamedTuple):
    settings: dict[str, Any]
    runs: range
    every: int
    strategies: list[str]
    point: dict[str, Any]
    code: UserCode
    model: str


class TaskResult(NamedTuple):
    """The first `done` runs are in `parquet`, and the next `failed` met `error`. The rest were not tried."""

    done: int
    parquet: bytes = b""
    failed: int = 0
    error: str = ""


def work(task: Task) -> TaskResult:
    """Play runs in order until they are done, one fails, or time is up."""
    if task.model != model_digest():
        raise InputError("its pokermodel differs from the one that started the sweep")
    with _registry_lock:
        install(task.code)
        scenario = Scenario(**task.settings)
    marks, deadline = recorded_rounds(scenario, task.every), time.monotonic() + _SECONDS
    tallies: list[np.ndarray] = []
    run: Run | None = None
    failed, message = 0, ""
    for index in task.runs:
        try:
            with _registry_lock:
                install(task.code)
                run = start_run(scenario, index, reuse=run)
            tallies.append(run.play_to(marks))
        except (Exception, SystemExit) as error:
            is_ours = isinstance(error, StrategyError | InputError)
            message = str(error) if is_ours else f"{type(error).__name__}: {error}"
            failed = len(task.runs) if is_ours and run is None else 1  # No run of this cell can start.
        if failed or time.monotonic() > deadline:
            break
    if not tallies:
        return TaskResult(0, b"", failed, message)
    frame = tidy_frame(np.stack(tallies), task.runs[: len(tallies)], marks, task.strategies, profit=True)
    return TaskResult(len(tallies), checked_parquet(frame.assign(**task.point)), failed, message)
