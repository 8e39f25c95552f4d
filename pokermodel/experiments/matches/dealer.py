"""Dealing the sessions of matches: in short slices that can be interrupted, and on all cores."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack

import numpy as np

from pokermodel._compile import records, stoppable_pool
from pokermodel.base.rng import run_key, subkey
from pokermodel.base.slices import SLICE_SECONDS, Slicer
from pokermodel.experiments.matches.loop import Outcome, Score, Session, play_rotations, turn_at
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.matches.shared_state import warning_of_shared_state
from pokermodel.game.records import HandRecord
from pokermodel.strategies.strategy import is_built_in
from pokermodel.table.lineup import Lineup, memory_bytes
from pokermodel.table.recording import Recorder

Dealt = Callable[[int], None]  # Told how many more hands have been dealt. It may raise to stop.
_WARM_UP_STREAM, _COUNTED_STREAM = range(2)
_MOST_MARKS = 200
_HANDS_AT_ONCE = 8192  # Their outcomes wait in memory until every table has played them.
_SESSIONS_AHEAD = 32  # For each worker. Results are taken in order, so they do not depend on the workers.


def marks_of(plan: MatchPlan) -> np.ndarray:
    """The rotations of a session after which the scores are kept, ending with the last."""
    count = min(plan.rotations, _MOST_MARKS)
    return np.arange(1, count + 1, dtype=np.int64) * plan.rotations // count


def tables_of(plan: MatchPlan) -> int:
    """Players who might remember a deal get a table, with a memory of its own, for each seat order."""
    built_in = all(is_built_in(type(strategy)) for strategy in plan.strategies)
    return plan.seats if plan.duplicate and (memory_bytes(plan.strategies) or not built_in) else 1


def _all_compilable(plan: MatchPlan) -> bool:
    return all(strategy._compilable for strategy in plan.strategies)


class Dealer:
    """Plays the sessions of one match, one at a time."""

    def __init__(self, plan: MatchPlan, dealt: Dealt = lambda hands: None, *, compiled: bool = True) -> None:
        self.plan, self._dealt, self._compiled = plan, dealt, compiled
        self.lineups, self._used = self._new_lineups(), False
        self._marks, self._slicer = marks_of(plan), Slicer()
        # Plain Python can tell in which order the tables play, so for it they keep in step.
        in_step = len(self.lineups) > 1 and not _all_compilable(plan)
        self._at_once = 1 if in_step else _HANDS_AT_ONCE // plan.seats
        self._outcomes = records(Outcome, (self._at_once, plan.seats, plan.seats))
        self._play(Session(), 0)

    def _new_lineups(self) -> list[Lineup]:
        plan = self.plan
        return [
            Lineup(plan.strategies, plan.rules, plan.seats, compiled=self._compiled)
            for _ in range(tables_of(plan))
        ]

    def play(self, number: int) -> np.ndarray:
        """A whole session's `Score[mark, player]`."""
        session, history = self._begin(number), records(Score, (len(self._marks), self.plan.seats))
        session.marks, session.history = self._marks, history
        self._advance(session, self.plan.rotations)
        return history

    def hands(self, number: int, start: int, stop: int) -> Iterator[HandRecord]:
        """The counted hands of a session from `start` up to `stop`, dealt again."""
        session, seats = self._begin(number), self.plan.seats
        recorders = [Recorder(lineup) for lineup in self.lineups]
        self._advance(session, start // seats)
        for first in range(start - start % seats, stop, seats):
            with ExitStack() as stack:
                by_turn = {
                    turn_at(place, session.played, len(recorders)): stack.enter_context(recorder.watching())
                    for place, recorder in enumerate(recorders)
                }
                self._advance(session, 1)
            rotation = [hand for turn in sorted(by_turn) for hand in by_turn[turn]]
            yield from rotation[max(start - first, 0) : stop - first]

    def _begin(self, number: int) -> Session:
        """A session with fresh memory, once its warm-up is over."""
        plan, key = self.plan, run_key(self.plan.seed, number)
        warm_up, counted = (
            Session(
                seats=plan.seats,
                stack=plan.stack,
                reserve=plan.reserve,
                duplicate=plan.duplicate,
                key=subkey(key, stream),
                outcomes=self._outcomes,
            )
            for stream in (_WARM_UP_STREAM, _COUNTED_STREAM)
        )
        if self._used and not self.lineups[0].reusable:
            self.lineups = self._new_lineups()
        self._used = True
        for lineup in self.lineups:
            lineup.forget()
        self._advance(warm_up, plan.warm_up_rotations)
        return counted

    def _advance(self, session: Session, rotations: int) -> None:
        def play(count: int) -> int:
            for done in range(0, count, self._at_once):
                self._play(session, min(self._at_once, count - done))
            return count

        for count in self._slicer.run(play, rotations):
            self._dealt(count * self.plan.seats)

    def _play(self, session: Session, rotations: int) -> None:
        for place, lineup in enumerate(self.lineups):
            lineup.run(play_rotations, lineup.table, session, rotations, place, len(self.lineups))


class Sessions:
    """Every session of some matches. Compiled code holds no lock, so threads use every core."""

    def __init__(self, plans: Sequence[MatchPlan], progress: Callable[[int, int], None] | None) -> None:
        self._plans, self._progress = plans, progress
        self._done, self._total = 0, sum(plan.hands_dealt for plan in plans)
        self._lock, self._own = threading.Lock(), threading.local()
        self._caller = threading.current_thread()

    def play(self, workers: int, take: Callable[[int, np.ndarray], None]) -> None:
        """Hand `take` each match's place in the list and each of its sessions' scores, in order."""
        tasks = ((place, n) for place, plan in enumerate(self._plans) for n in range(plan.sessions))
        self._count(0)
        self._dealer(0)  # Compile here, where Ctrl-C is heard.
        # Plain Python holds the interpreter's lock, so more threads would only slow it down.
        plain = not all(map(_all_compilable, self._plans))
        if plain or min(workers, sum(plan.sessions for plan in self._plans)) == 1:
            in_duplicate = (each for plan in self._plans if plan.duplicate for each in plan.strategies)
            with warning_of_shared_state(in_duplicate):
                for task in tasks:
                    take(*self._play(*task))
            return
        with stoppable_pool(workers) as pool:
            ahead: deque[Future[tuple[int, np.ndarray]]] = deque()
            for task in tasks:
                ahead.append(pool.submit(self._play, *task))
                if len(ahead) > _SESSIONS_AHEAD * workers:
                    take(*self._await(ahead.popleft()))
            while ahead:
                take(*self._await(ahead.popleft()))

    def _await(self, future: Future[tuple[int, np.ndarray]]) -> tuple[int, np.ndarray]:
        while wait([future], SLICE_SECONDS).not_done:
            self._count(0)
        self._count(0)
        return future.result()

    def _play(self, place: int, number: int) -> tuple[int, np.ndarray]:
        return place, self._dealer(place).play(number)

    def _dealer(self, place: int) -> Dealer:
        if getattr(self._own, "place", None) != place:
            self._own.dealer, self._own.place = Dealer(self._plans[place], self._count), place
        return self._own.dealer

    def _count(self, hands: int) -> None:
        with self._lock:
            self._done += hands
        if self._progress and threading.current_thread() is self._caller:
            self._progress(self._done, self._total)
