from tests.studies.running import quick_claims


def test_the_thesis_s_answers_hold_and_hodges_lehmann_survives():
    claims = quick_claims("criteria")
    assert [claim.verdict.value for claim in claims[:16]] == ["holds"] * 16
    survival = [claim for claim in claims if claim.text.endswith("no learning")]
    assert [claim.result.value > 0 for claim in survival] == [True] * 3
