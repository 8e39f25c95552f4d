"""A log that never affects the play is allowed, and a memory that hides beside one is not."""

import functools
from collections import Counter
from fractions import Fraction

import pytest

from pokermodel import InputError
from pokermodel.analysis import kuhn_exploitability, solve_push_fold
from pokermodel.strategies import CALL, FOLD, Strategy

LOG, TURNS, LIMIT = [], 0, 10**9


class _Caller(Strategy):
    games = ("kuhn", "push-fold")
    hands = 0

    def prepare(self, rules):
        self.log, self.counts, self.limits, self.tired = [], Counter(), [LIMIT], False

    def act(self, view):
        return FOLD if self.tired or view.pot > self.limits[0] else CALL


class _Observes(_Caller):
    def observe(self, view):
        self.log.append(view.players[view.seat].gain)
        type(self).hands += len(self.log) < LIMIT
        self.tired = False


class _Logs(_Caller):
    def act(self, view):
        global TURNS
        TURNS += 1
        type(self).hands += 1
        _Logs.hands += 1
        self.counts[view.call] += 1
        self.counts[view.pot] = self.counts.get(view.pot, 0) + 1
        self.log.append(view)
        LOG.append(view.pot)
        return super().act(view)


@pytest.mark.parametrize("kind", [_Observes, _Logs])
def test_a_log_changes_nothing(kind):
    assert kuhn_exploitability(kind) == Fraction(1, 3)
    assert solve_push_fold(strategy=kind) == solve_push_fold(strategy="always-call")


class _ChangesAField(_Caller):
    def observe(self, view):
        self.limits[0] -= 1


class _ObservesByAnotherName(_Caller):
    def prepare(self, rules):
        super().prepare(rules)
        self.log = {"inner": self.limits}

    def observe(self, view):
        self.log["inner"].insert(0, 0)


class _ObservesIndirectly(_Caller):
    def observe(self, view):
        vars(self)["lim" + "its"].insert(0, 0)


class _ObservesOnItsClass(_Caller):
    def act(self, view):
        return FOLD if self.hands else CALL

    def observe(self, view):
        type(self).hands += 1


@functools.lru_cache(maxsize=0)
def is_late():
    return TURNS > LIMIT


class _ObservesInAGlobal(_Caller):
    def act(self, view):
        return FOLD if is_late() else CALL

    def observe(self, view):
        global TURNS
        TURNS += 1


class _ReadsItsCountInAHelper(_Logs):
    def act(self, view):
        return FOLD if is_late() else super().act(view)


class _ReadsItsLogInAProperty(_Caller):
    @property
    def bored(self):
        return len(self.log) > LIMIT

    def act(self, view):
        self.log.append(1)
        self.counts[0] += 1
        return FOLD if self.bored else CALL


class _LogsByAnotherName(_Caller):
    def prepare(self, rules):
        super().prepare(rules)
        self.log = self.limits

    def act(self, view):
        self.log.append(1)
        return super().act(view)


class _CopiesItsCount(_Caller):
    def act(self, view):
        self.counts[0] = self.counts.get(0, 0) + 1
        self.tired = self.counts[0] > LIMIT
        return super().act(view)


class _ReadsItsCount(_Caller):
    def act(self, view):
        self.log.append(1)
        type(self).hands += 1
        return FOLD if self.hands > LIMIT else CALL


@pytest.mark.parametrize(
    "kind",
    [
        _ChangesAField,
        _ObservesByAnotherName,
        _ObservesIndirectly,
        _ObservesOnItsClass,
        _ObservesInAGlobal,
        _ReadsItsCountInAHelper,
        _ReadsItsLogInAProperty,
        _LogsByAnotherName,
        _CopiesItsCount,
        _ReadsItsCount,
    ],
)
def test_what_is_both_changed_and_read_is_a_memory(kind):
    with pytest.raises(InputError, match="earlier hands"):
        kuhn_exploitability(kind)
