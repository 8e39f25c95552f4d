"""Running a tournament: load the entries, play the rounds, and measure those who are left."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pokermodel._compile import stoppable_pool
from pokermodel.base import limits
from pokermodel.base.errors import warn
from pokermodel.base.slices import usable_cores
from pokermodel.cards.postflop import COUNTS_WORTH_A_TABLE, STORE
from pokermodel.experiments.simulate import Progress
from pokermodel.experiments.tournaments.entries import Entry
from pokermodel.experiments.tournaments.messages import NO_STRATEGY
from pokermodel.experiments.tournaments.pairing import compile_relay, play_pairing
from pokermodel.experiments.tournaments.process import EntryProcess, Failed, Launcher, has_flop
from pokermodel.experiments.tournaments.records import (
    Exploitability,
    MarksFolder,
    Pairing,
    Standing,
    Terms,
    plan_of,
    rank,
)
from pokermodel.experiments.user_code import digest, file_digest, pack
from pokermodel.strategies.probes.warm_up import learning_remark
from pokermodel.strategies.registry import classes_behind
from pokermodel.strategies.strategy import Strategy, definition

_THIS_THREAD = 0
_TICK_SECONDS = 0.05
_LONGEST_TICK = 0.25  # A longer gap means that the machine slept, which is no entry's fault.
Measurer = Callable[[type[Strategy]], tuple[float, bool, bool]]


def rounds_of(names: Sequence[str]) -> Iterator[list[tuple[str, str]]]:
    """Every pair once, with nobody twice in a round: the circle method.

    >>> list(rounds_of("abc"))
    [[('b', 'c')], [('a', 'c')], [('a', 'b')]]
    """
    circle = [*names, *[""] * (len(names) % 2)]
    for _ in circle[1:]:
        pairs = zip(circle[: len(circle) // 2], reversed(circle), strict=False)
        yield [(min(pair), max(pair)) for pair in pairs if all(pair)]
        circle.insert(1, circle.pop())


class _Fixture(NamedTuple):
    """A match, or the loading or measuring of one entry."""

    players: tuple[str, ...]
    work: Callable[[], None]


class Tournament:
    """Each entry meets its fixtures in one order, so the result does not depend on the number of workers."""

    def __init__(
        self, entries: Sequence[Entry], bots: Mapping[str, Strategy], terms: Terms, out: Path
    ) -> None:
        self._entries, self._bots, self._terms, self.plan = entries, bots, terms, plan_of(terms)
        self._folder = MarksFolder(out, terms)
        self._standings = {entry.name: Standing(entry.name) for entry in entries}
        for name, bot in bots.items():
            _, users_code = pack(classes_behind([bot]))
            self._standings[name] = Standing(name, True, definition(bot) + "".join(users_code.values()))
        self._imported: dict[str, set[Path]] = {}  # By each entry that has loaded.
        self._processes: dict[str, EntryProcess] = {}
        self._over, self._free_cores = threading.Event(), list[int]()

    def play(self, workers: int, progress: Progress, measurer: Measurer | None = None) -> list[Standing]:
        """The standings, best first. `measurer` gives exploitability, and is pickled into each process."""
        compile_relay(self.plan)
        if has_flop(self.plan):
            STORE.get(COUNTS_WORTH_A_TABLE)  # Once, for all the processes.
        if sys.platform == "linux" and workers == usable_cores():  # Otherwise the system places them better.
            self._free_cores = list(os.sched_getaffinity(_THIS_THREAD))
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
            launcher = stack.enter_context(closing(Launcher(has_flop(self.plan))))
            for number, entry in enumerate(self._entries):
                process = EntryProcess(
                    entry.path, scratch / str(number), self.plan, self._terms.time_limit, launcher
                )
                self._processes[entry.name] = stack.enter_context(closing(process))
            self._pool = stack.enter_context(stoppable_pool(workers))
            stack.callback(self._stop)  # Before the pool waits for its threads.
            threading.Thread(target=self._watch, daemon=True).start()
            loads = [_Fixture((name,), partial(self._admit, name)) for name in self._processes]
            self._do(loads, lambda *_: None)
            self._sort_files()
            names = [name for name in self._processes if name in self._standings]
            pairs = chain(*rounds_of(sorted(self._standings)))
            fixtures = [
                *(_Fixture(pair, partial(self._play_pair, pair)) for pair in pairs),
                *(_Fixture((name,), partial(self._measure, measurer, name)) for name in names),
            ]
            self._do(fixtures, progress)
        return rank(self._standings.values(), self.plan.rotations)

    def _do(self, fixtures: list[_Fixture], progress: Progress) -> None:
        """Each starts once it is first in line for all its players, so a slow match holds up few others."""
        lines = {
            name: deque(fixture for fixture in fixtures if name in fixture.players)
            for name in self._standings
        }
        running: dict[Future[None], _Fixture] = {}
        freed, done = list(lines), 0
        while done < len(fixtures):
            for fixture in dict.fromkeys(lines[name][0] for name in freed if lines[name]):
                if all(lines[name][0] is fixture for name in fixture.players):
                    running[self._pool.submit(self._on_one_core, fixture)] = fixture
            freed = []
            for future in wait(running, 2 * _TICK_SECONDS, FIRST_COMPLETED).done:
                future.result()
                done += 1
                for name in running.pop(future).players:
                    lines[name].popleft()
                    freed.append(name)
            progress(done, len(fixtures))

    def _on_one_core(self, fixture: _Fixture) -> None:
        """A dealer and its entries take turns, and waking another core costs more than a decision."""
        if sys.platform != "linux" or not self._free_cores:
            fixture.work()
            return
        core = self._free_cores.pop()
        for pid in _THIS_THREAD, *(self._processes[n].pid for n in fixture.players if n in self._processes):
            with suppress(OSError):
                os.sched_setaffinity(pid, {core})
        fixture.work()
        self._free_cores.append(core)

    def _watch(self) -> None:
        looked = time.monotonic()
        while not self._over.wait(_TICK_SECONDS):
            before, looked = looked, time.monotonic()
            for process in self._processes.values():
                process.watch(min(looked - before, _LONGEST_TICK))

    def _stop(self) -> None:
        self._over.set()
        for process in self._processes.values():
            process.cancel()

    def _admit(self, name: str) -> None:
        standing, process = self._standings[name], self._processes[name]
        try:
            _, standing.warnings, imported = process.load(self._terms.key("loading", name))
            self._imported[name] = {Path(file).resolve() for file in imported}
        except Failed as failed:
            standing.rejected = failed.fault
            process.close()
        standing.printed_on_loading = process.take_printed()

    def _sort_files(self) -> None:
        """Leave out the helpers, and give each entry a digest of the files that it may use."""
        helpers, digest_of = set().union(*self._imported.values()), cache(file_digest)
        faults = {entry.path: self._standings[entry.name].rejected for entry in self._entries}
        playing = {path for path, fault in faults.items() if not fault}
        broken = {path for path, fault in faults.items() if fault and fault.kind != NO_STRATEGY}
        for name, path, beside in self._entries:
            if faults[path] and path in helpers:
                warn(f"{path} is imported by an entry and cannot play, so it is taken as a helper.")
                del self._standings[name]
                continue
            classmates = playing | {other for other in broken if other.parent == path.parent}
            used = sorted(set(beside) - classmates | self._imported.get(name, set()))
            listed = "".join(f"/{file.name}:{digest_of(file)}" for file in used if file.is_file())
            self._standings[name].digest = digest_of(path) + (listed and digest([ascii(listed)]))
        limits.LEAGUE_PLAYERS.check(len(self._imported))

    def _play_pair(self, pair: tuple[str, str]) -> None:
        if not all(self._standings[name].playing for name in pair):
            return
        players = {name: self._bots.get(name) or self._processes[name] for name in pair}
        work = partial(play_pairing, players, self.plan, self._terms)
        pairing = self._folder.kept(Pairing, [*pair, *(self._standings[name].digest for name in pair)], work)
        for side, opponent in zip(pairing.sides, reversed(pair), strict=True):
            self._standings[side.name].add(opponent, side)
            if not self._standings[side.name].playing:
                self._processes[side.name].close()

    def _measure(self, measurer: Measurer | None, name: str) -> None:
        standing, process = self._standings[name], self._processes[name]

        def work() -> Exploitability:
            try:
                process.load(self._terms.key("measuring", name))
                value, exact, learns = process.apply(measurer, limits.ENTRY_MEASURE_SECONDS.most)
            except Failed as failed:
                return Exploitability(reason=failed.fault.message)
            return Exploitability(value=value, exact=exact, reason=learning_remark() if learns else "")

        if measurer and standing.playing:
            standing.exploitability = self._folder.kept(Exploitability, [name, standing.digest], work)
        process.close()
