"""Leduc hold'em, hand by hand against OpenSpiel."""

import pytest

from pokermodel import PokerModel, match
from pokermodel.base.rng import subkey
from pokermodel.game.actions import Kind
from pokermodel.game.deck import card_face
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.strategies import CALL, FOLD, Strategy, raise_to
from pokermodel.table.dealer import play_one_hand, seat_players
from pokermodel.table.lineup import Lineup
from pokermodel.table.recording import Recorder

THEIR_ACTIONS = {Kind.FOLD: 0, Kind.CHECK: 1, Kind.CALL: 1, Kind.RAISE: 2}


def test_turns_options_and_payouts_are_open_spiel_s():
    game, offers = pytest.importorskip("pyspiel").load_game("leduc_poker"), []

    class _Random(Strategy):
        def act(self, view):
            offers.append([0] * (view.call > 0) + [1] + [2] * view.can_raise)
            return [FOLD, CALL, raise_to(1)][offers[-1][int(view.random() * len(offers[-1]))]]

    lineup = Lineup([_Random(), _Random()], GAMES["leduc"].rules(Stakes()), 2)
    with Recorder(lineup, explained=False).watching() as hands:
        for deal in range(3000):
            seat_players(lineup.table, (0, 1), 50)
            lineup.run(play_one_hand, lineup.table, subkey(3, deal))
    offered = iter(offers)
    for hand in hands:
        state = game.new_initial_state()
        for player in hand.players:
            state.apply_action(player.cards[0])
        for decision in hand.decisions:
            if state.is_chance_node():
                state.apply_action(hand.board[0])
            assert (decision.seat, next(offered)) == (state.current_player(), state.legal_actions())
            state.apply_action(THEIR_ACTIONS[decision.kind])
        assert state.is_terminal()
        assert list(hand.gains) == state.returns()
    assert len({tuple(decision.kind for decision in hand.decisions) for hand in hands}) == 4 + 5 * 9


def test_equity_is_the_chance_of_winning():
    seen = {}

    class _Caller(Strategy):
        games = ("leduc",)

        def act(self, view):
            ranks = (card_face(card, view.rules)[0] for card in (view.cards[0], *view.board))
            seen["".join(ranks)] = view.equity
            return CALL

    match(_Caller, "always-call", game="leduc", hands=300, seed=1, duplicate=False)
    wanted = {"J": 0.3, "Q": 0.5, "K": 0.7, "JJ": 1, "JQ": 1 / 8, "QK": 5 / 8, "KJ": 5 / 8}
    assert {cards: seen[cards] for cards in wanted} == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("settings", "faces"),
    [({"game": "leduc"}, "Jh Js Qh Qs Kh Ks"), ({"game": "kuhn", "deck": 13}, "2 3 4 5 6 7 8 9 T J Q K A")],
)
def test_agents_name_their_cards_from_the_lowest_up(settings, faces):
    model = PokerModel(population="always-call=200", seed=1, **settings)
    model.step()
    named = {int(agent._row["cards"][0]): agent.hand for agent in model.agents}
    assert [named[card] for card in sorted(named)] == faces.split()
