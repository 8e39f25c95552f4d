"""Each rule of play, on a set position."""

import pytest

from pokermodel.strategies import CALL, FOLD
from pokermodel.strategies.bots.bayesian.network import CALLS, RAISES, TYPE_NAMES
from pokermodel.strategies.bots.bayesian.player import Bluffing, chance_to_start_bluff, type_to_represent
from tests.strategies.bots.bayesian.seated import TO_FLOP, TO_RIVER, TO_TURN, limit, player, rolling

BOARD, WET_BOARD = "Ks9d4cJh2s", "9s8s6sJh4s"
WEAK, STRONG = "7h3d", "KdKh"
STREETS = ([], TO_FLOP, TO_TURN, TO_RIVER)


def act(cards, actions, *, roll=0.99, **parameters):
    return player(**parameters).act(rolling(limit(cards, actions, BOARD), roll))


def test_it_folds_calls_or_raises_by_the_pot_odds():
    facing_a_bet = [*TO_RIVER, 4]
    assert [act(cards, facing_a_bet) for cards in (WEAK, "KdQh", STRONG)] == [FOLD, CALL, 8]
    assert [act(cards, TO_RIVER) for cards in (WEAK, STRONG)] == [CALL, 4]


def test_it_chooses_at_random_only_near_a_border():
    bot, view = player(bluffing="off"), limit("KdQh", [*TO_RIVER, 4], BOARD)
    bot.act(view)
    border = bot.perceived_equity - view.pot_odds

    def choices(margin):
        options = {"bluffing": "off", "blur": 0.05, "raise_margin": margin}
        return [act("KdQh", [*TO_RIVER, 4], roll=roll, **options) for roll in (0, 0.999)]

    assert [choices(border + step) for step in (-0.06, 0, 0.06)] == [[8, 8], [CALL, 8], [CALL, CALL]]


def test_a_free_raise_is_a_share_of_the_pot():
    view = limit("AsAh", game="no-limit")
    assert [player(raise_size=size).act(view) for size in (0, 1, 100)] == [4, 6, 100]


def test_in_push_fold_it_weighs_the_whole_stack():
    assert player().act(limit("7h2d", game="push-fold")) == FOLD
    assert player().act(limit("AhKd", game="push-fold")) != FOLD


@pytest.mark.parametrize(
    ("bluffing", "chances"),
    [("classic", (0, 0.03, 0.07, 0.15)), ("revised", (0, 0.18, 0.24, 0.30)), ("off", (0, 0, 0, 0))],
)
def test_the_chance_to_start_a_bluff(bluffing, chances):
    for actions, chance in zip(STREETS, chances, strict=True):
        for roll in (max(chance - 1e-9, 0), chance):
            bot = player(bluffing=bluffing)
            bot.act(rolling(limit(WEAK, actions, WET_BOARD), roll))
            assert bot.is_bluffing == (roll < chance)


@pytest.mark.parametrize(("street", "bound"), [(1, 0.3), (2, 0.4), (3, 0.5)])
def test_only_revised_keeps_its_bluffs_for_weak_hands(street, bound):
    assert chance_to_start_bluff(Bluffing.REVISED, street, bound - 1e-9) > 0
    assert chance_to_start_bluff(Bluffing.REVISED, street, bound) == 0
    for bluffing in ("classic", "revised"):
        bot = player(bluffing=bluffing)
        bot.act(rolling(limit(STRONG, STREETS[street], BOARD), 0))
        assert bot.is_bluffing == (bluffing == "classic")


def test_a_bluff_plays_as_the_likeliest_better_type_and_lasts_for_the_hand():
    bot, honest = player(), player(bluffing="off")
    view = rolling(limit("Ah3d", TO_FLOP, BOARD), 0)
    action = bot.act(view)
    assert TYPE_NAMES[bot.reasons.represented] == "pair of nines or lower"
    assert action == honest.act(limit("9h3d", TO_FLOP, BOARD)) == 2
    assert bot.perceived_equity == honest.perceived_equity
    assert "as if it held a pair of nines or lower" in bot.explain(view, action).text
    bot.act(rolling(limit("Ah3d", [*TO_FLOP, 2, CALL], BOARD), 0.99))
    assert bot.is_bluffing


def test_nothing_is_above_a_straight_flush():
    assert type_to_represent(16, [1.0] * 17) == 16


@pytest.mark.parametrize(
    ("bluffing", "since", "roll", "goes_on"),
    [
        ("revised", [2, 4, 6, CALL, 4, 8, 12, CALL], 0.249, False),  # Four calls and raises.
        ("revised", [2, 4, 6, CALL, 4, 8, 12, CALL], 0.25, True),
        ("classic", [2, 4, 6, CALL, 4, 8, 12, CALL], 0, True),
        ("revised", [2, 4, 6, CALL, 4, CALL], 0, True),  # Three. Its call before the bluff does not count.
        ("revised", [2, 4, 6, CALL, 4, CALL, CALL, 4], 0, False),
        ("revised", [2, 4, 6, 8, CALL, 4, 8, 12, 16], 0, True),  # Four, but on the turn.
    ],
)
def test_revised_gives_up_a_resisted_bluff_on_the_river(bluffing, since, roll, goes_on):
    bot = player(bluffing=bluffing)
    bot.act(rolling(limit(WEAK, TO_FLOP, WET_BOARD), 0))
    assert bot.is_bluffing
    view = rolling(limit(WEAK, [*TO_FLOP, *since], WET_BOARD), roll)
    text = bot.explain(view, bot.act(view)).text
    assert bot.is_bluffing == goes_on == ("gives up" not in text)


@pytest.mark.parametrize(
    ("actions", "normal", "sandbagging"),
    [
        ([], 4, CALL),
        ([4], 6, CALL),
        (TO_FLOP, 2, CALL),
        ([*TO_FLOP, CALL], 2, CALL),
        ([*TO_FLOP, 2], 4, CALL),
        (TO_TURN, 4, CALL),
        ([*TO_TURN, CALL], 4, 4),
        ([*TO_TURN, 4], 8, CALL),
        (TO_RIVER, 4, 4),
        ([*TO_RIVER, 4], 8, 8),
    ],
)
def test_sandbagging_on_each_street(actions, normal, sandbagging):
    assert act(STRONG, actions) == normal
    assert act(STRONG, actions, sandbagging=True) == sandbagging


@pytest.mark.parametrize(("win", "choice"), [(0.65, RAISES), (0.651, CALLS)])
def test_sandbagging_starts_above_65_percent(win, choice):
    bot = player(sandbagging=True, bluffing="off")
    bot.real.win = win
    assert bot.by_rules(limit(STRONG, TO_FLOP, BOARD), RAISES) == choice


def test_it_does_not_sandbag_while_bluffing():
    assert act(STRONG, TO_FLOP, sandbagging=True, roll=0) == 2


def test_its_explanation_reads_as_a_sentence():
    bot, view = player(bluffing="off"), limit(WEAK, [*TO_RIVER, 4], BOARD)
    said = bot.explain(view, bot.act(view))
    assert said.text.startswith("It holds king high, puts its opponent on ")
    assert said.text.endswith("is below the pot odds of 33%, so it folds.")
    assert said.numbers["pot odds"] == pytest.approx(1 / 3)
    capped = limit("QhTd", [*TO_RIVER, 4], BOARD, cap=1)
    assert bot.explain(capped, bot.act(capped)).text.endswith("but it may not raise, so it calls.")
