"""Decision tables: acts as rows, states as columns."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul, sub
from typing import NamedTuple, Self

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose
from pokermodel.decisions.checks import Prior, as_list, checked_names, checked_prior, common_denominator
from pokermodel.decisions.criteria import ActSummary
from pokermodel.files.exact import Number, exact

DOMINANCE = ("equivalent", "weak", "strong")
Utilities = tuple[Fraction, ...]


class Dominated(NamedTuple):
    """An act that can be dropped, because another is as good (`equivalent`), never worse and sometimes
    better (`weak`), or always better (`strong`)."""

    act: str
    kind: str
    by: str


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
        names = checked_names(acts, "act")
        if states is None:
            first = next(iter(acts.values()))
            listed = as_list(first, "An act's utilities")
            states = (
                listed if isinstance(first, Mapping) else [f"state {at + 1}" for at in range(len(listed))]
            )
        self.states = checked_names(states, "state")
        limits.GRID_CELLS.check(len(names) * len(self.states))
        self.acts = {name: self._row(name, row) for name, row in zip(names, acts.values(), strict=True)}
        self.prior = None if prior is None else checked_prior(prior, self.states)
        common_denominator(utility.denominator for row in self.acts.values() for utility in row)

    def _row(self, act: str, given: Iterable[Number]) -> Utilities:
        row = as_list(given, f"The utilities of {quote(act)}")
        if isinstance(given, Mapping):
            if set(given) != set(self.states):
                raise InputError(f"Act {quote(act)} must name the states {quote(self.states)}.")
            row = [given[state] for state in self.states]
        if len(row) != len(self.states):
            raise InputError(f"Act {quote(act)} has {len(row)} utilities for {len(self.states)} states.")
        place = f"Act {quote(act)}, state"
        return tuple(exact(cell, f"{place} {quote(s)}") for s, cell in zip(self.states, row, strict=True))

    @classmethod
    def _unchecked(cls, acts: dict[str, Utilities], states: tuple[str, ...], prior: Utilities | None) -> Self:
        table = cls.__new__(cls)
        table.acts, table.states, table.prior = acts, states, prior
        return table

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        return (self.acts, self.states, self.prior) == (other.acts, other.states, other.prior)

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
        columns = np.array(self._whole_numbers[0], dtype=object).T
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
    def _whole_numbers(self) -> tuple[list[list[int]], int]:
        """The utilities as multiples of one fraction, since integers are far quicker than fractions."""
        rows = self.acts.values()
        scale = common_denominator(utility.denominator for row in rows for utility in row)
        return [[u.numerator * (scale // u.denominator) for u in row] for row in rows], scale

    @cached_property
    def _summaries(self) -> dict[str, ActSummary]:
        rows, scale = self._whole_numbers
        ceiling = [max(column) for column in zip(*rows, strict=True)]
        return {
            act: ActSummary(
                worst=Fraction(min(row), scale),
                best=Fraction(max(row), scale),
                mean=Fraction(sum(row), scale * len(row)),
                regret=Fraction(max(map(sub, ceiling, row)), scale),
                expected=Fraction(sum(map(mul, self.prior or (), row)), scale),
            )
            for act, row in zip(self.acts, rows, strict=True)
        }
