"""Places and pairings: against duplicate matches, a closed form, and the luck of many seeds."""

import math

import pytest

from pokermodel import match
from pokermodel.rooms.playing import rank, strategy_text
from pokermodel.rooms.records import Contestant, RoomTerms, StudentEntry
from tests.rooms.entries import entry


def ranked(entries, seed=1, **terms):
    players = [Contestant(student=at, entry=StudentEntry(**each)) for at, each in enumerate(entries, 1)]
    players += [Contestant(bot=bot) for bot in terms.get("bots", ())]
    rank(RoomTerms(**terms), players, seed, math.inf, lambda _: None)
    return players


def test_exact_and_played_pairings_agree_with_matches(monkeypatch):
    monkeypatch.setattr("pokermodel.rooms.playing.MOST_HANDS", 500_000)
    entries = [entry(30, 40, bluff=0.2), entry(169, size=1000), entry(0)]
    sound, _, folder, _ = players = ranked(
        entries, bots=["one-choice-random"], learning="imitation", rounds=7
    )
    own, *others = (player.bot or strategy_text(player.entry) for player in players)
    played = [match(own, other, hands=400_000, buy_in_bb=20, seed=1).players.iloc[0] for other in others]
    assert {rival.player: rival.margin > 0 for rival in sound.prey} == {1: False, 2: False, 3: True}
    for rival in sound.prey:
        check = played[rival.player - 1]
        assert rival.rate == pytest.approx(check["bb_per_hand"], abs=2 * rival.margin + 4 * check["stderr"])
    assert sound.average.rate == pytest.approx(sum(rival.rate for rival in sound.prey) / 4)
    assert next(rival.rate for rival in folder.predators if rival.player == 1) == pytest.approx(-0.75)


@pytest.mark.parametrize("terms", [{}, {"seats": 6}, {"game": "limit"}])
def test_identical_entries_get_one_place_and_the_same_advice(terms):
    one, folder, twin = ranked([entry(40, 40), entry(0), entry(40, 40)], **terms)
    assert one.average == twin.average and one.average.too_close == 1
    assert (one.prey, one.predators) == (twin.prey, []) and [rival.player for rival in one.prey] == [1]
    assert [player.average.place for player in (one, folder, twin)] == [1, 3, 1]
    assert 2 * one.average.rate == pytest.approx(-folder.average.rate)


@pytest.mark.parametrize("terms", [{"seats": 3}, {"bots": ["always-raise"]}])
def test_luck_seldom_parts_equals_and_never_lets_a_loser_lead(terms):
    """Both of the first two sizes are all-in, so they play alike without being identical."""
    entries = [entry(30, size=500), entry(30, size=1000), entry(20, 20), entry(0)]
    runs = [ranked(entries, seed, **terms)[:4] for seed in range(20)]
    assert sum(one.average.place != other.average.place for one, other, *_ in runs) <= 1
    assert all(loser.average.place > 1 for *_, loser in runs)
