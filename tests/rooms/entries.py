"""Entries such as students hand in."""

import random

import numpy as np

from pokermodel.cards.preflop import RANKED_CLASSES


def entry(raises, calls=0, steals=0, size=1.0, bluff=0.0):
    """The best `raises` classes raise, the next `calls` call, and the next `steals` steal."""
    chart = np.zeros(169, int)
    chart[RANKED_CLASSES] = ([3] * raises + [2] * calls + [1] * steals + [0] * 169)[:169]
    return {"chart": "".join(map(str, chart)), "size": size, "bluff": bluff}


def random_entry(seed):
    draw = random.Random(seed)
    counts = (draw.randrange(5, 60) for _ in range(3))
    return entry(*counts, size=draw.choice([0.25, 0.5, 1, 2, 3, 1000]), bluff=draw.randrange(40) / 100)
