"""Dealing the sessions of matches, in short slices that can be interrupted.

A duplicate match between players who remember is played at as many tables as there are seats. Each table
plays one hand of every rotation, so nobody's memory holds a deal that is still to come.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, nullcontext

import numpy as np

from pokermodel._compile import Array, Rng, Span, Struct, array, compiled, part, records, short_range
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.rng import run_key, subkey
from pokermodel.base.slices import Slicer
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.game.deck import SHOE_SIZE
from pokermodel.game.records import HandRecord
from pokermodel.strategies.strategy import is_built_in
from pokermodel.table.dealer import PokerTable, add_deck, play_from_shoe, seat_players, shuffle_shoe
from pokermodel.table.lineup import Lineup, memory_bytes
from pokermodel.table.recording import Recorder

_SEATING_STREAM = MOST_SEATS  # The streams below this one deal a rotation's hands.
Dealt = Callable[[int], None]  # Told how many more hands have been dealt. It may raise to stop.
_WARM_UP_STREAM, _COUNTED_STREAM, _LINEUP_STREAM = range(3)
_MOST_MARKS = 200
_HANDS_AT_ONCE = 8192  # Their outcomes wait in memory until every table has played them.


class Score(Struct):
    """A player's totals in a session."""

    chips: int
    wins: int
    ties: int
    showdowns: int
    # The spread of its rotations' gains, measured from the first, so that equal gains give exactly zero.
    first: int
    squares: float
    hand_squares: float  # Of the gains of single hands.


class HandResult(Struct):
    """How one hand went for a player."""

    gain: int
    won: bool
    tied: bool
    showed: bool


class Session(Struct):
    """A session in progress. Player n is agent n and strategy n of the table."""

    seats: int
    stack: int
    reserve: int
    duplicate: bool
    key: int
    played: int  # Rotations that have been scored.
    rng: Rng
    order: Array[int] = array(MOST_SEATS)
    outcomes: Span[HandResult]  # Of the hands since then, by rotation, hand and player.
    scores: Array[Score] = array(MOST_SEATS)
    marks: Span[int]  # After each of these rotations, the scores are copied to `history[mark, player]`.
    history: Span[Score]
    marks_passed: int


@compiled
def play_rotations(table: PokerTable, session: Session, count: int, place: int, tables: int) -> None:
    """Play this table's part of the next rotations, and score them if it is the last table."""
    seats, deals = session.seats, 1 if session.duplicate else session.seats
    deck = table.shoe.count = 0
    for rotation in range(count):
        if deck == table.shoe.count:
            fitting = min(count - rotation, SHOE_SIZE // deals)
            _fill_shoe(table, session, session.played + rotation, fitting, deals)
            deck = 0
        key = subkey(session.key, session.played + rotation)
        _draw_order(session, subkey(key, _SEATING_STREAM))
        first = 0 if tables == 1 else _turn_at(place, session.played + rotation, tables)
        for turn in range(first, seats if tables == 1 else first + 1):
            seat_players(table, part(session.order, 0, seats), session.stack, session.reserve, turn)
            play_from_shoe(table, deck if session.duplicate else deck + turn)
            _note_outcomes(table, session, (rotation * seats + turn) * seats)
        deck += deals
    if place == tables - 1:
        for rotation in range(count):
            _score_rotation(session, rotation * seats * seats)


def _turn_at(place: int, rotation: int, tables: int) -> int:
    """Which hand of a rotation a table plays. It changes, so that the button moves at every table."""
    return (place + rotation) % tables


def _fill_shoe(table: PokerTable, session: Session, first: int, rotations: int, deals: int) -> None:
    """Shuffle the decks of so many rotations, each of which has so many deals."""
    table.shoe.count = 0
    for rotation in range(first, first + rotations):
        for deal in short_range(deals):
            add_deck(table, subkey(subkey(session.key, rotation), deal), session.seats)
    shuffle_shoe(table)


def _draw_order(session: Session, key: int) -> None:
    """Shuffle who sits beside whom, since it pays to sit behind some players."""
    session.rng.key = key
    for player in short_range(session.seats):
        place = session.rng.below(player + 1) if session.seats > 2 else player
        session.order[player] = session.order[place]
        session.order[place] = player


def _note_outcomes(table: PokerTable, session: Session, start: int) -> None:
    """Stacks are equal, so there is one pot: it is won alone or shared."""
    hand, values = table.hand, table.deck.values
    best, winners = 0, 0
    for seat in short_range(hand.seats):
        value = values[seat] | -int(hand.players[seat].folded)  # -1 after a fold, with no branch to predict.
        winners = 1 if value > best else winners + int(value == best)
        best = max(best, value)
    for seat in short_range(hand.seats):
        player = hand.players[seat]
        outcome, stayed = session.outcomes[start + player.agent], not player.folded
        outcome.gain = player.gain
        outcome.won = stayed & (values[seat] == best) & (winners == 1)
        outcome.tied = stayed & (values[seat] == best) & (winners > 1)
        outcome.showed = stayed & (hand.live > 1)


def _score_rotation(session: Session, start: int) -> None:
    for player in short_range(session.seats):
        score, gain, squares = session.scores[player], 0, 0.0
        for turn in short_range(session.seats):
            outcome = session.outcomes[start + turn * session.seats + player]
            gain += outcome.gain
            squares += float(outcome.gain) * float(outcome.gain)
            score.wins += outcome.won
            score.ties += outcome.tied
            score.showdowns += outcome.showed
        if session.played == 0:
            score.first = gain
        score.chips += gain
        score.hand_squares += squares
        score.squares += float(gain - score.first) * float(gain - score.first)
    session.played += 1
    mark = session.marks_passed
    if mark < len(session.marks) and session.marks[mark] == session.played:
        for player in short_range(session.seats):
            session.history[mark * session.seats + player] = session.scores[player]
        session.marks_passed += 1


def marks_of(plan: MatchPlan) -> np.ndarray:
    """The rotations of a session after which the scores are kept, ending with the last."""
    count = min(plan.rotations, _MOST_MARKS)
    return np.arange(1, count + 1, dtype=np.int64) * plan.rotations // count


def _tables_of(plan: MatchPlan) -> int:
    """Players who might remember a deal get a table, with a memory of its own, for each seat order."""
    built_in = all(is_built_in(type(strategy)) for strategy in plan.strategies)
    remembers = not built_in or memory_bytes(plan.strategies, plan.rules, 1)
    return plan.seats if plan.duplicate and remembers else 1


class Dealer:
    """Plays the sessions of one match, one at a time."""

    def __init__(self, plan: MatchPlan, dealt: Dealt = lambda hands: None, *, compiled: bool = True) -> None:
        self.plan, self._dealt = plan, dealt
        self.lineups = [
            Lineup(plan.strategies, plan.rules, plan.seats, key=self._key(0, table), compiled=compiled)
            for table in range(_tables_of(plan))
        ]
        self._marks, self._slicer = marks_of(plan), Slicer()
        # Plain Python can tell in which order the tables play, so for it they keep in step.
        in_step = len(self.lineups) > 1 and not plan.compiled
        self._at_once = 1 if in_step else _HANDS_AT_ONCE // plan.seats
        self._outcomes = records(HandResult, (self._at_once, plan.seats, plan.seats))
        self.lineups[0].hooks.run(play_rotations, self.lineups[0].table, Session(), 0, 0, 1)  # It compiles.

    def _key(self, session: int, table: int) -> int:
        return subkey(run_key(self.plan.seed, session), _LINEUP_STREAM + table)

    def play(self, number: int) -> np.ndarray:
        """A whole session's `Score[mark, player]`."""
        session, history = self._begin(number), records(Score, (len(self._marks), self.plan.seats))
        session.marks, session.history = self._marks, history
        self.advance(session, self.plan.rotations)
        return history

    def hands(self, number: int, start: int, stop: int, *, explained: bool = True) -> Iterator[HandRecord]:
        """The counted hands of a session from `start` up to `stop`, dealt again."""
        session, seats = self._begin(number), self.plan.seats
        recorders = [Recorder(lineup, explained=explained) for lineup in self.lineups]
        self.advance(session, start // seats)
        for first in range(start - start % seats, stop, seats):
            with ExitStack() as stack:
                by_turn = {
                    _turn_at(place, session.played, len(recorders)): stack.enter_context(recorder.watching())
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
