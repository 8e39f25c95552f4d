"""Compiled code is kept between processes, and is never stale."""

import os
import subprocess
import sys

import numpy as np
import pytest

from pokermodel import Scenario, simulate
from pokermodel._compile import Span, Struct, compiled, records
from pokermodel._compile.fingerprint import fingerprint
from pokermodel.population.round import RunState, play_rounds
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


def run_program(folder, number, cache):
    (folder / "helper.py").write_text(f"NUMBER = {number}\ndef twice():\n    return 2 * NUMBER\n")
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
        file.write_bytes(file.read_bytes()[:100])
    assert run_program(tmp_path, 2, cache) == ["4", "0"]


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


def test_an_array_of_records_has_their_inherited_fields():
    class Base(Struct):
        first: int

    class Derived(Base):
        second: float

    table = records(Derived, 2)
    table[1] = (3, 0.5)
    record = Derived.from_buffer(table, table.itemsize)
    assert (record.first, record.second) == (3, 0.5)


def test_the_round_loop_has_one_fingerprint_in_every_process():
    """Otherwise nothing is ever found in the cache, and every command compiles."""
    code = (
        "from pokermodel._compile.fingerprint import fingerprint;"
        "from pokermodel.population.round import RunState, play_rounds; "
        "print(fingerprint(play_rounds, RunState))"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == fingerprint(play_rounds, RunState)
