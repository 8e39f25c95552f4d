"""Learning in a field of `self` is pointed out, and the ways that work are not."""

import pytest

from pokermodel import match
from pokermodel.base.errors import InputWarning
from pokermodel.strategies import CALL, FOLD, Strategy


def test_a_count_kept_on_self_gets_a_warning():
    class Counts(Strategy):
        hands: int = 0

        def act(self, view):
            return CALL if self.hands > 1 else FOLD

        def observe(self, view):
            self.hands += 1

    with pytest.warns(InputWarning, match="counts sets self.hands in `observe`"):
        match(Counts, "always-call", hands=2, seed=1)


@pytest.mark.filterwarnings("error")
def test_a_list_and_scratch_space_get_none():
    class Tallies(Strategy):
        def prepare(self, rules):
            self.seen = []

        def act(self, view):
            self.rival = 1 - view.seat
            return CALL if len(self.seen) > self.rival else FOLD

        def observe(self, view):
            self.rival = 1 - view.seat
            self.seen += [self.rival]

    assert match(Tallies, "always-call", hands=20, seed=1).players.showdowns.iloc[0] > 0
