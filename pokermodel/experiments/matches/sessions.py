"""Sharing the sessions of matches among cores: threads for compiled code, and processes for plain Python."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

import numpy as np

from pokermodel._compile import stoppable_pool
from pokermodel.base.slices import SLICE_SECONDS
from pokermodel.experiments.matches.dealer import Dealer, all_compilable
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.matches.shared_state import warning_of_shared_state
from pokermodel.experiments.processes.crew import Crew
from pokermodel.experiments.processes.job import Job
from pokermodel.strategies.component import Component
from pokermodel.strategies.registry import classes_behind
from pokermodel.table.lineup import memory_bytes

Take = Callable[[int, np.ndarray], None]  # Given a match's place in the list, and a session's scores.
_SESSIONS_AHEAD = 32  # For each worker. Results are taken in order, so they do not depend on the workers.
_BLOCK = 500  # The rotations in one task, where a lone session is shared out.


class Sessions:
    """Every session of some matches."""

    def __init__(self, plans: Sequence[MatchPlan], progress: Callable[[int, int], None] | None) -> None:
        self._plans, self._progress = plans, progress
        self._tasks = [(place, number) for place, plan in enumerate(plans) for number in range(plan.sessions)]
        self._done, self._total = 0, sum(plan.hands_dealt for plan in plans)
        self._lock, self._own = threading.Lock(), threading.local()
        self._caller = threading.current_thread()
        self._crew: Crew | None = None

    def play(self, workers: int, take: Take) -> None:
        """Hand `take` each session, in order."""
        self._count(0)
        self._dealer(0)  # Compile here, where Ctrl-C is heard.
        plans, is_alone = self._plans, len(self._tasks) == 1
        plain = not all(map(all_compilable, plans))
        if workers > 1 and not plain and not is_alone:
            self._play_in_threads(workers, take)
            return
        with warning_of_shared_state(each for plan in plans if plan.duplicate for each in plan.strategies):
            if workers > 1 and plain and is_alone and not memory_bytes(plans[0].strategies):
                take(0, self._play_in_blocks(workers))
            else:
                self._play_in_processes(workers, take)

    def _play_in_threads(self, workers: int, take: Take) -> None:
        with stoppable_pool(workers) as pool:
            ahead: deque[Future[tuple[int, np.ndarray]]] = deque()
            for task in range(len(self._tasks)):
                ahead.append(pool.submit(self.play_task, task))
                if len(ahead) > _SESSIONS_AHEAD * workers:
                    take(*self._await(ahead.popleft()))
            while ahead:
                take(*self._await(ahead.popleft()))

    def _await(self, future: Future[tuple[int, np.ndarray]]) -> tuple[int, np.ndarray]:
        while wait([future], SLICE_SECONDS).not_done:
            self._count(0)
        self._count(0)
        return future.result()

    def _play_in_processes(self, workers: int, take: Take) -> None:
        job, dealt = Job(partial(_session_player, self._plans), self._components()), 0
        with Crew(job, len(self._tasks), workers) as self._crew:
            for place, scores in self._crew.results(self.play_task, self._report):
                take(place, scores)
                dealt += self._plans[place].hands + self._plans[place].warm_up
                if self._done < dealt:  # A worker played it.
                    self._count(dealt - self._done)

    def _play_in_blocks(self, workers: int) -> np.ndarray:
        """A session's hands are independent for as long as no player keeps anything from them."""
        dealer, plan = self._dealer(0), self._plans[0]
        session, scores = dealer.begin_scored(0)
        fields = [lineup.held_fields() for lineup in dealer.lineups]
        job = Job(partial(_block_player, plan, fields), self._components(), fields)

        def play(block: int) -> None:
            dealer.advance(session, len(_rotations(plan, block)))

        with Crew(job, -(-plan.rotations // _BLOCK), workers) as self._crew:
            for outcomes in self._crew.results(play, self._report):
                if outcomes is not None:
                    dealer.score(session, outcomes)
        return scores

    def _components(self) -> list[type[Component]]:
        return [kind for plan in self._plans for kind in classes_behind(plan.strategies)]

    def play_task(self, task: int) -> tuple[int, np.ndarray]:
        place, number = self._tasks[task]
        return place, self._dealer(place).play(number)

    def _dealer(self, place: int) -> Dealer:
        if getattr(self._own, "place", None) != place:
            self._own.dealer, self._own.place = Dealer(self._plans[place], self._count), place
        return self._own.dealer

    def _count(self, hands: int) -> None:
        with self._lock:
            self._done += hands
        if self._crew:
            self._crew.attend()
        self._report()

    def _report(self) -> None:
        if self._progress and threading.current_thread() is self._caller:
            self._progress(self._done, self._total)


def _session_player(plans: Sequence[MatchPlan]) -> Callable[[int], tuple[int, np.ndarray]]:
    return Sessions(plans, None).play_task


def _rotations(plan: MatchPlan, block: int) -> range:
    return range(plan.rotations)[block * _BLOCK : (block + 1) * _BLOCK]


def _block_player(plan: MatchPlan, fields: list[dict[int, dict[str, Any]]]) -> Callable[[int], bytearray]:
    """Its strategies hold what the caller's hold, since they may have learned before they settled."""
    dealer = Dealer(plan)
    for lineup, held in zip(dealer.lineups, fields, strict=True):
        for place, values in held.items():
            vars(lineup.strategies[place]).update(values)
    return lambda block: dealer.outcomes(0, _rotations(plan, block))
