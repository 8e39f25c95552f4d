from pokermodel.studies import league
from pokermodel.studies.methods import QUICK_FIELD
from tests.studies.running import quick_claims, verdicts


def verdict(claims, words):
    (claim,) = (claim for claim in claims if words in claim.text)
    return claim.verdict


def test_threshold_bots():
    found = verdicts(quick_claims("threshold-bots", (100, 12)))
    del found[5]  # Whether chips follow hands won, which takes a thousand runs to decide.
    assert found == ["holds"] * 8


def test_utility_agent():
    claims = quick_claims("utility-agent")
    for words in ("never folds", "raises a lot", "log-pot fails", "log-wealth meets", "beats utility"):
        assert verdict(claims, words) == "holds"


def test_the_named_champions_win_their_leagues():
    assert verdicts(quick_claims("league", (QUICK_FIELD, 10_000, 1))) == ["holds"] * 2


def test_the_blueprint_wins_every_match_of_a_small_league(monkeypatch):
    monkeypatch.setattr(league, "_CHAMPIONS", dict.fromkeys(("limit", "no-limit"), "medium"))
    claims = quick_claims("league", (("medium", "basic", "blueprint"), 4_000, 1))
    assert verdicts(claim for claim in claims if "every match" in claim.text) == ["holds"] * 2


def test_a_wrong_champion_fails(monkeypatch):
    monkeypatch.setattr(league, "_CHAMPIONS", {"limit": "basic"})
    assert verdicts(quick_claims("league")) == ["fails"]


def test_the_named_strategies_end_richest():
    assert verdicts(quick_claims("ecology", (QUICK_FIELD, 12, 1_000))) == ["holds"] * 4
