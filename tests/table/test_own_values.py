"""Strategies that are prepared for each agent's values, against the same runs in plain Python."""

import math

import numpy as np
import pandas as pd
import pytest

from pokermodel import PokerModel, Scenario, StrategyError, simulate
from pokermodel.strategies import CALL, FOLD, Span, Strategy, compilable, parameter, raise_to
from pokermodel.strategies.strategy import DEFINED, is_built_in

IMITATING = {"learning": "imitation", "reset_stacks": True, "seed": 1}


def with_sums():
    class Sums(Strategy):
        nerve: float = parameter(0.3, minimum=0, maximum=1)
        blinds: int = parameter(3, minimum=2, maximum=9)
        least: float = 0.1
        chips: int = 0

        def prepare(self, rules):
            self.least += math.sqrt(self.nerve) / 2
            self.chips = self.blinds * rules.big_blind

        def act(self, view):
            return raise_to(self.chips) if view.equity > self.least else FOLD

    return compilable(Sums)


def with_array():
    class Charted(Strategy):
        nerve: float = parameter(0.3, minimum=0, maximum=1)
        chances: Span[float]

        def prepare(self, rules):
            self.chances = np.linspace(0, self.nerve, 170)

        def act(self, view):
            return CALL if view.random() > self.chances[view.rank] else FOLD

    return compilable(Charted)


@pytest.mark.parametrize(("make", "stays_compiled"), [(with_sums, True), (with_array, False)])
def test_kept_records_play_as_python_does_through_new_blinds_and_a_full_table(make, stays_compiled):
    kind = make()
    names = [f"{kind.name}.{name}" for name in kind._settings]
    scenario = Scenario(
        population={kind: 6}, evolve=names, evolve_rate=0.5, blind_schedule="40: 5/10", rounds=80, **IMITATING
    )
    frame = simulate(scenario)
    pd.testing.assert_frame_equal(frame, simulate(scenario, compiled=False))
    (model := PokerModel(scenario)).run_model()
    assert model._run.all_compiled == stays_compiled and frame.sd_nerve.max() > 0


def test_python_prepares_each_set_of_values_once():
    seen = []

    @compilable
    class Counted(Strategy):
        nerve: float = parameter(0.3, minimum=0, maximum=1)

        def prepare(self, rules):
            seen.append(self.nerve)

        def act(self, view):
            return CALL

    simulate(population={Counted: 100}, evolve="counted.nerve", rounds=50, **IMITATING)
    mutants = [nerve for nerve in seen if nerve != 0.3]
    assert 20 < len(mutants) == len(set(mutants)) and len(seen) < 100


def test_a_prepare_that_compiles_to_another_result_is_left_to_python():
    @compilable
    class Differing(Strategy):
        nerve: float = parameter(0.3, minimum=0, maximum=1)
        least: float = 0.0

        def prepare(self, rules):
            self.least = self.nerve + np.array([1e16] + [1.0] * 200).sum() - 1e16  # NumPy sums in pairs.

        def act(self, view):
            return CALL if self.least < 1 else FOLD

    model = PokerModel(population={Differing: 10}, evolve="differing.nerve", **IMITATING)
    assert model._run.all_compiled
    model.step()
    assert not model._run.all_compiled and {agent.last_action for agent in model.agents} <= {"fold", None}


def test_a_mistake_in_a_compiled_prepare_names_the_strategy():
    @compilable
    class Dividing(Strategy):
        parts: int = parameter(1, minimum=0, maximum=2)
        least: float = 0.0

        def prepare(self, rules):
            self.least = 1 / self.parts

        def act(self, view):
            return CALL

    with pytest.raises(StrategyError, match=r"dividing.*ZeroDivisionError.*test_own_values.py, line"):
        simulate(population={Dividing: 50}, evolve="dividing.parts", evolve_step=1, **IMITATING)


def test_every_number_of_every_built_in_strategy_evolves_compiled():
    Scenario()  # This defines them all.
    checked = 0
    for name, kind in list(DEFINED.items()):
        numbers = [key for key, setting in kind._settings.items() if setting.kind in (int, float)]
        if is_built_in(kind) and numbers:
            evolve = [f"{name}.{number}" for number in numbers]
            model = PokerModel(population={name: 4}, game=kind.games[0], evolve=evolve, **IMITATING)
            model.step()
            assert model._run.all_compiled, name
            checked += len(numbers)
    assert checked >= 28
