"""The local best response in four-street hold'em, against values that are known by other means."""

import json
import random

import numpy as np
import pytest

from pokermodel import InputError, StrategyError, match, simulate
from pokermodel._compile import Span
from pokermodel.analysis.heads_up import exploitability, set_up
from pokermodel.envs import as_strategy
from pokermodel.strategies import CALL, FOLD, Strategy, compilable, raise_to
from pokermodel.strategies.probes.player import WarmUp
from pokermodel.strategies.probes.policies import asked_player
from pokermodel.strategies.registry import parse_strategy
from pokermodel.table import yardstick
from pokermodel.table.dealer import seat_players, start_hand
from pokermodel.table.lineup import Lineup
from pokermodel.table.local_reply import LocalReply
from pokermodel.table.yardstick import Effort, Yardstick


def bound(strategy, game="limit", hands=400, warm_up=20, seed=0, **options):
    player = asked_player(parse_strategy(strategy), *set_up(game, 50, {}), WarmUp(warm_up, seed))
    return Yardstick(player, (Effort(32, hands, 1e6),) * 2, **options).bound()


@pytest.fixture(autouse=True)
def few_hands(monkeypatch):
    few = (Effort(32, 400, 1e6),) * 2
    monkeypatch.setattr(yardstick, "_FOR_PLAY", few)
    monkeypatch.setattr(yardstick, "_SELF_PLAYED", 200)
    monkeypatch.setattr(Yardstick.__init__, "__defaults__", (few, *Yardstick.__init__.__defaults__[1:]))


@pytest.mark.parametrize(
    ("game", "strategy", "truth"),
    [("limit", "always-call", 1.164), ("no-limit", "always-call", 12.55)],
)
def test_it_nears_the_true_value_and_does_not_pass_it(game, strategy, truth):
    found = exploitability(strategy, game, quick=True)
    assert not found.exact and found.stderr < truth / 20
    assert 0.9 * truth - 2 * found.stderr <= found.exploitability <= truth + 2 * found.stderr


def test_the_losses_add_up_and_name_the_leak():
    class _Timid(Strategy):
        def act(self, view):
            return FOLD if view.street == 2 and view.call else CALL

    found = bound(_Timid)
    assert sum(loss.amount for loss in found.losses) == pytest.approx(found.gain)
    assert found.advice.startswith("It folds too much on the turn") and "folds to 100%" in found.advice


def test_it_reads_a_bet_that_is_never_a_bluff():
    class _Honest(Strategy):
        def act(self, view):
            return raise_to(0) if view.street == 3 and view.equity > 0.85 else CALL

    assert "It bets only strong hands on the river" in bound(_Honest, hands=600).advice


def test_it_sees_neither_the_cards_nor_the_draws():
    """Its first move is the same against a player who has other cards and other luck."""

    class _Coin(Strategy):
        def deal(self, view):
            self.folds = view.random() < view.equity

        def act(self, view):
            return FOLD if self.folds and view.call else CALL

    coin, (rules, stack) = parse_strategy(_Coin), set_up("no-limit", 50, {})
    reply = LocalReply(asked_player(coin, rules, stack, WarmUp(0)), 32)
    lineup, first_moves = Lineup([coin] * 2, rules, 2, compiled=False), []
    table = lineup.table
    for deal in range(20):
        seat_players(table, (0, 1), 100)
        start_hand(table, deal)
        view, moves = table.seats[1].player_view, set()
        for other in range(3):
            view._scratch.rng.key, table.seats[0].player_view._scratch.rng.key = deal, other
            table.seats[0].player_view.cards[0] = table.deck.hole[0][0] = table.deck.order[4 + other]
            moves.add(reply.act(view))
        first_moves += moves
    assert len(first_moves) == 20 and len(set(first_moves)) > 1


def test_compiled_and_plain_play_alike_and_asking_changes_neither():
    """Each calls until it has been asked 30 times, which no one hand takes."""

    class _Counts(Strategy):
        def prepare(self, rules):
            self.turns = np.zeros(1, np.int64)

        def act(self, view):
            self.turns[0] += 1
            return CALL if self.turns[0] < 30 else FOLD

    @compilable
    class _InArray(_Counts):
        turns: Span[int]

    @compilable
    class _InField(Strategy):
        turns: int = 0

        def act(self, view):
            self.turns += 1
            return CALL if self.turns < 30 else FOLD

    wanted = bound("always-call", hands=40)
    for strategy in (_Counts, _InArray, _InField):
        assert bound(strategy, hands=40, warm_up=0) == wanted
    assert bound(_InField, warm_up=100).gain == pytest.approx(0.75)


def test_a_seed_repeats_it_whatever_generator_the_strategy_uses():
    class _Dice(Strategy):
        def act(self, view):
            return random.choice([CALL, raise_to(0)])

    assert bound(_Dice, hands=40) == bound(_Dice, hands=40) != bound(_Dice, hands=40, seed=1)


def test_the_raise_sizes_are_the_callers():
    assert bound("always-call", "no-limit", sizes=[0]).gain < 1 < 6 < bound("always-call", "no-limit").gain


def test_best_reply_wins_it_in_a_match_and_plays_in_a_population():
    found = bound("rational", "no-limit", hands=1200)
    result = match("best-reply(to=rational)", "rational", game="no-limit", hands=1000, seed=1)
    assert result.players["bb_per_hand"].iloc[0] > found.gain - 2.5 > 0
    assert len(simulate(population="best-reply(to=rational)=4,always-raise=4", game="no-limit", rounds=5))


def test_the_command(cli):
    code, out, _ = cli("solve", "limit", "--strategy", "always-fold", "--json")
    assert code == 0
    assert [json.loads(out)[name] for name in ("exploitability", "stderr", "exact")] == [0.75, 0, False]
    assert (
        "at least 0.750 big blinds a hand (standard error 0.000)"
        in cli("solve", "no-limit", "--strategy", "always-fold").out
    )
    assert "Name a strategy" in cli("solve", "limit").err


def test_a_trained_agent_is_measured_as_the_same_rule_in_a_class_is():
    """So each guessed holding reaches the observation, in which the equity follows two decks."""

    class _Rule(Strategy):
        def act(self, view):
            return raise_to(0) if view.equity > 0.6 else CALL

    agent = as_strategy(lambda seen, mask: 2 if seen[2 * 52] > 0.6 else 1)
    trained, written = (bound(each, hands=60, warm_up=0) for each in (agent, _Rule))
    assert trained.gain == pytest.approx(written.gain) and trained.gain != 0


def test_a_fault_at_a_question_is_the_strategys():
    class _Brittle(Strategy):
        def act(self, view):
            return CALL if view.call < 90 else 1 / 0

    with pytest.raises(StrategyError, match=r"^The strategy \S+ failed: ZeroDivisionError"):
        bound(_Brittle, "no-limit", warm_up=0)


def test_a_reply_to_a_reply_is_refused():
    with pytest.raises(InputError, match="too slow to ask in limit"):
        exploitability("best-reply", "limit", quick=True)
