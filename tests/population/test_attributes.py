"""An agent reads its learning rule's memory, and options of the model say where they belong."""

import pytest

from pokermodel import InputError, PokerAgent, PokerModel, Scenario, simulate, sweep
from pokermodel.learning import Array, LearningRule, array, compilable


@pytest.mark.parametrize("mark", [compilable, lambda kind: kind], ids=["compiled", "plain"])
def test_an_agent_reads_its_rules_memory_and_cannot_change_it(mark):
    @mark
    class Counting(LearningRule):
        chips: int = 0
        tries: Array[int] = array(5)

        def update(self, weights, experience):
            self.chips += experience.gain
            self.tries[experience.used] += 1

    class Reader(PokerAgent):
        def step(self):
            self.seen = self.rule.chips, sum(self.rule.tries)

    model = PokerModel(learning=Counting, agent_class=Reader, rounds=4, seed=1)
    model.run_model()
    assert all(agent.seen == (agent.stack - 1000, 4) for agent in model.agents)
    rule = model.agents[0].rule
    assert repr(rule).startswith(f"counting(chips={rule.chips}, tries=")
    with pytest.raises(InputError, match="Only the learning rule can change its own chips"):
        model.agents[0].rule.chips = 1


def test_a_subclass_may_have_a_rule_of_its_own():
    class Ruled(PokerAgent):
        def __init__(self, model):
            super().__init__(model)
            self.rule = "golden"

    assert set(PokerModel(agent_class=Ruled).agents.get("rule")) == {"golden"}


@pytest.mark.parametrize("option", ["agent_class", "model_reporters", "agent_reporters"])
def test_an_option_of_the_model_is_refused_with_where_to_give_it(option, tmp_path):
    tries = [Scenario, lambda **given: sweep(Scenario(), tmp_path, **given)]
    for call in tries + [simulate] * (option != "agent_class"):
        with pytest.raises(InputError, match=f"Give {option} to PokerModel.* or mesa.batch_run"):
            call(**{option: PokerAgent})
