"""Agents as a Mesa user changes them and subclasses them."""

import copy
import json
import math

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel import InputError, PokerAgent, PokerModel, StrategyError, round_records, simulate
from pokermodel.strategies import CALL

TWO = "rational=5,bluffer=5"


def first(model):
    return next(iter(model.agents))


def last_row(model):
    return model.datacollector.get_model_vars_dataframe().iloc[-1]


def held(model):
    return model.ledger["entered"] - model.ledger["left"] - model.ledger["raked"]


class Taxed(PokerAgent):
    def step(self):
        self.stack -= 1


def test_every_agent_is_of_the_class_and_steps_once_a_round_while_play_is_unchanged():
    class Counter(PokerAgent):
        rounds = 0

        def step(self):
            self.rounds += 1

    given = {"stack": 30, "on_broke": "replace", "rounds": 20, "seed": 1}
    model, usual = PokerModel(agent_class=Counter, **given), PokerModel(**given)
    model.run_model()
    usual.run_model()
    assert model.datacollector.model_vars == usual.datacollector.model_vars
    assert {type(agent) for agent in model.agents} == {Counter} and model._run.lineup.all_compiled
    assert {agent.rounds for agent in model.agents if agent.unique_id <= 100} == {20}


def test_what_step_changes_is_in_that_rounds_data_in_a_model_and_under_simulate():
    model = PokerModel(population=TWO, agent_class=Taxed, rounds=3, seed=1)
    model.run_model()
    chips = model.datacollector.get_model_vars_dataframe().filter(like="chips_")
    assert chips.sum(axis=1).tolist() == [10_000, 9990, 9980, 9970] and model.ledger["left"] == 30
    assert simulate(model.settings, agent_class=Taxed).chips.tolist() == chips.to_numpy().ravel().tolist()
    assert len(round_records(model)) == 5


def test_an_agent_can_stop_the_run():
    class Quitter(Taxed):
        def step(self):
            super().step()
            self.model.running = self.model.round < 2

    model = PokerModel(population=TWO, agent_class=Quitter, rounds=4, seed=1)
    model.run_model()
    chips = simulate(model.settings, agent_class=Quitter).groupby("round").chips.sum()
    assert model.round == 2 and chips.tolist() == [10_000, 9990, 9980, 9980, 9980]


def test_an_agent_class_with_an_act_plays_by_it_where_it_is_listed():
    class Caller(PokerAgent):
        def act(self, view):
            return CALL

    assert PokerModel(agent_class=Caller).settings.population == {"caller": 100}
    given = {"rounds": 10, "seed": 1}
    pd.testing.assert_frame_equal(
        simulate(population={Caller: 5, "bluffer": 5}, agent_class=Caller, **given).drop(columns="strategy"),
        simulate(population="always-call=5,bluffer=5", **given).drop(columns="strategy"),
    )
    with pytest.raises(InputError, match="act would not be used"):
        PokerModel(population=TWO, agent_class=Caller)
    with pytest.raises(InputError, match="must be a subclass of the agent_class, Taxed"):
        PokerModel(population={Caller: 2}, agent_class=Taxed)


@pytest.mark.parametrize("agent_class", [None, Taxed])
@pytest.mark.parametrize(("learning", "name"), [("none", "confidence"), ("urn-complete", "urn")])
def test_written_weights_decide_play_and_data(learning, name, agent_class):
    model = PokerModel(population=TWO, learning=learning, agent_class=agent_class, seed=1)
    before = first(model).weights
    for agent in model.agents:
        getattr(agent, name)["bluffer"] = 9
        agent.weights["rational"] = 0
    assert json.dumps(before) == '{"rational": 1.0, "bluffer": 0.0}' and first(model).strategy == "bluffer"
    model.step()
    assert set(model.agents.get("strategy_used")) == {"bluffer"} and last_row(model)["share_bluffer"] == 1
    setattr(first(model), name, {"rational": 2})
    assert first(model).weights == {"rational": 2, "bluffer": 0}
    assert not hasattr(first(model), "urn" if name == "confidence" else "confidence")


def test_a_class_that_only_plays_may_have_a_confidence_of_its_own():
    class Proud(PokerAgent):
        def act(self, view):
            self.confidence = 0.7
            return CALL

    model = PokerModel(population={Proud: 2})
    model.step()
    assert model.agents.get("confidence") == [0.7, 0.7]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda agent: setattr(agent, "stack", -1), "stack must be at least 0"),
        (lambda agent: setattr(agent, "stack", 2.5), "stack must be a whole number"),
        (lambda agent: setattr(agent, "stack", 10**18), "Too many chips"),
        (
            lambda agent: agent.weights.update(rational=5, bluffer=math.nan),
            "weight of bluffer must be a number",
        ),
        (lambda agent: agent.weights.update(bluffer=-1), "at least 0"),
        (lambda agent: agent.weights.update(blufer=1), "Did you mean 'bluffer'"),
        (lambda agent: agent.weights.pop("bluffer"), "are fixed"),
        (lambda agent: setattr(agent, "confidence", {}), "all 0"),
        (lambda agent: setattr(agent, "confidence", 0.5), "must be a dict"),
    ],
)
def test_a_bad_write_is_refused_and_changes_nothing(change, message):
    agent = first(model := PokerModel(population=TWO))
    with pytest.raises(InputError, match=message):
        change(agent)
    assert (agent.stack, agent.weights, held(model)) == (1000, {"rational": 1, "bluffer": 0}, 10_000)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(["die", "rebuy", "replace"]), st.lists(st.integers(0, 40), min_size=1, max_size=8))
def test_the_ledger_balances_whatever_stacks_are_written(on_broke, stacks):
    model = PokerModel(population=TWO, stack=30, on_broke=on_broke, rake=0.1, seed=1)
    for stack in stacks:
        agent = first(model)
        agent.stack = stack
        assert held(model) == sum(model.agents.get("stack"))
        model.step()
        assert held(model) == sum(model.agents.get("stack")) == last_row(model).filter(like="chips_").sum()
        if stack < 2 and model.running:
            assert agent.alive == (on_broke == "rebuy") and last_row(model).filter(like="deaths_").sum() > 0


def test_a_newborn_has_its_parents_weights_and_the_dead_keep_their_own_last_hand():
    class Heir(PokerAgent):
        def __init__(self, model):
            super().__init__(model)
            self.family = self.parent.family if self.parent else self.strategy

    model = PokerModel(stack=10, learning="none", on_broke="replace", agent_class=Heir, seed=1)
    for _ in range(10):
        players = {agent: agent.strategy for agent in model.agents}
        model.step()
        assert {agent for table in model.scheduler.tables for agent in table} == set(players)
        for agent, strategy in players.items():
            assert agent.strategy == agent.strategy_used == strategy and agent.hand
            assert agent.alive == (agent in model.agents) == (agent.stack > 0)
        newborn = [agent for agent in model.agents if agent not in players]
        assert newborn and all(agent.parent.alive and agent.family == agent.strategy for agent in newborn)
    with pytest.raises(InputError, match="is dead"):
        next(agent for agent in players if not agent.alive).stack = 5


def test_a_long_line_of_ancestors_can_be_copied():
    model = PokerModel(population="bluffer=2", on_broke="replace", seed=1)
    for _ in range(500):
        first(model).stack = 0
        model.step()
    agent, generations = max(copy.deepcopy(model).agents, key=lambda agent: agent.unique_id), 0
    while agent := agent.parent:
        generations += 1
    assert generations == 500


def test_a_mistake_in_an_agent_gives_its_name_and_line():
    class Spender(PokerAgent):
        def step(self):
            self.stack -= 5000

    class Cheat(PokerAgent):
        def act(self, view):
            self.stack += 1

    class Forgetful(PokerAgent):
        def __init__(self, model):
            pass

    with pytest.raises(
        StrategyError, match=r"The agent Spender failed: .*at least 0.*test_agents.py, line \d+"
    ):
        PokerModel(agent_class=Spender).step()
    with pytest.raises(StrategyError, match=r"cheat failed: .*during a hand.*line \d+"):
        PokerModel(agent_class=Cheat).step()
    with pytest.raises(StrategyError, match=r"Forgetful failed: .*must call super"):
        PokerModel(agent_class=Forgetful)


def test_a_gain_is_what_the_rounds_hand_won_whatever_is_bought_or_taxed():
    seen = []

    class Watcher(PokerAgent):
        def act(self, view):
            assert self.gain == getattr(self, "last_gain", 0)
            return CALL

        def step(self):
            self.last_gain = self.gain
            seen.append((self.gain, self.stack - self.previous_stack))
            self.stack -= max(self.gain, 0) // 10

    population = {Watcher: 3, "bluffer": 4}
    model = PokerModel(population=population, learning="none", on_broke="rebuy", stack=50, seed=1)
    for _ in range(60):
        model.step()
        seated = [agent for table in model.scheduler.tables for agent in table]
        assert [agent.gain for agent in model.agents if agent not in seated] == [0]
        assert sum(model.agents.get("gain")) == 0
    assert any(gain < 0 < change for gain, change in seen)


def test_a_subclass_may_have_a_gain_of_its_own():
    class Counting(PokerAgent):
        def step(self):
            self.gain = "mine"

    model = PokerModel(population="rational=2", agent_class=Counting)
    model.step()
    assert model.agents.get("gain") == ["mine"] * 2
