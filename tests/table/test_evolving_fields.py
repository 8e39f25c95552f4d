"""Strategies that are prepared for each agent's values, against the same runs in plain Python."""

import math

import numpy as np
import pandas as pd
import pytest

from pokermodel import PokerModel, Scenario, StrategyError, simulate
from pokermodel.strategies import CALL, FOLD, Span, Strategy, compilable, parameter, raise_to
from pokermodel.strategies.strategy import DEFINED, is_built_in
from tests.players import player_of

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


@pytest.mark.parametrize("make", [with_sums, with_array])
def test_prepare_follows_each_agents_values_through_new_blinds(make):
    kind = make()
    names = [f"{kind.name}.{name}" for name in kind._settings]
    scenario = Scenario(
        population={kind: 6}, evolve=names, evolve_rate=0.5, blind_schedule="40: 5/10", rounds=80, **IMITATING
    )
    frame = simulate(scenario)
    pd.testing.assert_frame_equal(frame, simulate(scenario, compiled=False))
    assert frame.sd_nerve.max() > 0


def test_a_player_keeps_its_own_fields_as_its_values_change():
    class Keeper(Strategy):
        nerve: float = parameter(0.3, minimum=0, maximum=1)

        def __init__(self, **parameters):
            super().__init__(**parameters)
            self.hands, self.log, self.steps = 0, [], [self.nerve]

        def prepare(self, rules):
            self.least = self.nerve * rules.big_blind

        def deal(self, view):
            self.hands += 1
            self.log.append(self.nerve)
            assert (self.steps, self.least) == ([self.nerve], self.nerve * view.rules.big_blind)

        def act(self, view):
            return CALL

    settings = {"evolve": "keeper.nerve", "evolve_rate": 0.5, "blind_schedule": "10: 5/10", "rounds": 20}
    (model := PokerModel(population={Keeper: 6}, **settings, **IMITATING)).run_model()
    player = player_of(model._run.lineup)
    assert player.hands == len(player.log) == 20 and len(set(player.log)) > 5


def test_a_mistake_in_prepare_names_the_strategy():
    @compilable
    class Dividing(Strategy):
        parts: int = parameter(1, minimum=0, maximum=2)
        least: float = 0.0

        def prepare(self, rules):
            self.least = 1 / self.parts

        def act(self, view):
            return CALL

    with pytest.raises(StrategyError, match=r"dividing.*ZeroDivisionError.*test_evolving_fields.py, line"):
        simulate(population={Dividing: 50}, evolve="dividing.parts", evolve_step=1, **IMITATING)


def test_every_number_of_every_built_in_strategy_evolves_compiled():
    Scenario()  # This defines them all.
    checked = 0
    for name, kind in list(DEFINED.items()):
        numbers = [key for key, setting in kind._settings.items() if setting.kind in (int, float)]
        if is_built_in(kind) and numbers:
            evolve = [f"{name}.{number}" for number in numbers]
            model = PokerModel(population={name: 4}, game=next(iter(kind.games)), evolve=evolve, **IMITATING)
            model.step()
            assert model._run.all_compiled, name
            checked += len(numbers)
    assert checked >= 28
