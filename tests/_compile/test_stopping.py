"""Play can be stopped from another thread, even in a strategy that never returns."""

import threading

import pytest

from pokermodel import PokerModel, match, simulate
from pokermodel._compile import Stopped, stop_when
from pokermodel._compile.stopping import at_work
from pokermodel.strategies import Strategy, compilable, raise_to


class _Spins(Strategy):
    def act(self, view):
        bet = 0
        while bet < view.pot:
            bet *= 2
        return raise_to(bet)


def stopped_in(label, play):
    """Whether play in another thread ends with `Stopped`, when asked once this strategy is seen at work."""
    ended = threading.Event()

    def work():
        with pytest.raises(Stopped), stop_when(lambda: label in at_work()):
            play()
        ended.set()

    threading.Thread(target=work, daemon=True).start()
    return ended.wait(120)


@pytest.mark.parametrize("mark", [compilable, lambda kind: kind], ids=["compiled", "plain"])
@pytest.mark.parametrize("workers", [1, 2])
def test_a_strategy_that_never_returns_is_stopped(mark, workers):
    @mark
    class Spins(_Spins):
        pass

    assert stopped_in("spins", lambda: simulate(population="spins=4", runs=2, workers=workers))
    assert stopped_in("spins", lambda: match("spins", "rational", sessions=2, workers=workers))
    assert at_work() == ""


def test_one_long_round_is_stopped_and_other_play_is_not():
    model = PokerModel(population="utility(depth=4)=40000", game="no-limit", seed=1)
    before = simulate(rounds=50, seed=1)
    assert stopped_in("utility", model.step)
    assert not model._run.rows["last_round"].all()
    assert simulate(rounds=50, seed=1).equals(before)


def test_ctrl_c_names_the_strategy_in_a_notebook_too():
    class Interrupted(Strategy):
        def act(self, view):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match="At work: the strategy interrupted"):
        match(Interrupted, "rational")
