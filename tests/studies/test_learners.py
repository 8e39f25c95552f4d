from tests.studies.running import quick_claims, verdicts


def test_its_claims_hold_in_kuhn_poker():
    assert verdicts(quick_claims("learners")) == ["holds"] * 3
