"""Each rule on one set hand, with figures worked out from its definition."""

import math

import numpy as np
import pytest
from scipy import special, stats

from pokermodel import PokerModel
from pokermodel.base.rng import subkey
from pokermodel.learning.registry import parse_rule
from pokermodel.learning.rule import Experience

PARAMETERS = {"most_lost": 100, "big_blind": 2, "recency": 0.1, "selection": 0.5}


def after(rule, gain, weights=(0.5, 0.3, 0.2), *, key=0, **hand):
    """Weights after using strategy 0 with a stack of 200. If it lost, strategy 2 won."""
    weights = np.array(weights, float)
    experience = Experience(winner=0 if gain > 0 else 2, gain=gain, stack_before=200, **PARAMETERS, **hand)
    experience._own.weights, experience._own.rng.key = weights, key
    parse_rule(rule).update(weights, experience)
    return weights.tolist()


@pytest.mark.parametrize(
    ("rule", "won_40", "lost_40", "even"),
    [
        ("none", None, None, None),
        ("weighted-complete", None, [0.4, 0.3, 0.3], None),
        ("weighted-incomplete", None, [0.4, 0.35, 0.25], None),
        ("urn-complete", [1.5, 0.3, 0.2], [0.5, 0.3, 1.2], None),
        ("roth-erev-unweighted", [1.5, 0.3, 0.2], None, None),
        ("roth-erev-wins", [40.5, 0.3, 0.2], None, None),
        ("roth-erev-holistic", [140.5, 0.3, 0.2], [60.5, 0.3, 0.2], [100.5, 0.3, 0.2]),
        ("roth-erev-recency", [140.45, 0.27, 0.18], [60.45, 0.27, 0.18], [100.45, 0.27, 0.18]),
    ],
)
def test_a_win_a_loss_and_breaking_even(rule, won_40, lost_40, even):
    for gain, expected in ((40, won_40), (-40, lost_40), (0, even)):
        assert after(rule, gain) == pytest.approx(expected or [0.5, 0.3, 0.2])


def test_an_incomplete_urn_gains_its_own_marble_or_any_other_evenly():
    assert after("urn-incomplete", 40, (1, 0, 0)) == [2, 0, 0]
    assert after("urn-incomplete", 0, (1, 0, 0)) == [1, 0, 0]
    added = np.sum([after("urn-incomplete", -1, (0, 0, 0, 0), key=subkey(1, n)) for n in range(900)], axis=0)
    assert added[0] == 0 and added.sum() == 900 and stats.chisquare(added[1:]).pvalue > 0.001


@pytest.mark.parametrize("peer_gain", [-4, 0, 6, 10**12, -(10**12)])
def test_imitation_copies_with_the_fermi_probability(peer_gain):
    hands = [
        after("imitation", 0, (1, 0), key=subkey(2, n), _peer_used=1, _peer_gain=peer_gain)
        for n in range(900)
    ]
    chance = 1 / (1 + math.exp(min(-0.5 * peer_gain / 2, 700)))
    assert all(sum(weights) == 1 for weights in hands)
    assert stats.binomtest(sum(weights[1] == 1 for weights in hands), 900, chance).pvalue > 0.001


@pytest.mark.parametrize(
    ("rule", "settings", "weight"),
    [
        ("roth-erev-unweighted", {}, 1),
        ("roth-erev-wins", {}, 100 / 5),
        ("roth-erev-holistic", {}, 100),
        ("roth-erev-recency", {"buy_in_bb": None}, 1000),
        ("roth-erev-holistic", {"game": "limit"}, 4 * (2 + 2 + 4 + 4)),
        ("roth-erev-holistic", {"stack": 30, "reset_stacks": True}, 30),
    ],
)
def test_roth_erev_agents_start_even_at_a_weight_set_by_the_most_they_can_lose(rule, settings, weight):
    agents = PokerModel(learning=rule, **settings).agents
    assert {value for agent in agents for value in agent.urn.values()} == {weight}


def test_q_learning_moves_a_weight_towards_the_result_in_big_blinds():
    assert after("q-learning(rate=0.25)", -40) == [0.75 * 0.5 - 0.25 * 20, 0.3, 0.2]


@pytest.mark.parametrize("temperature", [0.5, 1, 3])
def test_q_learning_settles_at_the_logit_equilibrium(temperature):
    """Calling earns 3/4 of a big blind more than folding against either, which sets its chance."""
    model = PokerModel(
        population="always-call=400,always-fold=0",
        learning=f"q-learning(rate=0.01, temperature={temperature})",
        reset_stacks=True,
        rounds=3000,
        seed=1,
    )
    model.run_model()
    shares = model.datacollector.model_vars["share_always-call"]
    assert shares[0] == 0.5
    assert np.mean(shares[2000:]) == pytest.approx(special.expit(0.75 / temperature), abs=0.005)
    weights = np.array([list(agent.weights.values()) for agent in model.agents])
    assert shares[-1] == pytest.approx(special.softmax(weights / temperature, axis=1)[:, 0].mean())
