from collections import Counter
from fractions import Fraction as F

import pytest

from pokermodel.decisions import decide, kuhn_tree
from pokermodel.decisions.poker_trees import criterion_policy
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.rules import KUHN
from pokermodel.solving.kuhn import (
    DECKS,
    exploitability,
    first_seat_payoff,
    kuhn_equilibrium,
    kuhn_policy,
    kuhn_start,
    named_chances,
    payoff,
)

ACTIONS = {"raise": 1, "check": CALL, "fold": FOLD}


def blind(game, wishes, deck=3):
    """A player who ignores its card, and picks evenly among these moves."""

    def weights(turn, card):
        return Counter(turn.move_name(turn.nearest(ACTIONS[wish])) for wish in wishes(turn))

    return kuhn_policy(kuhn_start(game, deck), weights)


def test_the_equilibrium_is_kuhn_s():
    policy = kuhn_equilibrium("kuhn", 3)
    chances = named_chances(policy)
    assert first_seat_payoff(policy, policy) == F(-1, 18)
    assert chances[0, ("check",)]["raise"] == chances[1, ("raise",)]["call"] == F(1, 3)
    assert chances[2, ()]["raise"] == 3 * chances[0, ()]["raise"]
    assert chances[1, ("check", "raise")]["call"] == chances[0, ()]["raise"] + F(1, 3)


@pytest.mark.parametrize("game", list(KUHN))
@pytest.mark.parametrize("deck", DECKS)
def test_every_deck_has_an_exact_equilibrium_that_never_folds_for_free(game, deck):
    policy = kuhn_equilibrium(game, deck)
    assert exploitability(policy) == 0
    assert not any(moves["fold"] for moves in named_chances(policy).values() if "check" in moves)


def test_exploitability_of_known_policies():
    # OpenSpiel's figure for uniform play in its kuhn_poker, where a free fold does not exist, is 0.458333.
    uniform = blind("kuhn", lambda turn: ["raise", "fold" if turn.spot.call else "check"])
    assert exploitability(uniform) == F(11, 24)
    assert first_seat_payoff(uniform, uniform) == F(1, 8)
    assert exploitability(blind("kuhn", lambda turn: ["raise"])) == F(1, 3)
    assert exploitability(blind("kuhn", lambda turn: ["fold"])) == 1


@pytest.mark.parametrize("game", list(KUHN))
def test_bernoulli_gains_what_its_tree_promises_when_its_prior_is_right(game):
    rival = blind(game, lambda turn: ["raise", "check", "fold"], deck=4)
    policy = criterion_policy("bernoulli", game, 4, form="extensive")
    trees = [kuhn_tree(deck=4, seat=seat, game=game) for seat in (1, 2)]
    assert (
        payoff(policy, rival) == sum(decide(tree, "bernoulli", form="extensive").value for tree in trees) / 2
    )


def test_a_criterion_draws_evenly_among_its_best_plans():
    chances = named_chances(criterion_policy("maximax", "kuhn-two-raises", 3, form="normal"))
    assert chances[2, ()] == {"raise": F(15, 21), "check": F(3, 21), "fold": F(3, 21)}
    assert chances[1, ("raise", "raise")] == {"call": F(9, 12), "fold": F(3, 12)}
