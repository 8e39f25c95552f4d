from tests.studies.running import quick_claims, verdicts


def test_rational_spreads_among_bluffers_from_three_hands_on():
    found = verdicts(quick_claims("skill-or-luck", (8, 30, 10)))
    assert found[2:6] == ["holds"] * 4
