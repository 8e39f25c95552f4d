from pokermodel.charts.matches import styles_chart
from pokermodel.experiments import player_stats
from pokermodel.experiments.player_stats import PlayerStats


def test_players_are_drawn_among_bots_that_play_as_described(monkeypatch):
    monkeypatch.setattr(player_stats, "BOTS", ("always-call", "bluffer"))
    monkeypatch.setattr(player_stats, "HANDS", 30)
    bots = player_stats.bot_stats("limit", 3, lambda done, total: None)
    players = [PlayerStats(name, hands=10, entered=3, bets=1, calls=1) for name in "abc"]
    rows = styles_chart([*players, PlayerStats("folder", hands=1)], bots).to_dict()["datasets"]
    caller, bluffer, *drawn = next(iter(rows.values()))
    assert (caller["hands"], caller["aggression"], caller["vpip"] > 0.6) == (30, 0, True)
    assert (bluffer["name"], bluffer["aggression"] > 0.5) == ("bluffer", True)
    assert [(row["vpip"], row["label"], row["flip"]) for row in drawn] == [
        (0.3, "a", False),
        (0.3, "b", True),
        (0.3, "", False),
    ]
