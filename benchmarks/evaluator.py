"""Evaluating seven-card hands, beside eval7 and phevaluator, each given cards in its own form."""

import eval7
import numpy as np
from phevaluator import evaluate_cards

from benchmarks.helpers.timing import Line, against, rates
from pokermodel.cards import card_text, evaluate_hands

_HANDS = 1_000_000
_PEERS_HANDS = 100_000


def measure() -> list[Line]:
    decks = np.tile(np.arange(52, dtype=np.uint8), (_HANDS, 1))
    hands = np.random.default_rng(0).permuted(decks, axis=1)[:, :7].copy()
    wide = hands.astype(np.int64)
    numbers = hands[:_PEERS_HANDS].tolist()
    deck = [eval7.Card(card_text(card)) for card in range(52)]
    objects = [[deck[card] for card in hand] for hand in numbers]
    ours = {
        "`evaluate_hands`, 8-bit cards": lambda: sum(len(evaluate_hands(hands)) for _ in range(10)),
        "`evaluate_hands`, 64-bit cards": lambda: sum(len(evaluate_hands(wide)) for _ in range(10)),
    }
    peers = {
        "eval7": lambda: len(list(map(eval7.evaluate, objects))),
        "phevaluator": lambda: len([evaluate_cards(*hand) for hand in numbers]),
    }
    measured = rates(ours | peers)
    return [against(measured, name, "eval7", "hands/s", "50×" if name in ours else "") for name in measured]
