"""A hand's chance at the showdown against opponents whose cards are not random.

An opponent is summed up by its *lead*: the log-odds of its mean standing, where a standing is the share
of holdings that a hand beats. With a lead of L it counts as the best of exp(L) random hands, which has
just that mean. A lead of 0 is a random hand.
"""

import math

import numpy as np

from pokermodel._compile import Array, Struct, array, compiled
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import CLASS_SIZES, DECK_SIZE, card_mask, hand_class
from pokermodel.cards.evaluator import Category, category, evaluate
from pokermodel.cards.preflop import CLASS_RANKS, RANKED_CLASSES
from pokermodel.cards.strength import strength_counts
from pokermodel.game.deck import board_mask, board_size_on
from pokermodel.game.rules import Street
from pokermodel.strategies.view import View

_SIZES = np.array(CLASS_SIZES)[RANKED_CLASSES]
_PREFLOP_STANDINGS = (1 - (np.cumsum(_SIZES) - _SIZES / 2) / _SIZES.sum())[CLASS_RANKS - 1]
_PREFLOP_WEIGHT = 0.27  # A lead's worth in log-odds of equity, while the whole board is to come.
_LUCK_A_CARD = 0.08  # The chance that one more card turns a hand with no draw from behind to ahead.
_DRAWS_THAT_WIN = 0.85
_LEAST_STRENGTH = 0.001

_strength_counts = compiled(strength_counts)


def logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def board_on(view: View, street: int) -> int:
    """The board as it was on a street, as a set."""
    return board_mask(view._hand, board_size_on(street))


def visible_cards(view: View) -> int:
    """Its own cards and the board, as a set."""
    return card_mask(view.cards[0]) + card_mask(view.cards[1]) + board_on(view, view.street)


def standing(first: int, second: int, board: int) -> float:
    """The share of holdings that two cards beat: by equity on an empty board, and as they stand on others."""
    if board == 0:
        return float(_PREFLOP_STANDINGS[hand_class(first, second)])
    ahead, tied, behind = _strength_counts(card_mask(first) + card_mask(second), board)
    return (ahead + tied / 2) / (ahead + tied + behind)


@compiled
def count_outs(hole: int, board: int, street: int) -> int:
    """The cards that would lift a hand to a straight or better, and not the board alone."""
    outs = 0
    for card in range(-1, DECK_SIZE):  # The first pass tries the hand as it is.
        added = card_mask(card) if card >= 0 else 0
        if added & (hole + board) or category(evaluate(hole + board + added)) < Category.STRAIGHT:
            continue
        if card < 0:
            break
        if street == Street.FLOP or category(evaluate(board + added)) < Category.STRAIGHT:
            outs += 1
    return outs


class HandOdds(Struct):
    """What a player's own cards are worth on this street."""

    street: Street
    strength: Array[float] = array(MOST_SEATS)  # Against this many random hands, as `View.strength` has it.
    luck: float  # The chance that the cards to come change who is ahead.
    draw: float  # The chance of winning by a straight or flush that is still to come.

    def look(self, view: View) -> None:
        if self.strength[0] > 0 and self.street == view.street:
            return
        self.street, self.strength[0], board = view.street, 1.0, board_on(view, view.street)
        for opponents in range(1, view.opponents + 1):
            self.strength[opponents] = view.strength_against(opponents)
        to_come = Street.RIVER.value - view.street
        self.luck, self.draw = _LUCK_A_CARD * to_come, 0.0
        if board and to_come:
            outs = count_outs(card_mask(view.cards[0]) + card_mask(view.cards[1]), board, view.street)
            miss = 1 - outs / (DECK_SIZE - 2 - len(view.board))
            self.draw = _DRAWS_THAT_WIN * (1 - (miss * miss if to_come == 2 else miss))

    def chance(self, opponents: int, lead: float) -> float:
        """The chance of beating this many opponents, each with this lead."""
        if opponents == 0:
            return 1.0
        if self.street == Street.PREFLOP:
            equity = self.strength[opponents]
            return equity / (equity + (1 - equity) * math.exp(_PREFLOP_WEIGHT * lead))
        strength = max(self.strength[1], _LEAST_STRENGTH)
        ahead = math.exp(opponents * math.exp(lead) * math.log(strength))
        stays_ahead = 1 / (1 + opponents * self.luck * (1.5 - strength))
        made = ahead * stays_ahead + (1 - ahead) * self.luck / math.sqrt(opponents)
        return self.draw + (1 - self.draw) * made
