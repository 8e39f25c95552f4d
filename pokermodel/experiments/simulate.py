"""Many runs of one scenario, on all cores."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pokermodel._compile import stoppable_pool
from pokermodel.base import limits
from pokermodel.base.cores import usable_cores
from pokermodel.base.settings import parse_number
from pokermodel.experiments.processes.crew import Crew
from pokermodel.experiments.processes.job import Job
from pokermodel.files.provenance import RECORD, provenance_text
from pokermodel.population.agent_strategy import with_agent_class
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario, as_scenario
from pokermodel.population.start import start_run
from pokermodel.population.state import PROFIT
from pokermodel.strategies.registry import classes_behind

Progress = Callable[[int, int], None]
_REPORT_SECONDS = 0.1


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
    `agent_class` is as in `PokerModel`.

    >>> simulate(Scenario(rounds=100, seed=1), runs=3, every=50).shape
    (45, 7)
    """
    options = ("runs", "workers", "every", "profit", "progress", "agent_class", "compiled")
    scenario = with_agent_class(as_scenario(scenario, settings, options), agent_class)._seeded()
    runs = parse_number(runs, "runs", minimum=1, maximum=limits.RUNS.most)
    every = parse_number(every, "every", minimum=1)
    frame = simulate_runs(
        scenario,
        range(runs),
        every,
        parse_workers(workers),
        progress,
        profit=profit,
        compiled=compiled,
        agent_class=agent_class,
    )
    made_by = {"scenario": scenario.to_dict(), "runs": runs, "every": every, "profit": profit}
    if agent_class is not None:
        made_by["agent_class"] = agent_class.__name__
    frame.attrs |= {"seed": scenario.seed, RECORD: provenance_text("simulate", made_by)}
    return frame


def parse_workers(workers: object) -> int:
    """How many workers to use: by default, one for each core that this process may run on."""
    if workers is None:
        return usable_cores()
    return parse_number(workers, "workers", minimum=1, maximum=limits.WORKERS.most)


def rows_per_run(scenario: Scenario, every: object) -> int:
    every = parse_number(every, "every", minimum=1)
    return (-(-scenario.rounds // every) + 1) * len(scenario.population)


def recorded_rounds(scenario: Scenario, every: int) -> np.ndarray:
    return np.append(np.arange(0, scenario.rounds, int(every)), scenario.rounds)


def simulate_runs(
    scenario: Scenario,
    runs: Sequence[int],
    every: int = 1,
    workers: int = 1,
    progress: Progress | None = None,
    *,
    profit: bool = False,
    compiled: bool = True,
    agent_class: type | None = None,
) -> pd.DataFrame:
    """The runs of these numbers, of a scenario that has its seed."""
    limits.ROWS.check(
        len(runs) * rows_per_run(scenario, every), advice="Raise `every`, to record fewer rounds."
    )
    census_rounds = recorded_rounds(scenario, every)
    start = partial(start_run, scenario, compiled=compiled, agent_class=agent_class)
    batch = _Batch(start, runs, census_rounds)
    batch.play(workers if compiled else 1, progress or (lambda done, total: None))
    return tidy_frame(batch.censuses, runs, census_rounds, scenario._labels, profit=profit)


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


class _Player:
    """Plays one run after another, in the same arrays where it can."""

    def __init__(
        self,
        start: Callable[..., Run],
        runs: Sequence[int],
        census_rounds: np.ndarray,
        run: Run | None = None,
    ) -> None:
        self._start, self._runs, self._census_rounds, self._run = start, runs, census_rounds, run

    def __call__(self, place: int, between: Callable[[], None] | None = None) -> np.ndarray:
        if self._run is None or self._run.index != self._runs[place]:
            self._run = self._start(self._runs[place], reuse=self._run)
        return self._run.play_to(self._census_rounds, between)


class _Batch:
    """Runs shared out among threads if they are compiled, and so hold no lock, or else among processes."""

    def __init__(self, start: Callable[..., Run], runs: Sequence[int], census_rounds: np.ndarray) -> None:
        self._start, self._runs, self._census_rounds = start, runs, census_rounds
        self._new_player = partial(_Player, start, runs, census_rounds)
        self._waiting, self._done = iter(range(len(runs))), 0
        self._lock = threading.Lock()

    def play(self, workers: int, progress: Progress) -> None:
        def report() -> None:
            progress(self._done, len(self._runs))

        report()
        first = self._start(self._runs[0])
        census = first.census()  # This compiles, here where Ctrl-C is heard.
        self.censuses = np.zeros((len(self._runs), len(self._census_rounds), len(census)), census.dtype)
        workers = min(workers, len(self._runs))
        if workers == 1:
            self._work(first, report)
        elif first.all_compiled:
            self._play_in_threads(first, workers, report)
        else:
            self._play_in_processes(first, workers, report)

    def _play_in_threads(self, first: Run, workers: int, report: Callable[[], None]) -> None:
        with stoppable_pool(workers) as pool:
            pending = {pool.submit(self._work, None if n else first, lambda: None) for n in range(workers)}
            while pending:
                finished, pending = wait(pending, _REPORT_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                report()

    def _work(self, run: Run | None, between: Callable[[], None]) -> None:
        play = self._new_player(run)
        for place in self._waiting:
            self.censuses[place] = play(place, between)
            with self._lock:
                self._done += 1
            between()

    def _play_in_processes(self, first: Run, workers: int, report: Callable[[], None]) -> None:
        def between() -> None:
            crew.attend()
            report()

        components = [*classes_behind(first.lineup.strategies), type(first.scenario._rule())]
        with Crew(Job(self._new_player, components, first.agent_class), len(self._runs), workers) as crew:
            for census in crew.results(partial(self._new_player(first), between=between), report):
                self.censuses[self._done] = census
                self._done += 1
                report()
