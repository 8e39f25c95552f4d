"""Calibration: comparing a strategy's estimates of its equity with how often it wins."""

import numpy as np
import pandas as pd

from pokermodel.base.rng import run_key, subkey
from pokermodel.cards.cards import mask_of
from pokermodel.cards.evaluator import evaluate
from pokermodel.experiments.simulate import Progress
from pokermodel.game.deck import FULL_BOARD, deal_board
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.strategies.registry import parse_strategy
from pokermodel.table.dealer import PokerTable, play_one_hand, seat_players
from pokermodel.table.lineup import Lineup

_STACK = 100


def forecasts(
    strategy: str, opponent: str, hands: int, seed: int, progress: Progress = lambda done, total: None
) -> pd.DataFrame:
    """A row for each of a strategy's decisions in heads-up limit: `street, forecast, result`.

    The result is its share of the showdown. Folded hands are dealt out too, so that none is left out.
    """
    lineup = Lineup([parse_strategy(strategy), parse_strategy(opponent)], GAMES["limit"].rules(Stakes()), 2)
    table, hand = lineup.table, lineup.table.hand
    rows: list[tuple[int, float, float]] = []
    estimates: list[tuple[int, float]] = []

    def note_estimate(*_: int) -> None:
        if hand.actor == seat:
            estimates.append((hand.street, table.seats[seat].state.perceived_equity))

    lineup.hooks.bind_python(table.watcher, note_estimate)
    table.watched = 0
    for deal in range(hands):
        seat = deal % 2
        seat_players(table, (0, 1), _STACK, first=seat)
        lineup.run(play_one_hand, table, subkey(run_key(seed, 0), deal))
        result = _showdown_share(table, seat)
        rows += [(street, forecast, result) for street, forecast in estimates]
        estimates.clear()
        if deal % 1000 == 999:
            progress(deal + 1, hands)
    return pd.DataFrame(rows, columns=["street", "forecast", "result"])


def _showdown_share(table: PokerTable, seat: int) -> float:
    deal_board(table.deck, table.hand, FULL_BOARD)
    ours, theirs = (evaluate(mask_of([*table.deck.hole[n], *table.hand.board])) for n in (seat, 1 - seat))
    return (1 + np.sign(ours - theirs)) / 2


def by_tenths(rows: pd.DataFrame) -> pd.DataFrame:
    """The mean `forecast` and `result`, and the `decisions`, for each tenth of the range of forecasts."""
    groups = rows.groupby((rows["forecast"] * 10).clip(upper=9).astype(int).rename("tenth"))
    return groups[["forecast", "result"]].mean().assign(decisions=groups.size())


def calibration_error(rows: pd.DataFrame) -> float:
    """The mean distance between forecast and result, over tenths weighted by their decisions."""
    tenths = by_tenths(rows)
    return float(np.average((tenths["forecast"] - tenths["result"]).abs(), weights=tenths["decisions"]))
