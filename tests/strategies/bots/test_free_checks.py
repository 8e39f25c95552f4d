import pytest

from pokermodel import match
from pokermodel.game.actions import Kind


def free_turns(bot):
    hands = match(bot, "medium", "wheel-spin-random", game="limit", hands=300, seed=1).records()
    return [
        decision
        for hand in hands
        for decision in hand.decisions
        if hand.players[decision.seat].agent == 0 and decision.call == 0
    ]


@pytest.mark.parametrize(
    "bot", ["basic(", "medium(", "advanced(", "wheel-spin-random(", "utility(learn=true, "]
)
def test_a_bot_says_why_it_folds_a_free_check_and_can_check_instead(bot):
    as_published = free_turns(f"{bot}check_when_free=false)")
    assert any(turn.kind == Kind.FOLD for turn in as_published)
    for turn in as_published:
        assert ("check_when_free" in turn.explanation.text) == (turn.kind == Kind.FOLD)
    checking = free_turns(f"{bot}check_when_free=true)")
    assert not any(turn.kind == Kind.FOLD for turn in checking)
    assert {turn.kind for turn in checking if "check is free" in turn.explanation.text} == {Kind.CHECK}
