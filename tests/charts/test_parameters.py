"""Charts of evolving parameters from a table of results."""

import numpy as np
import pandas as pd

from pokermodel.charts import run_chart
from pokermodel.charts.runs import summarise


def test_a_parameter_is_averaged_over_the_runs_in_which_its_strategy_lives():
    own = pd.DataFrame({"run": [0, 0, 1, 1], "round": [0, 1] * 2, "mean_push": [0.25, np.nan, 0.75, 1]})
    frame = pd.concat([own.assign(strategy="threshold"), own.assign(strategy="rational", mean_push=np.nan)])
    assert summarise(frame, "mean_push")[["strategy", "value"]].to_numpy().tolist() == [
        ["threshold", 0.5],
        ["threshold", 1],
    ]
    assert run_chart(frame, measures="mean_push", band="mean").to_dict()["title"]["text"] == "Mean of push"
