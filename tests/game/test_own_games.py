"""Games that users define: their rules against OpenSpiel, and their way through the package."""

import itertools
import json
import pickle
import subprocess
import sys

import pytest

from pokermodel import Game, InputError, Scenario, league, load_results, match, simulate
from pokermodel.base.rng import subkey
from pokermodel.game.actions import Kind
from pokermodel.game.position import DEALER, Position
from pokermodel.game.rules import GAMES, Stakes, parse_game
from pokermodel.strategies import CALL, FOLD, Strategy, raise_to
from pokermodel.strategies.registry import load_plugin
from pokermodel.table.dealer import play_one_hand, seat_players
from pokermodel.table.lineup import Lineup
from pokermodel.table.recording import Recorder

BIG = {"ranks": 4, "suits": 2, "board": (0, 1), "bets": (2, 4), "cap": 2, "ante": 1}
SHAPES = [
    BIG,
    {"ranks": 13, "suits": 4, "board": (0,), "bets": (3,), "cap": 3, "ante": 2},
    {"ranks": 2, "suits": 3, "board": (0, 0, 1), "bets": (1, 2, 5), "cap": 1, "ante": 3},
    {"ranks": 5, "suits": 1, "board": (0, 1, 1, 1), "bets": (4, 1, 2, 3), "cap": 2, "ante": 1},
    {"ranks": 3, "suits": 4, "board": (0, 0), "bets": (1, 1), "cap": 2, "ante": 1},
]
THEIR_ACTIONS = {Kind.FOLD: 0, Kind.CHECK: 1, Kind.CALL: 1, Kind.RAISE: 2}


@pytest.fixture(autouse=True)
def forget_games():
    yield
    for name in [name for name, game in GAMES.items() if not game.built_in]:
        del GAMES[name]


def universal_poker(ranks, suits, board, bets, cap, ante):
    def each(values):
        return " ".join(map(str, values))

    return pytest.importorskip("pyspiel").load_game(
        "universal_poker",
        {
            "betting": "limit",
            "numRounds": len(board),
            "blind": each([ante] * 2),
            "raiseSize": each(bets),
            "firstPlayer": each([1] * len(board)),
            "maxRaises": each([cap] * len(board)),
            "numRanks": ranks,
            "numSuits": suits,
            "numHoleCards": 1,
            "numBoardCards": each(now - before for before, now in itertools.pairwise((0, *board))),
        },
    )


def played(peer, cards, actions):
    """The peer's returns, and the actor and legal actions at each turn. It checks once `actions` run out."""
    state, cards, actions, turns = peer.new_initial_state(), iter(cards), iter(actions), []
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(next(cards))
        else:
            turns.append((state.current_player(), state.legal_actions()))
            state.apply_action(next(actions, 1))
    return state.returns(), turns


@pytest.mark.parametrize("shape", SHAPES)
def test_turns_payouts_and_equities_are_open_spiel_s(shape):
    peer, rules, offers, equities = universal_poker(**shape), Game("mine", **shape).rules(), [], {}

    class _Random(Strategy):
        def act(self, view):
            equities[view.cards[0], *view.board] = view.equity
            offers.append((view.seat, legal := [0] * (view.call > 0) + [1] + [2] * view.can_raise))
            return [FOLD, CALL, raise_to(1)][legal[int(view.random() * len(legal))]]

    lineup = Lineup([_Random(), _Random()], rules, 2)
    with Recorder(lineup, explained=False).watching() as hands:
        for deal in range(400):
            seat_players(lineup.table, (0, 1), 500)
            lineup.run(play_one_hand, lineup.table, subkey(3, deal))
    their_turns = []
    for hand in hands:
        cards = [*(player.cards[0] for player in hand.players), *hand.board]
        returns, turns = played(peer, cards, [THEIR_ACTIONS[each.kind] for each in hand.decisions])
        assert list(hand.gains) == returns
        their_turns += turns
        if hand.folded():
            assert str(hand).count("Round") == hand.decisions[-1].street + 1
    assert offers == their_turns
    for (own, *board), equity in equities.items():
        unseen = set(range(rules.deck)) - {own, *board}
        deals = itertools.permutations(unseen, 1 + rules.full_board - len(board))
        gains = [played(peer, [own, *rest, *board], [])[0][0] for rest in deals]
        assert equity == pytest.approx(0.5 + sum(gains) / len(gains) / (2 * rules.ante))


@pytest.mark.parametrize("shape", SHAPES)
def test_its_size_is_that_of_its_tree(shape):
    def situations(position):
        if position.spot.actor == DEALER:
            return shape["ranks"] * situations(position.after(0))
        if position.spot.actor < 0:
            return 0
        return shape["ranks"] + sum(situations(position.after(action)) for action in position.actions())

    game = Game("mine", **shape)
    assert game.situations == situations(Position.start(game.rules(), 500))


def test_a_game_too_large_to_solve_is_refused_with_its_size():
    assert (GAMES["kuhn"].situations, GAMES["leduc"].situations) == (12, 288)
    huge = Game("huge", ranks=13, suits=4, board=(0, 1, 1, 1), bets=(1, 1, 2, 2), cap=4)
    with pytest.raises(InputError, match=f"huge cannot be solved: it has {huge.situations:,} situations"):
        huge.check_solvable()


def test_rules_know_their_game_whatever_its_shape_and_stakes():
    twin = Game("twin", **BIG | {"ranks": 3})
    Game("twin", **BIG)
    for game in (twin, *GAMES.values()):
        assert pickle.loads(pickle.dumps(game.rules(Stakes(5, 10, 1, deck=7, rake=0.1)))).game == game
    settings = {"hands": 500, "seed": 1}
    ours, built_in = (
        match("wheel-spin-random", "always-raise", game=game, **settings) for game in (twin, "leduc")
    )
    assert ours.players.equals(built_in.players)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"name": "Leduc"}, "built-in"),
        ({"name": "<b>"}, "Cannot name"),
        ({"name": "x" * 33}, "limit is 32"),
        ({"ranks": 14}, "ranks must be at most 13"),
        ({"suits": 0}, "suits must be at least 1"),
        ({"board": (0, 2)}, "board must be at most 1"),
        ({"board": (1, 1)}, "start at 0"),
        ({"board": (0, 1, 0), "bets": (1, 1, 1)}, "never shrink"),
        ({"board": (0,) * 5, "bets": (1,) * 5}, "1 to 4 streets"),
        ({"bets": 2}, "one number a street"),
        ({"bets": (2, 0.5)}, "whole number"),
        ({"ranks": 2, "suits": 1}, "need 3 cards"),
        ({"ante": 0}, "ante must be at least 1"),
    ],
)
def test_other_shapes_are_refused(changes, words):
    with pytest.raises(InputError, match=words):
        Game(**{"name": "mine", **BIG} | changes)
    assert "mine" not in GAMES


@pytest.mark.parametrize("declared", [lambda game: game, lambda _: ["Big Leduc", "kuhn"], lambda _: "any"])
def test_a_strategy_declares_it(declared):
    game = Game("big-leduc", **BIG)

    class _Folder(Strategy):
        games = declared(game)

        def act(self, view):
            assert view.rules.game == game
            return FOLD

    assert match(_Folder, "always-raise", game="big-leduc", hands=20).players["bb_per_hand"].iloc[0] == -1
    with pytest.raises(InputError, match="bluffer cannot play big-leduc"):
        league("bluffer", "wheel-spin-random", game=game)


def test_what_is_stored_keeps_its_own_definition(tmp_path):
    first = Game("mine", **BIG)
    scenario = Scenario(game="mine", population="wheel-spin-random=10, always-raise=10", rounds=20, seed=1)
    scenario.save(tmp_path / "mine.toml")
    before = simulate(scenario)
    second = Game("mine", **BIG | {"bets": (5, 9)})
    assert not simulate(scenario, game="mine").equals(before)
    assert simulate(scenario).equals(before)
    assert GAMES["mine"] is second
    del GAMES["mine"]
    assert simulate(Scenario.load(tmp_path / "mine.toml")).equals(before)
    assert parse_game(scenario.game) == first
    assert "mine" not in GAMES


def test_workers_get_a_game_that_another_plugin_declares_by_name(tmp_path):
    (tmp_path / "game.py").write_text(f"from pokermodel import Game\nGame('big-leduc', **{BIG})\n")
    (tmp_path / "bot.py").write_text(
        "from pokermodel.strategies import CALL, Strategy\n"
        "class _Station(Strategy):\n    games = 'big-leduc', 'leduc'\n    def act(self, view): return CALL\n"
        "class BigStation(_Station): pass\n"
    )
    (tmp_path / "grid.toml").write_text(
        'population = "big-station=6, wheel-spin-random=6"\ngame = "leduc"\nrounds = 5\nseed = 1\nruns = 2\n'
        '[sweep]\ngame = ["leduc", "big-leduc"]\n'
    )
    command = "sweep grid.toml --out out --workers 1 --plugin game.py --plugin bot.py"
    subprocess.run([sys.executable, "-m", "pokermodel", *command.split()], cwd=tmp_path, check=True)
    assert set(load_results(tmp_path / "out")["game"]) == {"leduc", "big-leduc"}
    for _ in range(2):
        load_plugin(tmp_path / "game.py")
    assert GAMES["big-leduc"].situations == 504


_REST = "suits=1, board=0, bets=1, cap=1, ante=1"


@pytest.mark.parametrize(
    "text",
    [
        "mine()",
        "mine(ranks=4)",
        f"mine(ranks=3/4, {_REST})",
        f"mine(rank=3, {_REST})",
        f"kuhn(ranks=4, {_REST})",
    ],
)
def test_bad_text_is_refused(text):
    with pytest.raises(InputError):
        parse_game(text)


def test_an_entry_plays_a_plugin_s_game_and_its_bot_as_it_now_is(tmp_path):
    head = "from pokermodel import Game\nfrom pokermodel.strategies import *\n"
    player = "class {}(Strategy):\n    games = 'big-leduc'\n    def act(self, view): return {}\n"
    (tmp_path / "entries").mkdir()
    (tmp_path / "entries" / "ann.py").write_text(head + player.format("Ann", "raise_to(1)"))
    command = "tournament entries --game big-leduc --plugin game.py --bot house --hands 20 --seed 1 --json"
    won = []
    for answer in ("FOLD", "CALL"):
        (tmp_path / "game.py").write_text(
            f"{head}Game('big-leduc', **{BIG})\n{player.format('House', answer)}"
        )
        arguments = [sys.executable, "-m", "pokermodel", *command.split(), "--no-exploitability"]
        won.append(json.loads(subprocess.check_output(arguments, cwd=tmp_path))["entries"][0]["bb_per_hand"])
    assert won[0] == 1 != won[1]
