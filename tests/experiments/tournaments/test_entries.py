import itertools

import pytest

from pokermodel.base.errors import InputError, InputWarning, gathered_warnings
from pokermodel.experiments.tournaments.entries import find_entries
from pokermodel.experiments.tournaments.running import rounds_of
from pokermodel.experiments.tournaments.short_counts import warn_of_short_counts
from pokermodel.strategies import Strategy


def test_an_exported_folder_is_named_by_file_and_then_by_path(tmp_path):
    names = ["Zoe\u0308 Ng/mine.py", "Bo/mine.py", "a/b/al b.PY", "__MACOSX/x.py", "._y.py", "late.zip"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    with pytest.warns(InputWarning, match="late.zip is left out"):
        assert [entry.name for entry in find_entries(tmp_path)] == ["Bo/mine", "Zoë Ng/mine", "al b"]


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no \.py files"):
        find_entries(tmp_path)


@pytest.mark.parametrize("count", range(1, 9))
def test_every_pair_meets_once_and_nobody_twice_in_a_round(count):
    names = "abcdefgh"[:count]
    rounds = list(rounds_of(names))
    assert sorted(itertools.chain(*rounds)) == list(itertools.combinations(names, 2))
    assert all(len(set(itertools.chain(*pairs))) == 2 * len(pairs) for pairs in rounds)


def test_only_counts_that_seem_meant_to_last_are_warned_of():
    class Counting(Strategy):
        hands = bluffs = 0

        def __init__(self):
            super().__init__()
            self.log = []

        def deal(self, view):
            self.turns = 0
            self.hands = self.hands + 1

        def act(self, view):
            self.turns += 1
            self.log += [1]
            self.bluffs += 1
            self.seen = getattr(self, "seen", 0) + 1

    with gathered_warnings() as warnings:
        warn_of_short_counts(Counting())
    assert [warning.split()[0] for warning in warnings] == ["self.bluffs", "self.hands", "self.seen"]
