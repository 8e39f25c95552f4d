"""The caller chooses the workers, and the results do not depend on them."""

import functools
import json
import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from pokermodel import InputError, PokerAgent, StrategyError, league, match, simulate
from pokermodel.base.errors import InputWarning, warn
from pokermodel.learning import LearningRule
from pokermodel.strategies import CALL, FOLD, Span, Strategy, Struct, parameter


def doing(deed):
    class _Doer(Strategy):
        def act(self, view):
            deed()
            return CALL

    return _Doer


def test_plain_python_stays_in_the_callers_thread_unless_workers_are_asked_for():
    places = set()
    kind = doing(lambda: places.add((os.getpid(), threading.get_ident())))
    for play in (
        functools.partial(simulate, population={kind: 4}, rounds=5, runs=4),
        functools.partial(league, kind, "rational", "bluffer", hands=10, sessions=2),
    ):
        places.clear()
        play()
        assert places == {(os.getpid(), threading.get_ident())}


def test_two_workers_are_two_processes_and_their_warnings_and_progress_come_home(quick_workers):
    kind, told = doing(lambda: warn(f"In {os.getpid()}")), []
    with pytest.warns(InputWarning) as warned:
        league(kind, "rational", "bluffer", hands=10, workers=2, progress=lambda *done: told.append(done))
    assert len({str(each.message) for each in warned} - {f"In {os.getpid()}"}) == 2
    assert told == sorted(told) and told[-1] == (30, 30)


def test_a_league_of_two_classes_of_one_name_does_not_depend_on_the_workers(quick_workers):
    class Seen(Struct):
        hands: int

    def calling_above(least):
        class _Caller(Strategy):
            memory: Span[Seen]
            every: int = parameter(5)

            def __init__(self, **parameters):
                super().__init__(**parameters)
                self.lock = threading.Lock()

            def act(self, view):
                self.memory[0].hands += 1
                return CALL if view.equity > least or self.memory[0].hands % self.every == 0 else FOLD

        return _Caller

    players = calling_above(0.4), calling_above(0.6)(every=3), "rational", "bluffer"
    one, two = (league(*players, hands=50, sessions=45, warm_up=4, seed=1, workers=n) for n in (1, 2))
    assert one.to_dict() == two.to_dict()


def test_runs_with_a_rule_and_an_agent_class_do_not_depend_on_the_workers(quick_workers):
    mood = {}

    class _Moody(Strategy):
        def act(self, view):
            return CALL if view.equity > mood["least"] else FOLD

    class _Keen(LearningRule):
        def update(self, weights, experience):
            weights[experience.used] += experience.gain > 0

    class _Setter(PokerAgent):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            mood["least"] = 0.5

        def step(self):
            mood["least"] = self.random.random()

    options = {"population": {_Moody: 6, "rational": 6}, "learning": _Keen, "agent_class": _Setter}
    one, two = (simulate(runs=5, rounds=20, seed=1, workers=n, **options) for n in (1, 2))
    assert one.equals(two)


@pytest.mark.parametrize(
    ("deed", "message"),
    [
        (lambda: 1 / 0, r"doer failed: ZeroDivisionError.*, line \d+"),
        (lambda: os._exit(1), "died"),
    ],
)
def test_a_failure_in_a_worker_is_named(quick_workers, deed, message):
    with pytest.raises(StrategyError, match=message):
        match(doing(deed), "rational", sessions=2, workers=2)


def test_what_cannot_be_sent_is_refused():
    lock = threading.Lock()
    with pytest.raises(InputError, match="doer cannot be sent to workers"):
        match(doing(lambda: lock.locked()), "rational", sessions=2, workers=2)


_PLUGIN = """
import atexit
from pokermodel.strategies import *

LOG = open("log.txt", "a")
atexit.register(LOG.close)

class Chatty(Strategy):
    def act(self, view):
        return CALL

    def observe(self, view):
        print("thinking")
        LOG.write("x")
"""


def test_a_plugin_in_workers_spoils_no_json_and_loses_nothing_that_it_wrote(tmp_path):
    (tmp_path / "chatty.py").write_text(_PLUGIN)
    words = (
        "-m pokermodel match chatty rational --plugin chatty.py --hands 10 --sessions 2 --workers 2 --json"
    )
    done = subprocess.run([sys.executable, *words.split()], cwd=tmp_path, capture_output=True, text=True)
    assert json.loads(done.stdout)["sessions"] == 2
    assert done.stderr.count("thinking") == len((tmp_path / "log.txt").read_text()) == 20


_ENDLESS = """
import os, time
from pokermodel import match
from pokermodel.strategies import Strategy

class Sleeper(Strategy):
    def act(self, view):
        os.write(1, b"%d\\n" % os.getpid())
        time.sleep(300)

match(Sleeper, "rational", sessions=2, workers=2)
"""


@pytest.mark.skipif(os.name != "posix", reason="It sends a signal.")
@pytest.mark.parametrize("ctrl_c", [True, False])
def test_no_worker_outlives_ctrl_c_or_a_kill(ctrl_c):
    with subprocess.Popen(
        [sys.executable, "-c", _ENDLESS],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        workers = [psutil.Process(int(parent.stdout.readline())) for _ in range(2)]
        os.killpg(parent.pid, signal.SIGINT) if ctrl_c else parent.kill()
        errors = parent.communicate(timeout=60)[1]  # Workers hold the pipes open for as long as they live.
    assert workers[0].pid != workers[1].pid
    assert errors.count("At work: the strategy sleeper") == ctrl_c
