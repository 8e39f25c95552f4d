"""The action tables: what each opponent does with each type of hand, and how that is learned."""

from pokermodel._compile import Array, Struct, array
from pokermodel.cards.cards import card_mask
from pokermodel.game.actions import Kind
from pokermodel.game.hand import NO_CARD, Move
from pokermodel.strategies.bots.bayesian.network import (
    AFTER_CALL,
    AFTER_RAISE,
    CALLS,
    FOLDS,
    OPENING,
    RAISES,
    STREETS,
    TYPES,
    UNSEEN,
    ActionTable,
    Network,
    Tables,
    board_look,
    hand_type,
    infer_types,
)
from pokermodel.strategies.bots.hand_odds import board_on
from pokermodel.strategies.view import View

PRIOR_WEIGHT = 4.0


class Tally(Struct):
    """Counts of one agent's actions, by street and by the cue: our last action."""

    by_type: ActionTable
    # Over all types: how often it took each action, and how often the prior says that it would have.
    seen: Array[Array[Array[float]]] = array(STREETS, 3, 3)
    expected: Array[Array[Array[float]]] = array(STREETS, 3, 3)


class ActionTables(Struct):
    shown: Tally  # The hands that it showed.
    every: Tally  # All its hands. An action with unseen cards is shared among the types that it may hold.


class Reader(Struct):
    """Turns an agent's counts of actions into the chances of its action table."""

    prior_weight: float
    chances: Array[float] = array(TYPES)

    def look_up(self, tally: Tally, prior: ActionTable, street: int, cue: int, action: int) -> None:
        """Set `chances` to the chance of an action, for each type.

        The prior is tilted towards what the player does with all types, so rare ones are soon read too.
        """
        weight, seen, expected = self.prior_weight, tally.seen[street][cue], tally.expected[street][cue]
        folds = (seen[FOLDS] + weight) / (expected[FOLDS] + weight)
        calls = (seen[CALLS] + weight) / (expected[CALLS] + weight)
        raises = (seen[RAISES] + weight) / (expected[RAISES] + weight)
        tilt = (folds, calls, raises)[action]
        for kind in range(TYPES):
            start, counts = prior.cells[street][cue][kind], tally.by_type.cells[street][cue][kind]
            tilted = (
                start[action] * tilt / (start[FOLDS] * folds + start[CALLS] * calls + start[RAISES] * raises)
            )
            total = weight + counts[FOLDS] + counts[CALLS] + counts[RAISES]
            self.chances[kind] = (weight * tilted + counts[action]) / total


def action_of(kind: Kind) -> int:
    return FOLDS if kind == Kind.FOLD else RAISES if kind == Kind.RAISE else CALLS


def cue_of(view: View, index: int) -> int:
    """What a move came after on its street. Heads-up, that is the other player's last action."""
    moves, cue = view.moves, OPENING
    for earlier in range(index - 1, -1, -1):
        if moves[earlier].street != moves[index].street:
            break
        if moves[earlier].kind == Kind.RAISE:
            return AFTER_RAISE
        if moves[earlier].kind != Kind.FOLD:
            cue = AFTER_CALL
    return cue


def enter_actions(
    network: Network, view: View, seat: int, reader: Reader, tally: Tally, prior: ActionTable
) -> None:
    """Make a player's moves in this hand the network's evidence."""
    network.streets = view.street + 1
    for street in range(network.streets):
        for kind in range(TYPES):
            network.actions[street][kind] = 1.0
    for index in range(len(view.moves)):
        move = view.moves[index]
        if move.seat != seat:
            continue
        reader.look_up(tally, prior, move.street, cue_of(view, index), action_of(move.kind))
        fits, best = network.actions[move.street], 0.0
        for kind in range(TYPES):
            fits[kind] *= reader.chances[kind]
            best = max(best, fits[kind])
        for kind in range(TYPES):  # Only ratios matter, and a long raising war must not reach zero.
            fits[kind] /= best


def learn(
    habits: ActionTables, view: View, seat: int, network: Network, reader: Reader, tables: Tables
) -> None:
    """Count a player's moves once the hand is over, from what everyone at the table saw."""
    cards = view.players[seat].shown
    if cards[0] == NO_CARD:
        enter_actions(network, view, seat, reader, habits.every, tables.prior)
    for index in range(len(view.moves)):
        move = view.moves[index]
        if move.seat != seat:
            continue
        board, cue = board_on(view, move.street), cue_of(view, index)
        prior = tables.prior.cells[move.street][cue]
        if cards[0] == NO_CARD:
            infer_types(network, tables, move.street, UNSEEN, board_look(board))
            for kind in range(TYPES):
                _count(habits.every, move, cue, kind, network.current[kind], prior[kind], FOLDS)
        else:
            held = hand_type(board + card_mask(cards[0]) + card_mask(cards[1]))
            _count(habits.every, move, cue, held, 1.0, prior[held], FOLDS)
            _count(habits.shown, move, cue, held, 1.0, prior[held], CALLS)


def _count(
    tally: Tally, move: Move, cue: int, kind: int, share: float, prior: Array[float], least: int
) -> None:
    """`least` is the weakest action that this tally could ever see: no shown hand was folded."""
    action = action_of(move.kind)
    tally.by_type.cells[move.street][cue][kind][action] += share
    tally.seen[move.street][cue][action] += share
    possible = 1.0 if least == FOLDS else 1 - prior[FOLDS]
    for other in range(least, 3):
        tally.expected[move.street][cue][other] += share * prior[other] / possible
