from functools import reduce

import numpy as np
import pytest

from pokermodel import match
from pokermodel.analysis import solve
from pokermodel.analysis.heads_up import chart_at, exploitability
from pokermodel.cards.stored_tables import load_tables
from pokermodel.game.position import Position
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.solving import build, grids
from pokermodel.solving.behaviour import chances_at
from pokermodel.strategies import CALL, Strategy, raise_to, strategy_class
from pokermodel.strategies.probes.player import AskedPlayer, WarmUp
from pokermodel.strategies.probes.probe import Probe
from tests.positions import position


def probe_at(root):
    return Probe(AskedPlayer(strategy_class("equilibrium")(), root.hand, WarmUp()), root)


@pytest.mark.parametrize(("stack", "value"), [(10, None), (20, -0.071), (30, None), (50, -0.054)])
def test_no_raise_of_any_size_wins_much_in_preflop(stack, value):
    found = solve("preflop", stack_bb=stack)
    assert found.exact
    assert found.exploitability < 0.01
    assert value is None or found.value == pytest.approx(value, abs=0.003)


@pytest.mark.parametrize(
    "stakes",
    [
        {"stack_bb": 17.5},
        {"stack_bb": 9, "small_blind": 1, "big_blind": 3},
        {"stack_bb": 12, "ante": 1},
        {"stack_bb": 7, "small_blind": 2},
        {"stack_bb": 1},
    ],
)
def test_other_stakes_mix_the_nearest_solutions(stakes):
    assert exploitability("equilibrium", **stakes).exploitability < 0.03


@pytest.mark.parametrize("steps", [[], [CALL], [7], [CALL, 5], [3, 9, 21]])
def test_the_bot_plays_the_chances_that_are_measured(steps):
    root = Position.start(GAMES["preflop"].rules(Stakes()), 26)
    probe = probe_at(root)
    asked = chances_at(probe, reduce(type(root).after, steps, root))
    chart = chart_at("equilibrium", steps, stack_bb=13)
    assert asked.keys() == chart.chances.keys() != set()
    for action, chances in asked.items():
        wanted = {name: chance * chart.reach[name] for name, chance in chart.chances[action].items()}
        assert probe.deals.class_means(chances) == pytest.approx(wanted, abs=1e-9)


def test_it_goes_by_the_shorter_stack():
    def chances(stacks, raised):
        strategy, view = strategy_class("equilibrium")(), position("Kd8c", [raised], stacks=stacks)
        strategy.weights = [0.0] * 5
        strategy.prepare(view.rules)
        return [chance for _, chance in strategy.mix(view)]

    assert chances((20, 500), 300) == chances((500, 20), 20) == chances((20, 20), 20) != chances((90, 90), 20)


@pytest.mark.parametrize("stack", [2, 4, 9, 13, 50])
def test_it_cannot_be_beaten_in_leduc(stack):
    assert solve("leduc", stack_bb=stack, strategy="equilibrium").exploitability < 1e-4


def test_open_spiel_agrees_on_its_leduc_play():
    pyspiel = pytest.importorskip("pyspiel")
    root = Position.start(GAMES["leduc"].rules(Stakes()), 50)
    game, probe, table = pyspiel.load_game("leduc_poker"), probe_at(root), {}

    def visit(state, here):
        if state.is_terminal() or state.is_chance_node():
            for card in state.legal_actions():
                visit(state.child(card), here.after(card) if len(state.history()) > 1 else here)
            return
        ours = {theirs: here.nearest(theirs - 1) for theirs in state.legal_actions()}
        if state.information_state_string() not in table:
            taken, card = chances_at(probe, here), state.history()[state.current_player()]
            weights = (
                np.array([taken[action][card] if action in taken else 0 for action in ours.values()]) + 1e-15
            )
            table[state.information_state_string()] = list(zip(ours, weights / weights.sum(), strict=True))
        for theirs, action in ours.items():
            visit(state.child(theirs), here.after(action))

    visit(game.new_initial_state(), root)
    ours = solve("leduc", strategy="equilibrium").exploitability
    assert pyspiel.exploitability(game, table) == pytest.approx(ours, abs=1e-9)


def test_a_stored_solution_can_be_made_again():
    usual, stack = grids.PREFLOP_BLINDS.index(0.5), 3
    made = build.preflop_solution(0.5, grids.PREFLOP_STACKS[stack])
    assert np.abs(made.astype(int) - load_tables(f"preflop_{usual}")["chances"][stack]).mean() < 0.01


def test_it_beats_odd_sizes_at_a_real_table():
    class _Nudger(Strategy):
        def act(self, view):
            return raise_to(view.min_raise + 7)

    result = match("equilibrium", _Nudger, small_blind=5, big_blind=10, hands=4000, seed=1).players.iloc[0]
    assert result["bb_per_hand"] > 2 * result["stderr"]
