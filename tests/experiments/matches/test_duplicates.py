"""No player's memory holds a deal that it is about to play again."""

import importlib
import warnings
from typing import ClassVar

import numpy as np
import pytest

from pokermodel import league, match
from pokermodel.analysis import analyze
from pokermodel.strategies import CALL, FOLD, Span, Strategy, Struct, compilable, raise_to, strategy_class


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
    row = match(player, "always-call", hands=4000, seed=1).players.iloc[0]
    assert abs(row["bb_per_hand"]) < 3 * row["stderr"] < 3


def test_no_memory_meets_a_deal_twice_and_the_button_moves():
    for others in (1, 2, 8):
        result = match(_Fresh, *["always-call"] * others, hands=200, warm_up=10, sessions=2, seed=1)
        assert len(list(result.records(5, 30))) == 25
    assert len(league(_Fresh, "always-call", "always-raise", hands=60, seed=1).matches) == 3


def test_an_analysis_is_not_misled():
    payoffs = analyze([_CompiledRecall, "always-call"], hands=20_000, seed=1).payoffs
    assert abs(np.asarray(payoffs)[0, 1]) < 1


@pytest.mark.parametrize("player", [_Recall, _CompiledRecall, "advanced", "bayesian"])
def test_a_learner_scores_exactly_zero_against_itself(player):
    assert match(player, player, game="limit", hands=400, seed=1).players["chips"].tolist() == [0, 0]


@pytest.mark.parametrize("player", [_Recall, _CompiledRecall])
def test_records_repeat_a_later_session(player):
    result = match(player, "rational", "always-call", hands=33, sessions=2, seed=1)
    gain = sum(seat.gain for hand in result.records(session=1) for seat in hand.players if seat.agent == 0)
    assert gain / (2 * 33) == result.sessions.iloc[1, 0]


def test_separate_tables_change_nothing_for_a_player_without_memory():
    class _Copy(strategy_class("bluffer")):
        pass

    one, three = (match(first, "rational", "basic", hands=90, seed=1) for first in ("bluffer", _Copy))
    assert one.players.to_numpy()[:, 1:].tolist() == three.players.to_numpy()[:, 1:].tolist()
    assert [[(seat.agent, seat.cards, seat.gain) for seat in hand.players] for hand in one.records()] == [
        [(seat.agent, seat.cards, seat.gain) for seat in hand.players] for hand in three.records()
    ]


NOTES = []


def note(view):
    NOTES.append(view.seat)


def test_state_outside_the_instance_gets_a_warning():
    class _InClass(_Recall):
        gains: ClassVar = []

        def prepare(self, rules):
            pass

    class _InGlobal(Strategy):
        def act(self, view):
            note(view)
            return CALL

    for player, name in ((_InClass, "_InClass.gains"), (_InGlobal, "NOTES")):
        with pytest.warns(UserWarning, match=f"changed `{name}`"):
            match(player, "always-call", hands=4)
    with warnings.catch_warnings(action="error"):
        match(_InClass, "always-call", hands=4, duplicate=False)
        match(_Recall, "always-call", hands=4)


def test_state_in_a_helper_module_gets_a_warning_at_the_users_line(tmp_path, monkeypatch):
    (tmp_path / "my_notes.py").write_text("seen = []\n\n\ndef note(view):\n    seen.append(view.seat)\n")
    monkeypatch.syspath_prepend(tmp_path)
    notes = importlib.import_module("my_notes")

    class _ThroughModule(Strategy):
        def act(self, view):
            notes.note(view)
            return CALL if np.isfinite(view.pot) else FOLD

    with pytest.warns(UserWarning, match="changed `my_notes.seen`") as warned:
        match(_ThroughModule, "always-call", hands=4)
    assert warned[0].filename == __file__
