"""Running a tournament: load the entries, play until their places are settled, and measure them."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from pokermodel._compile import stoppable_pool
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.cards.postflop import COUNTS_WORTH_A_TABLE, STORE
from pokermodel.experiments.matches.plan import player_names
from pokermodel.experiments.places import round_robin_places
from pokermodel.experiments.simulate import Progress
from pokermodel.experiments.tournaments.entries import Entry, HandIn, Trial, entry_digest, sort_files
from pokermodel.experiments.tournaments.pairing import compile_relay, play_pairing
from pokermodel.experiments.tournaments.process import EntryProcess, Failed, Launcher, has_flop
from pokermodel.experiments.tournaments.records import (
    Exploitability,
    Fault,
    Marks,
    MarksFolder,
    Pairing,
    Standing,
    Terms,
    plan_of,
)
from pokermodel.experiments.user_code import pack
from pokermodel.strategies.probes.player import learning_remark
from pokermodel.strategies.registry import check_plays, classes_behind, parse_strategy
from pokermodel.strategies.strategy import Strategy, definition, result_label

_TICK_SECONDS = 0.05
Measurer = Callable[[type[Strategy]], tuple[float, bool, bool, float]]
RESOLUTION = 0.2  # Big blinds a hand. A shared place is settled once its entries are known to be this close.
MOST_ROUNDS = 9  # Of extra matches.


class Ranking:
    """The places that the matches so far give. Only entries have one, and bots are just opponents."""

    def __init__(self, standings: Iterable[Standing], rotations: int, *, looks: int) -> None:
        """This sets each one's score and place."""
        everyone = sorted(standings, key=lambda each: (each.is_bot, each.name))
        self._playing = playing = [each for each in everyone if each.playing]
        self._in_doubt = np.zeros(len(playing), bool)
        for each in everyone:
            each.place = each.bb_per_hand = each.stderr = each.low = each.high = None
        if len(playing) > 1:
            self._score(rotations, looks)
        everyone.sort(key=lambda e: (not e.playing, bool(e.rejected), -(e.bb_per_hand or 0), e.name))
        # Identical entries share a place whatever their luck, so an entry's place comes before its score.
        placed = iter(sorted((e for e in everyone if e.place), key=lambda e: e.place or 0))
        self.standings = [next(placed) if each.place else each for each in everyone]

    def _score(self, rotations: int, looks: int) -> None:
        playing = self._playing
        sides = [[each.sides.get(other.name) for other in playing] for each in playing]
        payoffs = np.array([[side and side.bb_per_hand for side in row] for row in sides], float)
        self._stderrs = np.array([[side and side.stderr for side in row] for row in sides], float)
        own = round_robin_places(payoffs, self._stderrs, rotations)
        figures = np.column_stack([own.mean, own.stderr, own.margin]).tolist()
        for each, (mean, stderr, margin) in zip(playing, figures, strict=True):
            each.bb_per_hand, each.stderr, each.low, each.high = mean, stderr, mean - margin, mean + margin
        same = [each.digest for each in playing if not each.is_bot]
        found = round_robin_places(
            payoffs, self._stderrs, rotations, same=same, looks=looks, ranked=len(same)
        )
        for each, place in zip(playing, found.place.tolist(), strict=False):
            each.place = place
        unsettled = (found.place[:, None] == found.place) & (found.most_lead >= RESOLUTION)
        self._in_doubt[: len(same)] = np.isin(found.place, found.place[unsettled.any(axis=1)])

    def wanted(self, most: int) -> Counter[tuple[str, str]]:
        """Matches that double the play of the entries in doubt, given to pairs where they cut it most."""
        playing, wanted = self._playing, Counter[tuple[str, str]]()
        doubts = self._in_doubt[:, None].astype(int) + self._in_doubt
        rows, columns = np.nonzero(np.triu(doubts, 1))
        pairs = [(playing[row], playing[column]) for row, column in zip(rows, columns, strict=True)]
        if pairs:
            matches = np.array([first.matches[second.name] for first, second in pairs])
            variance = doubts[rows, columns] * self._stderrs[rows, columns] ** 2 * matches  # Of one match.
            for _ in range(min(most, matches.sum()) if variance.any() else 0):
                best = np.argmax(variance / (matches * (matches + 1)))
                matches[best] += 1
                first, second = sorted(each.name for each in pairs[best])
                wanted[first, second] += 1
        return wanted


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


class Tournament:
    """Each entry meets its fixtures in one order, so the result does not depend on the number of workers."""

    def __init__(self, hand_ins: Sequence[HandIn], bots: Sequence[str], terms: Terms, out: Path) -> None:
        self._hand_ins, self._terms, self._plan = hand_ins, terms, plan_of(terms)
        strategies = list(map(parse_strategy, bots))
        names = (f"{name} (bot)" for name in player_names(map(result_label, strategies)))
        self._bots, self._standings = dict(zip(names, strategies, strict=True)), dict[str, Standing]()
        if taken := self._bots.keys() & {each.name for each in hand_ins}:
            raise InputError(f"An entry has a bot's name, {min(taken)}. Rename its file.")
        for name, bot in self._bots.items():
            check_plays(bot, self._plan.game, 2)
            _, users_code = pack(classes_behind([bot]))
            self._standings[name] = Standing(name, True, definition(bot) + "".join(users_code.values()))
        self._folder = MarksFolder(out, terms)
        self._processes: dict[Entry, EntryProcess] = {}  # For every file that may be an entry,
        self._seated: dict[str, EntryProcess] = {}  # and for those that are, by student.

    def play(self, workers: int, progress: Progress, measurer: Measurer | str, *, extend: bool) -> Marks:
        """Play what the folder does not hold yet. `extend` allows extra matches where places are in doubt.

        `measurer` gives exploitability, and is pickled into each process. Text says why there is none.
        """
        compile_relay(self._plan)
        if has_flop(self._plan):
            STORE.get(COUNTS_WORTH_A_TABLE)  # Once, for all the processes.
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
            launcher = stack.enter_context(closing(Launcher(has_flop(self._plan))))
            for number, entry in enumerate(entry for each in self._hand_ins for entry in each.entries):
                process = EntryProcess(
                    entry.path, scratch / str(number), self._plan, self._terms.time_limit, launcher
                )
                self._processes[entry] = stack.enter_context(closing(process))
            self._pool = stack.enter_context(stoppable_pool(workers))
            self._workers, self._pinned = workers, count()
            for process in self._processes.values():
                stack.callback(process.cancel)  # Before the pool waits for its threads.
            left_out = self._choose_entries()
            standings = self._play_rounds(progress, MOST_ROUNDS if extend else 0)
            entries = [(each.name,) for each in standings if each.playing and not each.is_bot]
            self._do(partial(self._measure, measurer), entries, progress)
        return Marks(standings, left_out, self._terms, self._plan)

    def _play_rounds(self, progress: Progress, extra_rounds: int) -> list[Standing]:
        """A match for each pair, and more while places are in doubt. Returns the standings."""
        names = {name for name, each in self._standings.items() if each.playing}
        limits.LEAGUE_PLAYERS.check(len(names))
        order = [pair for pair in chain(*rounds_of(sorted(self._standings))) if names.issuperset(pair)]
        wanted, left = Counter(order), len(order) + limits.ENTRY_EXTRA_MATCHES.most * len(names)
        for _ in range(1 + extra_rounds):
            turns = range(max(wanted.values(), default=0))
            self._do(self._play_pair, [pair for n in turns for pair in order if wanted[pair] > n], progress)
            left -= wanted.total()
            ranking = Ranking(self._standings.values(), self._plan.rotations, looks=1 + extra_rounds)
            if not (wanted := ranking.wanted(left)):
                break
        return ranking.standings

    def _do(self, work: Callable[..., Any], fixtures: Sequence[tuple[Any, ...]], progress: Progress) -> Any:
        """The results of `work(*players)` for each fixture. Meanwhile this thread watches the processes."""

        def in_turn(earlier: list[Future[Any]], players: tuple[Any, ...]) -> Any:
            wait(earlier)
            # With a worker for each core, each keeps to its own. Otherwise the system places them better.
            if sys.platform == "linux" and len(cores := sorted(os.sched_getaffinity(0))) == self._workers:
                os.sched_setaffinity(0, [cores[next(self._pinned) % len(cores)]])
            return work(*players)

        futures, latest = [], dict[object, Future[Any]]()
        for players in fixtures:
            futures.append(self._pool.submit(in_turn, [latest[n] for n in players if n in latest], players))
            latest |= dict.fromkeys(players, futures[-1])
        pending = set(futures)
        while pending:
            finished, pending = wait(pending, _TICK_SECONDS, FIRST_EXCEPTION)
            for future in finished:
                future.result()
            for process in self._processes.values():
                process.watch(_TICK_SECONDS)  # Not the clock's time: a machine's sleep is no entry's fault.
            progress(len(futures) - len(pending), len(futures))
        return [future.result() for future in futures]

    def _try_out(self, entry: Entry) -> tuple[Entry, Trial]:
        process, fault = self._processes[entry], None
        try:
            said = process.load(self._terms.key("loading", entry.label))
        except Failed as failed:
            fault, said = failed.fault, failed.said
            process.close()
        used = frozenset(Path(file).resolve() for file in said.get("used", ())) - {entry.path}
        deeds = bool(said.get("defines")), bool(said.get("plays"))
        return entry, Trial(fault, used, *deeds, said.get("warnings", ()), process.take_printed())

    def _choose_entries(self) -> dict[str, str]:
        """Make a standing for each student, with a digest of what it may use. Returns the other files."""
        trials = dict(self._do(self._try_out, [(entry,) for entry in self._processes], lambda *_: None))
        outcomes, left_out = sort_files(self._hand_ins, trials)
        known = {file for each in self._hand_ins for file in each.files}
        # An entry that is a lone file shares its folder with the class, and may use whatever is no entry.
        own = (each for each, got in outcomes.items() if isinstance(got, Entry) and trials[got].may_play)
        loose = known.difference(*(each.files for each in own))
        for each, entry in outcomes.items():
            if isinstance(entry, Fault):
                self._standings[each.name] = Standing(each.name, file=each.label, rejected=entry)
                continue
            trial, self._seated[each.name] = trials[entry], self._processes[entry]
            used = (file for file in trial.used if file in known or entry.path.parent in file.parents)
            digest = entry_digest(entry, {*used, *(each.files if each.is_folder else loose)})
            self._standings[each.name] = Standing(
                each.name, False, digest, entry.label, trial.fault, [*trial.warnings], trial.printed
            )
        for process in {*self._processes.values()} - {*self._seated.values()}:
            process.close()
        return left_out

    def _play_pair(self, *pair: str) -> None:
        if not all(self._standings[name].playing for name in pair):
            return
        players = {name: self._bots.get(name) or self._seated[name] for name in pair}
        number = self._standings[pair[0]].matches[pair[1]]
        work = partial(play_pairing, players, self._plan, self._terms.of_match(number))
        key = [*pair, *(self._standings[name].digest for name in pair), *[str(number)] * bool(number)]
        pairing = self._folder.kept(Pairing, key, work)
        for side, opponent in zip(pairing.sides, reversed(pair), strict=True):
            self._standings[side.name].add(opponent, side)
            if not self._standings[side.name].playing:
                self._seated[side.name].close()

    def _measure(self, measurer: Measurer | str, name: str) -> None:
        standing, process = self._standings[name], self._seated[name]

        def work() -> Exploitability:
            try:
                process.load(self._terms.key("measuring", name))
                value, exact, learns, stderr = process.apply(measurer, limits.ENTRY_MEASURE_SECONDS.most)
            except Failed as failed:
                return Exploitability(reason=failed.fault.message)
            return Exploitability(value=value, exact=exact, stderr=stderr, reason=learning_remark() * learns)

        if isinstance(measurer, str):
            standing.exploitability = Exploitability(reason=measurer)
        else:
            standing.exploitability = self._folder.kept(Exploitability, [name, standing.digest], work)
        process.close()
