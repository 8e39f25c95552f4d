"""Rules as a newcomer might write them, which must work or say why not."""

from typing import ClassVar

import numpy as np
import pytest

from pokermodel import InputError, PokerModel, StrategyError, simulate
from pokermodel.learning import Array, LearningRule, array, compilable

TIES = {"population": "always-call=40, rational=2", "rounds": 10, "seed": 1}


BOTH_WAYS = pytest.mark.parametrize("mark", [compilable, lambda kind: kind], ids=["compiled", "plain"])


def credit(weights, strategy):
    weights[strategy] += 1


def by_the_weights(self, weights, experience):
    if experience.round > 3:
        weights[experience.winner] += 1


def by_a_helper(self, weights, experience):
    credit(weights, experience.used if experience.gain > 0 else experience.winner)


def by_a_list(self, weights, experience):
    best = experience.used if experience.gain > 0 else experience.winner
    weights[0] += [1.0, 2.0][best]


@BOTH_WAYS
@pytest.mark.parametrize("update", [by_the_weights, by_a_helper, by_a_list])
def test_the_winner_of_a_split_pot_is_no_index(mark, update):
    with pytest.raises(StrategyError, match=r"Nobody gained.*at least 0 \(test_newcomers.py, line \d+\)"):
        simulate(**TIES, learning=mark(type("Careless", (LearningRule,), {"update": update})))


@BOTH_WAYS
def test_no_winner_is_still_minus_one(mark):
    @mark
    class Careful(LearningRule):
        results: Array[int] = array(3)
        last: int = 0

        def update(self, weights, experience):
            weights[-1] += 1
            self.last = experience.winner
            self.results[experience.winner + 1] += 1
            if experience.winner != -1:
                credit(weights, experience.winner)
            weights[max(experience.winner, 0)] += 0 * experience.winner / 2

    model = PokerModel(**TIES, learning=Careful)
    model.run_model()
    for agent in model.agents:
        ties, first, second = agent.rule.results
        assert ties + first + second == 10 and agent.rule.last in (-1, 0, 1)
        assert sum(agent.weights.values()) == 21 - ties
    assert any(agent.rule.results[0] for agent in model.agents)


def test_a_list_or_array_in_the_class_body_is_each_agents_own_unless_it_is_a_class_variable():
    class Diarist(LearningRule):
        gains = []  # noqa: RUF012
        hands = np.zeros(1)
        everyones: ClassVar = []

        def update(self, weights, experience):
            self.gains.append(experience.gain)
            self.everyones.append(experience.gain)
            self.hands += 1
            weights[0] = 10 * len(self.gains) + self.hands[0]

    model = PokerModel(population="rational=4", learning=Diarist, seed=1, compiled=False)
    model.step()
    model.step()
    assert [agent.weights["rational"] for agent in model.agents] == [22] * 4
    assert len(Diarist.everyones) == 8


def test_a_strategys_name_as_an_index_is_explained():
    class ByName(LearningRule):
        def update(self, weights, experience):
            weights["rational"] += 1

    with pytest.raises(StrategyError, match=r"such as experience\.used.* \(test_newcomers\.py, line"):
        simulate(**TIES, learning=ByName, compiled=False)


def test_simulate_says_where_reporters_go():
    with pytest.raises(InputError, match="Give model_reporters to PokerModel"):
        simulate(model_reporters={"one": lambda _: 1})


def test_ctrl_c_names_the_rule():
    class Interrupted(LearningRule):
        def update(self, weights, experience):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match="At work: the learning rule interrupted"):
        simulate(**TIES, learning=Interrupted)


def test_assigning_to_the_array_that_a_method_should_change_is_refused():
    class Fading(LearningRule):
        def update(self, weights, experience):
            weights[0] += 1
            if experience.round == 7:
                weights = weights * 0.9

    @compilable
    class Listing(LearningRule):
        def update(self, weights, experience):
            weights = [weight * 0.9 for weight in weights]

    class Soft(LearningRule):
        def update(self, weights, experience):
            weights = np.asarray(weights)
            weights *= 0.9

        def choose(self, weights, chances):
            chances = np.exp(weights)  # noqa: F841

    class Sound(Soft):
        def choose(self, weights, chances):
            weights = weights - weights.max()
            chances += np.exp(weights)

    for rule, name in {Fading: "weights", Listing: "weights", Soft: "chances"}.items():
        with pytest.raises(StrategyError, match=rf"assigning to `{name}`.* \(test_newcomers.py, line \d+\)"):
            simulate(**TIES, learning=rule)
    assert simulate(**TIES, learning=Sound)["round"].max() == 10


def test_returning_weights_or_compiling_arithmetic_on_all_of_them_is_refused_with_the_line():
    class Returning(LearningRule):
        def update(self, weights, experience):
            return weights * 0.9

    @compilable
    class Whole(LearningRule):
        def update(self, weights, experience):
            weights *= 0.9

    for rule, advice in {Returning: "return nothing", Whole: "only items, `len` and loops"}.items():
        with pytest.raises(StrategyError, match=rf"{advice} \(test_newcomers.py, line \d+\)"):
            simulate(**TIES, learning=rule)
