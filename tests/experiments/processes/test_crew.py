"""Worker processes change nothing that a user can see, but the time."""

import multiprocessing
import os
import signal
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import psutil
import pytest

from pokermodel import PokerAgent, StrategyError, league, match, simulate
from pokermodel._compile.stopping import Stopped, stop_when
from pokermodel.experiments.processes import crew, reach, serving, workers
from pokermodel.learning import LearningRule
from pokermodel.strategies import CALL, FOLD, Strategy, raise_to

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Most of these fork, to be quick.")


@pytest.fixture
def answered(monkeypatch):
    """Workers start at once, however small the job. This gathers the tasks that they have played."""
    tasks, answers = [], workers.answers

    def noting(*arguments):
        found = answers(*arguments)
        tasks.extend(found or ())
        return found

    monkeypatch.setattr(crew, "_LEAST_SECONDS", 0)
    monkeypatch.setattr(crew, "_BATCH_SECONDS", 0)
    monkeypatch.setattr(crew, "_WORK_PER_OVERHEAD", 0)
    monkeypatch.setattr(workers, "seconds_worth_a_worker", lambda: 1e-12)
    monkeypatch.setattr(workers, "can_fork", lambda: True)
    monkeypatch.setattr(workers, "answers", noting)
    monkeypatch.setattr(multiprocessing, "parent_process", lambda: None)
    before = multiprocessing.active_children()
    yield tasks
    assert set(multiprocessing.active_children()) <= set(before)


class _Loose(Strategy):
    def act(self, view):
        return raise_to(view.min_raise) if view.equity > view.random() else CALL


class _Learner(Strategy):
    def prepare(self, rules):
        self.seen = []

    def act(self, view):
        if len(self.seen) < 700:
            self.seen.append(view.equity)
        return CALL if view.equity > sum(self.seen[-9:]) / 9 else FOLD


def runs(kind, workers, **options):
    options = {"population": {kind: 6, "rational": 6}, "rounds": 20, "seed": 1} | options
    return simulate(runs=8, workers=workers, **options)


def assert_same_match(first, second):
    pd.testing.assert_frame_equal(first.players, second.players, check_exact=True)
    pd.testing.assert_frame_equal(first.running, second.running, check_exact=True)


@pytest.mark.parametrize("kind", [_Loose, _Learner])
def test_runs_sessions_and_pairs_do_not_depend_on_the_workers(answered, kind):
    pd.testing.assert_frame_equal(runs(kind, 3), runs(kind, 1), check_exact=True)
    options = {"hands": 100, "sessions": 3, "warm_up": 10, "seed": 1}
    assert_same_match(*(match(kind, "rational", workers=n, **options) for n in (1, 2)))
    first, second = (league(kind, "rational", "bluffer", workers=n, **options) for n in (1, 2))
    assert first.to_dict() == second.to_dict()
    assert len(answered) == 7 + 2 + 8


def test_a_rule_and_an_agent_class_are_shared_out_too(answered):
    class _Keen(LearningRule):
        def update(self, weights, experience):
            weights[experience.used] += experience.gain > 0

    class _Taxed(PokerAgent):
        def step(self):
            self.stack += self.random.randrange(2)

    for options in ({"learning": _Keen}, {"agent_class": _Taxed}):
        pd.testing.assert_frame_equal(runs("bluffer", 2, **options), runs("bluffer", 1, **options))
    assert len(answered) == 14


@pytest.mark.parametrize("options", [{}, {"duplicate": False, "warm_up": 30}])
def test_a_lone_session_is_shared_out_and_reports_its_progress(answered, options):
    told, options = [], {"hands": 5000, "seed": 1} | options
    shared = match(_Loose, "rational", "bluffer", workers=2, progress=lambda *n: told.append(n), **options)
    assert_same_match(shared, match(_Loose, "rational", "bluffer", workers=1, **options))
    assert len(answered) == 3
    assert told == sorted(told) and told[-1][0] == told[-1][1]


@pytest.mark.parametrize("wait", [0, 3])
def test_a_lone_session_is_right_when_a_player_learns_and_then_settles(answered, monkeypatch, wait):
    hire = crew.Crew._hire
    monkeypatch.setattr(crew.Crew, "_hire", lambda self, pace: self._due >= wait and hire(self, pace))
    assert_same_match(*(match(_Learner, "rational", hands=6000, seed=1, workers=n) for n in (2, 1)))
    assert len(answered) == (2 if wait else 0)


def doing_rarely(deed):
    """A strategy that does something in a few of the runs, but not in the first."""

    class _Rare(Strategy):
        def act(self, view):
            if view.random() < 0.004:
                deed(view)
            return CALL

    return _Rare


def test_what_a_strategy_records_is_never_lost(answered):
    log = []
    kind = doing_rarely(lambda view: log.append(view.equity))
    simulate(population={kind: 6, "rational": 6}, rounds=20, seed=1)
    assert not log
    runs(kind, 1)
    alone, log[:] = log[:], []
    runs(kind, 2)
    assert log == alone != []


def test_output_files_and_warnings_come_once_and_in_order(answered, capfd, tmp_path):
    file = str(tmp_path / "log.csv")

    def append(view):
        with np.lib.npyio.DataSource(None).open(file, "a") as log:
            log.write(f"{view.equity}\n")

    def traces(deed, workers):
        (tmp_path / "log.csv").write_text("")
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            runs(doing_rarely(deed), workers)
        return capfd.readouterr().out, (tmp_path / "log.csv").read_text(), len(warned)

    for deed in (lambda view: print(view.equity), append, lambda view: np.log(0)):
        assert traces(deed, 2) == traces(deed, 1) != ("", "", 0)


def test_an_error_has_its_name_line_and_cause(answered):
    with pytest.raises(StrategyError, match=r"rare failed: ZeroDivisionError.*test_crew.py, line") as caught:
        runs(doing_rarely(lambda view: 1 / 0), 2)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_deprecation_is_not_lost_in_a_worker(answered, monkeypatch):
    monkeypatch.setattr(reach, "_STATELESS", reach._STATELESS | {"warnings"})
    with pytest.warns(DeprecationWarning, match="old"):
        runs(doing_rarely(lambda view: warnings.warn("old", DeprecationWarning, stacklevel=1)), 2)


def test_an_endless_loop_comes_home_so_that_ctrl_c_shows_its_line(answered, monkeypatch):
    monkeypatch.setattr(serving, "_SECONDS_A_LOOK", 0.01)
    monkeypatch.setattr(reach, "_STATELESS", reach._STATELESS | {"posix"})
    caller, getpid = os.getpid(), os.getpid

    def spin(view):
        while getpid() != caller:
            pass
        raise KeyboardInterrupt

    hired, start = [], workers.start
    monkeypatch.setattr(workers, "start", lambda *given: hired.append(start(*given)) or hired[-1])
    with pytest.raises(KeyboardInterrupt) as caught:
        runs(doing_rarely(spin), 2)
    assert hired == [True] and caught.traceback[-1].name == "spin"


def test_a_killed_worker_loses_nothing(answered):
    before = set(multiprocessing.active_children())

    def kill(done, total):
        for child in set(multiprocessing.active_children()) - before:
            child.kill()

    pd.testing.assert_frame_equal(runs(_Loose, 2, progress=kill), runs(_Loose, 1))


def test_workers_can_be_stopped_from_another_thread(answered):
    def spin(view):
        while True:
            pass

    with stop_when(lambda: 1 in answered), pytest.raises(Stopped):
        runs(doing_rarely(spin), 2)


def test_a_command_forks_but_not_while_another_thread_plays():
    script = """
import threading
from pokermodel._compile.hooks import HookRunner
from pokermodel._compile import compiled
from pokermodel.cli.interrupts import prompt_interrupts
from pokermodel.experiments.processes.workers import can_fork

with prompt_interrupts():
    print(can_fork())
turns = threading.Barrier(2)
play = compiled(lambda: (turns.wait(), turns.wait()))
threading.Thread(target=HookRunner(compiled=False).run, args=[play]).start()
turns.wait()
print(can_fork())
turns.wait()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["True", "False"]


_SCRIPT = """
import multiprocessing, sys
import settings
from pokermodel import match, simulate
from pokermodel.experiments.processes import crew, workers
from pokermodel.strategies import *

print("started")
load_plugin("plugin.py")
settings.LEAST = 0.6
strategy_class("bluffer").probability = 0.9

class Seen(Struct):
    hands: int

class Mine(Strategy):
    memory: Span[Seen]
    def act(self, view):
        self.memory[0].hands += 1
        return CALL if view.equity > settings.LEAST or self.memory[0].hands % 7 == 0 else FOLD

def play(workers):
    frame = simulate(population="mine=4, theirs(least=0.4)=4", rounds=20, runs=2, seed=1, workers=workers)
    return frame.to_dict(), match("theirs", "bluffer", hands=2000, seed=1, workers=workers).to_dict()

answered, answers = [], workers.answers
workers.answers = lambda *given: answered.extend((found := answers(*given)) or ()) or found
crew._LEAST_SECONDS, workers.seconds_worth_a_worker, workers.can_fork = 0, lambda: 1e-12, lambda: False
print(play(1) == play(2), answered, multiprocessing.active_children())
"""
_PLUGIN = """
import settings
from pokermodel.strategies import *

print("loaded")

class Theirs(Strategy):
    least: float = parameter(0.5)
    def act(self, view):
        return CALL if view.equity > min(self.least, settings.LEAST) else FOLD
"""


def test_new_interpreters_get_a_script_and_a_plugin_as_they_stand_and_run_neither(tmp_path):
    for name, text in {"script": _SCRIPT, "plugin": _PLUGIN, "settings": "LEAST = 0.1"}.items():
        (tmp_path / f"{name}.py").write_text(text)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("started\nloaded\nTrue [1, 1] []\n", "")


_ENDLESS = """
import multiprocessing
from pokermodel import match
from pokermodel.strategies import CALL, Strategy

class Caller(Strategy):
    def act(self, view):
        return CALL

def tell(done, total, told=[]):
    if not told and len(children := multiprocessing.active_children()) == 2:
        told.append(print(*(child.pid for child in children), flush=True))

match(Caller, "rational", hands=10**8, workers=2, progress=tell)
"""


@pytest.mark.parametrize("ctrl_c", [True, False])
def test_no_worker_outlives_ctrl_c_or_a_kill(ctrl_c):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _ENDLESS], start_new_session=True, **pipes) as parent:
        children = [psutil.Process(int(pid)) for pid in parent.stdout.readline().split()]
        os.killpg(parent.pid, signal.SIGINT) if ctrl_c else parent.kill()
        errors = parent.communicate(timeout=60)[1]  # Workers hold the pipes open for as long as they live.
    assert len(children) == 2
    assert errors.count("KeyboardInterrupt") == ctrl_c
