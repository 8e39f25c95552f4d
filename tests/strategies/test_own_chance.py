"""Chance that the seed does not decide gets a warning, and chance that it does decide gets none."""

import random
import secrets
import warnings
from random import choice

import numpy as np
import pytest

from pokermodel import InputError, PokerAgent, match
from pokermodel.strategies import CALL, FOLD, Strategy
from pokermodel.strategies.own_chance import warn_of_own_chance

SHARED = np.random.default_rng(1)


def toss():
    return choice([CALL, FOLD])


def imports_it(self, view):
    import random as dice

    return dice.randrange(2)


def test_a_match_warns():
    class OwnDice(Strategy):
        def act(self, view):
            return CALL if random.random() < 0.5 else FOLD

    with pytest.warns(UserWarning, match=r"own-dice uses random\.random, so a seed .* view\.random\(\)"):
        match(OwnDice, "rational", hands=2)


@pytest.mark.parametrize(
    ("act", "source"),
    [
        (lambda self, view: toss(), "choice"),
        (lambda self, view: [np.random.rand() for _ in view.board], "np.random.rand"),
        (lambda self, view: np.random.default_rng().random(), "np.random.default_rng()"),
        (lambda self, view: SHARED.random(), "SHARED"),
        (lambda self, view: secrets.randbelow(2), "secrets.randbelow"),
        (imports_it, "dice.randrange"),
        (lambda self, view: view.random() + self.random.random(), None),
        (lambda self, view: np.random.default_rng(1).random() + random.Random(view.pot).random(), None),
    ],
)
def test_each_source_is_found(act, source):
    with warnings.catch_warnings(record=True, action="always") as caught:
        warn_of_own_chance(type("Mine", (), {"act": act}), "It")
    assert [str(warning.message).split(",")[0] for warning in caught] == [f"It uses {source}"] * bool(source)


def test_an_agent_is_refused_a_match():
    class Caller(PokerAgent):
        def act(self, view):
            return CALL

    with pytest.raises(InputError, match="caller is a PokerAgent, which plays only in a population"):
        match(Caller, "rational")
