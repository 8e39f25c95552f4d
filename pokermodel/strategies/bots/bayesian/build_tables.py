"""Counts what the network's card tables are made from, by dealing heads-up hands to the river."""

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import compiled
from pokermodel.cards.boards import draw_card
from pokermodel.cards.cards import card_count
from pokermodel.cards.evaluator import evaluate
from pokermodel.cards.stored_tables import save_tables
from pokermodel.game.deck import board_size_on
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.bayesian.hand_types import LOOKS, TYPES, board_look, hand_type

DEALS = 20_000_000
STREETS = len(Street)
LOSE, DRAW, WIN = range(3)
Counts = NDArray[np.int32]


def _filled(cards: int, size: int, others: int, random: np.random.Generator) -> int:
    while card_count(cards) < size:
        cards += draw_card(cards + others, random)
    return cards


@compiled
def count_deals(deals: int, random: np.random.Generator) -> tuple[Counts, Counts, Counts]:
    """Three tables of counts, each first by street and by our current type.

    They go on by our final type, theirs and the outcome; by their final and current types; and by their
    current type and the board's look.
    """
    finals = np.zeros((STREETS, TYPES, TYPES, TYPES, 3), np.int32)
    currents = np.zeros((STREETS, TYPES, TYPES, TYPES), np.int32)
    looks = np.zeros((STREETS, TYPES, TYPES, LOOKS), np.int32)
    boards = np.zeros(STREETS, np.int64)
    for _ in range(deals):
        ours = _filled(0, 2, 0, random)
        theirs = _filled(0, 2, ours, random)
        for street in range(1, STREETS):
            boards[street] = _filled(boards[street - 1], board_size_on(street), ours + theirs, random)
        outcome = DRAW + np.sign(evaluate(ours + boards[-1]) - evaluate(theirs + boards[-1]))
        our_final, their_final = hand_type(ours + boards[-1]), hand_type(theirs + boards[-1])
        for street in range(STREETS):
            board = boards[street]
            our_current, their_current = hand_type(ours + board), hand_type(theirs + board)
            finals[street, our_current, our_final, their_final, outcome] += 1
            currents[street, our_current, their_final, their_current] += 1
            looks[street, our_current, their_current, board_look(board)] += 1
    return finals, currents, looks


def regenerate() -> None:
    finals, currents, looks = count_deals(DEALS, np.random.default_rng(0))
    save_tables("bayesian", {"finals": finals, "currents": currents, "looks": looks})
