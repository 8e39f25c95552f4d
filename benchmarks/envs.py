"""Steps of random legal play in limit hold'em, beside PettingZoo's `texas_holdem`."""

import random
import time
from functools import partial
from typing import Any

import gymnasium
from pettingzoo.classic import texas_holdem_v4

from benchmarks.helpers.timing import Line, against, rates
from pokermodel.cards.postflop import STORE
from pokermodel.envs import aec_env

_BASELINE, _HANDS = "PettingZoo's `texas_holdem`", 1000


def _legal(mask: Any) -> int:
    return random.choice(mask.nonzero()[0].tolist())


def _turns(env: Any) -> int:
    steps = 0
    for _ in range(_HANDS):
        env.reset()
        for _ in env.agent_iter():
            seen, _, done, _, _ = env.last()
            env.step(None if done else _legal(seen["action_mask"]))
            steps += not done
    return steps


def _episodes(env: Any) -> int:
    steps = 0
    for _ in range(_HANDS):
        info, done = env.reset()[1], False
        while not done:
            _, _, done, _, info = env.step(_legal(info["action_mask"]))
            steps += 1
    return steps


def measure() -> list[Line]:
    STORE.get(10**9)  # As in any training of more than a few seconds, the table of equities is there.
    alone = gymnasium.make("pokermodel.envs:Poker-v0", game="limit", opponents="wheel-spin-random")
    stints = {
        _BASELINE: partial(_turns, texas_holdem_v4.env()),
        "`aec_env`": partial(_turns, aec_env(game="limit")),
        "`Poker-v0`": partial(_episodes, alone),
    }
    measured = rates(stints, 5, time.process_time)
    return [against(measured, name, _BASELINE, "steps/s", "5×" * (name != _BASELINE)) for name in stints]
