from tests.studies.running import quick_claims, verdicts


def test_the_thesis_s_answers_hold_and_hodges_lehmann_survives():
    claims = quick_claims("criteria", (12, 300))
    found = verdicts(claims)
    assert found[:20] == ["holds"] * 19 + ["fails"]  # The last of the thesis's guesses is wrong.
    assert found[20:26] == ["holds"] * 6
    assert [claim.result.value > 0 for claim in claims[26:]] == [True] * 3  # Imitation needs more runs.
