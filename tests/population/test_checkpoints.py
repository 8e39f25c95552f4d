"""A replay that starts from a saved state gives what the live run gave."""

import threading

import numpy as np
import pytest

from pokermodel import Scenario
from pokermodel.population.replay import Checkpoints, Replay
from pokermodel.population.run import Run
from pokermodel.strategies import CALL, FOLD, Strategy

AN_AGE = 1e6  # Seconds of play, after which a state is always saved.


class _Counting(Strategy):
    def prepare(self, rules):
        self.seen = []

    def act(self, view):
        self.seen.append(view.pot)
        return FOLD if len(self.seen) % 3 == 0 else CALL


class _Locking(_Counting):
    def prepare(self, rules):
        self.seen, self.lock = [], threading.Lock()


SCENARIOS = {
    "births": {"learning": "urn-complete", "stack": 60, "on_broke": "replace"},
    "evolving": {"population": "threshold=20", "learning": "imitation", "evolve": "threshold.push"},
    "memory of opponents": {"population": "advanced=6, basic=6", "game": "limit"},
    "blinds and arrivals": {"blind_schedule": "8: 2/4/1, 26: 3/6", "arrivals": "20: bluffer=5"},
    "plain Python": {"population": {_Counting: 6, "bluffer": 6}},
}


def state(run):
    return [run.weights.tobytes(), *(run.rows[name].tobytes() for name in run.rows.dtype.names)]


def played(scenario, rounds=30, every=5):
    live, past = Run(scenario), {}
    saved = Checkpoints(live)
    for round in range(1, rounds + 1):
        live.step()
        past[round] = state(live)
        saved.after_play(AN_AGE * (round % every == 0))
    return live, saved, past


@pytest.mark.parametrize("settings", SCENARIOS.values(), ids=SCENARIOS)
def test_a_replay_from_a_checkpoint_is_the_live_run(settings):
    live, saved, past = played(Scenario(seed=1, **settings))
    replay = Replay(live, saved)
    for round in (27, 9, 10, 22, 30, 3):
        assert (saved.latest(1, round) is None) == (round < 5)
        assert state(replay.go_to(round)) == past[round]


def test_a_replay_deals_only_the_rounds_since_the_checkpoint():
    live, saved, _ = played(Scenario(seed=1))
    replay, dealt = Replay(live, saved), []
    step = replay.run.step
    replay.run.step = lambda *arguments: dealt.append(step(*arguments)) or dealt[-1]
    replay.go_to(28)
    assert sum(dealt) == 3


@pytest.mark.filterwarnings("error")
def test_a_run_that_cannot_be_copied_is_dealt_again_from_the_start():
    live, saved, past = played(Scenario(population={_Locking: 6, "bluffer": 6}, seed=1))
    assert saved.latest(0, 30) is None
    assert state(Replay(live, saved).go_to(27)) == past[27]


def test_the_states_that_are_kept_are_the_latest_and_an_even_spread(monkeypatch):
    monkeypatch.setattr("pokermodel.population.replay._MOST", 10)
    _, saved, _ = played(Scenario(reset_stacks=True, seed=1), rounds=200, every=1)
    kept = [round for round in range(201) if saved.latest(round, round)]
    assert len(kept) == 10 and kept[-2:] == [199, 200]
    assert np.diff([0, *kept]).max() <= 2 * 200 / 8
