import json
from fractions import Fraction as F

import pytest

from pokermodel import Scenario, simulate
from pokermodel.analysis import kuhn_exploitability, kuhn_payoff
from pokermodel.decisions import CRITERIA
from pokermodel.decisions.poker_trees import criterion_policy
from pokermodel.solving.kuhn import named_chances
from pokermodel.strategies import CALL, FOLD, Strategy, raise_to
from pokermodel.strategies.probes.policies import kuhn_play

GAME = "kuhn-two-raises"


def chances_of(strategy, game, deck):
    return named_chances(kuhn_play(strategy, game, deck).policy)


class _Moody(Strategy):
    """Bold for a whole hand, one time in four. Otherwise it tosses a coin between calling and folding."""

    games = ("kuhn", GAME)

    def deal(self, view):
        self.bold = 1 - 2 * view.random() > 0.5

    def act(self, view):
        return raise_to(1) if self.bold else [CALL, FOLD][int(2 * view.random())]


@pytest.mark.parametrize(
    ("one", "other", "game", "deck"),
    [
        ("maximax(form=normal)", "hodges-lehmann(lambda=0.8, folds=4)", GAME, 3),
        ("hurwicz(alpha=0.3)", "wheel-spin-random", GAME, 13),
        ("maximin", "equilibrium", "kuhn", 5),
    ],
)
def test_simulated_payoffs_agree_with_the_exact_ones(one, other, game, deck):
    rounds, stack = 200_000, 10**6
    scenario = Scenario(population={one: 1, other: 1}, game=game, deck=deck, learning="none", stack=stack)
    chips = simulate(scenario, rounds=rounds, every=rounds, seed=1).chips.iloc[-2]
    # A hand moves at most 3 chips, so the standard error is below 3 / sqrt(rounds), or 0.007.
    exact = kuhn_payoff(one, other, game=game, deck=deck)
    assert (chips - stack) / rounds == pytest.approx(exact, abs=0.015)
    assert abs(exact) > 0.05


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_criterion_plays_its_best_plans(criterion):
    played = chances_of(f"{criterion}(form=normal)", GAME, 3)
    assert played == named_chances(criterion_policy(criterion, GAME, 3, form="normal"))


def test_parameters_reach_the_tree():
    assert chances_of("hurwicz(alpha=1)", GAME, 3) == chances_of("maximin", GAME, 3)
    assert chances_of("hodges-lehmann(lambda=1)", GAME, 4) == chances_of("bernoulli", GAME, 4)
    assert kuhn_payoff("bernoulli(checks=0, folds=0)", "always-raise") == kuhn_exploitability("always-raise")


def test_the_chances_of_a_user_s_strategy_are_followed_exactly():
    chances = chances_of(_Moody, GAME, 3)
    assert chances[0, ()] == {"raise": F(1, 4), "check": F(3, 8), "fold": F(3, 8)}
    assert chances[0, ("raise", "raise")] == {"call": 1, "fold": 0}  # It raised, so it is bold.
    assert chances[0, ("check", "raise")] == {"call": F(1, 2), "fold": F(1, 2)}


def test_solve_kuhn(cli):
    report = json.loads(cli("solve", "Kuhn", "--json").out)
    assert (report["value"], report["exact_value"], report["exploitability"]) == (-1 / 18, "-1/18", 0)
    measured = {row["name"]: row for row in report["strategies"]}
    assert {*CRITERIA, "wheel-spin-random"} <= measured.keys()
    assert [measured[name]["exact_exploitability"] for name in ("equilibrium", "always-raise")] == [
        "0",
        "1/3",
    ]
    assert all(-row["exploitability"] <= row["against_equilibrium"] <= 0 for row in measured.values())
    assert "11/80" in cli("solve", GAME, "--deck", 5, "--strategy", "hodges-lehmann").out
    assert cli("solve", "kuhn", "--ante", 2).code == cli("solve", "kuhn", "--deck", 2).code == 2


def test_a_strategy_in_the_wrong_game_is_named(cli):
    code, _, err = cli("run", "--population", "laplace=2", "--game", "limit")
    assert (code, "laplace cannot play limit" in err) == (2, True)
    code, _, err = cli("run", "--population", "laplace(form=normal)=2", "--game", "kuhn", "--deck", 13)
    assert (code, "Use the extensive form" in err) == (2, True)
