import pytest

from pokermodel._compile import Stopped
from pokermodel.cards.equity_calculator import equity


@pytest.mark.parametrize("players", [3, 9], ids=["counted", "sampled"])
def test_an_equity_can_be_stopped_part_way(players):
    def progress(done, total):
        if 0 < done < total:
            raise Stopped

    with pytest.raises(Stopped):
        equity("AsKs", "QhQd", "7c6c", players=players, samples=100_000, seed=1, progress=progress)
