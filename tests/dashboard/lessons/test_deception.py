"""The claims of the lesson on bluffing and sandbagging, on a seed that it does not use."""

from pytest import approx

from pokermodel import league, match
from pokermodel.dashboard.pages.lessons.texts import DECEIVERS

HONEST, FIXED, CALCULATING = "honest", "fixed rules", "calculating"
TERMS = {"game": "limit", "hands": 10_000, "seed": 2024, "workers": 1}


def test_fixed_rules_come_last_and_calculation_first():
    result = league(*DECEIVERS, **TERMS)
    assert list(result.players.index) == [CALCULATING, HONEST, FIXED]
    assert result.payoffs.loc[FIXED, HONEST] == approx(-0.3, abs=0.08)
    assert result.payoffs.loc[CALCULATING, HONEST] == approx(0.3, abs=0.08)


def test_each_fixed_rule_loses_on_its_own():
    for rule in ("bayesian(bluffing=revised)", "bayesian(bluffing=off, sandbagging=true)"):
        assert match(rule, DECEIVERS[0], **TERMS).players["high"].iloc[0] < 0
