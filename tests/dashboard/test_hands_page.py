"""The Hands page's calculator, without a browser."""

import pytest

from pokermodel.cards.cards import CLASS_NAMES
from pokermodel.dashboard.pages.hands.page import calculate, painted, range_at, seated


@pytest.mark.parametrize(
    ("line", "players", "answer"),
    [("AsKs vs QQ,KK,AA", 2, "34.6%"), ("AsKs,QQ,KK,AA", 4, "8.6%"), ("AsKs QQ", 2, "46.0%")],
)
def test_the_players_shown_are_those_dealt_in(line, players, answer):
    result = calculate(line, "", "", 2, lambda *_: None)
    assert result.players == seated(line, 2) == players
    assert abs(result.hands[0].equity - float(answer[:-1]) / 100) < (0.0005 if result.exact else 0.003)


@pytest.mark.parametrize(
    ("line", "player", "after"),
    [
        ("", 1, "AA,QQ vs random"),
        ("As Kd, JJ", 2, "As Kd vs AA,QQ"),
        ("72o", 3, "72o vs random vs AA,QQ"),
        ("JJ vs 22+, AK", 1, "AA,QQ vs 22+, AK"),
    ],
)
def test_painting_changes_one_player(line, player, after):
    assert painted(line, player, dict.fromkeys(CLASS_NAMES, 0) | {"AA": 1, "QQ": 1}) == after
    assert range_at(after, player).combos() == 12
