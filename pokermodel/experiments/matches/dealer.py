"""Dealing the sessions of matches: in short slices that can be interrupted."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, nullcontext

import numpy as np

from pokermodel._compile import records
from pokermodel.base.rng import run_key, subkey
from pokermodel.base.slices import Slicer
from pokermodel.experiments.matches.loop import Outcome, Score, Session, play_rotations, turn_at
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.game.records import HandRecord
from pokermodel.strategies.strategy import is_built_in
from pokermodel.table.lineup import Lineup, memory_bytes
from pokermodel.table.recording import Recorder

Dealt = Callable[[int], None]  # Told how many more hands have been dealt. It may raise to stop.
_WARM_UP_STREAM, _COUNTED_STREAM, _LINEUP_STREAM = range(3)
_MOST_MARKS = 200
_HANDS_AT_ONCE = 8192  # Their outcomes wait in memory until every table has played them.


def marks_of(plan: MatchPlan) -> np.ndarray:
    """The rotations of a session after which the scores are kept, ending with the last."""
    count = min(plan.rotations, _MOST_MARKS)
    return np.arange(1, count + 1, dtype=np.int64) * plan.rotations // count


def tables_of(plan: MatchPlan) -> int:
    """Players who might remember a deal get a table, with a memory of its own, for each seat order."""
    built_in = all(is_built_in(type(strategy)) for strategy in plan.strategies)
    return plan.seats if plan.duplicate and (memory_bytes(plan.strategies) or not built_in) else 1


class Dealer:
    """Plays the sessions of one match, one at a time."""

    def __init__(self, plan: MatchPlan, dealt: Dealt = lambda hands: None, *, compiled: bool = True) -> None:
        self.plan, self._dealt = plan, dealt
        self.lineups = [
            Lineup(plan.strategies, plan.rules, plan.seats, key=self._key(0, table), compiled=compiled)
            for table in range(tables_of(plan))
        ]
        self._marks, self._slicer = marks_of(plan), Slicer()
        # Plain Python can tell in which order the tables play, so for it they keep in step.
        in_step = len(self.lineups) > 1 and not plan.compiled
        self._at_once = 1 if in_step else _HANDS_AT_ONCE // plan.seats
        self._outcomes = records(Outcome, (self._at_once, plan.seats, plan.seats))
        self.lineups[0].hooks.run(play_rotations, self.lineups[0].table, Session(), 0, 0, 1)  # It compiles.

    def _key(self, session: int, table: int) -> int:
        return subkey(run_key(self.plan.seed, session), _LINEUP_STREAM + table)

    def play(self, number: int) -> np.ndarray:
        """A whole session's `Score[mark, player]`."""
        session, history = self._begin(number), records(Score, (len(self._marks), self.plan.seats))
        session.marks, session.history = self._marks, history
        self.advance(session, self.plan.rotations)
        return history

    def hands(self, number: int, start: int, stop: int) -> Iterator[HandRecord]:
        """The counted hands of a session from `start` up to `stop`, dealt again."""
        session, seats = self._begin(number), self.plan.seats
        recorders = [Recorder(lineup) for lineup in self.lineups]
        self.advance(session, start // seats)
        for first in range(start - start % seats, stop, seats):
            with ExitStack() as stack:
                by_turn = {
                    turn_at(place, session.played, len(recorders)): stack.enter_context(recorder.watching())
                    for place, recorder in enumerate(recorders)
                }
                self.advance(session, 1)
            rotation = [hand for turn in sorted(by_turn) for hand in by_turn[turn]]
            yield from rotation[max(start - first, 0) : stop - first]

    def _begin(self, number: int) -> Session:
        """A session with new players, once its warm-up is over."""
        for table, lineup in enumerate(self.lineups):
            lineup.restart(self._key(number, table))
            if self._at_once == 1:  # Changing generators for each hand would take longer than the hand.
                lineup.generators = self.lineups[0].generators
        self.advance(self._session(number, _WARM_UP_STREAM), self.plan.warm_up_rotations)
        return self._session(number, _COUNTED_STREAM)

    def _session(self, number: int, stream: int) -> Session:
        plan = self.plan
        return Session(
            seats=plan.seats,
            stack=plan.stack,
            reserve=plan.reserve,
            duplicate=plan.duplicate,
            key=subkey(run_key(plan.seed, number), stream),
            outcomes=self._outcomes,
        )

    def advance(self, session: Session, rotations: int) -> None:
        def play(count: int) -> int:
            with self.lineups[0].drawing() if self._at_once == 1 else nullcontext():
                for done in range(0, count, self._at_once):
                    self._play(session, min(self._at_once, count - done))
            return count

        for count in self._slicer.run(play, rotations):
            self._dealt(count * self.plan.seats)

    def _play(self, session: Session, rotations: int) -> None:
        for place, lineup in enumerate(self.lineups):
            lineup.run(play_rotations, lineup.table, session, rotations, place, len(self.lineups))
