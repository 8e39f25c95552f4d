"""A program that follows the manual of any release keeps working, and its seeds give the same results."""

import json

import pytest

from tests.released.recording import FOLDER, RESULTS, names, words

RELEASES = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in sorted(FOLDER.glob("*.json"))}
BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
CATCH_ALLS = ("VAR_POSITIONAL", "VAR_KEYWORD")
NEW_DEFAULTS = ("duplicate",)  # docs/upgrading.md gives the step.


def broken_calls(then, now):
    """The ways in which a call that suited the old arguments could fail, or mean something else."""
    placed = [name for name, kind, _ in then if kind == "POSITIONAL_ONLY"]  # These may be renamed.
    now = [[old, *argument[1:]] for old, argument in zip(placed, now, strict=False)] + now[len(placed) :]
    old, new = ({name: (kind, default) for name, kind, default in given} for given in (then, now))
    old_order, new_order = ([name for name, kind, _ in given if kind in BY_POSITION] for given in (then, now))
    if new_order[: len(old_order)] != old_order:
        yield "the order changed"
    for name, (kind, default) in old.items():
        if kind in CATCH_ALLS:
            if kind not in {kind for kind, _ in new.values()}:
                yield f"*{name} is gone"
        elif name not in new:
            yield f"{name} is gone"
        elif default is not None and new[name][1] != default and name not in NEW_DEFAULTS:
            yield f"{name} has another default"
    for name, (kind, default) in new.items():
        if name not in old and default is None and kind not in CATCH_ALLS:
            yield f"{name} is now required"


@pytest.mark.parametrize("release", RELEASES)
def test_names_and_their_arguments_remain(release):
    then, now = RELEASES[release]["names"], names()
    assert then.keys() - now.keys() == set()
    called = [name for name in then if then[name]]
    assert [f"{name}: {fault}" for name in called for fault in broken_calls(then[name], now[name])] == []


def test_commands_flags_routes_and_listed_names_remain():
    now = set(words())
    assert [
        (name, word) for name, then in RELEASES.items() for word in then["words"] if word not in now
    ] == []


@pytest.mark.parametrize("name", sorted({name for then in RELEASES.values() for name in then["results"]}))
def test_a_seed_gives_the_released_result(name):
    released = {
        release: then["results"][name] for release, then in RELEASES.items() if name in then["results"]
    }
    assert released == dict.fromkeys(released, RESULTS[name]())
