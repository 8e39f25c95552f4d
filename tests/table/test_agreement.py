"""Compiled code computes what plain Python does, or raises. Python itself is the reference."""

import math
import operator

import numpy as np
import pytest

from pokermodel import StrategyError, match
from pokermodel._compile import compiled
from pokermodel.strategies import (
    CALL,
    FOLD,
    Array,
    Span,
    Strategy,
    Struct,
    array,
    compilable,
    raise_to,
    scratch,
)

WHOLE = [0, 1, -1, 2, -3, 39, 62, 63, 64, 2**31, 2**32, 2**62, 2**63 - 1, -(2**63)]
FLOATS = [0.0, 0.5, 1.0, -1.0, -2.5, 3.0, 1e3, 1e19, 1e308, math.inf, -math.inf, math.nan]
both_ways = pytest.mark.parametrize("mark", [compilable, lambda kind: kind], ids=["compiled", "plain"])


def whole_operation(which, a, b):
    if which < 4:
        return a + b if which == 0 else a - b if which == 1 else a * b if which == 2 else a // b
    if which < 8:
        return a % b if which == 4 else -a if which == 5 else abs(a) if which == 6 else a >> b
    a *= 1
    return a << b if which == 8 else a**b


def float_operation(which, a, b):
    if which < 4:
        return a / b if which == 0 else a % b if which == 1 else a**b if which == 2 else math.pow(a, b)
    if which < 7:
        return math.sqrt(a) if which == 4 else math.log(a) if which == 5 else math.exp(a)
    if which < 11:
        return math.acos(a) if which == 7 else int(a) if which == 8 else round(a) if which == 9 else a // b
    return math.floor(a) if which == 11 else min(a, b) if which == 12 else max(a, b)


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (ArithmeticError, ValueError):
        return None


def test_whole_numbers_are_exact_or_raise():
    fast = compiled(whole_operation)
    for case in ((which, a, b) for which in range(10) for a in WHOLE for b in WHOLE):
        far = case[0] >= 7 and not 0 <= case[2] < 64
        if far and (found := outcome(fast, *case)) is not None:
            assert found == operator.pow(*case[1:]), case  # Only 0, 1 and -1 have such powers.
        elif not far:
            exact = outcome(whole_operation, *case)
            assert outcome(fast, *case) == (exact if exact is None or -(2**63) <= exact < 2**63 else None), (
                case
            )


def test_floats_agree_or_both_raise():
    fast = compiled(float_operation)
    for case in ((which, a, b) for which in range(14) for a in FLOATS for b in FLOATS):
        plain, found = outcome(float_operation, *case), outcome(fast, *case)
        if plain is None or isinstance(plain, complex) or (isinstance(plain, int) and abs(plain) >= 2**63):
            assert found is None, case
        else:
            assert found == pytest.approx(plain, rel=1e-15, nan_ok=True), case


def test_a_variable_that_only_a_loop_sets_is_fine_if_the_loop_runs():
    def last(count):
        for step in range(count):
            if step == 0:
                total = 0
            total += step
        return total + step

    assert compiled(last)(4) == last(4)
    with pytest.raises(UnboundLocalError, match="read before it is set"):
        compiled(last)(0)


def factorial(number):
    if number == 0:
        return 1.0
    return number * factorial(number - 1)


def test_endless_recursion_is_an_error_and_not_a_crash():
    fast = compiled(lambda number: factorial(number))
    with pytest.raises(RecursionError):
        fast(-1)
    assert fast(150) == factorial(150)


def winnings(strategy):
    return match(strategy, "rational", hands=200, duplicate=True, seed=1).players["bb_per_hand"].iloc[0]


def test_a_field_keeps_what_it_is_given_whatever_it_was_declared():
    class Truncates(Strategy):
        rate: int = 0
        turns: bool = scratch(False)

        def act(self, view):
            self.rate = view.equity
            self.turns += 2
            return CALL if self.rate * self.turns > 1 else FOLD

    @compilable
    class TruncatesCompiled(Truncates):
        pass

    assert winnings(TruncatesCompiled) == winnings(Truncates) != winnings("always-fold")


class Notes(Struct):
    count: int


def stores_a_fraction(self, view):
    self.memory[0].count = view.equity
    return CALL


def outgrows_a_record(self, view):
    self.memory[0].count = (self.memory[0].count + 1) * 1000
    return CALL


def outgrows_an_array(self, view):
    self.counts[0] = 2**62 * (view.pot + 2)
    return CALL


def raises_by_nan(self, view):
    return raise_to(math.nan * view.pot)


def reads_what_was_never_set(self, view):
    if view.pot < 0:
        action = CALL
    return action


@both_ways
@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (stores_a_fraction, "float"),
        (outgrows_a_record, "64 bits"),
        (outgrows_an_array, "64 bits"),
        (raises_by_nan, "NaN"),
        (reads_what_was_never_set, "action"),
    ],
)
def test_a_slip_fails_either_way(mark, act, cause):
    fields = {"memory": Span[Notes], "counts": Array[int]}
    slip = mark(type("Slip", (Strategy,), {"act": act, "__annotations__": fields, "counts": array(2)}))
    with pytest.raises(StrategyError, match=f"slip .*{cause}"):
        winnings(slip)


@both_ways
def test_true_on_one_path_is_not_a_raise(mark):
    @mark
    class Vague(Strategy):
        def act(self, view):
            if view.call:
                return view.equity > 0
            return CALL

    with pytest.raises(StrategyError, match="must return FOLD, CALL or raise_to"):
        winnings(Vague)


def test_a_record_keeps_its_array_alive():
    class Holder(Struct):
        xs: Span[float]

    class Outer(Struct):
        inner: Holder

    holder, outer, bare = Holder(xs=np.ones(4)), Outer(inner=Holder(xs=np.ones(4))), Holder(xs=np.ones(4)).xs
    _in_freed_memory = [np.full(4, 7.0) for _ in range(20)]
    assert list(holder.xs) == list(outer.inner.xs) == list(bare) == [1.0] * 4
