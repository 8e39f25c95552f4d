"""Agents who join a model that is under way."""

import copy
import pickle

import pytest

from pokermodel import InputError, PokerAgent, PokerModel, round_records, simulate
from pokermodel.dashboard.pages.population.agent import _why_it_left, agent_history
from pokermodel.dashboard.pages.population.history import RunHistory
from pokermodel.dashboard.pages.population.stage import agent_markers
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.strategies import CALL, FOLD, Strategy, compilable


@compilable
class _Counting(Strategy):
    games = "any"
    hands: int = 0

    def deal(self, view):
        self.hands += 1

    def act(self, view):
        return CALL if self.hands % 3 else FOLD


class _PlainCounting(_Counting):
    pass


class _Host(PokerAgent):
    """It brings a friend in each of the first rounds, and the founders then leave."""

    def act(self, view):
        return CALL

    def step(self):
        if self.model.round <= 2:
            self.model.add_agent(type(self), stack=50)
        elif self.unique_id <= 3:
            self.remove()


def step(model, rounds):
    for _ in range(rounds):
        model.step()
    return [
        (agent.unique_id, agent.stack, agent.strategy, agent.hand, agent.weights) for agent in model.agents
    ]


@pytest.mark.parametrize(
    "settings",
    [
        {"population": "learner=4, learner(shared=true)=2", "game": "kuhn", "learning": "q-learning"},
        {"population": "advanced=3, rational=3", "game": "limit", "table_hands": 3, "on_broke": "replace"},
        {"population": {_Counting: 3, _PlainCounting: 3}, "learning": "urn-complete"},
        {
            "population": "bluffer=6",
            "learning": "imitation",
            "evolve": "bluffer.probability",
            "evolve_rate": 1,
        },
    ],
)
def test_making_room_changes_nothing_and_newcomers_are_copied_and_replayed(settings):
    model, cramped = (PokerModel(seed=1, stack=9000, **settings) for _ in range(2))
    assert step(model, 20) == step(cramped, 20)
    label = model.agents[0].strategy
    model.add_agent(label).remove()
    assert len(model._run.rows) == 12 and step(model, 20) == step(cramped, 20)

    model.agents[0].remove()
    joined = [model.add_agent(label, stack=3000 + number) for number in range(9)]
    assert [(new.strategy, new.stack, new.hand, new.gain) for new in joined[-1:]] == [(label, 3008, None, 0)]
    twins = [copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
    expected = step(model, 9)
    assert all(step(twin, 9) == expected for twin in twins) and all(new.hand for new in joined)
    ledger, data = model.ledger, model.datacollector.model_vars
    assert sum(model.agents.get("stack")) == ledger["entered"] - ledger["left"]
    assert data["alive"][-1] == len(set(model.agents.get("unique_id"))) == 14
    gains = dict.fromkeys(range(14), 0)
    for player in (player for hand in round_records(model) for player in hand.players):
        gains[player.agent] += player.gain
    assert gains == {agent._index: agent.gain for agent in model.agents}


def test_a_newcomer_in_a_dead_agents_row_starts_from_nothing():
    model = PokerModel(population="learner=4", game="kuhn", seed=1)
    step(model, 50)
    tables, (gone, *_) = model.scheduler.tables, model.agents
    hand = gone.hand
    gone.remove()
    new = model.add_agent("Learner")
    assert (gone.alive, gone.hand, new._index, model.scheduler.tables) == (False, hand, 0, tables)
    assert [own["visits"].any() for own in model._run.lineup.tables[0]] == [False, True, True, True]


def test_a_model_that_ran_out_of_agents_goes_on():
    model = PokerModel(population="bluffer=2", stack=10, seed=1)
    model.run_model()
    ended = model.round
    model.add_agent("bluffer")
    assert model.running and step(model, 1) and model.round == ended + 1


def test_agents_bring_others_under_simulate_and_on_the_dashboard():
    scenario = Scenario(population={_Host: 3}, rounds=4, seed=1)
    assert simulate(scenario)["alive"].tolist() == [3, 6, 12, 9, 9]
    history = RunHistory(scenario)
    history.advance(4, 60)
    assert history.table()["alive"].tolist() == [3, 6, 12, 9, 9]
    assert [bool(radius) for radius in agent_markers(history.run)[12:]] == [False] * 3 + [True] * 9
    founder, last = (agent_history(history, row, lambda *_: None) for row in (0, 11))
    assert "did not go broke" in _why_it_left(founder.row)
    assert last.stacks[2] == 50 and min(last.stacks) == 2 and last.last.round > 2


@pytest.mark.parametrize(
    ("settings", "strategy", "stack", "message"),
    [
        ({}, "always-call", None, "List it there with a count of 0"),
        ({}, "rationl", None, "Did you mean 'rational'"),
        ({}, "rational", 1, "stack must be at least 2"),
        ({"seating": "lattice"}, "rational", None, "only at a free node"),
    ],
)
def test_what_cannot_join_is_refused_and_changes_nothing(settings, strategy, stack, message):
    model = PokerModel(**settings)
    with pytest.raises(InputError, match=message):
        model.add_agent(strategy, stack=stack)
    assert (len(model.agents), model.ledger["entered"]) == (100, 100_000)
