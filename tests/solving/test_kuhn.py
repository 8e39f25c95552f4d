from fractions import Fraction as F

import pytest

from pokermodel.decisions import decide, kuhn_tree
from pokermodel.decisions.kuhn_play import criterion_policy
from pokermodel.game.rules import KUHN
from pokermodel.solving.betting_tree import DECKS, kuhn_betting, turns
from pokermodel.solving.kuhn import KuhnPolicy, exploitability, first_seat_payoff, payoff
from pokermodel.solving.kuhn_equilibrium import kuhn_equilibrium


def blind(game, wishes, deck=3):
    """A player who ignores its card, and picks evenly among these moves."""
    chances = {}
    for turn in turns(kuhn_betting(game)):
        made = [turn.nearest(wish) for wish in wishes(turn)]
        shares = {move: F(made.count(move), len(made)) for move in turn.moves}
        chances.update({(card, turn.history): shares for card in range(deck)})
    return KuhnPolicy(game, deck, chances)


def test_the_equilibrium_is_kuhn_s():
    value, policy = kuhn_equilibrium("kuhn", 3)
    chances = policy.chances
    assert value == F(-1, 18)
    assert chances[0, ("check",)]["raise"] == chances[1, ("raise",)]["call"] == F(1, 3)
    assert chances[2, ()]["raise"] == 3 * chances[0, ()]["raise"]
    assert chances[1, ("check", "raise")]["call"] == chances[0, ()]["raise"] + F(1, 3)


@pytest.mark.parametrize("game", list(KUHN))
@pytest.mark.parametrize("deck", DECKS)
def test_every_deck_has_an_exact_equilibrium_that_never_folds_for_free(game, deck):
    policy = kuhn_equilibrium(game, deck).policy
    assert exploitability(policy) == 0
    assert not any(moves["fold"] for moves in policy.chances.values() if "check" in moves)


def test_exploitability_of_known_policies():
    # OpenSpiel's figure for uniform play in its kuhn_poker, where a free fold does not exist, is 0.458333.
    uniform = blind("kuhn", lambda turn: ["raise", "check" if "check" in turn.moves else "fold"])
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
    chances = criterion_policy("maximax", "kuhn-two-raises", 3, form="normal").chances
    assert chances[2, ()] == {"raise": F(15, 21), "check": F(3, 21), "fold": F(3, 21)}
    assert chances[1, ("raise", "raise")] == {"call": F(9, 12), "fold": F(3, 12)}
