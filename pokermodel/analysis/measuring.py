"""Measuring a payoff matrix by a heads-up match for each pair, self-play included."""

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from pokermodel.analysis.payoffs import Measurement, Payoffs
from pokermodel.base import limits
from pokermodel.base.settings import match_keys, parse_number
from pokermodel.experiments.matches.league import plan_pairs
from pokermodel.experiments.matches.match import play_matches
from pokermodel.experiments.matches.plan import MATCH_SETTINGS, parse_players, player_names
from pokermodel.experiments.simulate import Progress
from pokermodel.strategies.strategy import result_label

FEWEST_HANDS = 100  # Below this, a standard error says too little.


def measure_payoffs(
    strategies: Sequence[object],
    settings: Mapping[str, Any],
    *,
    hands: object,
    warm_up: object = 0,
    duplicate: object = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Payoffs:
    players, settings = parse_players(strategies), match_keys(settings, MATCH_SETTINGS, "game setting")
    count = len(players)
    limits.ANALYSED_STRATEGIES.check(count)
    pairs = list(itertools.combinations_with_replacement(range(count), 2))
    terms, plans = plan_pairs(
        [(players[row], players[column]) for row, column in pairs],
        settings,
        hands=parse_number(hands, "hands", minimum=FEWEST_HANDS),
        warm_up=warm_up,
        duplicate=duplicate,
    )
    exact, (stderrs, won) = np.empty((count, count), object), np.zeros((2, count, count))
    for (row, column), result in zip(pairs, play_matches(plans, workers, progress), strict=True):
        table = result.players
        rates = np.array([Fraction(int(chips), terms.hands * terms.rules.unit) for chips in table["chips"]])
        errors = table["stderr"].to_numpy()
        shares = (table["wins"] + table["ties"] / 2).to_numpy() / terms.hands
        if row == column:  # Both seats hold the same strategy, so only the rake is left to measure.
            exact[row, row], won[row, row] = rates.sum() / 2, 0.5
            stderrs[row, row] = errors.mean() if rates.sum() else 0
        else:
            cells = [row, column], [column, row]
            exact[cells], stderrs[cells], won[cells] = rates, errors, shares
    names = tuple(player_names(map(result_label, players)))
    measured = Measurement(terms, tuple(map(repr, players)), settings | {"seed": terms.seed}, stderrs, won)
    return Payoffs(names, exact, measured)
