"""The environments, by their libraries' own checks, and against matches and closed forms."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from pokermodel import Game, InputError, match
from pokermodel.analysis import solve
from pokermodel.envs import aec_env, as_strategy
from pokermodel.game.rules import GAMES


def make(**settings):
    return gymnasium.make("pokermodel.envs:Poker-v0", **settings)


def rewards(env, choose, hands):
    found = []
    for hand in range(hands):
        (seen, info), done = env.reset(seed=None if hand else 1), False
        while not done:
            seen, reward, done, _, info = env.step(choose(seen, info["action_mask"]))
        found.append(reward)
    return np.array(found)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", [*(name for name, game in GAMES.items() if game.built_in), "own"])
def test_the_libraries_checks_pass(game):
    game = Game("own", ranks=4, suits=2, board=(0, 1), bets=(1, 2)) if game == "own" else game
    check_env(make(game=game, opponents="wheel-spin-random").unwrapped)
    api_test(aec_env(game=game), num_cycles=50)
    seed_test(lambda: aec_env(game=game), num_cycles=20)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_agents_and_strategies_share_a_table():
    api_test(aec_env(3, ["always-raise", "always-fold"], game="no-limit"), num_cycles=50)


def test_a_hand_that_ends_before_its_turn_counts():
    """The folder loses its small blind before the agent can act, and its big blind after the agent's call."""
    assert rewards(make(opponents="always-fold"), lambda *_: 1, 10).mean() == 0.75


def test_an_observation_has_its_own_cards_apart_from_the_board_and_no_others():
    env = aec_env(game="limit")
    env.reset(seed=3)
    for action in (2, 1):
        env.step(action)
    table, parts = env._hands._table, env.parts
    for seat, player in enumerate(list(table.hand.players)[:2]):
        seen = env.observe(f"player_{player.agent}")["observation"]
        assert set(np.flatnonzero(seen[parts["cards"]])) == set(table.deck.hole[seat])
        assert set(np.flatnonzero(seen[parts["board"]])) == set(table.hand.board[:3])
        assert seen[parts["position"]][seat] == seen[parts["street"]][1] == 1
        assert seen[parts["players"]][:4] == pytest.approx([0.96, 0, 0.04, 0])
        called, raised = seen[parts["moves"]].reshape(-1, 6)[:2]
        assert [*called[2:], *raised[2:]] == pytest.approx([0, 1, 0, 0.04, 0, 0, 1, 0.04])
    before = env.observe(env.agent_selection)["observation"]
    rival = table.seats[1 - table.hand.actor].player_view
    rival.cards[0] = table.deck.hole[rival.seat][0] = (rival.cards[0] + 1) % 52
    assert np.array_equal(before, env.observe(env.agent_selection)["observation"])


def test_a_function_earns_the_same_in_the_environment_a_match_and_the_solver():
    env = make(game="kuhn", opponents="always-call")

    def bets_the_king(seen, mask):
        return 2 if seen[env.unwrapped.parts["cards"]][2] else 0

    played = match(as_strategy(bets_the_king), "always-call", game="kuhn", hands=4000, seed=1).players
    assert played.index[0] == "bets-the-king"
    assert played["bb_per_hand"].iloc[0] == pytest.approx(1 / 3, abs=0.07)
    assert rewards(env, bets_the_king, 4000).mean() == pytest.approx(1 / 3, abs=0.07)
    assert solve("kuhn", strategy="bets-the-king").exploitability == pytest.approx(1 / 4)


@pytest.mark.parametrize("action", [-1, 3, 1.0, "call", None, [1, 2]])
def test_a_bad_action_is_refused_and_the_hand_goes_on(action):
    env = make(game="kuhn", disable_env_checker=True)
    env.reset(seed=1)
    with pytest.raises(InputError, match="from 0 to 2"):
        env.step(action)
    assert env.step(np.array([1]))[2]
    with pytest.raises(InputError, match="reset"):
        env.step(1)
