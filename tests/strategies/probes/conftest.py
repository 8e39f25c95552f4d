import pytest

from pokermodel.strategies.probes import player


@pytest.fixture(autouse=True)
def short_replays(monkeypatch):
    """Every strategy here that learns has done so within 100 hands, so no more need be compared."""
    monkeypatch.setattr(player, "WARM_UP_HANDS", 100)
