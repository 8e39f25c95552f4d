"""`mesa.batch_run` with one seed for each run, on Mesa 3.3 and on later versions alike."""

import inspect
from collections.abc import Iterable
from typing import Any

import mesa
import pandas as pd

from pokermodel import PokerModel


class FixedLengthModel(PokerModel):
    """Leaves the stopping to `batch_run`, which in Mesa 3.3 loses the last row of a model that stops itself.

    A run with one agent left then keeps its last values, as an average over runs needs.
    """

    def step(self) -> None:
        super().step()
        self.running = True


def batch_run(
    parameters: dict[str, Any], seeds: Iterable[int], rounds: int, processes: int = 1
) -> pd.DataFrame:
    """A row for each combination of `parameters`, seed and `Step`, from 0 to `rounds`.

    Give a population as text, because `batch_run` would sweep a dict over its keys.
    """
    if "rng" in inspect.signature(mesa.batch_run).parameters:
        # Later versions hand out the seeds themselves, and overwrite any among the parameters.
        seeding = {"parameters": parameters, "rng": list(seeds)}
    else:
        # In 3.3, `iterations` would repeat one seed, so the seeds are swept like any parameter.
        seeding = {"parameters": {**parameters, "rng": list(seeds)}}
    rows = mesa.batch_run(
        FixedLengthModel,
        **seeding,
        max_steps=rounds,
        data_collection_period=1,  # Later versions lose the last row if the period does not divide the steps.
        number_processes=processes,
        display_progress=False,
    )
    return pd.DataFrame(rows)
