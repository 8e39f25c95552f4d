"""Whatever a user's class can keep between runs changes its digest, or is refused."""

import builtins
import sys
import textwrap
from types import ModuleType

import pytest

from pokermodel.experiments.processes.job import Job
from pokermodel.strategies import Strategy

_IMPORTS = """
import collections, dataclasses, enum, functools, logging, math, random, sys, time, typing
import numpy as np
import helper
from pokermodel.strategies import *
"""


@pytest.fixture
def states(monkeypatch):
    """A strategy's state before and after one call of `act`."""

    def module(name, source):
        monkeypatch.setitem(sys.modules, name, made := ModuleType(name))
        exec(source, vars(made))
        return made

    def run(setup, act, body="pass"):
        module("helper", "seen = []\ndef note(): seen.append(1)")
        kind = f"class _Mine(Strategy):\n    {body}\n    def act(self, view):\n        {act}"
        mine = module("mine", f"{_IMPORTS}\n{textwrap.dedent(setup)}\n{kind}")._Mine
        job = Job(list, [mine])
        before = job.state()
        if before:
            mine().act(None)
        return before, job.state()

    return run


@pytest.mark.parametrize(
    "parts",
    [
        ("log = []", "log.append(1)"),
        ("", "global fresh; fresh = 1"),
        ("", "type(self).count += 1", "count = 0"),
        ("", "self.counts['a'] += 1", "counts = collections.Counter()"),
        ("", "self.note()", "def note(self, *, seen=[]): seen.append(1)"),
        ("", "self.note", "note = property(lambda self: helper.note())"),
        ("", "helper.seen.append(1)"),
        ("from helper import note", "note()"),
        ("add = [].append", "add(1)"),
        ("add = functools.partial(list.append, [])", "add(1)"),
        ("table = np.zeros((9, 9))[::2]", "table[1, 1] = 1"),
        ("def f(): f.calls = 1", "f()"),
        ("def make(seen): return lambda: seen.append(1)\nf = make([])", "f()"),
        ("class Box:\n def add(self): helper.note()\nbox = Box()", "box.add()"),
        ("class Box: __slots__ = ('a',)\nbox = Box()", "box.a = 1"),
        ("class Box(Struct): a: int\nbox = Box()", "box.a = 1"),
        ("", "random.random()"),
        ("", "np.random.rand()"),
        ("rng = np.random.default_rng(1)", "rng.random()"),
    ],
)
def test_a_change_is_seen(states, parts):
    before, after = states(*parts)
    assert before and before != after


@pytest.mark.parametrize("owner", [Strategy, builtins])
def test_a_change_is_seen_in_what_a_script_has_added_elsewhere(states, monkeypatch, owner):
    monkeypatch.setattr(owner, "log", [], raising=False)
    before, after = states("", "(self.log if hasattr(self, 'log') else log).append(1)")
    assert before and before != after


@pytest.mark.parametrize(
    "parts",
    [
        ("", "open('log.txt')"),
        ("", "logging.info('hello')"),
        ("", "time.time()"),
        ("", "sys.modules['helper'].note()"),
        ("", "import helper as other"),
        ("", "globals()['x'] = 1"),
        ("", "strategy_class('other')"),
        ("numbers = (n for n in range(9))", "next(numbers)"),
        ("@functools.singledispatch\ndef f(x): pass\nf.register(int, lambda x: helper.note())", "f(1)"),
        ("@functools.cache\ndef log(): return []", "log().append(1)"),
        ("class Box:\n def __getstate__(self): return 0\nbox = Box()", "box.a = 1"),
    ],
)
def test_what_cannot_be_watched_is_refused(states, parts):
    assert states(*parts)[0] == b""


@pytest.mark.parametrize(
    "parts",
    [
        ("", "self.open = raise_to(3) + CALL + Street.FLOP", "level: float = parameter(0.5, minimum=0)"),
        (
            "good = {'AA', 'KK'}; table = np.ones(9)",
            "return math.sqrt(np.sum(table)), good, len(helper.seen)",
        ),
        ("from math import sqrt\nfrom statistics import mean", "import itertools; sqrt(mean([1]))"),
        ("class Seen(Struct):\n a: Array[int] = array(2)", "Seen().a[0] = 1", "memory: Span[Seen]"),
        ("@dataclasses.dataclass\nclass Plan: a: int = 1\nplan = Plan()", "plan.a"),
        ("class Plan(typing.NamedTuple): a: int\nplan = Plan(1)", "plan.a"),
        ("class Mood(enum.Enum): CALM = 1", "Mood.CALM"),
        ("loud = False", "loud and print(view); random.Random(1).random()"),
    ],
)
def test_usual_code_that_keeps_nothing_is_let_through(states, parts):
    before, after = states(*parts)
    assert before and before == after
