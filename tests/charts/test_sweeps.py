import re

import pandas as pd
import vl_convert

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


def test_a_figure_fits_its_cell_on_a_phone():
    across, up = Axis("ante", [*range(8)]), Axis("learning", ["q-learning(rate=0.5, temperature=2)"])
    shares = {"runs": 4, "share": 1, "share_low": 1, "share_high": 1, "strategy": "rational"}
    rows = [{"cell": at, "ante": at, "learning": up.values[0], **shares} for at in across.values]
    phone = {"width": 330, "autosize": {"type": "fit-x", "contains": "padding"}}
    phone["config"] = {"legend": {"orient": "bottom", "direction": "vertical"}}
    svg = vl_convert.vegalite_to_svg(
        chart_spec(sweep_leaders(pd.DataFrame(rows), across, up, "share")) | phone
    )
    figures = re.findall(r'translate\(([\d.]+),[^>]*font-size="([\d.]+)px"[^>]*>100%<', svg)
    (first, size), (second, _) = (map(float, figure) for figure in figures[:2])
    assert 7 < size < (second - first) / 2.6  # "100%" is 2.6 ems wide.
