import pytest

from pokermodel.game.position import Position
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.solving.behaviour import Known, gains_by_hand
from pokermodel.solving.best_reply import best_reply
from pokermodel.solving.cfr import Solver
from pokermodel.solving.deals import deals_of


def solved(game, stack, iterations):
    rules = GAMES[game].rules(Stakes())
    solver = Solver(Position.start(rules, stack), deals_of(rules))
    solver.iterate(iterations)
    return solver


@pytest.mark.parametrize(("game", "stack", "value"), [("kuhn", 50, -1 / 18), ("push-fold", 20, 2 * 0.04537)])
def test_it_finds_the_values_of_the_linear_programs(game, stack, value):
    assert solved(game, stack, 2000).values() == pytest.approx([value, -value], abs=1e-4)


@pytest.mark.parametrize(("game", "stack"), [("leduc", 50), ("leduc", 6), ("preflop", 6)])
def test_its_own_measures_are_those_of_the_search(game, stack):
    solver = solved(game, stack, 15)
    policy = Known(solver.positions[0], solver.deals, solver.at)
    reply = best_reply(policy)
    assert solver.replies() == pytest.approx([reply.gain(0), reply.gain(1)])
    assert solver.values()[0] == pytest.approx(gains_by_hand(policy, policy, 0).sum())
