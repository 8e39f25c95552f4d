import numpy as np
import pytest

from pokermodel.studies.bayesian_player import _SOURCE_RATES, _summary
from tests.studies.running import quick_claims, verdicts


def test_the_claims_hold():
    assert verdicts(quick_claims("bayesian-player", (8, 400))) == ["holds"] * 6


def test_the_sources_sessions_give_its_own_totals():
    assert np.mean(_SOURCE_RATES, axis=1) == pytest.approx([-0.126675, -0.20455])
    assert _summary(_SOURCE_RATES[0], 481.25, 579.5)[:4] == ["7", "-0.13", "0.24", "-2.37"]
    assert _summary(_SOURCE_RATES[1], 476, 577.85)[:3] == ["5", "-0.20", "0.32"]
