"""A strategy is measured rightly, or refused with the reason."""

import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel import InputError, PokerAgent, match
from pokermodel.analysis import kuhn_exploitability, kuhn_payoff, solve, solve_push_fold
from pokermodel.analysis.heads_up import chart_at, exploitability
from pokermodel.game.position import Position
from pokermodel.game.rules import GAMES
from pokermodel.solving.behaviour import Known
from pokermodel.solving.best_reply import best_reply
from pokermodel.solving.deals import class_deals
from pokermodel.strategies import CALL, FOLD, Array, Strategy, array, raise_to, scratch
from pokermodel.strategies.probes.draws import DrawTree
from pokermodel.strategies.strategy import DEFINED


@pytest.fixture(autouse=True)
def forget_strategies():
    before = set(DEFINED)
    yield
    for name in set(DEFINED) - before:
        del DEFINED[name]


def player(rule, **members):
    return type("_Own", (Strategy,), {"games": "any", "act": rule, "__module__": __name__, **members})


def test_an_agent_is_refused():
    class Tilts(PokerAgent):
        games = ("kuhn",)

        def act(self, view):
            return CALL

    with pytest.raises(InputError, match="only in a population"):
        kuhn_exploitability(Tilts)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (lambda view: view.stack < 1000, "looks at the stacks"),
        (lambda view: view.players[1 - view.seat].stack > view.stack + 5, "looks at the stacks"),
        (lambda view: view.bankroll > 5000, "looks at the stacks"),
    ],
)
def test_kuhn_play_that_depends_on_chips_is_refused(rule, reason):
    with pytest.raises(InputError, match=reason):
        kuhn_payoff(player(lambda self, view: raise_to(1) if rule(view) else FOLD), "always-call")


def test_a_stack_that_changes_nothing_may_be_read():
    assert kuhn_exploitability(player(lambda self, view: raise_to(view.stack))) == F(1, 3)


def test_a_view_reads_as_the_same_text_as_at_the_table():
    by_text = player(lambda self, view: FOLD if "RAISE" in str(view) and "J" in str(view.cards) else CALL)
    by_numbers = player(lambda self, view: FOLD if view.raises and view.cards[0] == 0 else CALL)
    assert kuhn_exploitability(by_text) == kuhn_exploitability(by_numbers) != F(1, 3)


@pytest.mark.parametrize(
    ("rule", "chance"),
    [(lambda u: math.modf(u * 64)[0] > 0.7, 0.3), (lambda u: math.fabs(u - 0.515) < 0.003, 0.006)],
)
def test_a_draw_that_bisection_cannot_pin_down_is_sampled(rule, chance):
    play = solve_push_fold(strategy=player(lambda self, view: CALL if rule(view.random()) else FOLD))
    assert not play.exact
    assert play.push_share == pytest.approx(chance, rel=0.05)


def test_a_push_fold_reply_is_scored_on_other_samples():
    def always(action):
        start = Position.start(GAMES["push-fold"].rules(), 20)
        return Known(start, class_deals(), lambda position: {position.nearest(action): np.ones(169)})

    # The reply to a folder pushes everything, which wins nothing from one who calls with everything.
    sampled = always(FOLD)
    sampled.exact, sampled.resampled = False, lambda: always(CALL)
    assert best_reply(sampled).gain(1) == pytest.approx(0, abs=1e-6)
    assert best_reply(always(FOLD)).gain(1) == pytest.approx(2)


def test_both_orders_of_the_cards_count():
    play = solve_push_fold(strategy=player(lambda self, view: CALL if view.cards[0] // 4 == 12 else FOLD))
    assert (play.push["AA"], play.push["AKs"], play.push["KK"]) == (1, 0.5, 0)


def raises_once(self, view):
    self.turns[0] += 1
    return raise_to(view.min_raise) if self.turns[0] == 1 and view.equity > 0.5 else CALL


@pytest.mark.parametrize(
    "rule",
    [
        lambda self, view: raise_to(view.min_raise) if len(view.moves) < 2 and view.equity > 0.5 else CALL,
        raises_once,
    ],
    ids=["by the moves", "by a note"],
)
def test_what_happened_earlier_in_the_hand_is_followed(rule):
    """Its first turn is also the one at which it has put in no more than its blind."""
    members = {"__annotations__": {"turns": Array[int]}, "turns": scratch(array(1))}
    by_bets = player(
        lambda self, view: (
            raise_to(view.min_raise) if view.bet == 2 - view.seat and view.equity > 0.5 else CALL
        )
    )
    found, wanted = (exploitability(each, stack_bb=4) for each in (player(rule, **members), by_bets))
    assert found.exact
    assert found.exploitability == pytest.approx(wanted.exploitability, abs=1e-12)


def test_a_draw_at_the_deal_is_carried_to_later_turns():
    def deal(self, view):
        self.nerve = view.random()

    def act(self, view):
        if view.raises == 1:
            return raise_to(4) if self.nerve > 0.5 else FOLD
        return CALL if self.nerve > 0.9 else FOLD

    chart = chart_at(player(act, deal=deal), [4, 10])
    assert (chart.reach["72o"], chart.chances[CALL]["72o"]) == pytest.approx((0.5, 0.2))


def test_a_reply_that_is_fitted_to_samples_is_scored_on_others():
    def coin(total):
        return player(lambda self, view: CALL if view.rank and total(view) else FOLD)

    sampled = exploitability(coin(lambda view: view.random() + view.random() < 1), stack_bb=2)
    exact = exploitability(coin(lambda view: view.random() < 0.5), stack_bb=2)
    assert (sampled.exact, exact.exact) == (False, True)
    assert sampled.exploitability == pytest.approx(exact.exploitability, abs=0.01)


def test_a_quick_lower_bound_is_marked_and_can_be_won():
    bound = exploitability("wheel-spin-random", quick=True)
    assert not bound.exact
    assert 7 < bound.exploitability < 8.14775


def test_a_strategy_that_reads_its_suits_loses_what_was_computed():
    hearts = player(lambda self, view: raise_to(6) if view.cards[0] % 4 == 2 and view.rank < 60 else FOLD)
    found = solve("preflop", stack_bb=3, strategy=hearts)
    won = match("best-reply(to=own)", hearts, buy_in_bb=3, hands=20_000, seed=1).players.iloc[0]
    assert found.exact
    assert won["bb_per_hand"] == pytest.approx(found.exploitability, abs=3 * won["stderr"])


@given(st.integers(1, 30), st.integers(1, 20), st.booleans())
def test_a_followed_draw_falls_as_real_ones_do(scale, most, fractions):
    def bet(draw):
        equity = draw()
        return most if equity >= 0.5 else int(min(float(most), equity * scale / (1 - 2 * equity)))

    chances = np.zeros(most + 1)
    for result, chance in DrawTree(fractions=fractions).outcomes(bet):
        chances[result] += chance
    below = [whole / (scale + 2 * whole) for whole in range(most + 1)]
    assert chances == pytest.approx(np.diff([*below, 1]))


def test_a_draw_that_cannot_be_followed_is_tried_even_if_the_error_is_caught():
    def act(self, view):
        try:
            return CALL if math.exp(view.random()) < 2 else FOLD
        except TypeError:
            return FOLD

    exact = kuhn_exploitability(player(lambda self, view: CALL if view.random() < math.log(2) else FOLD))
    found = kuhn_exploitability(player(act))
    assert isinstance(found, float)
    assert found == pytest.approx(float(exact), abs=1e-9)
