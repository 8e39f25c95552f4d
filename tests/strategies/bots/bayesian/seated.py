"""The Bayesian player in set positions of heads-up limit, where a bet is 2 and then 4."""

import numpy as np

from pokermodel._compile import records
from pokermodel.strategies import CALL
from pokermodel.strategies.bots.bayesian.network import ActionTables
from pokermodel.strategies.bots.bayesian.player import Bayesian
from pokermodel.table.lineup import Lineup
from tests.players import player_of
from tests.positions import position

# Checked all the way. The big blind acts first after the flop.
TO_FLOP, TO_TURN, TO_RIVER = [CALL] * 2, [CALL] * 4, [CALL] * 6


class _Plain(Bayesian):
    """Runs as plain Python."""


def limit(cards, actions=(), board="", **options):
    return position(cards, actions, board=board, **{"game": "limit", **options})


def player(*, habits=None, **parameters):
    """Ready for a hand. It has the same record of every opponent, and never blurs unless told to."""
    lineup = Lineup([_Plain(**{"blur": 0, **parameters})], limit("AsAh").rules, 9)
    if habits is not None:
        lineup.memories[ActionTables][:] = habits
    return player_of(lineup)


def habits_of(counts):
    """The record of a player who has shown these counts, by street, cue, type and action."""
    habits = records(ActionTables, 1)[0]
    for tally in (habits["shown"], habits["every"]):
        tally["by_type"]["cells"] = np.broadcast_to(counts, (4, 3, 17, 3))
    return habits


def rolling(view, roll):
    """The same view, with every random number fixed."""
    view.random = lambda: roll
    return view
