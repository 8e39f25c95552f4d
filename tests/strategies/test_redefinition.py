"""Two classes of one name never stand in for each other unnoticed."""

import copy
import pickle

import pytest

from pokermodel import PokerModel, Scenario, load_results, simulate, sweep
from pokermodel.strategies import CALL, FOLD, Strategy, component, load_plugin, strategy_class

FILE = "from pokermodel.strategies import *\nclass MyBot(Strategy):\n def act(self, view): return {}"


def define(answer):
    class MyBot(Strategy):
        def act(self, view):
            return answer

    return MyBot


def test_two_files_that_clash_are_both_named(cli, tmp_path):
    (first := tmp_path / "first.py").write_text(FILE.format("CALL"))
    (second := tmp_path / "second.py").write_text(FILE.format("FOLD"))
    done = cli("list", "--plugin", first, "--plugin", second)
    assert done.code == 2 and f"Both {first} and {second} define my-bot" in done.err
    assert strategy_class("my-bot")().act(None) == CALL


def test_a_notebook_may_define_a_class_again_even_a_plugins(tmp_path):
    (file := tmp_path / "first.py").write_text(FILE.format("CALL"))
    load_plugin(file)
    for answer in (FOLD, CALL):
        exec(FILE.format(answer), {"__name__": "notebook"})
        assert strategy_class("my-bot")().act(None) == answer


def test_a_scenario_keeps_its_classes(quick_workers, tmp_path):
    def chips(scenario, **changes):
        return simulate(scenario, compiled=False, **changes).chips.tolist()

    def scenario_of(strategy):
        return Scenario(population={strategy: 3, "rational": 3}, learning="none", rounds=5, seed=1)

    scenario = scenario_of(define(CALL))
    define(FOLD)
    calls, folds = chips(scenario_of("always-call")), chips(scenario_of("always-fold"))
    assert calls != folds
    model = PokerModel(scenario, compiled=False)
    for same in (scenario, scenario.replace(seed=1), copy.deepcopy(scenario), model.settings):
        assert chips(same) == calls
    assert load_results(sweep(scenario, tmp_path / "out", runs=1, workers=1)).chips.tolist() == calls
    assert chips(scenario_of("my-bot")) == chips(scenario, population="my-bot=3, rational=3") == folds
    assert scenario != scenario_of("my-bot")


def final_stacks(model):
    model.run_model()
    return model.agents.get("stack")


def model_of(strategy):
    return PokerModel(population={strategy: 3, "rational": 3}, rounds=10, seed=1, compiled=False)


def test_a_pickle_keeps_its_classes():
    model = model_of(define(CALL))
    pickles = pickle.dumps(model), pickle.dumps(model.settings)
    folds = final_stacks(model_of(define(FOLD)))
    twins = (
        copy.deepcopy(model),
        pickle.loads(pickles[0]),
        PokerModel(pickle.loads(pickles[1]), compiled=False),
    )
    assert [final_stacks(twin) for twin in twins] == [final_stacks(model)] * 3 != [folds] * 3


def test_a_pickle_from_another_process_finds_its_class_by_name():
    model = model_of(define(CALL))
    saved = pickle.dumps(model)
    component._tokens.clear()
    define(CALL)
    assert final_stacks(pickle.loads(saved)) == final_stacks(model)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copied_model_keeps_what_a_plain_strategy_has_learned(clone):
    class Tires(Strategy):
        def prepare(self, rules):
            self.turns, self.is_tired = [], lambda turns: len(turns) > 8

        def act(self, view):
            self.turns.append(view.pot)
            return FOLD if self.is_tired(self.turns) else CALL

    model = model_of(Tires)
    for _ in range(5):
        model.step()
    assert final_stacks(clone(model)) == final_stacks(model)
