"""A user's learning rules: plain, compiled, in a file, and going wrong."""

import copy
import inspect
import math
import pickle

import pandas as pd
import pytest

from pokermodel import InputError, PokerModel, Scenario, StrategyError, load_results, simulate, sweep
from pokermodel.learning import Array, LearningRule, array, compilable, parameter, rule_class
from pokermodel.strategies.registry import import_installed

BOTH_WAYS = pytest.mark.parametrize("mark", [compilable, lambda kind: kind], ids=["compiled", "plain"])
SMALL = {"population": "rational=6,bluffer=6,always-call=0", "stack": 60, "rounds": 30, "seed": 3}
PLUGIN = '''
from pokermodel.learning import LearningRule, parameter

class Generous(LearningRule):
    """Rewards whatever it used."""

    draws = True
    reward: float = parameter(1.0, "What it adds.", minimum=0)

    def update(self, weights, experience):
        if experience.gain != 0:
            weights[experience.winner] += self.reward
'''


def outcomes(learning, **settings):
    return simulate(learning=learning, runs=3, **SMALL | settings)


@BOTH_WAYS
def test_a_copy_of_urn_complete_gives_the_same_frame(mark):
    @mark
    class MyUrn(LearningRule):
        draws = True

        def update(self, weights, experience):
            if experience.gain != 0 and experience.winner >= 0:
                weights[experience.winner] += 1

    pd.testing.assert_frame_equal(
        outcomes(MyUrn, on_broke="replace"), outcomes("urn-complete", on_broke="replace")
    )


def rule_with_every_step():
    class Explorer(LearningRule):
        bonus: float = parameter(1.0, minimum=0)
        tries: Array[int] = array(3)
        hands: int = 0
        mood: float = 0.0

        def start(self, weights, experience):
            self.mood = experience.random()
            weights[experience.used] = -self.mood

        def update(self, weights, experience):
            self.hands += 1
            self.tries[experience.used] += 1
            weights[experience.used] += (experience.gain - weights[experience.used]) / self.tries[
                experience.used
            ]

        def choose(self, weights, chances):
            for strategy in range(len(weights)):
                chances[strategy] = max(weights[strategy], 0.0) + self.bonus / (1 + self.tries[strategy])

    return Explorer


def test_a_rule_with_every_step_learns_the_same_compiled_or_not():
    plain = outcomes(rule_with_every_step()(bonus=3), on_broke="replace", mutation=0.2)
    compiled = outcomes(
        compilable(rule_with_every_step())(bonus=3), on_broke="replace", mutation=0.2, workers=2
    )
    pd.testing.assert_frame_equal(plain, compiled)
    assert plain.share[:3].tolist() == pytest.approx([1 / 3] * 3) and plain.deaths.max() > 0


@BOTH_WAYS
def test_each_agent_has_its_own_memory_which_starts_afresh_and_survives_copying(mark):
    model = PokerModel(learning=mark(rule_with_every_step()), on_broke="replace", **SMALL)
    for _ in range(15):
        model.step()
    twins = [copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
    for each in (model, *twins):
        each.run_model()
        memories = [each._run.learners.copy_of(agent._index) for agent in each.agents]
        assert [memory.hands for memory in memories] == each.agents.get("hands_survived")
        assert len({memory.mood for memory in memories}) == 12 and min(each.agents.get("hands_survived")) < 30
        assert each.datacollector.model_vars == model.datacollector.model_vars


def line_of(method, offset):
    return rf"\(test_own_rules.py, line {inspect.getsourcelines(method)[1] + offset}\)"


@BOTH_WAYS
@pytest.mark.parametrize("value", [-1.0, math.nan, math.inf])
def test_a_bad_weight_gives_the_rule_and_the_line(mark, value):
    @mark
    class Careless(LearningRule):
        def update(self, weights, experience):
            weights[1] = value
            weights[0] += 1

    line = line_of(Careless.update, 0)
    message = f"The learning rule careless gave bluffer a weight of {value:g} in `update` {line}"
    with pytest.raises(StrategyError, match=message):
        outcomes(Careless)


@BOTH_WAYS
def test_an_exception_gives_the_rule_and_the_line(mark):
    @mark
    class Clumsy(LearningRule):
        def update(self, weights, experience):
            weights[0] += 1
            weights[3] += 1

    model = PokerModel(learning=Clumsy, **SMALL)
    with pytest.raises(StrategyError, match=f"rule clumsy failed: IndexError.*{line_of(Clumsy.update, 2)}"):
        model.step()
    with pytest.raises(StrategyError, match="stopped in the middle"):
        model.step()


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"update": lambda self, weights, experience: weights}, "must change `weights` in place"),
        ({"update": lambda self, weights, experience: experience.peer_gain}, "sets `compares = True`"),
        ({"update": lambda self, weights: None}, r"must declare `def update\(self, weights, experience\)`"),
        ({"start": lambda self, weights, experience: weights.fill(-2)}, "gave rational a weight of -2"),
        ({"choose": lambda self, weights, chances: chances.fill(-2)}, "gave rational a chance of -2"),
        ({"choose": lambda self, weights, chances: 1}, "must change `chances` in place"),
        ({"update": LearningRule.update}, "is no learning rule"),
        ({"name": "imitation"}, "'imitation' is a built-in learning rule"),
    ],
)
def test_a_misunderstanding_is_explained(methods, message):
    with pytest.raises((InputError, StrategyError), match=message):
        outcomes(type("Mistaken", (LearningRule,), {"update": lambda *_: None} | methods))


def test_a_compiled_rule_that_returns_its_weights_is_refused():
    @compilable
    class Giver(LearningRule):
        def update(self, weights, experience):
            return weights

    with pytest.raises(StrategyError, match=r"rule giver cannot be compiled: .*in place"):
        outcomes(Giver)


def test_a_scenario_keeps_its_rule_when_a_namesake_is_defined():
    scenario = Scenario(learning=type("Mine", (rule_class("urn-complete"),), {}), **SMALL)
    type("Mine", (rule_class("none"),), {})
    pd.testing.assert_frame_equal(simulate(scenario.replace(seed=3), runs=3), outcomes("urn-complete"))


def test_a_file_names_a_rule_but_never_loads_or_runs_one(cli, tmp_path):
    (plugin := tmp_path / "mine.py").write_text(PLUGIN)
    for text in ("generous(reward=2)", str(plugin), "mine.Generous", "__import__('mine')"):
        (file := tmp_path / "s.toml").write_text(f"learning = '''{text}'''")
        assert "Unknown learning" in cli("run", file).err
    listed = cli("list", "--plugin", plugin).out
    assert "Rewards whatever it used." in listed and "reward=1 (at least 0): What it adds." in listed
    flags = ["--rounds", 5, "--runs", 1, "--seed", 1, "--learning"]
    assert (
        cli("run", "--plugin", plugin, *flags, "Generous(reward=1)").out
        == cli("run", *flags, "urn-complete").out
    )


def test_an_installed_package_adds_rules_through_its_entry_point(cli, tmp_path, monkeypatch):
    (tmp_path / "generous_package.py").write_text(PLUGIN)
    (info := tmp_path / "generous_package-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: generous-package\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[pokermodel.learning]\ngenerous = generous_package\n")
    monkeypatch.syspath_prepend(tmp_path)
    import_installed.cache_clear()
    assert "generous" in cli("list").out


def test_a_sweep_carries_a_rule_to_its_workers_and_varies_its_parameters(quick_workers, tmp_path):
    rule = rule_with_every_step()
    folder = sweep(
        Scenario(learning=rule, **SMALL), tmp_path, over={"learning.bonus": [1, 3]}, runs=3, workers=1
    )
    results = load_results(folder)
    for bonus, frame in results.groupby("learning.bonus"):
        assert frame.chips.tolist() == outcomes(rule(bonus=bonus)).chips.tolist()
    assert len(results) == 2 * 3 * 31 * 3
