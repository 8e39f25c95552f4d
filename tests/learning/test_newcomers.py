"""Rules as a newcomer might write them, which must work or say why not."""

import warnings
from typing import ClassVar

import numpy as np
import pytest

from pokermodel import InputError, PokerModel, StrategyError, simulate
from pokermodel.learning import LearningRule, compilable

TIES = {"population": "always-call=40, rational=2", "rounds": 10, "seed": 1}


@compilable
class _Careless(LearningRule):
    def update(self, weights, experience):
        weights[experience.winner] += 1


@compilable
class _Careful(LearningRule):
    def update(self, weights, experience):
        weights[-1] += 1
        if experience.gain < 0:
            weights[experience.winner] += 1


@pytest.mark.parametrize("compiled", [True, False])
def test_crediting_the_winner_of_a_split_pot_is_warned_of(compiled):
    with pytest.warns(UserWarning, match="careless changes weights.* if nobody gained"):
        simulate(**TIES, learning=_Careless, compiled=compiled)
    with warnings.catch_warnings(action="error", category=UserWarning):
        simulate(**TIES, learning=_Careful, compiled=compiled)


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

    with pytest.raises(StrategyError, match=r"such as experience\.used \(test_newcomers\.py, line"):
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


def test_assigning_to_the_array_that_a_method_should_change_is_warned_of():
    class Fading(LearningRule):
        def update(self, weights, experience):
            weights = weights * 0.9

    class Soft(LearningRule):
        def update(self, weights, experience):
            weights *= 0.9

        def choose(self, weights, chances):
            chances = np.exp(weights)  # noqa: F841

    class Sound(Soft):
        def choose(self, weights, chances):
            weights = weights - weights.max()
            chances += np.exp(weights)

    for rule, name in {Fading: "weights", Soft: "chances"}.items():
        with pytest.warns(UserWarning, match=rf"assigns to `{name}` \(test_newcomers.py, line \d+\)"):
            simulate(**TIES, learning=rule)
    with warnings.catch_warnings(action="error", category=UserWarning):
        simulate(**TIES, learning=Sound)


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
