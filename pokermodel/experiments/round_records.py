"""The hands of a population's round, as hand records."""

import numpy as np

from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number
from pokermodel.game.records import HandRecord
from pokermodel.population.model import PokerModel
from pokermodel.population.replay import Replay


def round_records(model: PokerModel, round: int | None = None) -> list[HandRecord]:
    """Every hand of a round that a model has played: by default, its last. They come table by table.

    Nothing was stored, so the run is played again from its seed.

    >>> model = PokerModel(population={"rational": 3, "bluffer": 3}, seed=1)
    >>> model.step()
    >>> len(round_records(model))
    3
    """
    if not model.round:
        raise InputError("The model has played no round yet. Call its step() first.")
    round = parse_number(model.round if round is None else round, "round", minimum=1, maximum=model.round)
    replay = Replay(model._run)
    hands = replay.hands(round)
    again, live = replay.go_to(model.round).rows, model._run.rows
    if not all(np.array_equal(again[column], live[column]) for column in ("stack", "alive")):
        raise InputError(
            "This run does not repeat from its seed, so its hands cannot be dealt again. "
            "Its agents were changed from outside, or a strategy has a global or an unseeded generator."
        )
    return hands
