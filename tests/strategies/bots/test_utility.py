import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel import match
from pokermodel.base.errors import InputError
from pokermodel.game.rules import Street
from pokermodel.strategies import CALL, FOLD, compilable, strategy_class
from pokermodel.strategies.bots.utility import log_pot, log_wealth
from tests.positions import decide, position
from tests.strategies.bots.seated import bot, memory_after, word

IMPROVED = "utility(function=log-wealth, learn=true)"
BOARD = "Kh7h2c9sJd"


def values(strategy, view, memory=None):
    player = bot(strategy, memory)
    numbers = player.explain(view, decide(player, view)).numbers
    return {name.removeprefix("value of "): value for name, value in numbers.items() if "value" in name}


def river(cards, actions=(), *, game="limit", seats=2, **options):
    """Everyone has put in one big blind."""
    return position(
        cards, [*[CALL] * 3 * seats, *actions], board=BOARD, game=game, stacks=(100,) * seats, **options
    )


def ordered(function, likely, unlikely, small, big, bank=100):
    states = [(likely, big), (likely, small), (unlikely, small), (unlikely, big)]
    worth = [function(chance, 2 * stake, bank - stake) for chance, stake in states]
    return worth[0] > worth[1] > worth[2] > worth[3]


@settings(derandomize=True, max_examples=60)
@given(st.floats(0.75, 0.99), st.floats(0.01, 0.45), st.integers(1, 20), st.integers(21, 49))
def test_log_wealth_meets_the_ordering_and_log_pot_does_not(likely, unlikely, small, big):
    assert ordered(log_wealth, likely, unlikely, small, big)
    assert not ordered(log_pot, likely, unlikely, small, big)


def test_the_bank_is_at_least_one_chip():
    assert log_pot(0.5, 200, 0) == log_wealth(0.5, 200, 0) == 0.5 * math.log(200)


def test_log_pot_averages_its_outcomes_and_values_a_fold_as_the_present_state():
    view = river("9d8d", seats=3)
    one, two = view.strength_against(1), view.strength_against(2)
    outcomes = [0.2 * math.log(10 / 94), 0.3 * one * math.log(14 / 94), 0.5 * two * math.log(18 / 94)]
    present = two * math.log(6 / 98)
    assert values("utility(all_fold=0.2, some_fold=0.3, all_call=0.5)", view) == pytest.approx(
        {"fold": present, "check": present, "bet 4": sum(outcomes) / 3}
    )


def test_log_wealth_is_a_true_expectation_and_a_fold_keeps_what_is_left():
    view = river("9d8d", [4])
    win = view.strength
    called = win * math.log(110) + (1 - win) * math.log(90)
    assert values("utility(function=log-wealth)", view) == pytest.approx(
        {
            "fold": math.log(98),
            "call": win * math.log(106) + (1 - win) * math.log(94),
            "raise to 8": 0.1 * math.log(106) + 0.9 * called,
        }
    )


def test_a_state_is_worth_its_best_action_until_the_depth_limit():
    view = position(
        "KsKd", [CALL] * 5, board=BOARD, game="limit"
    )  # Last to act on the turn, with the best hand.
    shallow, deep, deeper = (values(f"utility(function=log-wealth, depth={n})", view) for n in (1, 2, 3))
    assert view.strength == 1
    assert shallow["check"] == pytest.approx(math.log(102))
    assert deep["check"] == pytest.approx(0.1 * math.log(102) + 0.9 * math.log(106))
    assert deeper == deep  # The hand is over after the river.


def test_a_raise_is_one_to_five_big_blinds_at_random():
    names = Counter(
        name
        for key in range(200)
        for name in values("utility(depth=1)", position("AsKs", game="no-limit", key=key))
    )
    raises = {name: count for name, count in names.items() if name.startswith("raise")}
    assert raises.keys() == {f"raise to {2 + 2 * blinds}" for blinds in range(1, 6)}
    assert min(raises.values()) > 25
    assert names["all-in"] == names["call"] == names["fold"] == 200


def test_a_raise_past_three_bets_is_valued_as_a_fold():
    third, fourth = values("utility", river("KsKd", [4, 8])), values("utility", river("KsKd", [4, 8, 12]))
    assert third["raise to 12"] > third["fold"]
    assert fourth["raise to 16"] == fourth["fold"]
    assert word(decide(bot("utility(most_bets=4)"), river("KsKd", [4, 8, 12]))) == "raise"


def test_log_pot_goes_all_in_with_the_worst_hand_where_log_wealth_folds():
    view = position("3s2d", [20], game="no-limit")
    assert decide(bot("utility(depth=1)"), view) == 100
    assert decide(bot("utility(function=log-wealth)"), view) == FOLD


def test_push_fold_offers_no_call_to_the_small_blind():
    assert values(IMPROVED, position("AsAd", game="push-fold")).keys() == {"fold", "all-in"}


def test_outcome_chances_must_add_up():
    with pytest.raises(InputError, match=r"add up to 1, not 1\.4"):
        bot("utility(all_fold=0.5)")


@pytest.mark.parametrize(
    ("opponent", "folds", "raises"),
    [("always-call", 0, 0), ("always-raise", 0, 1), ("always-fold", 1, 0), ("basic", 1 / 3, 1 / 3)],
)
def test_it_learns_how_often_a_fixed_opponent_folds_and_raises(opponent, folds, raises):
    predicted = memory_after(IMPROVED, opponent, hands=2_000)[1].predict(Street.PREFLOP, 1)
    assert predicted == pytest.approx((folds, raises), abs=0.04)


def test_it_learns_whose_bets_tell_of_their_cards():
    honest, blind = (
        memory_after(IMPROVED, rival, hands=6_000)[1] for rival in ("medium", "wheel-spin-random")
    )
    assert honest.candour > 0.3
    assert blind.candour == pytest.approx(0, abs=0.15)


def test_it_sizes_raises_by_value_and_never_bluffs_a_caller():
    memory = memory_after(IMPROVED, "always-call", hands=2_000, game="no-limit")
    bets = [
        decide(bot(IMPROVED, memory), river(cards, game="no-limit")) for cards in ("4s3d", "7s3d", "QsTs")
    ]
    assert CALL == bets[0] < bets[1] < bets[2] == 98


def test_it_bluffs_a_player_who_folds():
    memory = memory_after(IMPROVED, "always-call", hands=2)
    habit = memory[0].counts[Street.RIVER][2]
    habit.decisions, habit.folds = 100, 90
    assert word(decide(bot(IMPROVED, memory), river("4s3d", [CALL]))) == "raise"


def test_the_improved_bot_beats_the_original_by_three_standard_errors():
    improved = match(IMPROVED, "utility", game="limit", hands=40_000, seed=20_262).players.iloc[0]
    assert improved.bb_per_hand > 3 * improved.stderr


def test_a_users_own_function_plugs_in_as_python_and_compiled():
    class _Linear(strategy_class("utility")):
        true_expectation = True

        def utility(self, chance, pot, bank):
            return bank + chance * pot

    view = river("9d8d", [4])
    assert values(_Linear, view)["fold"] == 98
    assert values(_Linear, view)["call"] == pytest.approx(94 + 12 * view.strength)
    fast = compilable(type("_Fast", (_Linear,), {}))
    chips = [
        match(kind, "medium", game="limit", hands=60, duplicate=True, seed=1).players.chips.iloc[0]
        for kind in (_Linear, fast, "utility")
    ]
    assert chips[0] == chips[1] != chips[2]


def test_the_bank_is_the_whole_bankroll():
    view = position("AsAd", game="push-fold")
    assert decide(bot(IMPROVED), view) == FOLD  # Even aces are not worth a one in seven chance of ruin.
    view._reserve = 900
    assert decide(bot(IMPROVED), view) == 100
    assert values(IMPROVED, view)["fold"] == pytest.approx(math.log(999))
