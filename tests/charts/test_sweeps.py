import pandas as pd

from pokermodel.charts.sweeps import sweep_leaders
from pokermodel.charts.theme import chart_spec
from pokermodel.experiments.sweeps.axes import Axis


def test_the_map_of_leaders_tells_a_clear_lead_from_a_close_one_and_a_tie():
    cells = [(0.2, 0.8, 0.1), (0.55, 0.45, 0.1), (0.5, 0.5, 0), (0.9, 0.1, None)]  # The last has one run.
    rows = [
        {"cell": cell, "ante": cell, "rake": 0, "strategy": name, "runs": 5, "share": mean}
        | ({} if margin is None else {"share_low": mean - margin, "share_high": mean + margin})
        for cell, (*means, margin) in enumerate(cells)
        for name, mean in zip(["rational", "bluffer"], means, strict=True)
    ]
    spec = chart_spec(
        sweep_leaders(pd.DataFrame(rows), Axis("ante", [0, 1, 2, 3]), Axis("rake", [0]), "share")
    )
    (drawn,) = spec["datasets"].values()
    assert [(row["strategy"], row["lead"] == "clear") for row in drawn] == [
        ("bluffer", True),
        ("rational", False),
        ("(a tie)", False),
        ("rational", False),
    ]
