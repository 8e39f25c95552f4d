import pytest

from tests.studies.running import quick_claims


def verdict(claims, words):
    (claim,) = (claim for claim in claims if words in claim.text)
    return claim.verdict


def test_threshold_bots():
    claims = quick_claims("threshold-bots")
    assert len(claims) == 9
    assert verdict(claims, "come out level") != "fails"
    for words in ("beat three basic", "hands than medium(aversion=high)", "regression"):
        assert verdict(claims, words) == "holds"


def test_utility_agent():
    claims = quick_claims("utility-agent")
    for words in ("never folds", "raises a lot", "log-pot fails", "log-wealth meets", "beats utility"):
        assert verdict(claims, words) == "holds"


@pytest.mark.parametrize(("name", "count"), [("league", 2), ("ecology", 4)])
def test_the_leaders_are_named_beforehand(name, count):
    claims = quick_claims(name)
    assert len(claims) == count
    assert all(claim.ours and claim.text.startswith(("bayesian(", "utility(")) for claim in claims)
