"""Many runs of one scenario."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.base import limits
from pokermodel.base.settings import parse_number
from pokermodel.experiments.workers import Workload, play_tasks
from pokermodel.files.writing import RECORD, provenance_text
from pokermodel.population.agent_strategy import with_agent_class
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario, as_scenario
from pokermodel.population.start import start_run
from pokermodel.population.state import PROFIT
from pokermodel.strategies.component import Component
from pokermodel.strategies.registry import classes_behind

Progress = Callable[[int, int], None]


def simulate(
    scenario: Scenario | None = None,
    runs: int = 1,
    *,
    workers: int | None = None,
    every: int = 1,
    profit: bool = False,
    progress: Progress | None = None,
    agent_class: type | None = None,
    compiled: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """Run a scenario many times. The result has a row for each run, recorded round and strategy.

    Its columns are `run, round, strategy, share, alive, deaths, chips`, with the likes of `mean_push`
    and `sd_push` for each parameter in `evolve`. `attrs["seed"]` is the seed.
    Round 0, every `every`th round and the last are recorded; a run that ends early keeps its
    last values. `progress(done, total)` is told of finished runs, and may raise to cancel.
    `profit=True` adds the chips won less those lost so far with each strategy, which rebuys do not swell.
    `agent_class` is as in `PokerModel`. `workers` is the number of cores to share the runs among. By
    default compiled code uses them all, and plain Python stays in this process.

    >>> simulate(Scenario(rounds=100, seed=1), runs=3, every=50).shape
    (45, 7)
    """
    options = ("runs", "workers", "every", "profit", "progress", "agent_class", "compiled")
    scenario = with_agent_class(as_scenario(scenario, settings, options), agent_class)._seeded()
    runs = parse_number(runs, "runs", minimum=1, maximum=limits.RUNS.most)
    every = parse_number(every, "every", minimum=1)
    workload = _RunsToPlay(scenario, range(runs), every, agent_class, compiled)
    frame = workload.play_all(workers if compiled else 1, progress, profit=profit)
    made_by = {"scenario": scenario.to_dict(), "runs": runs, "every": every, "profit": profit}
    if agent_class is not None:
        made_by["agent_class"] = agent_class.__name__
    frame.attrs |= {"seed": scenario.seed, RECORD: provenance_text("simulate", made_by)}
    return frame


def rows_per_run(scenario: Scenario, every: int) -> int:
    return (-(-scenario.rounds // every) + 1) * len(scenario.population)


def recorded_rounds(scenario: Scenario, every: int) -> np.ndarray:
    return np.append(np.arange(0, scenario.rounds, int(every)), scenario.rounds)


def simulate_runs(
    scenario: Scenario, runs: Sequence[int], every: int, progress: Progress | None = None
) -> pd.DataFrame:
    """The runs of these numbers, of a scenario that has its seed, in this thread and with their profit."""
    return _RunsToPlay(scenario, runs, every).play_all(1, progress, profit=True)


def tidy_frame(
    censuses: np.ndarray,
    runs: Sequence[int],
    rounds: Sequence[int] | np.ndarray,
    labels: list[str],
    *,
    profit: bool = False,
) -> pd.DataFrame:
    """The table of results, from `CensusRow[run, round, strategy]`."""
    columns = {
        "run": np.repeat(np.asarray(runs, np.int64), len(rounds) * len(labels)),
        "round": np.tile(np.repeat(rounds, len(labels)), len(runs)),
        "strategy": pd.Index(labels).take(np.tile(np.arange(len(labels)), len(runs) * len(rounds))),
    }
    names = [name for name in censuses.dtype.names or () if profit or name != PROFIT]
    return pd.DataFrame(columns | {name: censuses[name].flatten() for name in names}, copy=False)


class _RunsToPlay:
    """A `Workload` whose tasks are places in a list of runs."""

    def __init__(
        self,
        scenario: Scenario,
        runs: Sequence[int],
        every: int,
        agent_class: type | None = None,
        compiled: bool = True,
    ) -> None:
        rows = len(runs) * rows_per_run(scenario, every)
        limits.ROWS.check(rows, advice="Raise `every`, to record fewer rounds.")
        self._scenario, self._runs, self._every = scenario, runs, every
        self._census_rounds = recorded_rounds(scenario, every)
        self._agent_class, self._compiled = agent_class, compiled
        self._own = threading.local()  # Each thread plays its next run in the arrays of its last.
        self._started: dict[int, Run] = {}
        self._progress: Progress | None = None
        self._done, self._caller = 0, threading.current_thread()

    def play_all(self, workers: int | None, progress: Progress | None, *, profit: bool) -> pd.DataFrame:
        self._progress = progress
        self.report()
        self._started[0] = first = self._start(0)
        census, compiled = first.census(), first.all_compiled  # This compiles, here where Ctrl-C is heard.
        del first  # A large run is not kept once it has been played.
        self._censuses = np.zeros((len(self._runs), len(self._census_rounds), len(census)), census.dtype)
        play_tasks(self, range(len(self._runs)), workers, compiled=compiled)
        labels = self._scenario._labels
        return tidy_frame(self._censuses, self._runs, self._census_rounds, labels, profit=profit)

    def _start(self, place: int) -> Run:
        last, index = getattr(self._own, "run", None), self._runs[place]
        return start_run(
            self._scenario, index, reuse=last, compiled=self._compiled, agent_class=self._agent_class
        )

    def play(self, task: int) -> np.ndarray:
        self._own.run = run = self._started.pop(task, None) or self._start(task)
        return run.play_to(self._census_rounds, self.report)

    def take(self, task: int, result: np.ndarray) -> None:
        self._censuses[task] = result
        self._done += 1

    def report(self) -> None:
        if self._progress and threading.current_thread() is self._caller:
            self._progress(self._done, len(self._runs))

    def recipe(self) -> tuple[list[type[Component]], Callable[[], Workload]]:
        scenario = self._scenario
        kinds = [*classes_behind(scenario._strategies()), type(scenario._rule())]
        return kinds, partial(_runs_of, scenario.to_dict(), self._runs, self._every, self._agent_class)


def _runs_of(settings: dict[str, Any], *arguments: Any) -> _RunsToPlay:
    return _RunsToPlay(Scenario(**settings), *arguments)
