"""Solves push-fold on a grid of stakes, so that compiled code can look its equilibrium up.

Only two ratios matter, both to what the big blind loses by folding: the stack, and what the small blind
loses by folding. The grid holds the usual blinds at every half big blind up to 50.
"""

import numpy as np

from pokermodel.cards.stored_tables import save_tables
from pokermodel.solving.push_fold import PushFoldStakes, equilibrium_chances

BLIND_STEPS = 8
EVEN_UP_TO = 50
EVEN_STEPS = 2 * (EVEN_UP_TO - 1)
DEEP_STEPS = 40  # Evenly spaced in 1 / stack, up to infinity.
CERTAIN = 32_000  # A chance of 1, as stored.
_ENDLESS = 10_000  # From about 1,000 big blinds, only aces play.


def regenerate() -> None:
    stacks = [1 + step / 2 for step in range(EVEN_STEPS)]
    stacks += [EVEN_UP_TO / (1 - step / DEEP_STEPS) for step in range(DEEP_STEPS)] + [_ENDLESS]
    chances = [
        [equilibrium_chances(PushFoldStakes(stack, step / BLIND_STEPS)) for stack in stacks]
        for step in range(BLIND_STEPS + 1)
    ]
    save_tables("push_fold", {"chances": np.rint(np.array(chances) * CERTAIN).astype(np.int16)})
