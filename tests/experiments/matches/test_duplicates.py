"""No player's memory holds a deal that it is about to play again."""

import functools
import json

import numpy as np
import pytest

from pokermodel import league, match
from pokermodel.analysis import analyze
from pokermodel.strategies import CALL, FOLD, Span, Strategy, Struct, compilable, raise_to, strategy_class
from pokermodel.strategies.registry import parse_strategy


def on_recall(view, hands, last_gain):
    """Never reads its cards. In the second hand of a pair, it goes by who won the first."""
    if hands % 2 == 0:
        return CALL
    if last_gain < 0:
        return raise_to(view.max_raise)
    return CALL if view.call == 0 else FOLD


class _Recall(Strategy):
    def prepare(self, rules):
        self.gains = []

    def act(self, view):
        return on_recall(view, len(self.gains), self.gains[-1] if self.gains else 0)

    def observe(self, view):
        self.gains.append(view.players[view.seat].gain)


class Recalled(Struct):
    hands: int
    gain: int


@compilable
class _CompiledRecall(Strategy):
    memory: Span[Recalled]

    def act(self, view):
        return on_recall(view, self.memory[0].hands, self.memory[0].gain)

    def observe(self, view):
        self.memory[0].hands += 1
        self.memory[0].gain = view.players[view.seat].gain


class _Fresh(Strategy):
    """Fails if it meets a board twice, or has the same seat all the time."""

    def prepare(self, rules):
        self.boards, self.seats = set(), set()

    def act(self, view):
        return CALL

    def observe(self, view):
        assert tuple(view.board) not in self.boards
        self.boards.add(tuple(view.board))
        self.seats.add(view.seat)
        assert len(self.boards) < 20 or len(self.seats) > 1


@pytest.mark.parametrize("player", [_Recall, _CompiledRecall])
def test_recalling_the_last_hand_wins_nothing(player):
    row = match(player, "always-call", hands=4000, duplicate=True, seed=1).players.iloc[0]
    assert abs(row["bb_per_hand"]) < 3 * row["stderr"] < 3


def test_no_memory_meets_a_deal_twice_and_the_button_moves():
    for others in (1, 2, 8):
        result = match(
            _Fresh, *["always-call"] * others, hands=200, warm_up=10, sessions=2, duplicate=True, seed=1
        )
        assert len(list(result.records(5, 30))) == 25
    assert len(league(_Fresh, "always-call", "always-raise", hands=60, duplicate=True, seed=1).matches) == 3


def test_an_analysis_is_not_misled():
    payoffs = analyze([_CompiledRecall, "always-call"], hands=20_000, seed=1).payoffs
    assert abs(np.asarray(payoffs)[0, 1]) < 1


@pytest.mark.parametrize("player", [_Recall, _CompiledRecall, "advanced", "bayesian"])
def test_a_learner_scores_exactly_zero_against_itself(player):
    result = match(player, player, game="limit", hands=400, duplicate=True, seed=1)
    assert result.players["chips"].tolist() == [0, 0]


@pytest.mark.parametrize("player", [_Recall, _CompiledRecall])
def test_records_repeat_a_later_session(player):
    result = match(player, "rational", "always-call", hands=33, sessions=2, duplicate=True, seed=1)
    gain = sum(seat.gain for hand in result.records(session=1) for seat in hand.players if seat.agent == 0)
    assert gain / (2 * 33) == result.sessions.iloc[1, 0]


def test_separate_tables_change_nothing_for_a_player_without_memory():
    class _Copy(strategy_class("bluffer")):
        pass

    one, three = (
        match(first, "rational", "basic", hands=90, duplicate=True, seed=1) for first in ("bluffer", _Copy)
    )
    first, second = (each.players.drop(columns="strategy").reset_index(drop=True) for each in (one, three))
    assert first.equals(second)
    assert [[(seat.agent, seat.cards, seat.gain) for seat in hand.players] for hand in one.records()] == [
        [(seat.agent, seat.cards, seat.gain) for seat in hand.players] for hand in three.records()
    ]


def test_by_default_plain_python_meets_no_deal_twice_in_any_seat_session_or_pair():
    deals = []

    class _Notes(Strategy):
        def act(self, view):
            return CALL

        def observe(self, view):
            deals.append(tuple(view.board))

    options = {"game": "limit", "hands": 100, "warm_up": 10, "seed": 1}
    for play in (match, league):
        deals.clear()
        play(_Notes, "always-call", "always-raise", sessions=2, **options)
        assert len(set(deals)) == len(deals) >= 220
    deals.clear()
    analyze(_Notes, "always-call", "always-raise", **options)
    assert (len(deals), len(set(deals))) == (440, 330)  # Against itself, it is at the table twice.


def test_notes_in_a_cache_win_no_more_than_notes_on_self():
    class _OnSelf(Strategy):
        def prepare(self, rules):
            self.own = {}

        def notes(self):
            return self.own

        def act(self, view):
            rival, self.notes()["rank"] = self.notes().get("rank", 85), view.rank
            return raise_to(view.max_raise) if view.rank < rival else CALL if view.call == 0 else FOLD

    class _InCache(_OnSelf):
        notes = staticmethod(functools.cache(dict))

    def won(player, **options):
        return match(player, "always-call", hands=10_000, seed=1, **options).players["bb_per_hand"].iloc[0]

    assert won(_InCache) == won(_OnSelf) < won(_InCache, duplicate=True) - 1


def test_the_heading_and_the_json_say_who_got_fresh_deals(cli):
    parse_strategy(_Recall)
    for command in ("match", "match --round-robin", "analyze"):
        words = [*command.split(), "always-call", "always-raise", "recall", "--hands", 100, "--workers", 1]
        heading, asked = (cli(*words, *flag).out.splitlines()[0] for flag in ([], ["--duplicate"]))
        assert "duplicate" not in heading and "fresh deals wherever plain Python plays (recall)" in heading
        assert "100 duplicate hands" in asked.replace("102", "100") and "fresh" not in asked
        found = json.loads(cli(*words, "--json").out)
        assert (found["duplicate"], found["fresh_deals_for"]) == (False, ["recall"])
    pairs = league("always-call", "always-raise", _Recall, hands=2).to_dict()["matches"]
    assert [pair["duplicate"] for pair in pairs] == [True, False, False]
