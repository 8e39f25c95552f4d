"""The network's fixed tables: the card tables, and the prior of the action tables."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import Array, Struct, array, records
from pokermodel.cards.stored_tables import load_tables
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.bayesian.build_tables import DRAW, STREETS, WIN
from pokermodel.strategies.bots.bayesian.hand_types import LOOKS, TYPES

UNSEEN = TYPES  # In place of our current type: the tables over all deals.
# The states of the action node. A check counts as a call, and a bet as a raise.
FOLDS, CALLS, RAISES = range(3)
# Our last action on the street: none yet, a check or call, or a bet or raise.
OPENING, AFTER_CALL, AFTER_RAISE = range(3)
Floats = NDArray[np.float64]


class CardTables(Struct):
    """The card nodes on one street, given our current type."""

    our_final: Array[float] = array(TYPES)
    their_final: Array[Array[float]] = array(TYPES, TYPES)  # By our final type, then theirs.
    win: Array[Array[float]] = array(TYPES, TYPES)  # Likewise.
    draw: Array[Array[float]] = array(TYPES, TYPES)
    their_current: Array[Array[float]] = array(TYPES, TYPES)  # By their final type, then their current one.
    look: Array[Array[float]] = array(LOOKS, TYPES)  # The chance of each look, for each current type.
    # With our final type summed out: the chance of each final type of theirs, and our part of that chance.
    meets: Array[float] = array(TYPES)
    takes: Array[float] = array(TYPES)


class ActionTable(Struct):
    """A number for each street, last action of ours, current type of theirs, and action of theirs."""

    cells: Array[Array[Array[Array[float]]]] = array(STREETS, 3, TYPES, 3)


class Tables(Struct):
    cards: Array[Array[CardTables]] = array(STREETS, TYPES + 1)
    prior: ActionTable
    likely: Array[Array[Array[float]]] = array(STREETS, LOOKS, TYPES)  # Deals of each look and current type.


@functools.cache
def load_network(*, linked: bool) -> Any:
    """A span of one `Tables` record. Unless `linked`, our current type bears on our final type alone."""
    counts, tables = load_tables("bayesian"), records(Tables, 1)
    finals, cards = counts["finals"], tables["cards"][0]
    cards["our_final"] = _chances(_with_total(finals.sum(axis=(3, 4))))
    cards["their_final"] = _by_our_type(finals.sum(axis=4), linked)
    outcomes = _by_our_type(finals, linked)
    cards["win"], cards["draw"] = outcomes[..., WIN], outcomes[..., DRAW]
    cards["their_current"] = _by_our_type(counts["currents"], linked)
    cards["look"] = _by_our_type(counts["looks"], linked).swapaxes(-1, -2)
    both = cards["our_final"][..., None] * cards["their_final"]
    cards["meets"] = both.sum(axis=2)
    cards["takes"] = (both * (cards["win"] + cards["draw"] / 2)).sum(axis=2)
    tables["prior"]["cells"] = _prior_actions(cards["takes"][:, :TYPES].sum(axis=2))
    tables["likely"] = counts["looks"].sum(axis=1).swapaxes(-1, -2)
    return (Tables * 1).from_buffer(tables.data)


def _with_total(counts: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([counts, counts.sum(axis=1, keepdims=True)], axis=1)


def _chances(counts: NDArray[Any]) -> Floats:
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)


def _by_our_type(counts: NDArray[Any], linked: bool) -> Floats:
    """Each row starts from one deal's worth of the row over all deals, so no evidence is impossible."""
    overall = _chances(counts.sum(axis=1, keepdims=True) + 1e-12)
    return _chances(_with_total(counts) * linked + overall)


def _prior_actions(strength: Floats) -> Floats:
    """A stranger raises more, and folds less, as its type's share of showdowns grows."""
    prior = np.zeros((STREETS, 3, TYPES, 3))
    facing_a_bet = np.zeros((STREETS, 3, 1), bool)
    facing_a_bet[:, AFTER_RAISE] = facing_a_bet[Street.PREFLOP, OPENING] = True
    strong, weak = strength[:, None], 1 - strength[:, None]
    prior[..., FOLDS] = 0.01 + facing_a_bet * 0.7 * weak**3
    prior[..., RAISES] = np.where(facing_a_bet, 0.02 + 0.7 * strong**4, 0.05 + 0.85 * strong**3)
    prior[..., CALLS] = 1 - prior[..., FOLDS] - prior[..., RAISES]
    return prior
