"""The compiled table's calls to plain Python give what Python's own calls give."""

import copy
import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pokermodel import StrategyError
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.strategies import CALL, Array, Kind, Strategy, View, array, raise_to, scratch
from pokermodel.table.dealer import play_one_hand, seat_players
from pokermodel.table.lineup import Lineup

NAMES = [name for name, member in vars(View).items() if isinstance(member, property) and name[0] != "_"]


def play(kind, game="limit", *, compiled=True, hands=1, seats=2):
    rules = GAMES[game].rules(Stakes(ante=1))
    lineup = Lineup([kind()] * seats, rules, seats, compiled=compiled)
    for key in range(hands):
        seat_players(lineup.table, range(seats), 40, 7)
        lineup.run(play_one_hand, lineup.table, key)
    return lineup


def outcome(function, *arguments, **keywords):
    try:
        value = function(*arguments, **keywords)
        return type(value).__name__, repr(value)
    except Exception as error:
        return type(error), str(error)


def readings(view):
    asked = (0, 1, 3, -1, 9, 2**64 + 1, True, 1.0, np.int64(1), "1")
    return [
        *(outcome(getattr, view, name) for name in NAMES),
        *(outcome(method, n) for method in (view.equity_against, view.strength_against) for n in asked),
        outcome(view.equity_against, opponents=1),
        outcome(view.equity_against),
        outcome(view.random, 1),
        str(view),
    ]


@pytest.mark.parametrize(("game", "seats"), [("no-limit", 3), ("push-fold", 2), ("leduc", 2)])
def test_a_view_reads_as_in_python_and_stays_as_it_was(game, seats):
    seen = []

    class _Reader(Strategy):
        games = (game,)

        def act(self, view):
            seen.append((view, [*readings(view), view.random()]))
            return raise_to(view.min_raise) if view.random() < 0.3 else CALL

        deal = observe = act

    play(_Reader, game, hands=3, seats=seats)
    quick, seen[:] = seen[:], []
    play(_Reader, game, hands=3, seats=seats, compiled=False)
    gc.collect()
    assert [each for _, read in quick for each in read] == [each for _, read in seen for each in read]
    assert all(readings(view) == read[:-1] for view, read in quick)


@pytest.mark.parametrize(
    "answer", [CALL, -5, 7, 10**30, -(10**30), np.int32(7), True, 1.5, None, "call", Kind.CALL]
)
def test_an_answer_is_taken_as_in_python(answer):
    class _Answers(Strategy):
        def act(self, view):
            return answer

    def moves(compiled):
        hand = play(_Answers, "no-limit", compiled=compiled).table.hand
        return hand.moves[: hand.move_count]

    assert outcome(moves, True) == outcome(moves, False)


@pytest.mark.parametrize("field", ["perceived_equity", "represented_rank", "is_bluffing"])
@pytest.mark.parametrize("value", [1, 0.5, np.float32(0.25), "high", None, np.zeros(2), 10**400])
def test_a_report_is_taken_as_in_python(field, value):
    class _Reports(Strategy):
        def act(self, view):
            setattr(self, field, value)
            return CALL

    def reported(compiled):
        return getattr(play(_Reports, "preflop", compiled=compiled).table.seats[0].state, field)

    assert outcome(reported, True) == outcome(reported, False)


_MISUSES = [
    lambda view: view.cards.__setitem__(0, 10**9),
    lambda view: view.cards.__setitem__(1, -(10**12)),
    lambda view: view.cards.__setitem__(1, view.cards[0]),
    lambda view: view.board.__setitem__(-1, view.cards[0]),
    lambda view: view.board.__setitem__(0, 10**9),
    lambda view: setattr(view, "seat", 10**9),
    lambda view: setattr(view.rules, "hole_cards", 3 - view.rules.hole_cards),
    lambda view: readings(type(view)()),
    lambda view: readings(copy.copy(view)),
    lambda view: readings(copy.deepcopy(view)),
]


@pytest.mark.parametrize("game", ["limit", "leduc"])
@pytest.mark.parametrize("misuse", _MISUSES)
def test_a_spoiled_view_reads_as_in_python_and_crashes_nothing(game, misuse):
    seen = []

    class _Spoils(Strategy):
        games = (game,)

        def act(self, view):
            seen.append([outcome(misuse, view), *(outcome(getattr, view, name) for name in NAMES)])
            return CALL

    play(_Spoils, game)
    quick, seen[:] = seen[:], []
    play(_Spoils, game, compiled=False)
    assert quick == seen


def test_an_error_names_the_strategy_and_the_line():
    class _Ranks(Strategy):
        games = ("kuhn",)

        def act(self, view):
            return view.rank

    line = _Ranks.act.__code__.co_firstlineno + 1
    with pytest.raises(StrategyError, match=rf"ranks failed: ValueError: only hold'em.*line {line}\)"):
        play(_Ranks, "kuhn")


def test_each_call_has_a_fresh_view_and_none_is_left_behind():
    alive = []

    class _Marks(Strategy):
        marks: Array[int] = scratch(array(2))

        def deal(self, view):
            assert not (self.marks[0] or hasattr(view, "note"))
            self.marks[0] = view.note = 1

        def act(self, view):
            view.players[view.seat].stack = 0
            alive.append(weakref.ref(view))
            return CALL

    lineup = play(_Marks, hands=20)
    assert sum(each() is not None for each in alive[:-16]) == 0
    assert {player.stack + player.put for player in lineup.table.hand.players[:2]} == {40}


def test_threads_that_call_plain_python_at_once_do_not_disturb_each_other():
    class _Mixes(Strategy):
        def act(self, view):
            time.sleep(0)  # Another thread's turn.
            return raise_to(view.min_raise) if view.equity > view.random() else CALL

    def moves(hands):
        hand = play(_Mixes, hands=hands).table.hand
        return repr(hand.moves[: hand.move_count])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(moves, range(20, 28))) == list(map(moves, range(20, 28)))
