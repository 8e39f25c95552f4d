import numpy as np
import pytest

from pokermodel import match
from pokermodel.analysis.heads_up import exploitability
from pokermodel.base.errors import InputError
from pokermodel.game.rules import GAMES
from pokermodel.solving.abstraction import BUCKETS, lines_of
from pokermodel.solving.policy import LOST, Policy, steps_at

both_games = pytest.mark.parametrize("game", ["limit", "no-limit"])


@both_games
def test_the_stored_policy_is_one_for_todays_abstraction(game):
    policy = Policy.stored(f"blueprint_{game}")
    assert policy.chances.shape[1] == BUCKETS
    assert np.all(policy.totals(policy.chances.astype(int)) == 255)
    for place, (_, steps) in zip(policy.roots, lines_of(GAMES[game].rules().sizing), strict=True):
        assert place == LOST or [step for step, _ in steps_at(policy.links, place)] == steps


@both_games
@pytest.mark.parametrize("rival", ["always-raise", "rational", "medium", "bayesian(style_node=true)"])
def test_it_wins(game, rival):
    assert match("blueprint", rival, game=game, hands=10_000, seed=1).players.loc["blueprint", "low"] > 0


@pytest.mark.parametrize(
    "settings",
    [
        {"game": "no-limit", "small_blind": 5, "big_blind": 10, "ante": 5},
        {"game": "limit", "big_bet": 2, "cap": 8},
    ],
    ids=str,
)
def test_it_wins_at_stakes_that_it_was_not_trained_for(settings):
    assert match("blueprint", "medium", hands=10_000, seed=1, **settings).players.loc["blueprint", "low"] > 0


@pytest.mark.parametrize("stack_bb", [3, 300])
def test_beyond_the_stacks_that_it_met_it_still_bets(stack_bb):
    settings = {"game": "no-limit", "stack": 600, "buy_in_bb": stack_bb, "hands": 4_000, "seed": 1}
    assert match("blueprint", "always-call", **settings).players.loc["blueprint", "low"] > 0


def test_the_yardstick_wins_less_from_it_than_from_folding():
    found = exploitability("blueprint", "limit", quick=True)
    assert found.exploitability + 2 * found.stderr < 0.75


def test_it_plays_only_heads_up():
    with pytest.raises(InputError, match="blueprint"):
        match("blueprint", "medium", "basic", game="limit")
