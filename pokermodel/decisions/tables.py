"""Decision tables, with acts as rows and states as columns, and the checks that trees share with them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import mul, sub
from statistics import mean
from typing import Any, NamedTuple, Self, TypeAlias

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose
from pokermodel.base.settings import match_keys
from pokermodel.files.exact import Number, exact, show
from pokermodel.files.sheets import tidy

DOMINANCE = ("equivalent", "weak", "strong")
Utilities = tuple[Fraction, ...]


Prior: TypeAlias = Sequence[Number] | Mapping[str, Number] | str


def checked_names(given: Iterable[object], kind: str) -> tuple[str, ...]:
    names = tuple(tidy(str(name)) for name in as_list(given, f"The {kind}s"))
    if not names or not all(names):
        raise InputError(f"Give at least one {kind}, and a name to each.")
    limits.NAME_LENGTH.check(max(map(len, names)))
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise InputError(f"Two {kind}s are named {quote(name)}. Rename one.")
    return names


def as_list(values: Any, what: str) -> list[Any]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list, not {quote(values)}.")
    return list(values)


def split_prior(prior: Prior) -> list[Number] | dict[str, Number]:
    """A prior as a list or a dict. Text is `0.8,0.2` or `wet=80%,dry=20%`, or the same with semicolons."""
    if isinstance(prior, Mapping):
        return dict(prior)
    if not isinstance(prior, str):
        return as_list(prior, "The prior")
    parts: list[Any] = re.split(";" if ";" in prior else "," if "," in prior else r"\s+", prior.strip())
    if "=" not in prior:
        return parts
    pairs = [part.rpartition("=") for part in parts]
    if not all(name for name, _, _ in pairs):
        raise InputError(f"The prior {quote(prior)} names only some states. Write it like wet=0.3,dry=0.7.")
    names = checked_names([name for name, _, _ in pairs], "state")
    return dict(zip(names, (chance for _, _, chance in pairs), strict=True))


def in_order(given: Prior, names: Sequence[str], what: str) -> list[Fraction]:
    """One number for each name, none of them negative."""
    values = split_prior(given)
    if isinstance(values, dict):
        named = match_keys(values, names, "state")
        if missing := [name for name in names if name not in named]:
            raise InputError(f"The {what} leaves out {quote(missing[0])}. Give it a number.")
        values = [named[name] for name in names]
    if len(values) != len(names):
        listed = quote(", ".join(names))
        raise InputError(f"The {what} has {len(values)} numbers. Give {len(names)}, for {listed}.")
    numbers = list(map(exact, values, (f"The {what} of {quote(name)}" for name in names)))
    if min(numbers) < 0:
        name = names[numbers.index(min(numbers))]
        raise InputError(f"The {what} of {quote(name)} is {show(min(numbers))}. It cannot be negative.")
    return numbers


def checked_prior(prior: Prior, names: Sequence[str]) -> tuple[Fraction, ...]:
    """One probability for each name, summing to exactly 1."""
    chances = in_order(prior, names, "prior")
    common_denominator(chance.denominator for chance in chances)
    total = sum(chances, Fraction())
    if total != 1:
        near = abs(total - 1) <= Fraction(1, 50)
        advice = "Write thirds and the like as 1/3." if near else "Write chances like 0.25, 1/4 or 25%."
        shown = show(total) if total.denominator < 10**6 else repr(float(total))
        raise InputError(f"The prior sums to {shown}, not 1. {advice}")
    return tuple(chances)


def common_denominator(denominators: Iterable[int]) -> int:
    """Their least common multiple. Its limit keeps every exact sum quick and printable."""
    common = 1
    for denominator in set(denominators):
        common = math.lcm(common, denominator)
        limits.DENOMINATOR_DIGITS.check(int(math.log10(common)) + 1, advice="Round the numbers.")
    return common


class ActSummary(NamedTuple):
    """The statistics of an act's utilities from which every criterion computes its score."""

    worst: Fraction
    best: Fraction
    mean: Fraction
    regret: Fraction  # The largest shortfall from the best utility of a state.
    expected: Fraction  # Zero where there is no prior.


class Dominated(NamedTuple):
    """An act that can be dropped, because another is as good (`equivalent`), never worse and sometimes
    better (`weak`), or always better (`strong`)."""

    act: str
    kind: str
    by: str


@dataclass(repr=False)
class Table:
    """The utility of each act in each state, and perhaps a prior over the states.

    >>> table = Table({"umbrella": [1, 1], "none": [-3, 2]}, states=["rain", "sun"], prior=["1/4", 0.75])
    >>> [str(regret) for regret in table.regrets()["none"]]
    ['4', '0']
    """

    acts: dict[str, Utilities]
    states: tuple[str, ...]
    prior: Utilities | None

    def __init__(
        self,
        acts: Mapping[str, Sequence[Number]],
        *,
        states: Sequence[str] | None = None,
        prior: Prior | None = None,
    ) -> None:
        if not isinstance(acts, Mapping):
            raise InputError(f"Give the acts as a dict of name: utilities, not {quote(acts)}.")
        names = checked_names(list(acts), "act")
        rows = [as_list(row, f"The utilities of {quote(act)}") for act, row in acts.items()]
        numbered = [f"state {at + 1}" for at in range(len(rows[0]))]
        self.states = checked_names(numbered if states is None else states, "state")
        limits.GRID_CELLS.check(len(names) * len(self.states))
        self.acts = {name: self._row(name, row) for name, row in zip(names, rows, strict=True)}
        self.prior = None if prior is None else checked_prior(prior, self.states)
        common_denominator(utility.denominator for row in self.acts.values() for utility in row)

    def _row(self, act: str, row: list[Number]) -> Utilities:
        if len(row) != len(self.states):
            raise InputError(f"Act {quote(act)} has {len(row)} utilities for {len(self.states)} states.")
        place = f"Act {quote(act)}, state"
        return tuple(exact(cell, f"{place} {quote(s)}") for s, cell in zip(self.states, row, strict=True))

    @classmethod
    def _unchecked(cls, acts: dict[str, Utilities], states: tuple[str, ...], prior: Utilities | None) -> Self:
        table = cls.__new__(cls)
        table.acts, table.states, table.prior = acts, states, prior
        return table

    def __repr__(self) -> str:
        return f"<Table of {len(self.acts)} acts and {len(self.states)} states>"

    @property
    def has_prior(self) -> bool:
        return self.prior is not None

    def with_prior(self, prior: Prior) -> Self:
        """The same table under another prior."""
        return self._unchecked(dict(self.acts), self.states, checked_prior(prior, self.states))

    def regrets(self) -> dict[str, Utilities]:
        """How far each act falls short of the best utility of each state."""
        ceiling = [max(column) for column in zip(*self.acts.values(), strict=True)]
        return {act: tuple(map(sub, ceiling, row)) for act, row in self.acts.items()}

    def dominated(self) -> list[Dominated]:
        """The acts that can be dropped. Of equivalent acts, the first stays."""
        import numpy as np

        limits.COMPARED_ACTS.check(len(self.acts))
        names, dominated = list(self.acts), []
        columns = np.array(list(self.acts.values()), dtype=object).T
        ranks = np.array([np.unique(column, return_inverse=True)[1] for column in columns], dtype=np.int32)
        for index, act in enumerate(names):
            lead = ranks - ranks[:, [index]]
            least, most = lead.min(axis=0), lead.max(axis=0)
            rivals = {
                "strong": least > 0,
                "weak": (least == 0) & (most > 0),
                "equivalent": ((least == 0) & (most == 0))[:index],
            }
            if kind := next((kind for kind, found in rivals.items() if found.any()), None):
                dominated.append(Dominated(act, kind, names[rivals[kind].argmax()]))
        return dominated

    def without_dominated(self, *, kinds: Sequence[str] = DOMINANCE) -> Self:
        """The table without the acts that are dominated in any of these ways."""
        wanted = {choose(kind, DOMINANCE, "kind of dominance") for kind in as_list(kinds, "The kinds")}
        wanted |= {"strong"} if "weak" in wanted else set()
        dropped = {found.act for found in self.dominated() if found.kind in wanted}
        firsts = {row: act for act, row in reversed(self.acts.items())}
        if "equivalent" in wanted:
            dropped |= set(self.acts) - set(firsts.values())
        kept = {act: row for act, row in self.acts.items() if act not in dropped}
        return self._unchecked(kept, self.states, self.prior)

    @cached_property
    def _summaries(self) -> dict[str, ActSummary]:
        prior = self.prior or ()
        return {
            act: ActSummary(
                min(row), max(row), mean(row), max(regrets), sum(map(mul, prior, row), Fraction())
            )
            for (act, row), regrets in zip(self.acts.items(), self.regrets().values(), strict=True)
        }
