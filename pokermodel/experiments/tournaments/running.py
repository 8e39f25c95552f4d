"""Running a tournament: load the entries, play the rounds, and measure those who are left."""

import os
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pokermodel._compile import stoppable_pool
from pokermodel.base import limits
from pokermodel.base.slices import usable_cores
from pokermodel.cards.postflop import COUNTS_WORTH_A_TABLE, STORE
from pokermodel.experiments.simulate import Progress
from pokermodel.experiments.tournaments.entries import Entry, HandIn, Trial, entry_digest, sort_files
from pokermodel.experiments.tournaments.pairing import compile_relay, play_pairing
from pokermodel.experiments.tournaments.process import EntryProcess, Failed, Launcher, has_flop
from pokermodel.experiments.tournaments.ranking import MOST_ROUNDS, Ranking
from pokermodel.experiments.tournaments.records import (
    Exploitability,
    Marks,
    MarksFolder,
    Pairing,
    Standing,
    Terms,
    plan_of,
)
from pokermodel.experiments.user_code import pack
from pokermodel.strategies.probes.warm_up import learning_remark
from pokermodel.strategies.registry import classes_behind
from pokermodel.strategies.strategy import Strategy, definition

_THIS_THREAD = 0
_TICK_SECONDS = 0.05
_LONGEST_TICK = 0.25  # A longer gap means that the machine slept, which is no entry's fault.
Measurer = Callable[[type[Strategy]], tuple[float, bool, bool, float]]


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
        self, hand_ins: Sequence[HandIn], bots: Mapping[str, Strategy], terms: Terms, out: Path
    ) -> None:
        self._hand_ins, self._bots, self._terms, self.plan = hand_ins, bots, terms, plan_of(terms)
        self._entries = [entry for each in hand_ins for entry in each.entries]
        self._folder = MarksFolder(out, terms)
        self._standings = {entry.key: Standing(entry.key, file=entry.label) for entry in self._entries}
        for name, bot in bots.items():
            _, users_code = pack(classes_behind([bot]))
            self._standings[name] = Standing(name, True, definition(bot) + "".join(users_code.values()))
        self._trials: dict[Entry, Trial] = {}
        self._processes: dict[str, EntryProcess] = {}
        self._over, self._free_cores = threading.Event(), list[int]()

    def play(self, workers: int, progress: Progress, measurer: Measurer | None, *, extend: bool) -> Marks:
        """`measurer` gives exploitability, and is pickled into each process. `extend` adds matches."""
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
                self._processes[entry.key] = stack.enter_context(closing(process))
            self._pool = stack.enter_context(stoppable_pool(workers))
            stack.callback(self._stop)  # Before the pool waits for its threads.
            threading.Thread(target=self._watch, daemon=True).start()
            loads = [_Fixture((entry.key,), partial(self._admit, entry)) for entry in self._entries]
            self._do(loads, lambda *_: None)
            left_out = self._choose_entries()
            standings = self._play_rounds(progress, MOST_ROUNDS if extend else 0)
            names = [each.name for each in standings if each.playing and not each.is_bot]
            self._do([_Fixture((name,), partial(self._measure, measurer, name)) for name in names], progress)
        return Marks(standings, left_out)

    def _play_rounds(self, progress: Progress, extra_rounds: int) -> list[Standing]:
        """A match for each pair, and more while places are in doubt. Returns the standings."""
        names = {name for name, each in self._standings.items() if each.playing}
        order = [pair for pair in chain(*rounds_of(sorted(self._standings))) if names.issuperset(pair)]
        wanted, played = Counter(order), 0
        most = len(order) + limits.ENTRY_EXTRA_MATCHES.most * len(names)
        for _ in range(1 + extra_rounds):
            turns = range(max(wanted.values(), default=0))
            pairs = [pair for turn in turns for pair in order if wanted[pair] > turn]
            self._do([_Fixture(pair, partial(self._play_pair, pair)) for pair in pairs], progress)
            played += len(pairs)
            ranking = Ranking(self._standings.values(), self.plan.rotations, looks=1 + extra_rounds)
            if not (wanted := ranking.wanted(most - played)):
                break
        return ranking.standings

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

    def _admit(self, entry: Entry) -> None:
        standing, process = self._standings[entry.key], self._processes[entry.key]
        try:
            said = process.load(self._terms.key("loading", entry.key))
        except Failed as failed:
            standing.rejected, said = failed.fault, failed.said
            process.close()
        standing.warnings, standing.printed_on_loading = said.get("warnings", []), process.take_printed()
        used = frozenset(Path(file).resolve() for file in said.get("used", ())) - {entry.path}
        self._trials[entry] = Trial(
            standing.rejected, used, bool(said.get("defines")), bool(said.get("plays"))
        )

    def _choose_entries(self) -> dict[str, str]:
        """Keep one standing for each student, with a digest of what it may use. Returns the other files."""
        trials = {entry: self._trials[entry] for entry in self._entries}
        outcomes, left_out = sort_files(self._hand_ins, trials)
        loaded = {entry: self._standings.pop(entry.key) for entry in self._entries}
        known = {file for each in self._hand_ins for file in each.files}
        # An entry that is a lone file shares its folder with the class, and may use whatever is no entry.
        own = (each for each, got in outcomes.items() if isinstance(got, Entry) and trials[got].may_play)
        loose = known.difference(*(each.files for each in own))
        processes = {}
        for each, entry in outcomes.items():
            if isinstance(entry, Entry):
                used = (
                    file for file in trials[entry].used if file in known or entry.path.parent in file.parents
                )
                self._standings[each.name] = standing = loaded.pop(entry)
                standing.name, processes[each.name] = each.name, self._processes[entry.key]
                standing.digest = entry_digest(entry, {*used, *(each.files if each.is_folder else loose)})
            else:
                self._standings[each.name] = Standing(each.name, file=each.label, rejected=entry)
        for entry in loaded:
            self._processes[entry.key].close()
        self._processes = processes
        limits.LEAGUE_PLAYERS.check(sum(each.playing for each in self._standings.values()))
        return left_out

    def _play_pair(self, pair: tuple[str, str]) -> None:
        if not all(self._standings[name].playing for name in pair):
            return
        players = {name: self._bots.get(name) or self._processes[name] for name in pair}
        number = self._standings[pair[0]].matches[pair[1]]
        work = partial(play_pairing, players, self.plan, self._terms.of_match(number))
        key = [*pair, *(self._standings[name].digest for name in pair), *[str(number)] * bool(number)]
        pairing = self._folder.kept(Pairing, key, work)
        for side, opponent in zip(pairing.sides, reversed(pair), strict=True):
            self._standings[side.name].add(opponent, side)
            if not self._standings[side.name].playing:
                self._processes[side.name].close()

    def _measure(self, measurer: Measurer | None, name: str) -> None:
        standing, process = self._standings[name], self._processes[name]

        def work() -> Exploitability:
            try:
                process.load(self._terms.key("measuring", name))
                value, exact, learns, stderr = process.apply(measurer, limits.ENTRY_MEASURE_SECONDS.most)
            except Failed as failed:
                return Exploitability(reason=failed.fault.message)
            return Exploitability(value=value, exact=exact, stderr=stderr, reason=learning_remark() * learns)

        if measurer:
            standing.exploitability = self._folder.kept(Exploitability, [name, standing.digest], work)
        process.close()
