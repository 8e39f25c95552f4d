"""What every built-in strategy must do, in every game and seat count that it declares."""

import math

import pytest

from pokermodel.base.rng import subkey
from pokermodel.game.actions import Kind
from pokermodel.game.betting import clear_table
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.strategies import CALL, FOLD, Strategy, strategy_class
from pokermodel.strategies.registry import strategy_classes, summary
from pokermodel.strategies.strategy import is_built_in
from pokermodel.table import yardstick
from pokermodel.table.dealer import play_one_hand, seat_player, seat_players
from pokermodel.table.lineup import Lineup
from pokermodel.table.recording import Recorder

BUILT_IN = [kind for kind in strategy_classes().values() if is_built_in(kind)]
STACKS = (40, 7, 100, 23, 3, 60, 15, 100, 31)


@pytest.fixture(autouse=True)
def short_study(monkeypatch):
    """How well `best-reply` knows its target is not at issue here."""
    monkeypatch.setattr(yardstick, "_FOR_PLAY", (yardstick.Effort(8, 40, 1e6),) * 2)


def variants(kind):
    """The default, and each other choice or switch in turn."""
    yield kind()
    for name, setting in kind._settings.items():
        for value in setting.choices or ((True, False) if setting.kind is bool else ()):
            if setting.parse(value) != setting.default:
                yield kind(**{name: value})


every_strategy = pytest.mark.parametrize(
    "strategy", [s for kind in BUILT_IN for s in variants(kind)], ids=repr
)


def tables(strategy):
    return [
        (game, n)
        for game in strategy.games
        for n in range(2, min(GAMES[game].most_seats, strategy.most_seats) + 1)
    ]


def some_tables(strategy):
    return [(game, seats) for game, seats in tables(strategy) if seats in (2, 5)]


def lineup_of(strategy, game, seats):
    rivals = [strategy_class("wheel-spin-random")(), strategy_class("always-call")()]
    return Lineup([strategy, *rivals], GAMES[game].rules(Stakes()), seats)


def play(lineup, seats, deals, explained=False):
    """The strategy under test plays every third agent, and the seats rotate."""
    with Recorder(lineup, explained=explained).watching() as hands:
        for deal in deals:
            clear_table(lineup.table.hand)
            for agent in ((deal + seat) % seats for seat in range(seats)):
                seat_player(lineup.table, agent, agent % 3, STACKS[agent])
            lineup.run(play_one_hand, lineup.table, subkey(7, deal))
    return hands


def story(hands):
    return [(hand.players, hand.board, [(d.seat, d.kind, d.bet) for d in hand.decisions]) for hand in hands]


@every_strategy
def test_it_plays_legally_and_explains_itself(strategy):
    for game, seats in tables(strategy):
        for hand in play(lineup_of(strategy, game, seats), seats, range(4), explained=True):
            assert sum(player.gain for player in hand.players) == 0
            left = [player.stack for player in hand.players]
            for decision in hand.decisions:
                left[decision.seat] -= decision.paid
                assert left[decision.seat] >= 0
                assert (decision.paid > decision.call) == (decision.kind == Kind.RAISE)
                assert decision.explanation.text.endswith(".")
                assert decision.explanation.numbers or decision.explanation.beliefs
                assert not any(map(math.isnan, decision.explanation.numbers.values()))


@every_strategy
def test_the_same_seed_gives_the_same_play_and_no_memory_is_carried_over(strategy):
    for game, seats in some_tables(strategy):
        used = lineup_of(strategy, game, seats)
        first = story(play(used, seats, range(12)))
        used.restart(0)
        assert story(play(used, seats, range(12))) == first
        assert story(play(lineup_of(strategy, game, seats), seats, range(12))) == first


@every_strategy
def test_its_python_twin_plays_the_same(strategy):
    twin = type("_Twin", (type(strategy),), {"name": strategy.name})(**strategy._given)
    for game, seats in some_tables(strategy):
        ours, theirs = lineup_of(strategy, game, seats), lineup_of(twin, game, seats)
        is_local_reply = strategy.name == "best-reply" and not GAMES[game].solvable  # It asks from Python.
        assert ours.all_compiled != is_local_reply and not theirs.all_compiled
        assert story(play(theirs, seats, range(8))) == story(play(ours, seats, range(8)))


@pytest.mark.parametrize("kind", BUILT_IN, ids=lambda kind: kind.name)
def test_it_describes_itself(kind):
    assert summary(kind).endswith(".")
    assert all(setting.help for setting in kind._settings.values())


def test_a_view_is_the_same_whatever_the_hidden_cards():
    """A view is all that any strategy is given, so this holds for every one of them."""
    seen = []

    class _Spy(Strategy):
        def act(self, view):
            if view.seat == 1:
                view._scratch.rng.key = 0
                seen.append((tuple(view.cards), bytes(view._scratch), bytes(view._hand)))
            return FOLD if view.seat == 1 else CALL

    worlds, lineup = {}, Lineup([_Spy(), _Spy()], GAMES["no-limit"].rules(Stakes()), 2)
    for deal in range(3000):
        seat_players(lineup.table, (0, 1), 100)
        lineup.run(play_one_hand, lineup.table, deal)
        if deal:  # The first hand starts from a blank table.
            worlds.setdefault(seen[-1][0], []).append((tuple(lineup.table.deck.hole[0]), seen[-1]))
    repeats = [same for same in worlds.values() if len({hidden for hidden, _ in same}) > 1]
    assert len(repeats) > 100
    assert all(len({shown for _, shown in same}) == 1 for same in repeats)
