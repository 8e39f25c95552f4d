import itertools

import pytest

from pokermodel.base.errors import InputError, InputWarning
from pokermodel.experiments.tournaments.entries import find_entries
from pokermodel.experiments.tournaments.running import rounds_of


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
