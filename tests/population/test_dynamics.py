"""Whole runs: published check values, and what must hold in any scenario."""

import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pokermodel import ConfidenceAgent, PokerModel, Scenario, simulate
from pokermodel.game.rules import GAMES, HOLDEM
from pokermodel.learning.registry import BUILT_IN_RULES
from pokermodel.population.replay import Replay
from pokermodel.population.scenario.networks import SEATINGS, network_edges

FIVE = list(Scenario().population)


@st.composite
def scenarios(draw):
    game = draw(st.sampled_from(list(HOLDEM)))
    counts = draw(
        st.dictionaries(st.sampled_from(FIVE), st.integers(0, 6), min_size=1).filter(
            lambda c: sum(c.values()) > 1
        )
    )
    learning = draw(st.sampled_from(list(BUILT_IN_RULES)))
    reset_stacks = draw(st.sampled_from([False, False, True]))
    on_broke = "die" if reset_stacks else draw(st.sampled_from(["die", "rebuy", "replace"]))
    can_mutate = learning == "imitation" or on_broke == "replace"
    return Scenario(
        population=counts,
        game=game,
        seats=draw(st.integers(2, GAMES[game].most_seats)),
        learning=learning,
        seating=draw(st.sampled_from(list(SEATINGS))),
        on_broke=on_broke,
        reset_stacks=reset_stacks,
        stack=draw(st.integers(8, 60)),
        ante=draw(st.integers(0, 2)),
        buy_in_bb=draw(st.sampled_from([None, 1, 10])),
        rake=draw(st.sampled_from([0, 0.05])),
        mutation=draw(st.sampled_from([0, 0.3])) if can_mutate else 0,
        blind_schedule=draw(st.sampled_from(["", "4: 3/6"])),
        table_hands=draw(st.sampled_from([1, 1, 3, "freeze-out"])),
        rounds=8,
        seed=draw(st.integers(0, 2**63 - 1)),
    )


@pytest.mark.parametrize(
    ("learning", "shares", "alive"),
    [
        ("none", [0.26, 0.18, 0.21, 0.21, 0.14], 71.6),
        ("weighted-complete", [0.95, 0.02, 0.02, 0.01, 0.00], 73.7),
        ("urn-complete", [0.17, 0.65, 0.07, 0.08, 0.03], 63.2),
    ],
)
def test_the_default_scenario_agrees_with_a_separate_implementation(learning, shares, alive):
    frame = simulate(Scenario(learning=learning, rounds=200, seed=1), runs=900, every=200).query(
        "round == 200"
    )
    assert frame.groupby("strategy", sort=False).share.mean().tolist() == pytest.approx(shares, abs=0.01)
    survivors = frame.groupby("run").alive.sum()
    # The reference is a mean of 300 runs, so it has an error of its own.
    assert survivors.mean() == pytest.approx(alive, abs=3 * survivors.std() * (1 / 300 + 1 / 900) ** 0.5)


@settings(max_examples=120)
@given(scenarios())
def test_chips_shares_and_agents_add_up(scenario):
    model = PokerModel(scenario)

    def total(prefix):
        return sum(value for name, value in row.items() if name.startswith(prefix))

    while model.running:
        model.step()
        row = {name: column[-1] for name, column in model.datacollector.model_vars.items()}
        chips, ledger = sum(agent.stack for agent in model.agents), model.ledger
        assert chips == ledger["entered"] - ledger["left"] - ledger["raked"] == total("chips_")
        assert len(model.agents) == row["alive"] == total("alive_")
        assert total("share_") == pytest.approx(1 if len(model.agents) else 0)
        assert len({agent.unique_id for agent in model.agents}) == len(model.agents)
        for agent in model.agents:
            assert min(agent.weights.values()) >= 0 or scenario.learning == "q-learning"
            assert agent.weights[agent.strategy] == max(agent.weights.values())
            has_risen = scenario.blind_schedule and model.round >= 4
            assert agent.stack >= (0 if scenario.reset_stacks else 1 if has_risen else 2 + scenario.ante)
            assert not isinstance(agent, ConfidenceAgent) or sum(agent.confidence.values()) == pytest.approx(
                1
            )
    assert model.datacollector.get_model_vars_dataframe().iloc[-1].to_dict() == row
    if scenario.on_broke == "die":
        assert row["alive"] + total("deaths_") == sum(scenario.population.values())
    else:
        assert row["alive"] == sum(scenario.population.values())


@given(scenarios())
def test_compiled_or_not_on_one_worker_or_two_and_as_a_model_a_seed_gives_one_result(scenario):
    frame = simulate(scenario, runs=3, workers=1)
    pd.testing.assert_frame_equal(simulate(scenario, runs=3, workers=2), frame, check_exact=True)
    pd.testing.assert_frame_equal(simulate(scenario, runs=3, compiled=False), frame, check_exact=True)
    model = PokerModel(scenario, run=2)
    model.run_model()
    data = model.datacollector.get_model_vars_dataframe()
    for row in frame.query("run == 2").itertuples():
        for outcome in ("share", "alive", "deaths", "chips"):
            assert data[f"{outcome}_{row.strategy}"][min(row.round, model.round)] == getattr(row, outcome)


@pytest.mark.parametrize("learning", BUILT_IN_RULES)
def test_no_strategy_gains_from_its_place_in_the_list(learning):
    clones = dict.fromkeys(["bluffer", "bluffer(probability=1)", "bluffer(aggression=1)"], 4)
    settings = {"seats": 3, "stack": 150, "on_broke": "replace", "mutation": 0.2, "rounds": 20, "seed": 5}
    frame = simulate(population=clones, learning=learning, runs=1500, every=20, workers=1, **settings).query(
        "round == 20"
    )
    for outcome, fair in (("share", 1 / 3), ("alive", 4)):
        for _, values in frame.groupby("strategy")[outcome]:
            assert abs(values.mean() - fair) < 4 * values.sem()


def test_pairs_the_button_and_sitting_out_are_all_even():
    model, seatings = PokerModel(population="always-call=3", reset_stacks=True, seed=1), Counter()
    for _ in range(1200):
        model.step()
        (table,) = model.scheduler.tables
        seatings[tuple(agent.unique_id for agent in table)] += 1
    assert len(seatings) == 6 and stats.chisquare(list(seatings.values())).pvalue > 0.001


def test_a_last_survivor_ends_the_run_and_keeps_its_values():
    scenario = Scenario(population="bluffer=7", buy_in_bb=None, rounds=300, seed=1)
    model = PokerModel(scenario)
    model.run_model()
    ended = model.round
    model.step()
    assert len(model.agents) == 1 and model.round == ended < 300
    last = simulate(scenario, every=70).iloc[-1]
    assert (last["round"], last.alive, last.deaths, last.share, last.chips) == (300, 1, 6, 1, 7000)


def test_the_buy_in_bounds_what_a_hand_can_cost():
    model = PokerModel(population="bluffer=20", buy_in_bb=7, seed=1)
    model.step()
    assert max(abs(agent.stack - agent.previous_stack) for agent in model.agents) == 14


@pytest.mark.parametrize("schedule", ["5: 1000/2000", "3: 5000/10000", "2: 1/2, 9: 900/1800/50"])
@pytest.mark.parametrize("seats", [2, 3])
def test_a_rise_of_the_blinds_removes_only_those_who_lose_every_chip_in_a_hand(schedule, seats):
    stakes = {"stack": 1500, "small_blind": 10, "big_blind": 20, "buy_in_bb": None}
    model = PokerModel(population="always-call=7", seats=seats, blind_schedule=schedule, seed=1, **stakes)
    while model.running:
        agents = list(model.agents)
        model.step()
        assert all(agent.alive or agent.gain == -agent.previous_stack for agent in agents)
    assert model.agents.get("stack") == [7 * 1500] and model.ledger["left"] == 0


@pytest.mark.parametrize(("game", "seats"), [("preflop", 2), ("push-fold", 2), ("limit", 3), ("no-limit", 3)])
def test_blinds_that_nobody_can_pay_leave_a_winner(game, seats):
    population, schedule = "always-call=1,rational=1,bluffer=1", "1: 2500/3000"
    model = PokerModel(population=population, game=game, seats=seats, blind_schedule=schedule, seed=1)
    model.run_model()
    assert model.agents.get("stack") == [3000]


def test_the_rake_is_its_share_of_the_matched_pot():
    model = PokerModel(population="bluffer=10", rake=0.05, seed=1)
    model.step()
    assert model.ledger["raked"] == 5 * 200 * 0.05


@pytest.mark.parametrize(("rake", "cap", "mean"), [(0.04, None, 0.16), (0.3, None, 1.2), (0.9, 3, 3)])
def test_the_rake_is_right_on_average_and_is_in_the_results(rake, cap, mean):
    """Two callers make a pot of 4."""
    population = "always-call as a=50, always-call as b=50"
    scenario = Scenario(population=population, learning="none", rake=rake, rake_cap=cap, rounds=400, seed=1)
    last = simulate(scenario, every=400, profit=True).query("round == 400")
    assert last["raked"].sum() == pytest.approx(-last["profit"].sum())
    assert last["raked"].tolist() == pytest.approx([mean * 400 * 25] * 2, rel=0.04)
    assert "raked" not in simulate(rounds=1)


def test_a_newborn_takes_after_a_survivor_drawn_in_proportion_to_chips_unless_it_mutates():
    scenario = Scenario(
        population="bluffer=2, always-fold=2, rational=0", learning="none", on_broke="replace"
    )
    scenario = scenario.replace(stack=20, mutation=0.3, seed=1)
    born, expected = Counter(), Counter()
    models = [PokerModel(scenario, run=run) for run in range(200)]
    for model in models * 12:
        before = set(model.agents)
        model.step()
        survivors = [agent for agent in model.agents if agent in before]
        for newborn in set(model.agents) - set(survivors):
            assert (newborn.stack, newborn.hands_survived, newborn.hand) == (20, 0, None)
            born[newborn.strategy] += 1
            expected.update(dict.fromkeys(scenario.population, 0.3 / 3))
            for agent in survivors:
                expected[agent.strategy] += 0.7 * agent.stack / sum(other.stack for other in survivors)
    assert born.total() > 300
    assert stats.chisquare([born[name] for name in expected], list(expected.values())).pvalue > 0.001


@pytest.mark.parametrize("seats", [2, 4])
def test_on_a_graph_a_table_is_a_host_and_its_neighbours(seats):
    graph = nx.relabel_nodes(nx.petersen_graph(), str)
    model = PokerModel(population="rational=10", seating=graph, seats=seats, reset_stacks=True, seed=1)
    met = set()
    for _ in range(100):
        model.step()
        for table in model.scheduler.tables:
            nodes = {str(agent.unique_id - 1) for agent in table}
            assert 2 <= len(nodes) <= seats and any(nodes <= {host, *graph[host]} for host in nodes)
            met |= set(map(frozenset, itertools.combinations(nodes, 2)))
    assert met >= set(map(frozenset, graph.edges))


def test_imitation_does_not_cross_between_unlinked_groups():
    pairs = nx.Graph((node, node + 1) for node in range(0, 40, 2))
    model = PokerModel(
        population="rational=20,bluffer=20", seating=pairs, learning="imitation", reset_stacks=True, seed=1
    )
    start = [agent.strategy for agent in model.agents]
    model.run_model()
    end = [agent.strategy for agent in model.agents]
    assert end != start and all(end[node] in (start[node], start[node ^ 1]) for node in range(40))


def test_the_lattice_is_networkxs_torus():
    ours = nx.Graph(network_edges("lattice", 36, 4, 0, 0).tolist())
    torus = nx.relabel_nodes(nx.grid_2d_graph(6, 6, periodic=True), lambda cell: cell[0] * 6 + cell[1])
    assert nx.utils.edges_equal(ours.edges, torus.edges)
    assert set(np.bincount(network_edges("lattice", 36, 8, 0, 0).ravel())) == {8}
    assert all(nx.is_connected(nx.Graph(network_edges("lattice", n, 4, 0, 0).tolist())) for n in range(2, 30))


def test_by_stakes_like_stacks_sit_together():
    model = PokerModel(seating="stakes", seats=3, seed=1)
    for _ in range(5):
        model.step()
    stacks = [[agent.previous_stack for agent in table] for table in model.scheduler.tables]
    assert all(min(richer) >= max(poorer) for richer, poorer in itertools.pairwise(stacks))
    assert len(set(map(max, stacks))) > 10


@given(scenarios())
def test_a_last_hand_is_dealt_again_as_it_was_played(scenario):
    model = PokerModel(scenario)
    model.run_model()
    replay = Replay(model._run)
    for agent in list(model.agents)[:3]:
        if last := replay.last_sitting(agent._index):
            player = last.own(-1)
            assert (player.strategy, last.gain) == (agent.strategy_used, agent._row["gain"])
            assert list(player.cards) == agent._row["cards"].tolist()
            assert replay.run.weights[agent._index].tolist() == list(agent.weights.values())
