import itertools

import pytest

from pokermodel.base.errors import InputError
from pokermodel.experiments.tournaments.entries import Trial, find_hand_ins, sort_files
from pokermodel.experiments.tournaments.records import NO_STRATEGY, Fault
from pokermodel.experiments.tournaments.running import rounds_of


def hand_in(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return find_hand_ins(folder)


def test_a_student_is_named_by_the_folder_or_the_file(tmp_path):
    names = ["Zoe\u0308 Ng/mine.py", "Bo/mine.py", "a/b/al b.PY", "__MACOSX/x.py", "._y.py", "late.zip"]
    found = hand_in(tmp_path, [*names, "Bo.py", "cy.py"])
    assert {each.name: [entry.label for entry in each.entries] for each in found} == {
        "Bo": ["Bo/mine.py"],
        "Bo.py": ["Bo.py"],
        "Zoë Ng": ["Zoë Ng/mine.py"],
        "a": ["a/b/al b.PY"],
        "cy": ["cy.py"],
        "late.zip": [],
    }


def test_a_folder_that_is_there_alone_holds_the_class(tmp_path):
    found = hand_in(tmp_path, ["export/ann.py", "export/bo/mine.py", ".DS_Store"])
    assert [each.label for each in found] == ["export/ann.py", "export/bo"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [  # What each file does when it is run, with the files that it uses.
        ({"a/mine.py": "defines a/foe.py", "a/foe.py": "defines"}, "mine"),
        ({"a/mine.py": "defines a/base.py", "a/base.py": "empty"}, "mine"),
        ({"a/mine.py": "defines", "a/later.py": "empty"}, "mine"),
        ({"a/mine.py": "defines", "a/_old.py": "defines"}, "mine"),
        ({"a/mine.py": "defines a/my.policy", "a/my.policy": "defines"}, "mine"),
        ({"a/mine.py": "defines", "a/run.py": "a/mine.py"}, "mine"),
        ({"a/mine.py": "defines", "a/run.py": "plays fails a/mine.py"}, "mine"),
        ({"a/mine.py": "defines", "a/test_it.py": "defines a/mine.py"}, "mine"),
        ({"a/mine.py": "defines", "a/tests/it.py": "fails"}, "mine"),
        ({"a/mine.py": "defines fails a/foe.py", "a/foe.py": "defines"}, "mine"),
        ({"a/mine.py": "fails", "a/foe.py": "defines"}, "several files"),
        ({"a/mine.py": "defines", "a/run.py": "defines plays a/mine.py"}, "several files"),
        ({"a/v1.py": "defines", "a/second_try.py": "defines"}, "several files"),
        ({"a/x.py": "defines a/y.py", "a/y.py": "defines a/x.py"}, "several files"),
        ({"a/x.py": "empty", "a/y.py": "empty"}, NO_STRATEGY),
        ({"mine.txt": ""}, NO_STRATEGY),
        ({"mine.py": "defines zoe.py"}, "mine"),
        ({"a/mine.py": "defines zoe.py"}, "mine"),
        ({"run.py": "zoe.py"}, NO_STRATEGY),
        ({"_gus.py": "defines"}, "_gus"),
    ],
)
def test_a_student_has_one_entry_and_every_file_is_accounted_for(tmp_path, files, expected):
    def trial(words):
        kind = NO_STRATEGY if "empty" in words else "exception" * ("fails" in words)
        used = frozenset(tmp_path.resolve() / word for word in words if "." in word)
        return Trial(
            Fault(kind=kind, message="") if kind else None, used, "defines" in words, "plays" in words
        )

    files = files | {"zoe.py": "defines"}
    found = hand_in(tmp_path, files)
    trials = {entry: trial(files[entry.label].split()) for each in found for entry in each.entries}
    outcomes, left_out = sort_files(found, trials)
    assert [got.kind if isinstance(got, Fault) else got.path.stem for got in outcomes.values()] == [
        expected,
        "zoe",
    ]
    assert len(left_out) == (len(files) - 2 if expected == "mine" else 0)


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no \.py files"):
        find_hand_ins(tmp_path)


@pytest.mark.parametrize("count", range(1, 9))
def test_every_pair_meets_once_and_nobody_twice_in_a_round(count):
    names = "abcdefgh"[:count]
    rounds = list(rounds_of(names))
    assert sorted(itertools.chain(*rounds)) == list(itertools.combinations(names, 2))
    assert all(len(set(itertools.chain(*pairs))) == 2 * len(pairs) for pairs in rounds)
