"""A strategy is measured as it stands after its warm-up, whatever it keeps or draws from."""

import json
import math
import random
import threading
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from pokermodel import InputError, Scenario, match
from pokermodel.analysis import kuhn_exploitability, solve, solve_push_fold
from pokermodel.analysis.heads_up import exploitability, measure_mix
from pokermodel.strategies import CALL, FOLD, Span, Strategy, Struct, raise_to


class _Base(Strategy):
    games = ("preflop", "push-fold", "kuhn")


class _CountsTurns(_Base):
    turns = 0

    def act(self, view):
        self.turns += 1
        return FOLD if self.turns > 30 else CALL


class _CountsHands(_Base):
    hands = 0

    def act(self, view):
        return FOLD if self.hands >= 30 else CALL

    def observe(self, view):
        self.hands += 1


class _CountsOnItsClass(_CountsHands):
    def prepare(self, rules):
        type(self).hands = 0

    def observe(self, view):
        _CountsOnItsClass.hands += 1


class _KeepsAList(_Base):
    def prepare(self, rules):
        self.notes = {"deals": [], "lock": threading.Lock(), "owner": self}
        self.deals = self.notes["deals"]

    def deal(self, view):
        self.notes["deals"].append(view.seat)

    def act(self, view):
        return FOLD if len(self.deals) > 30 else CALL


class _Seen(Struct):
    hands: int


class _KeepsAMemory(_Base):
    memory: Span[_Seen]

    def act(self, view):
        return FOLD if self.memory[view.players[1 - view.seat].agent].hands >= 30 else CALL

    def observe(self, view):
        self.memory[view.players[1 - view.seat].agent].hands += 1


@pytest.mark.parametrize("kind", [_CountsTurns, _CountsHands, _KeepsAList, _KeepsAMemory])
def test_a_caller_that_tires_is_measured_as_it_stands(kind):
    new, tired = (solve_push_fold(strategy=kind, warm_up=hands) for hands in (0, 60))
    assert new.exploitability == solve_push_fold(strategy="always-call").exploitability
    assert tired.exploitability == pytest.approx(0.75)
    assert (new.learns, new.warm_up, tired.learns, tired.warm_up, tired.exact) == (True, 0, True, 60, True)
    assert (kuhn_exploitability(kind, warm_up=0), kuhn_exploitability(kind, warm_up=40)) == (
        Fraction(1, 3),
        1,
    )


@pytest.mark.parametrize("kind", [_CountsHands, _CountsOnItsClass, _KeepsAList])
def test_asking_adds_no_hand_to_the_warm_up(kind):
    assert [kuhn_exploitability(kind, warm_up=hands) for hands in (29, 30)] == [Fraction(1, 3), 1]


def test_a_count_goes_on_within_a_hand():
    class _CallsOnce(_CountsTurns):
        turns = 29

    class _ByTheMoves(_Base):
        def act(self, view):
            return FOLD if any(move.seat == view.seat for move in view.moves) else CALL

    found, wanted = (solve("preflop", stack_bb=4, strategy=k, warm_up=0) for k in (_CallsOnce, _ByTheMoves))
    assert found.exploitability == pytest.approx(wanted.exploitability, abs=1e-12)


def test_what_is_learned_before_it_shows_in_a_move_counts():
    class _Converted(_Base):
        is_new = True

        def act(self, view):
            return CALL if self.is_new and view.rank < 30 else FOLD

        def observe(self, view):
            self.is_new = False

    assert solve_push_fold(10, strategy=_Converted).learns


def test_a_log_is_not_learning():
    class _Logs(_Base):
        def __init__(self):
            self.pots, self.views = [], []

        def act(self, view):
            self.pots.append(view.pot)
            return CALL

        def observe(self, view):
            self.views.append(view)

    found = solve_push_fold(strategy=_Logs)
    assert (found.learns, found.warm_up, found.exact) == (False, 1000, True)
    assert found.exploitability == solve_push_fold(strategy="always-call").exploitability


class _Coin(_Base):
    flip = staticmethod(lambda self, view: view.random())

    def __init__(self):
        self.rng, self.dice = np.random.default_rng(), random.Random()

    def act(self, view):
        return FOLD if view.equity > 0.83 and self.flip(self, view) < 0.3 else CALL


@cache
def coins_loss():
    return solve_push_fold(strategy=_Coin, warm_up=0).exploitability


@pytest.mark.parametrize(
    "flip",
    [
        lambda self, view: random.random(),
        lambda self, view: np.random.rand(),
        lambda self, view: self.rng.random(),
        lambda self, view: self.dice.random(),
    ],
    ids=["random", "numpy", "its Generator", "its Random"],
)
def test_another_generator_is_sampled_from_the_seed(flip):
    kind, state = type("_Own", (_Coin,), {"flip": staticmethod(flip)}), random.getstate()
    found, again, other = (solve_push_fold(strategy=kind, warm_up=10, seed=seed) for seed in (1, 1, 2))
    assert found == again != other
    assert (found.exact, found.learns, found.push["72o"], random.getstate()) == (False, False, 1, state)
    assert found.exploitability == pytest.approx(coins_loss(), abs=0.002)


def test_sampled_kuhn_play_is_no_fraction():
    own = type("_Own", (_Coin,), {"flip": staticmethod(lambda *_: random.random())})
    found = kuhn_exploitability(own, warm_up=10)
    assert isinstance(found, float)
    assert found == pytest.approx(float(kuhn_exploitability(_Coin, warm_up=0)), abs=0.01)


def test_a_rare_draw_is_not_taken_for_pure_play():
    class _Rare(_Base):
        def act(self, view):
            return FOLD if view.rank == 169 and random.random() < 1e-9 else CALL

    assert not solve_push_fold(strategy=_Rare, warm_up=0).exact


@pytest.mark.parametrize("warm_up", [0, 1000])
@pytest.mark.parametrize("source", [iter(range(10**9)).__next__, random.SystemRandom().random])
def test_what_it_keeps_outside_itself_is_refused(source, warm_up):
    class _Outside(_Base):
        def act(self, view):
            return CALL if math.modf(source() * 0.618 + view.equity)[0] < 0.5 else FOLD

    with pytest.raises(InputError, match="outside `self`"):
        solve_push_fold(strategy=_Outside, warm_up=warm_up)


def test_a_sample_of_hands_comes_near_the_exact_figure():
    class _Mixed(_Base):
        def deal(self, view):
            self.bold = view.random() < 0.3

        def act(self, view):
            return raise_to(view.max_raise) if self.bold or view.cards[0] // 4 > 9 else FOLD

    class _Slow(_Mixed):
        _slow_to_ask = True

    exact, sampled = (exploitability(kind, stack_bb=5) for kind in (_Mixed, _Slow))
    assert (exact.exact, sampled.exact) == (True, False)
    assert sampled.exploitability == pytest.approx(exact.exploitability, abs=0.03)


@pytest.mark.parametrize("name", ["advanced(min_samples=1000000)", "utility(function=log-wealth)"])
def test_a_bot_with_a_memory_loses_what_was_computed(name):
    """At these settings they hardly learn, so a match finds them as the solver did."""
    found = exploitability(name, "push-fold")
    played = match(f"best-reply(to={name})", name, game="push-fold", buy_in_bb=10, hands=100_000, seed=1)
    won = played.players.iloc[0]
    assert won["bb_per_hand"] == pytest.approx(found.exploitability, abs=3 * won["stderr"] + 0.01)


def test_a_population_is_measured_with_its_own_bankroll():
    class Thrifty(_Base):
        def act(self, view):
            return CALL if view.bankroll > 500 else FOLD

    rich, poor = (measure_mix(Scenario(population={Thrifty: 2}, game="kuhn", stack=n)) for n in (1000, 100))
    assert (rich["thrifty"].exploitability, poor["thrifty"].exploitability) == pytest.approx((1 / 3, 1))


def test_the_command_says_that_it_learns(cli):
    command = "solve", "push-fold", "--strategy", "advanced", "--warm-up", 500
    assert "It learns, and is taken as it stands after 500 hands" in cli(*command).out
    assert json.loads(cli(*command, "--json").out).items() >= {"learns": True, "warm_up": 500}.items()
