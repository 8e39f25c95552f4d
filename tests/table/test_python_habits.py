"""Strategies written with ordinary Python habits either work or are refused with the mend."""

from dataclasses import dataclass

import numpy as np
import pytest

from pokermodel import InputError, PokerAgent, PokerModel, Scenario, StrategyError, simulate
from pokermodel.cards.cards import card_text
from pokermodel.strategies import (
    CALL,
    FOLD,
    Kind,
    Strategy,
    compilable,
    load_plugin,
    parameter,
    strategy_class,
)


def model_of(strategy, **settings):
    return PokerModel(population={strategy: 4, "rational": 4}, rounds=5, seed=1, **settings)


def test_a_list_of_its_own_does_not_outlast_a_run():
    class Tiring(Strategy):
        def __init__(self):
            self.turns = []

        def act(self, view):
            self.turns.append(view.call)
            return CALL if len(self.turns) < 30 else FOLD

    model = model_of(Tiring, run=2)
    model.run_model()
    last = simulate(model.settings, runs=3).query("run == 2 and round == 5 and strategy == 'tiring'")
    assert last["chips"].item() == model.datacollector.model_vars["chips_tiring"][-1]


def test_values_that_a_label_would_lose_are_refused():
    class Picky(Strategy):
        def __init__(self, least=0.5):
            self.least = least

        def act(self, view):
            return CALL

    @dataclass
    class Data(Strategy):
        least: float = 0.5
        act = Picky.act

    class Deaf(Strategy):
        least: float = parameter(0.5)
        act = Picky.act

        def __init__(self, **parameters):
            pass

    for given in (Picky(0.9), Data, "picky(least=0.9)"):
        with pytest.raises(InputError, match=r"least: float = parameter"):
            model_of(given)
    with pytest.raises(InputError, match=r"call super\(\).__init__"):
        model_of("deaf(least=0.9)")


def test_a_parameter_can_be_assigned_or_given_a_new_default():
    class Timid(strategy_class("bluffer")):
        probability = 0.25

    timid = Timid()
    timid.aggression = 9
    assert Scenario(population={timid: 2}).population == {"timid(aggression=9)": 2}
    assert Timid._settings["probability"].default == 0.25


@pytest.mark.parametrize("mark", [compilable, lambda kind: kind])
@pytest.mark.parametrize("answer", [True, 0.5, None, Kind.FOLD])
def test_a_near_miss_is_never_taken_for_a_raise(mark, answer):
    @mark
    class Vague(Strategy):
        def act(self, view):
            return answer

    with pytest.raises(StrategyError, match="`act` must return FOLD, CALL or raise_to"):
        model_of(Vague).step()


def test_setting_what_was_compiled_as_a_constant_is_refused():
    @compilable
    class Late(Strategy):
        least = 0.5

        def prepare(self, rules):
            self.least = 0.9

        def act(self, view):
            return CALL if view.equity > self.least else FOLD

    with pytest.raises(StrategyError, match=r"`least: float = 0\.5`"):
        model_of(Late)


def test_a_view_prints_its_values():
    seen = []

    class Curious(Strategy):
        def act(self, view):
            seen.append((f"{view} {view.players}", list(view.cards)))
            return CALL

    model_of(Curious).step()
    text, cards = seen[0]
    assert f"cards=[{card_text(cards[0])} {card_text(cards[1])}], board=[]" in text
    assert "[Player(agent=" in text


def test_an_edited_plugin_is_loaded_again(tmp_path):
    for doc in ("Old.", "New.", "Old."):
        (tmp_path / "mine.py").write_text(
            f"from pokermodel.strategies import *\nclass Mine(Strategy):\n {doc!r}\n def act(self, view): ..."
        )
        load_plugin(tmp_path / "mine.py")
        assert strategy_class("mine").__doc__ == doc


def test_an_error_in_an_agents_step_names_it_and_ends_the_run():
    class Greedy(PokerAgent):
        def act(self, view):
            return CALL

        def step(self):
            self.winnings += 1

    model = model_of(Greedy)
    with pytest.raises(StrategyError, match="greedy failed: AttributeError"):
        model.step()
    for _ in range(2):
        with pytest.raises(StrategyError, match="Start a new one"):
            model.step()
    with pytest.raises(InputError, match="makes its own players"):
        Greedy(model)


def test_numpy_seeds_of_any_kind():
    assert PokerModel(rng=np.int64(2**62 + 1), seed=None).settings.seed == 2**62 + 1
    assert len({PokerModel(rng=np.random.default_rng(1)).settings.seed for _ in range(2)}) == 1
