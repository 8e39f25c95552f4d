import pandas as pd
import pytest

from pokermodel.reports.tournament import _population


def test_the_population_runs_on_after_a_reckless_entry_has_died():
    names = ["best", "second", "reckless"]
    payoffs = pd.DataFrame([[0, 0.2, 5], [-0.2, 0, 5], [-5, -5, 0]], names, names)
    assert _population(payoffs, names).iloc[-1].tolist() == pytest.approx([1, 0, 0], abs=0.02)
