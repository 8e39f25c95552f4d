import json
import warnings
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from pokermodel import InputError, Policy, fit, match, read_hands, stats, write_hands
from pokermodel.base import limits
from pokermodel.base.errors import InputWarning
from pokermodel.cards.cards import hand_class, parse_cards
from pokermodel.experiments import fitting
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.game.actions import FOLD
from pokermodel.game.position import Position
from pokermodel.game.records import with_names
from tests.game.histories.test_sites import SAMPLES

RATES = ["vpip", "pfr", "aggression"]
pytestmark = pytest.mark.filterwarnings("ignore::pokermodel.base.errors.InputWarning")


@cache
def played(*players, hands=1500, seed=1, **settings):
    """The first player is Hero."""
    plan = plan_match(players, settings | {"seed": seed}, hands=hands, duplicate=False)
    names = ["Hero", *(f"Rival {seat}" for seat in range(1, len(players)))]
    return [with_names(hand, names) for hand in Dealer(plan).hands(0, 0, hands, explained=False)]


def hidden(hands):
    return [
        replace(
            hand, players=tuple(each if each.showed else replace(each, cards=()) for each in hand.players)
        )
        for hand in hands
    ]


def rates(hands):
    return stats(hands).loc["Hero", RATES].to_dict()


def folds(policy, cards):
    """The chance that it folds these cards, as the first to act heads-up."""
    return policy.at(Position.start(policy.game.rules(), 100))[FOLD][hand_class(*parse_cards(cards))]


@pytest.mark.parametrize(
    ("game", "players", "show"),
    [
        ("limit", ("advanced", "rational", "bluffer"), hidden),
        ("no-limit", ("rational", "medium", "medium", "basic"), hidden),
        ("preflop", ("rational", "bluffer"), list),
    ],
)
def test_it_has_the_figures_of_hands_kept_out_of_the_fit(game, players, show):
    twin = fit(show(played(*players, game=game)), player="Hero")
    real, fitted = (played(first, *players[1:], game=game, seed=2) for first in (players[0], twin))
    assert rates(fitted) == pytest.approx(rates(real), abs=0.05)


def test_known_cards_are_followed_and_hidden_ones_are_put_in_order():
    hands = played("forgetful-random", "rational", game="preflop")
    careless, ordered = fit(hands, "Hero"), fit(hidden(hands), "Hero")
    assert folds(careless, "AsAh") > 0.1  # It really does fold aces.
    assert folds(ordered, "AsAh") < 0.01 < folds(ordered, "9s7h") < 0.9 < folds(ordered, "3s2h")


def test_stakes_make_no_difference():
    low, high = (
        played("rational", "medium", game="limit", hands=200, small_blind=n, big_blind=2 * n, stack=200 * n)
        for n in (1, 50)
    )
    assert np.allclose(fit(low + high, "Hero").chances, fit(low + low, "Hero").chances)


def test_other_games_and_table_sizes_are_left_out_and_named():
    usual = played("advanced", "rational", "bluffer", game="limit")[:90]
    others = played("rational", "medium", game="limit", hands=20) + played("rational", "medium", hands=30)
    with pytest.warns(InputWarning, match="30 hands of preflop heads-up; 20 hands of limit heads-up"):
        twin = fit(others + usual, "Hero")
    assert np.array_equal(twin.chances, fit(usual, "Hero").chances)


def test_like_tables_have_the_sizes_and_stacks_of_the_real_ones():
    short = played("rational", "medium", "basic", game="limit", hands=30, stack=40)
    deep = played("rational", *["medium"] * 5, game="limit", hands=70, stack=400, buy_in_bb=200, ante=1)
    tables = fitting.RealPlayer([deep, short], "Hero").tables
    assert tables == [(3, 2000, 0, 50, 100)] * 3 + [(6, 20_000, 50, 50, 100)] * 7


def test_it_says_when_there_are_too_few_hands():
    hands = played("rational", "bluffer", game="preflop")
    with pytest.warns(InputWarning, match="Too few hands: with 40,"):
        fit(hands[:40], "Hero")
    with warnings.catch_warnings(action="error"):
        fit(hands, "Hero")


@pytest.mark.parametrize("name", sorted(file.name for file in SAMPLES.iterdir()))
def test_every_decision_in_a_sites_file_is_replayed(name):
    for hand in read_hands(SAMPLES / name, on_error=lambda error: None):
        found = [(position.actor, position.call) for position, _ in fitting._replayed(hand)]
        assert found == [(decision.seat, decision.call) for decision in hand.decisions]


def test_the_command_saves_a_policy_and_plays_it_at_a_like_table(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_TRIAL_HANDS", 1500)
    hands = played("rational", "bluffer", game="preflop", hands=600, stack=160, buy_in_bb=80)
    write_hands(tmp_path / "a.phhs", hands)
    write_hands(tmp_path / "copy.phhs", hands)
    code, out, err = cli("fit", tmp_path, "--player", "Hero", "--out", tmp_path / "hero.policy", "--json")
    found = json.loads(out)
    assert (code, found["hands"], found["game"]) == (0, 600, "preflop")
    assert found["real"] == rates(hands)
    assert found["fitted"] == pytest.approx(found["real"], abs=0.05)
    assert "600 already counted" in err
    assert np.allclose(Policy.load(tmp_path / "hero.policy").chances, fit(hands, "Hero").chances)


def test_bad_input_is_refused(cli, monkeypatch):
    file = SAMPLES / "pokerstars.txt"
    assert "Did you mean 'Cy'?" in cli("fit", file, "--player", "cy").err
    assert cli("fit", file, "--player", "Cy", "--out", "cy.txt").code == 2
    with pytest.raises(InputError, match="no hands"):
        fit([], "Hero")
    with pytest.raises(InputError, match="Only hold'em"):
        fit(match("always-call", "always-fold", game="kuhn", hands=2).records(), "always-call")
    monkeypatch.setattr(limits, "FITTED_HANDS", limits.FITTED_HANDS._replace(most=1))
    with pytest.raises(InputError, match="the limit is 1"):
        fit(file, "Cy")
