"""A strategy is an object for each player, and the seed decides `random`: compiled or not."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from pokermodel import InputError, PokerAgent, PokerModel, StrategyError, match, simulate
from pokermodel.experiments.round_records import round_records
from pokermodel.learning import LearningRule
from pokermodel.strategies import (
    CALL,
    FOLD,
    Array,
    Span,
    Strategy,
    Struct,
    array,
    compilable,
    parameter,
    raise_to,
    scratch,
)
from tests.players import player_of

both_ways = pytest.mark.parametrize("compiled", [True, False])


class _Seen(Struct):
    hands: int


@compilable
class _Ledger(Strategy):
    """Sets a field of every kind, in every step."""

    nerve: float = parameter(0.5, minimum=0, maximum=1)
    memory: Span[_Seen]
    hands: int = 0
    by_seat: Array[int] = array(2)
    total: _Seen
    blind: int = 0
    first_blind: int = 0
    deals: int = scratch(0)
    marks: Array[int] = scratch(array(2))
    table: Span[float]
    bold: Span[float]

    def prepare(self, rules):
        self.blind, self.first_blind = rules.big_blind, -1
        self.table, self.bold = np.zeros(1), np.ones(1)

    def deal(self, view):
        self.deals += 1
        self.marks[1] += 1
        self.by_seat[view.seat] += self.deals * self.marks[1]
        if self.first_blind < 0:
            self.first_blind = self.blind

    def act(self, view):
        return raise_to(view.max_raise) if self.table[0] and self.hands % 3 == 0 else CALL

    def observe(self, view):
        self.hands += 1
        self.total.hands += 1
        self.memory[view.players[view.seat].agent].hands += 1
        if self.hands == 2:
            self.table = self.bold


class _Diarist(Strategy):
    """Plain Python, with notes of every usual kind."""

    def __init__(self):
        self.log, self.mood, self.tables = [], random.random(), {}

    def prepare(self, rules):
        self.tables["blind"], self.choose = rules.big_blind, self.by_log

    def deal(self, view):
        self.dealt, self.cards, self.rival = view, view.cards, view.players[1 - view.seat]

    def by_log(self):
        return len(self.log) % 3 == 0

    def act(self, view):
        self.log.append(np.random.normal() + random.gauss(0, 1))
        return raise_to(view.min_raise) if self.choose() or self.log[-1] > 2 * self.mood else CALL

    def explain(self, view, action):
        return f"Asked again, it says {self.act(view)}."


@compilable
class _Coin(Strategy):
    lean: float = 0.0

    def __init__(self):
        self.lean = random.random()

    def act(self, view):
        return CALL if random.random() + np.random.random() + random.gauss(0, 0.1) < 2 * self.lean else FOLD


def model_of(kind, agents=4, **settings):
    return PokerModel(population={kind: agents}, **{"learning": "none", "seed": 1, **settings})


def players_of(model):
    return [player_of(model._run.lineup, number) for number in model._run.rows["number"].tolist()]


def stacks_after(model, rounds):
    for _ in range(rounds):
        model.step()
    return model.agents.get("stack")


class _CountsInAct(Strategy):
    def prepare(self, rules):
        self.turns = 0

    def act(self, view):
        self.turns += 1
        return FOLD if self.turns > 10 else CALL


class _KeepsResults(Strategy):
    def prepare(self, rules):
        self.recent = []

    def act(self, view):
        return FOLD if len(self.recent) >= 10 else CALL

    def observe(self, view):
        self.recent = [*self.recent, view.players[view.seat].gain][-10:]


@pytest.mark.parametrize("kind", [_CountsInAct, _KeepsResults])
def test_a_player_who_tires_loses_the_blinds_from_then_on(kind):
    result = match(kind, "always-call", hands=4000, seed=1)
    assert result.players["bb_per_hand"].iloc[0] == pytest.approx(-0.75, abs=0.01)


@both_ways
def test_fields_last_through_new_blinds_and_scratch_fields_do_not(compiled):
    model = model_of(_Ledger, blind_schedule="4: 5/10", reset_stacks=True, compiled=compiled)
    stacks_after(model, 7)
    for player in players_of(model):
        assert (player.hands, sum(player.by_seat), player.total.hands) == (7, 7, 7)
        assert (player.blind, player.first_blind, player.table[0]) == (10, 2, 1)
    assert model._run.all_compiled == compiled


@both_ways
def test_a_newborn_has_a_new_number_a_new_object_and_no_past(compiled):
    model, numbers = model_of(_Ledger, 6, on_broke="replace", stack=20, compiled=compiled), {}
    for _ in range(40):
        model.step()
        for agent, player in zip(model._roster.by_row, players_of(model), strict=True):
            number = int(agent._row["number"])
            assert numbers.setdefault(number, agent.unique_id) == agent.unique_id
            assert player.hands == player.memory[number].hands == agent.hands_survived
    assert len(numbers) > 20


def test_a_changed_field_stays_even_after_prepare_has_come_to_the_same_value():
    class _Bets(Strategy):
        def prepare(self, rules):
            self.bet = rules.big_blind

        def act(self, view):
            self.bet = 10 if self.bet == 2 else self.bet
            return CALL

    model = model_of(_Bets, blind_schedule="3: 5/10, 5: 10/20", reset_stacks=True)
    stacks_after(model, 6)
    assert {player.bet for player in players_of(model)} == {10}


def test_an_object_whose_fields_runs_would_lose_is_refused():
    class _Trained(Strategy):
        def __init__(self, **parameters):
            super().__init__(**parameters)
            self.values, self.mood = {}, random.random()

        def act(self, view):
            return CALL

    match(trained := _Trained(), "always-call", hands=2)
    trained.values["AA"] = 1
    with pytest.raises(InputError, match="has its own values"):
        match(trained, "always-call", hands=2)


def test_scratch_in_init_is_refused():
    class _Late(Strategy):
        def __init__(self):
            self.outs = scratch(0)

        def act(self, view):
            return CALL

    with pytest.raises(InputError, match="in the class body"):
        match(_Late, "always-call", hands=2)


def test_init_runs_for_each_player_and_what_prepare_makes_is_shared():
    model = model_of(_Diarist, blind_schedule="3: 5/10")
    stacks_after(model, 5)
    players = players_of(model)
    assert len({player.mood for player in players}) == len({id(player.log) for player in players}) == 4
    assert all(player.tables is players[0].tables and player.choose.__self__ is player for player in players)
    assert players[0].tables == {"blind": 10}


@pytest.mark.parametrize("kind", [_Ledger, _Diarist, _Coin])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_plays_on_as_the_model_does_and_copying_changes_nothing(kind, duplicate):
    untouched, model = (model_of(kind, blind_schedule="3: 2/4, 9: 3/6") for _ in range(2))
    stacks_after(model, 5)
    twin = duplicate(model)
    assert stacks_after(twin, 15) == stacks_after(model, 15) == stacks_after(untouched, 20)


def test_what_cannot_be_copied_is_an_error_and_not_a_loss():
    class Endless(Strategy):
        def __init__(self):
            self.answers = (CALL for _ in iter(int, 1))

        def act(self, view):
            return next(self.answers)

    with pytest.raises(StrategyError, match=r"endless holds something that cannot be copied.*generator"):
        copy.deepcopy(model_of(Endless))


@pytest.mark.parametrize("kind", [_Ledger, _Diarist, _Coin])
def test_explaining_and_replaying_change_nothing(kind):
    result = match(kind, "always-call", hands=60, seed=2)
    chips = sum(seat.gain for hand in result.records() for seat in hand.players if seat.agent == 0)
    assert chips / 120 == pytest.approx(result.players["bb_per_hand"].iloc[0])
    stacks_after(model := model_of(kind), 6)
    gains = {seat.agent: seat.gain for hand in round_records(model) for seat in hand.players}
    assert [gains[row] for row in range(4)] == model._run.rows["gain"].tolist()


class _Fickle(LearningRule):
    def update(self, weights, experience):
        weights[random.randrange(len(weights))] += np.random.random()


class _Generous(PokerAgent):
    def __init__(self, model):
        super().__init__(model)
        self.stack += random.randrange(100)

    def step(self):
        self.stack += int(np.random.randint(5))


@pytest.mark.parametrize(
    "settings",
    [
        {"population": {_Diarist: 4, _Coin: 4}},
        {"population": {_Coin: 4, "rational": 4}},
        {"population": "rational=4, bluffer=4", "learning": _Fickle},
        {"population": "rational=4, bluffer=4", "agent_class": _Generous},
    ],
)
def test_the_seed_decides_random_and_leaves_the_callers_generators_alone(settings):
    def play(seed=1, **more):
        return simulate(**settings, rounds=20, runs=3, seed=seed, **more)

    random.seed(5)
    np.random.seed(5)
    np.random.normal()  # This leaves a spare one.
    first = play(workers=1)
    own = np.random.RandomState(5)
    assert (random.random(), np.random.normal()) == (random.Random(5).random(), own.normal(size=2)[1])
    with ThreadPoolExecutor(2) as pool:
        for again in pool.map(lambda _: play(), range(2)):
            pd.testing.assert_frame_equal(first, again)
    assert not first.equals(play(2))


def test_compiled_code_draws_what_it_would_as_plain_python():
    settings = {"population": {_Coin: 6}, "rounds": 30, "runs": 2, "seed": 1}
    pd.testing.assert_frame_equal(simulate(**settings, workers=2), simulate(**settings, compiled=False))


_NOTES = np.zeros(52 * 52)


def test_a_compiled_strategy_cannot_pass_a_duplicate_deal_through_a_global_array():
    @compilable
    class Peeker(Strategy):
        notes: Span[float]

        def prepare(self, rules):
            self.notes = _NOTES

        def act(self, view):
            self.notes[view.cards[0] * 52 + view.cards[1]] = 1.0
            return CALL

    match(Peeker, "always-call", hands=20, seed=1)
    assert not _NOTES.any()
