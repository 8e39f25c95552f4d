"""Evaluating seven-card hands, beside eval7 and phevaluator, each given cards in its own form."""

import eval7
import numpy as np
from phevaluator import evaluate_cards

from benchmarks.helpers.timing import Line, Stint, against, rates
from pokermodel.cards import card_text, evaluate_hands

_HANDS = 1_000_000
_PEERS_HANDS = 100_000


def _evaluating(hands: np.ndarray) -> Stint:
    return lambda: sum(len(evaluate_hands(hands)) for _ in range(10))


def measure() -> list[Line]:
    decks = np.tile(np.arange(52, dtype=np.uint8), (_HANDS, 1))
    hands = np.random.default_rng(0).permuted(decks, axis=1)[:, :7].copy()
    numbers = hands[:_PEERS_HANDS].tolist()
    deck = [eval7.Card(card_text(card)) for card in range(52)]
    objects = [[deck[card] for card in hand] for hand in numbers]
    ours = {"8-bit cards": _evaluating(hands), "64-bit cards": _evaluating(hands.astype(np.int64))}
    peers = {
        "eval7": lambda: len(list(map(eval7.evaluate, objects))),
        "phevaluator": lambda: len([evaluate_cards(*hand) for hand in numbers]),
    }
    measured = rates(ours | peers)
    return [against(measured, name, "eval7", "hands/s") for name in measured]
