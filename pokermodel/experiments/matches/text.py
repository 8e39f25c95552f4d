"""Matches and leagues as tables for people: a header, and rows of text."""

import math
from collections.abc import Iterator
from functools import cached_property
from html import escape
from typing import Protocol

import pandas as pd

from pokermodel.base.tables import table_html, table_text
from pokermodel.experiments.matches.plan import MatchPlan

Rows = tuple[list[str], list[list[str]]]
_COUNTS = {
    "chips": "+,",
    "wins": ",",
    "ties": ",",
    "losses": ",",
    "showdowns": ",",
    "sessions_won": ",",
    "deviation": ".3f",
    "t": "+.2f",
    "won": ",",
    "drawn": ",",
    "lost": ",",
}


class Printed:
    """A result that shows the same sentences and tables in a terminal, a notebook and the command."""

    _plan: MatchPlan

    @cached_property
    def players(self) -> pd.DataFrame:
        raise NotImplementedError

    def _title(self) -> str:
        raise NotImplementedError

    def _blocks(self) -> Iterator[str | Rows]:
        yield self._title()
        yield standings(self)
        if self.players["stderr"].notna().all():
            yield "± gives the 95% confidence interval."
        else:
            yield "One rotation of the seats is too few for a confidence interval."

    def __repr__(self) -> str:
        return "\n\n".join(part if isinstance(part, str) else table_text(*part) for part in self._blocks())

    def _repr_html_(self) -> str:
        return "\n".join(
            f"<p>{escape(part)}</p>" if isinstance(part, str) else table_html(*part)
            for part in self._blocks()
        )


class Crossed(Protocol):
    """What `cross_table` needs of a league."""

    @property
    def players(self) -> pd.DataFrame: ...
    @property
    def payoffs(self) -> pd.DataFrame: ...


def standings(result: Printed) -> Rows:
    table = result.players
    shown = [name for name in _COUNTS if name in table]
    columns = [
        list(table.index),
        rates(table),
        *([_figure(value, _COUNTS[name]) for value in table[name]] for name in shown),
    ]
    header = ["player", f"{result._plan.unit} a hand", *(name.replace("_", " ") for name in shown)]
    return header, [list(row) for row in zip(*columns, strict=True)]


def rates(table: pd.DataFrame) -> list[str]:
    """Each row's winnings a hand ± its 95% interval, to as many places as the narrowest interval needs."""
    margins = table["high"] - table["bb_per_hand"]
    narrowest = margins[margins > 0].min()
    places = 3 if math.isnan(narrowest) else min(max(3, 1 - math.floor(math.log10(narrowest))), 6)
    return [
        f"{mean:+,.{places}f}" + ("" if math.isnan(margin) else f" ± {margin:,.{places}f}")
        for mean, margin in zip(table["bb_per_hand"], margins, strict=True)
    ]


def cross_table(result: Crossed) -> Rows:
    """What each row wins from each column. Columns go by their place in the league."""
    names = list(result.players.index)
    rows = [
        [f"{place} {name}", *(_figure(value, "+.3f") for value in result.payoffs.loc[name][names])]
        for place, name in enumerate(names, 1)
    ]
    return ["against", *(str(place + 1) for place in range(len(names)))], rows


def _figure(value: float, style: str) -> str:
    return "-" if math.isnan(value) else format(value, style)
