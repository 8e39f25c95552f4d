import math
from collections import Counter
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

from pokermodel import match
from pokermodel.cards.cards import HOLDINGS, mask_of, parse_cards
from pokermodel.game.actions import Kind
from pokermodel.game.deck import board_size_on
from pokermodel.game.hand import Move
from pokermodel.strategies import CALL, FOLD, View, compilable, strategy_class
from pokermodel.strategies.bots.andersen import CONTEXTS, context_of, odds_level
from pokermodel.strategies.bots.hand_odds import HandOdds, count_outs, logistic, standing
from pokermodel.strategies.registry import parse_strategy
from tests.peers import evaluate_cards
from tests.positions import decide, position
from tests.strategies.bots.seated import TO_FLOP, bot, memory_after, word

REGRESSION = "advanced(model=regression)"


def flop(cards, board, actions=(), **options):
    return position(cards, (*TO_FLOP, *actions), board=board, game="limit", **options)


@pytest.fixture
def strength(monkeypatch):
    return lambda value: monkeypatch.setattr(View, "strength", value)


def test_basic_acts_at_random_before_the_flop():
    basic = parse_strategy("basic")
    actions = Counter(decide(basic, position("AsAh", game="no-limit", key=key)) for key in range(900))
    assert actions.keys() == {FOLD, CALL, 4}
    assert all(250 < count < 350 for count in actions.values())


@pytest.mark.parametrize(
    ("cards", "action"),
    [("AsQd", FOLD), ("2s3d", CALL), ("Ks7d", CALL), ("7s7d", 2), ("Ah3h", 2), ("KsKd", 2)],
)
def test_basic_plays_by_its_category(cards, action):
    assert decide(parse_strategy("basic"), flop(cards, "Kh7h2h")) == action


@pytest.mark.parametrize(
    ("aversion", "to_raise", "to_call"), [("high", 0.9, 0.6), ("medium", 0.65, 0.35), ("low", 0.4, 0.1)]
)
def test_medium_thresholds_also_serve_an_advanced_player_without_samples(
    strength, aversion, to_raise, to_call
):
    cases = {to_raise + 1e-9: 4, to_raise: CALL, to_call + 1e-9: CALL, to_call: FOLD}
    for player in (parse_strategy(f"medium(aversion={aversion})"), bot(f"advanced(aversion={aversion})")):
        for value, action in cases.items():
            strength(value)
            assert decide(player, flop("AsQd", "Kh7h2c", [2])) == action


@pytest.mark.parametrize(
    ("strong", "words"),
    [
        (0.348, "is 34.8%: below the 35.0% it"),
        (0.35, "is 35%: only level with the 35% it"),
        (0.3504, "is 35.04%: above the 35.00% it"),
    ],
)
def test_a_reason_tells_a_strength_from_the_threshold_beside_it(strong, words):
    view = SimpleNamespace(strength=strong, raises=1, call=2)
    assert words in parse_strategy("medium").explain(view, CALL).text


def test_medium_measures_strength_for_the_players_still_in():
    medium, nine = parse_strategy("medium"), (100,) * 9
    assert decide(medium, position("AsAh", game="limit")) == 4
    assert decide(medium, position("AsAh", game="limit", stacks=nine)) == FOLD  # 0.346 among nine.
    view = position("AdQc", [CALL] * 3, board="3h4cJh", game="limit", stacks=nine[:3])
    assert decide(medium, view) == FOLD
    explanation = medium.explain(view, FOLD)
    assert explanation.numbers == pytest.approx(
        {"strength": (632.5 / 1081) ** 2, "to raise": 0.65, "to call": 0.35}
    )
    assert explanation.text.startswith("Its strength is 34%: below the 35% it must beat to stay in. A check")


def reading(player, view, means, samples=10):
    """Give the player a mean for the context of each opponent's last move."""
    last = {move.seat: move for move in view.moves if move.seat != view.seat}
    for (seat, move), mean in zip(last.items(), means, strict=True):
        context = player.memory[seat].contexts[context_of(move)]
        context.mean, context.samples = mean, samples
    return player


@pytest.mark.parametrize(
    ("aversion", "to_raise", "to_call"), [("high", 0.8, 0.5), ("medium", 0.65, 0.35), ("low", 0.5, 0.2)]
)
def test_advanced_compares_the_share_that_it_beats_with_its_thresholds(aversion, to_raise, to_call):
    view = position("9s8s", [4, *[CALL] * 7], game="limit", stacks=(100,) * 9)
    for beaten in range(9):
        player = reading(bot(f"advanced(aversion={aversion})"), view, [0.01] * beaten + [0.9] * (8 - beaten))
        action = decide(player, view)
        assert word(action) == (
            "raise" if beaten / 8 > to_raise else "call" if beaten / 8 > to_call else "fold"
        )
        numbers = player.explain(view, action).numbers
        assert (numbers["share beaten"], numbers["to raise"], numbers["to call"]) == (
            beaten / 8,
            to_raise,
            to_call,
        )


def test_a_context_needs_its_least_samples():
    view = position("AsKs", [4], game="limit")
    assert decide(reading(bot("advanced(min_samples=4)"), view, [0.8], samples=4), view) == FOLD
    assert decide(reading(bot("advanced(min_samples=4)"), view, [0.8], samples=3), view) == 6


def test_only_advanced_keeps_an_unraised_big_blind():
    limped = position("3s2d", [CALL], game="limit")
    assert decide(parse_strategy("medium"), limped) == FOLD
    assert decide(bot("advanced"), limped) == CALL
    assert decide(reading(bot("advanced"), limped, [0.8]), limped) == CALL
    assert decide(bot("advanced"), position("3s2d", [4], game="limit")) == FOLD
    assert decide(bot("advanced"), flop("3s2d", "KhQh9c")) == FOLD


def test_noise_moves_the_thresholds_evenly_within_its_bounds(strength):
    strength(0.6)
    actions = Counter(decide(bot("advanced(noise=0.1)"), position("AsKs", key=key)) for key in range(400))
    assert actions.keys() == {CALL, 3}
    assert actions[3] / 400 == pytest.approx(0.25, abs=0.07)


def test_each_context_has_its_own_number():
    prices = [(0, 10), (1, 9), (2, 8), (3, 7)]
    assert [odds_level(*price) for price in prices] == [0, 1, 2, 3]
    numbers = [
        context_of(Move(kind=kind, street=street, call=call, pot=pot, players=players))
        for kind in (Kind.CALL, Kind.RAISE)
        for street in range(4)
        for call, pot in prices
        for players in range(2, 10)
    ]
    assert sorted(numbers) == list(range(CONTEXTS))


def test_contexts_hold_the_mean_strength_of_shown_hands_and_nothing_else():
    players = ("advanced", "advanced(noise=0.2)", "medium(aversion=low)", "basic")
    seen = {}
    for hand in match(*players, game="limit", hands=120, seed=3, duplicate=False).records():
        left = len(players)
        for move in hand.decisions:
            if hand.players[move.seat].showed:
                context = context_of(
                    Move(kind=move.kind, street=move.street, call=move.call, pot=move.pot, players=left)
                )
                cards, board = hand.players[move.seat].cards, hand.board[: board_size_on(move.street)]
                strength = standing(*cards, mask_of(board)) ** (left - 1) if board else move.equity
                seen.setdefault((hand.players[move.seat].agent, context), []).append(strength)
            left -= move.kind == Kind.FOLD
    memory = memory_after(*players, hands=120)
    learned = {(a, n): c for a in range(4) for n, c in enumerate(memory[a].contexts) if c.samples}
    assert learned.keys() == seen.keys() and len(seen) > 30
    for key, strengths in seen.items():
        assert (learned[key].samples, learned[key].mean) == pytest.approx(
            (len(strengths), np.mean(strengths))
        )


@compilable
class _Watcher(strategy_class("advanced")):
    """Calls every hand down, so that the showdowns are a fair sample."""

    def act(self, view):
        return CALL


@pytest.mark.parametrize(("model", "error"), [("contexts", 0.03), ("regression", 0.07)])
@pytest.mark.parametrize(
    ("opponent", "truth"), [("medium(aversion=high)", 0.95), ("medium", 0.825), ("always-raise", 0.5)]
)
def test_both_models_read_a_fixed_opponents_bet(model, error, opponent, truth):
    """A player that bets above a threshold holds, on average, the midpoint of that and 1."""
    memory = memory_after(_Watcher, opponent, hands=20_000)
    player, view = bot(f"advanced(model={model})", memory), flop("AsQd", "Kh7h2c", [CALL, 2])
    numbers = player.explain(view, decide(player, view)).numbers
    assert numbers["predicted for seat 2"] == pytest.approx(truth, abs=error)


def test_the_regression_calls_by_the_pot_odds_and_takes_a_free_check():
    def answer(bet):
        return word(
            decide(bot(REGRESSION), position("7s6d", (*TO_FLOP, bet), board="Kh7hQc", game="no-limit"))
        )

    assert [answer(2), answer(90)] == ["call", "fold"]
    assert decide(bot(REGRESSION), flop("3s2d", "KhQh9c")) == CALL
    assert decide(bot(REGRESSION), flop("KsKd", "KhQh2c", [2])) == 4


def test_the_regression_beats_contexts_by_three_standard_errors():
    improved = match(REGRESSION, "advanced", game="limit", hands=40_000, seed=20_262).players.iloc[0]
    assert improved.bb_per_hand > 3 * improved.stderr


@pytest.mark.parametrize(
    ("cards", "board", "outs"),
    [
        ("AhQh", "7h2hKc", 9),
        ("9s8d", "7h6c2d", 8),
        ("9h8h", "7h6h2d", 15),
        ("9s8d", "7h6c5d", 0),
        ("AsAd", "9h8c7d6s", 0),
    ],
)
def test_outs(cards, board, outs):
    hole, shared = parse_cards(cards), parse_cards(board)
    assert count_outs(mask_of(hole), mask_of(shared), len(shared) - 2) == outs


def test_a_lead_is_the_best_of_several_hands():
    board, hole = parse_cards("Kh7h2c9sJd"), parse_cards("9d8d")
    rest = [card for card in range(52) if card not in board + hole]
    ours = evaluate_cards(*board, *hole)
    theirs = np.array([evaluate_cards(*board, *pair) for pair in combinations(rest, 2)])
    best_of_three = np.random.default_rng(1).choice(theirs, (40_000, 3)).min(axis=1)
    hand_odds = HandOdds()
    hand_odds.look(position("9d8d", [CALL] * 6, board="Kh7h2c9sJd", game="limit"))
    share = np.mean(ours < best_of_three) + np.mean(ours == best_of_three) / 2
    assert hand_odds.chance(1, math.log(3)) == pytest.approx(share, abs=0.01)
    assert logistic(math.log(3)) == pytest.approx(3 / 4)
    assert np.mean([standing(first, second, 0) for first, second in HOLDINGS]) == pytest.approx(0.5)
