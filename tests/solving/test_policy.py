"""Policy files, and policies as strategies."""

import gc
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel import InputError, Policy, match, simulate
from pokermodel.analysis import solve
from pokermodel.game.rules import parse_game
from pokermodel.solving.policy import blank_policy
from pokermodel.strategies.registry import parse_strategy, strategy_classes
from tests.conftest import ROOT

SAMPLES = ROOT / "tests/samples"


def uneven(game, seed=1):
    blank = blank_policy(parse_game(game).rules())
    weights = np.random.default_rng(seed).random(blank.chances.shape) ** 3
    return replace(blank, chances=weights / blank.totals(weights))


def changed(policy, **parts):
    np.savez(content := io.BytesIO(), **dict(np.load(io.BytesIO(policy.to_bytes()))) | parts)
    return content.getvalue()


@pytest.mark.parametrize(("game", "stack"), [("leduc", 50), ("leduc", 4), ("preflop", 15), ("push-fold", 10)])
def test_at_the_table_it_loses_what_the_solver_finds(game, stack):
    policy = uneven(game)
    found = solve(game, strategy=policy, stack_bb=stack)
    reply = f"best-reply(to={parse_strategy(policy)})"
    won = match(reply, policy, game=game, buy_in_bb=stack, hands=100_000, seed=1).players.iloc[0]
    assert found.exact and won["bb_per_hand"] == pytest.approx(found.exploitability, abs=4 * won["stderr"])


@pytest.mark.parametrize(("name", "lost"), [("kuhn", 0.191667), ("preflop", 2.559762)])
def test_a_file_of_version_1_plays_as_it_did(name, lost):
    policy = Policy.load(SAMPLES / f"{name}-v1.policy")
    assert solve(name, strategy=policy).exploitability == pytest.approx(lost, abs=1e-6)


def test_a_file_is_a_plugin_named_by_its_stem(cli, tmp_path):
    uneven("kuhn").save(path := tmp_path / "mine.policy")
    assert "mine" in cli("match", "mine", "always-call", "--game", "kuhn", "--plugin", str(path)).out


def test_it_reaches_workers():
    settings = {
        "population": {uneven("kuhn"): 2, uneven("kuhn", 2): 2},
        "game": "kuhn",
        "rounds": 9,
        "seed": 1,
    }
    assert simulate(runs=2, workers=2, **settings).equals(simulate(runs=2, workers=1, **settings))


def test_one_without_a_name_is_neither_listed_nor_kept():
    name = repr(parse_strategy(uneven("kuhn", 3)))
    assert name not in strategy_classes()
    gc.collect()
    with pytest.raises(InputError, match="Unknown strategy"):
        parse_strategy(name)


@pytest.mark.parametrize(
    ("settings", "words"), [({"game": "leduc"}, "It plays kuhn"), ({"deck": 4}, "3 cards")]
)
def test_another_game_is_refused(settings, words):
    with pytest.raises(InputError, match=words):
        match(uneven("kuhn"), "always-call", **{"game": "kuhn"} | settings)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"version": 2}, "version 2"),
        ({"version": 1e308}, "^.{,150}$"),
        ({"game": "leduc"}, "damaged"),
        ({"game": "khun"}, "^mine.policy: Unknown game"),
        ({"links": np.arange(9)}, "damaged"),
        ({"chances": np.full((8, 3), np.nan)}, "damaged"),
        ({"chances": np.full((8, 3), 0.7)}, "damaged"),
        ({"chances": np.array([print], object)}, "damaged"),
    ],
)
def test_a_damaged_file_is_refused(parts, words):
    with pytest.raises(InputError, match=words):
        Policy.from_bytes(changed(uneven("kuhn"), **parts), "mine.policy")


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.integers(0, 2000), st.integers(0, 20), st.binary(max_size=4))
def test_changed_bytes_are_refused_or_change_nothing(start, length, other):
    content = (policy := uneven("kuhn")).to_bytes()
    try:
        found = Policy.from_bytes(content[:start] + other + content[start + length :], "mine.policy")
    except InputError:
        return
    assert np.array_equal(found.chances, policy.chances)


@pytest.mark.parametrize(("stem", "name"), [("v1.2", "v1-2"), ("learner", "my-learner")])
def test_any_file_name_will_do_and_its_chances_are_shown_as_decimals(cli, tmp_path, stem, name):
    uneven("kuhn").save(path := tmp_path / f"{stem}.policy")
    shown = cli("solve", "kuhn", "--strategy", name, "--plugin", str(path)).out
    assert name in shown and "/" not in shown
