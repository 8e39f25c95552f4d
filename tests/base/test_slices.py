"""Slicing work, against a clock that the test moves."""

from types import SimpleNamespace

import pytest

from pokermodel.base.slices import SLICE_SECONDS, Slicer

UNIT_SECONDS = 0.001


@pytest.fixture
def clock(monkeypatch):
    def work(units):
        clock.now += units * UNIT_SECONDS
        return units

    clock = SimpleNamespace(now=0.0, work=work, perf_counter=lambda: clock.now)
    monkeypatch.setattr("pokermodel.base.slices.time", clock)
    return clock


@pytest.mark.parametrize("pause", [0, 10])
def test_slices_grow_to_their_length_however_slow_the_caller_is(clock, pause):
    sizes = []
    for size in Slicer().run(clock.work, 1000):
        sizes.append(size)
        clock.now += pause
    assert sum(sizes) == 1000 and sizes[:2] == [1, 8]
    assert all(size == pytest.approx(SLICE_SECONDS / UNIT_SECONDS, abs=1) for size in sizes[2:-1])


def test_work_stops_at_the_deadline(clock):
    assert sum(Slicer().run(clock.work, 1000, seconds=0.03)) == pytest.approx(30, abs=1)


def test_work_that_does_less_than_asked_is_asked_again_until_it_does_nothing():
    answers = iter([1, 1, 1, 0])
    assert list(Slicer().run(lambda units: next(answers), 1000)) == [1, 1, 1]
