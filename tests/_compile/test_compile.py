"""Compiled code is kept between processes, and is never stale."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from pokermodel import Scenario, simulate
from pokermodel._compile import Span, Struct, compiled, records, short_range
from pokermodel._compile.fingerprint import fingerprint
from pokermodel.strategies import CALL, FOLD, Strategy, compilable

PROGRAM = """
from pokermodel._compile import compiled
import helper

@compiled
def answer():
    return helper.twice()

print(answer(), sum(answer.dispatcher.stats.cache_hits.values()))
"""
LIMIT = 0.0
PLAIN = "def twice():\n    return 2 * NUMBER\n"
VECTORIZED = """
@numba.vectorize
def times(x):
    return x * NUMBER
def twice():
    return times(2)
"""
JITCLASS = """
@numba.experimental.jitclass([])
class Box:
    def __init__(self):
        pass
    def twice(self):
        return 2 * NUMBER
def twice():
    return Box().twice()
"""


def run_program(folder, number, cache, helper=PLAIN):
    (folder / "helper.py").write_text(f"import numba\nNUMBER = {number}\n{helper}")
    (folder / "program.py").write_text(PROGRAM)
    environment = os.environ | {"POKERMODEL_CACHE": str(cache)}
    done = subprocess.run(
        [sys.executable, "-B", folder / "program.py"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_cache_is_used_until_another_file_is_edited_or_the_cache_is_damaged(tmp_path):
    cache = tmp_path / "cache"
    assert run_program(tmp_path, 1, cache) == ["2", "0"]
    assert run_program(tmp_path, 1, cache) == ["2", "1"]
    assert run_program(tmp_path, 2, cache) == ["4", "0"]
    for file in cache.rglob("*.pickle"):
        code = file.read_bytes()
        file.write_bytes(code[:400] + bytes(400) + code[800:])
    assert run_program(tmp_path, 2, cache) == ["4", "0"]


@pytest.mark.parametrize("helper", [VECTORIZED, JITCLASS], ids=["vectorize", "jitclass"])
def test_an_edit_to_a_helper_that_numba_wraps_is_noticed(tmp_path, helper):
    assert [run_program(tmp_path, number, tmp_path / "cache", helper)[0] for number in (1, 2)] == ["2", "4"]


def test_a_jitted_helper_is_not_frozen_and_keeps_its_signature(monkeypatch, tmp_path):
    monkeypatch.setenv("POKERMODEL_CACHE", str(tmp_path))
    limit, whole = numba.njit(lambda: LIMIT), numba.njit("int64(float64)")(lambda number: number)

    def total():
        return limit() + whole(2.5)

    assert compiled(total)() == total() == 2
    monkeypatch.setitem(globals(), "LIMIT", 1.0)
    assert compiled(total)() == 3


def test_a_numba_whose_internals_have_moved_gets_one_line_and_its_advice_works():
    code = (
        "import numba.core.caching, pokermodel.cli\n"
        "del numba.core.caching.NullCache\n"
        "print(len(pokermodel.simulate(rounds=1, compiled=False)))\n"
        "pokermodel.cli.main(['run'])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "10\n")
    assert done.stderr.count("\n") == 1 and "compiled=False" in done.stderr


def test_processes_that_start_together_compile_a_part_of_the_engine_once(tmp_path):
    code = (
        "from pokermodel._compile import compiled\n"
        "from pokermodel.cards.cards import card_count\n"
        "count = compiled(card_count)\n"
        "print(bool(count.dispatcher), flush=True); input()\n"
        "print(count(7), sum(count.dispatcher.stats.cache_hits.values()))"
    )
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"POKERMODEL_CACHE": str(tmp_path)}
    both = [subprocess.Popen([sys.executable, "-c", code], env=environment, **options) for _ in range(2)]
    assert [each.stdout.readline() for each in both] == ["True\n"] * 2
    for each in both:
        print(file=each.stdin, flush=True)
    assert sorted(each.communicate()[0] for each in both) == ["3 0\n", "3 1\n"]


def test_a_cache_that_cannot_be_written_costs_only_a_compile(tmp_path):
    assert run_program(tmp_path, 3, tmp_path / "program.py" / "cache") == ["6", "0"]


def good_enough(view):
    return view.equity > LIMIT


def test_changing_what_a_strategy_refers_to_changes_its_play_in_the_same_process(monkeypatch):
    @compilable
    class Picky(Strategy):
        def act(self, view):
            return CALL if good_enough(view) else FOLD

    def same_as(built_in):
        rivals = [{strategy: 5, "rational": 5} for strategy in (Picky, built_in)]
        ours, theirs = (simulate(Scenario(population=mix, rounds=20, seed=1)).chips for mix in rivals)
        return ours.equals(theirs)

    assert same_as("always-call")
    monkeypatch.setitem(globals(), "LIMIT", 1.0)
    assert same_as("always-fold")


def test_a_fingerprint_follows_tables_closures_and_methods():
    def reader(table):
        return lambda: table[0]

    def record(step):
        class Counter(Struct):
            count: int

            def bump(self):
                self.count += step

        return Counter

    assert (
        fingerprint(reader(np.zeros(3)))
        == fingerprint(reader(np.zeros(3)))
        != fingerprint(reader(np.ones(3)))
    )
    assert fingerprint(record(1)) == fingerprint(record(1)) != fingerprint(record(2))


def test_a_span_shares_memory_with_its_array_and_refuses_another_type():
    class Holder(Struct):
        numbers: Span[float]

    def double(holder):
        for index in range(len(holder.numbers)):
            holder.numbers[index] *= 2

    numbers = np.arange(3.0)
    double(Holder(numbers=numbers))
    compiled(double)(Holder(numbers=numbers))
    assert numbers.tolist() == [0, 4, 8]
    with pytest.raises(TypeError, match="contiguous array of c_double"):
        Holder(numbers=np.arange(3))


def test_a_short_range_counts_as_a_range_does():
    def digits(stop):
        number = 0
        for outer in short_range(stop):
            for inner in short_range(outer):
                number = 10 * number + inner + 1
        return number

    for count in (digits, compiled(digits)):
        assert [count(stop) for stop in (-1, 0, 1, 2, 4)] == [0, 0, 0, 1, 112123]


def test_an_array_of_records_has_their_inherited_fields():
    class Base(Struct):
        first: int

    class Derived(Base):
        second: float

    table = records(Derived, 2)
    table[1] = (3, 0.5)
    record = Derived.from_buffer(table, table.itemsize)
    assert (record.first, record.second) == (3, 0.5)


FINGERPRINTS = """
from pokermodel._compile import Struct
from pokermodel._compile.fingerprint import fingerprint
from pokermodel.learning.registry import RULES
from pokermodel.population.round import RunState, play_rounds
from pokermodel.strategies.registry import strategy_classes
from pokermodel.strategies.strategy import is_built_in
from pokermodel.table.compiled_players import _record_of

found = [fingerprint(play_rounds, RunState)]
for kind in [*strategy_classes().values(), *RULES.values()]:
    if is_built_in(kind) and kind._compilable:
        found.append(f"{kind.name}:{fingerprint(_record_of(kind, Struct, {}))}")
print(*found)
"""


def test_the_round_loop_and_each_built_in_class_have_one_fingerprint_in_every_process():
    """Otherwise it is never found in the cache, and every command compiles it."""
    exec(FINGERPRINTS, here := {})
    printed = subprocess.check_output([sys.executable, "-c", FINGERPRINTS], text=True)
    assert sorted(printed.split()) == sorted(here["found"]) and len(here["found"]) > 30
