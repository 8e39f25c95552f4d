import numpy as np
import pytest

from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.game.actions import CALL
from pokermodel.game.position import Position
from pokermodel.game.rules import GAMES, Sizing, Stakes, _holdem
from pokermodel.solving.abstraction import line_of
from pokermodel.solving.behaviour import Known
from pokermodel.solving.best_reply import best_reply
from pokermodel.solving.deals import class_deals
from pokermodel.solving.mccfr import train
from pokermodel.solving.policy import steps_at
from pokermodel.solving.summaries import sized

ONE_STREET = _holdem("one-street", "Limit hold'em that ends before the flop.", Sizing.FIXED, streets=1)


def exact_exploitability(policy):
    def chances(position):
        steps = steps_at(policy.links, policy.roots[line_of(position.hand, 0.0)])
        return {
            position.nearest(sized(step, position.hand)): policy.chances[row, :CLASS_COUNT] / 255
            for step, row in steps
        }

    root = Position.start(ONE_STREET.rules(), 100)
    return best_reply(Known(root, class_deals(), chances)).exploitability / 2


def test_it_closes_in_on_the_equilibrium_of_a_game_that_has_an_exact_reply():
    early, late = (exact_exploitability(train(ONE_STREET, deals, workers=1)) for deals in (50, 10_000))
    assert early > 0.1
    assert late < 0.01


@pytest.mark.parametrize(
    ("raised_to", "low", "high"), [(400, 0.35, 0.75), (700, 0.75, 1.6), (3000, 1.6, 24.5)]
)
def test_a_raise_is_read_as_its_neighbours_by_the_pseudo_harmonic_rule(raised_to, low, high):
    hand = Position.start(GAMES["no-limit"].rules(Stakes(100, 200)), 10_000).after(raised_to).hand
    lines = np.array([line_of(hand, draw) for draw in (np.arange(1000) + 0.5) / 1000])
    size = (raised_to - 200) / 400
    assert lines.max() - lines.min() == 1
    expected = (high - size) * (1 + low) / ((high - low) * (1 + size))
    assert (lines == lines.min()).mean() == pytest.approx(expected, abs=0.001)


def test_all_in_and_a_call_are_each_read_in_one_way():
    start = Position.start(GAMES["no-limit"].rules(), 100)
    for step in (100, CALL):
        assert len({line_of(start.after(step).hand, draw) for draw in (0.0, 0.5, 0.999)}) == 1
