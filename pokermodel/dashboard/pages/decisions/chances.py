"""The sets of chances in a table or tree, and moving one chance of a set by its slider."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from pokermodel.decisions.deciding import Problem
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import Chance, TreePath, walk, with_priors, with_shared_priors
from pokermodel.files.exact import show

Chances = dict[str, Fraction]
Moved = Mapping[str, Chances]  # What sliders have set, under each set's key.


class ChanceSet(NamedTuple):
    """Chances that sum to 1. Chance nodes share a set if they have the same events and written chances.

    `key` spells those out, so what the sliders set outlives any edit that leaves them alone.
    """

    key: str
    chances: Chances
    written: Chances | None
    paths: list[TreePath]  # To the nodes that share it.


def chance_set(events: Iterable[str], written: Chances | None, moved: Moved) -> ChanceSet:
    """The chances are those that were moved, or else those that are written, or else even."""
    names = list(events)
    key = ",".join(f"{name}={written[name]}" if written else name for name in sorted(names))
    given = moved[key] if set(moved.get(key, ())) == set(names) else written
    chances = {name: given[name] if given else Fraction(1, len(names)) for name in names}
    return ChanceSet(key, chances, written, [])


def with_moved(problem: Problem, moved: Moved) -> tuple[Problem, list[ChanceSet]]:
    """The problem with a whole prior, and its sets of chances."""
    if isinstance(problem, Table):
        written = dict(zip(problem.states, problem.prior, strict=True)) if problem.prior else None
        only = chance_set(problem.states, written, moved)
        return problem.with_prior(only.chances), [only]
    tree, sets = with_shared_priors(problem), dict[str, ChanceSet]()
    for path, node in walk(tree):
        if isinstance(node, Chance):
            found = chance_set(node.branches, node.prior, moved)
            sets.setdefault(found.key, found).paths.append(path)
    whole = with_priors(tree, lambda node: chance_set(node.branches, node.prior, moved).chances)
    return whole, list(sets.values())


def with_chance(chances: Chances, event: str, chance: Fraction, earlier: Sequence[str] = ()) -> Chances:
    """Set one chance, and change the others in whole percents so that the sum is still 1.

    `earlier` lists the events whose chances were set before, latest first. They keep them as far as they can,
    so that setting each in turn gives what was set.
    """
    held = [name for name in earlier if name in chances and name != event][: len(chances) - 2]
    moved, left = {event: chance}, 1 - chance
    for name in held:
        moved[name] = min(chances[name], left)
        left -= moved[name]
    free = {name: old for name, old in chances.items() if name not in moved}
    weights = free if any(free.values()) else dict.fromkeys(free, Fraction(1))
    weight_left = sum(weights.values())
    for name, weight in weights.items():
        rounded = Fraction(round(100 * left * weight / weight_left), 100) if weight else Fraction(0)
        moved[name] = left if weight == weight_left else min(rounded, left)
        left, weight_left = left - moved[name], weight_left - weight
    return {name: moved[name] for name in chances}


def percent(chance: Fraction) -> str:
    return f"{show(100 * chance)}%" if (1000 * chance).denominator == 1 else str(chance)
