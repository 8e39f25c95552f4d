"""Matches and leagues as tables for people: a header, and rows of text."""

import math

import pandas as pd

from pokermodel.experiments.matches.league import LeagueResult
from pokermodel.experiments.matches.result import MatchResult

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


def standings(result: MatchResult | LeagueResult) -> Rows:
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


def cross_table(result: LeagueResult) -> Rows:
    """What each row wins from each column. Columns go by their place in the league."""
    names = list(result.players.index)
    rows = [
        [f"{place} {name}", *(_figure(value, "+.3f") for value in result.payoffs.loc[name][names])]
        for place, name in enumerate(names, 1)
    ]
    return ["against", *(str(place + 1) for place in range(len(names)))], rows


def _figure(value: float, style: str) -> str:
    return "-" if math.isnan(value) else format(value, style)
