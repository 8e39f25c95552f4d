"""A chart that is saved from Python says how it was made."""

import json

import pandas as pd

from pokermodel import Scenario, __version__, simulate
from pokermodel.charts import run_chart, save_chart


def record_beside(chart, folder):
    save_chart(chart, folder / "a.svg")
    return json.loads((folder / "a.svg.json").read_text(encoding="utf-8"))


def test_the_record_beside_a_chart_repeats_its_runs(tmp_path):
    frame = simulate(runs=2, rounds=6, every=3, rake=0.1)
    frame.to_parquet(tmp_path / "a.parquet")
    record = record_beside(run_chart(pd.read_parquet(tmp_path / "a.parquet")), tmp_path)
    assert record["versions"]["pokermodel"] == __version__
    assert simulate(Scenario(**record["scenario"]), record["runs"], every=record["every"]).equals(frame)


def test_charts_side_by_side_keep_a_record_each(tmp_path):
    left, right = (run_chart(simulate(rounds=2, seed=seed), measures="share") for seed in (1, 2))
    parts = record_beside(left | right, tmp_path)["parts"]
    assert [part["scenario"]["seed"] for part in parts] == [1, 2]
