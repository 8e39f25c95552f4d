"""The action tables: what each opponent does with each type of hand, and how that is learned."""

from pokermodel._compile import Struct
from pokermodel.cards._cards import card_mask
from pokermodel.game._actions import Kind
from pokermodel.game._deck import board_mask, board_size_on
from pokermodel.game._hand import NO_CARD
from pokermodel.strategies._bayesian._hand_types import TYPES, board_look, hand_type
from pokermodel.strategies._bayesian._network import Network, infer_types
from pokermodel.strategies._bayesian._tables import (
    AFTER_CALL,
    AFTER_RAISE,
    CALLS,
    FOLDS,
    OPENING,
    RAISES,
    UNSEEN,
    ActionTable,
    Tables,
)
from pokermodel.strategies._view import View

PRIOR_WEIGHT = 4.0


class Habits(Struct):
    """Counts of one agent's actions."""

    shown: ActionTable  # From the hands that it showed.
    guessed: ActionTable  # From the others, each action shared among the types that it may have held.


class Reader(Struct):
    """How counts become chances."""

    prior_weight: float
    guess_weight: float

    def chance(
        self, habits: Habits, prior: ActionTable, street: int, cue: int, kind: int, action: int
    ) -> float:
        """The chance of an action by a player who holds this type, after our last action, the cue."""
        shown, guessed = habits.shown.cells[street][cue][kind], habits.guessed.cells[street][cue][kind]
        count = self.prior_weight * prior.cells[street][cue][kind][action] + shown[action]
        total = self.prior_weight + shown[FOLDS] + shown[CALLS] + shown[RAISES]
        guesses = guessed[FOLDS] + guessed[CALLS] + guessed[RAISES]
        return (count + self.guess_weight * guessed[action]) / (total + self.guess_weight * guesses)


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


def visible_board(view: View, street: int) -> int:
    return board_mask(view._hand, board_size_on(street))


def enter_actions(
    network: Network, view: View, seat: int, reader: Reader, habits: Habits, prior: ActionTable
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
        fits, cue, action = network.actions[move.street], cue_of(view, index), action_of(move.kind)
        best = 0.0
        for kind in range(TYPES):
            fits[kind] *= reader.chance(habits, prior, move.street, cue, kind, action)
            best = max(best, fits[kind])
        for kind in range(TYPES):  # Only ratios matter, and a long raising war must not reach zero.
            fits[kind] /= best


def learn(habits: Habits, view: View, seat: int, network: Network, reader: Reader, tables: Tables) -> None:
    """Count a player's moves once the hand is over, from what everyone at the table saw."""
    shown = view.players[seat].shown
    if shown[0] == NO_CARD:
        enter_actions(network, view, seat, reader, habits, tables.prior)
    for index in range(len(view.moves)):
        move = view.moves[index]
        if move.seat != seat:
            continue
        board, cue, action = visible_board(view, move.street), cue_of(view, index), action_of(move.kind)
        if shown[0] == NO_CARD:
            infer_types(network, tables, move.street, UNSEEN, board_look(board))
            for kind in range(TYPES):
                habits.guessed.cells[move.street][cue][kind][action] += network.current[kind]
        else:
            held = hand_type(board + card_mask(shown[0]) + card_mask(shown[1]))
            habits.shown.cells[move.street][cue][held][action] += 1
