"""Compiled and plain strategies get the same from a view, or the same error."""

import math

import pytest

from pokermodel import StrategyError, match
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.strategies import CALL, FOLD, Span, Strategy, Struct, compilable, parameter, pot_odds_action
from tests.players import player_of
from tests.positions import position

EQUITY, STRENGTH, RANK, POT_ODDS, ODDS_ACTION, BET_SIZE, CARD, BOARD, PLAYER, MOVE = range(10)


class Answers(Struct):
    total: float


@compilable
class _Asker(Strategy):
    """Asks one question at every step, and adds up the answers."""

    games = "any"
    question: int = parameter(0, "What it asks.")
    number: int = parameter(0, "What it asks about.")
    memory: Span[Answers]

    def deal(self, view):
        self.memory[0].total += self.ask(view, self.number)

    def act(self, view):
        self.deal(view)
        return CALL if view.random() < 0.8 else FOLD

    observe = deal

    def ask(self, view, n):
        if self.question == EQUITY:
            return view.equity_against(n) + view.equity
        if self.question == STRENGTH:
            return view.strength_against(n) + view.strength
        if self.question == RANK:
            return view.rank
        if self.question == POT_ODDS:
            return view.pot_odds
        if self.question == ODDS_ACTION:
            return pot_odds_action(view, n / 2 if n < 9 else math.nan)
        if self.question == BET_SIZE:
            return view.rules.bet_size(n) + view.rules.most_lost(n) + view.rules.entry + view.rules.unit
        if self.question == CARD:
            return view.cards[n]
        if self.question == BOARD:
            return view.board[n]
        return view.players[n].bet if self.question == PLAYER else view.moves[n].bet


def answer(game, question, number, *, compiled):
    players = [_Asker(question=question, number=number), "wheel-spin-random"]
    dealer = Dealer(
        plan_match(players, {"game": game, "seed": 1}, hands=8, duplicate=False), compiled=compiled
    )
    try:
        dealer.play(0)
    except StrategyError as error:
        return type(error.__cause__)
    return player_of(dealer.lineups[0]).memory[0].total


def expected_error(game, question, number):
    holdem = game not in ("kuhn", "leduc")
    if question in (EQUITY, STRENGTH):
        return None if 0 <= number <= (8 if holdem else 1) else ValueError
    if (question == RANK and not holdem) or (question == ODDS_ACTION and number >= 9):
        return ValueError
    if question in (BOARD, MOVE) or (question in (CARD, PLAYER) and not -2 <= number < 2):
        return IndexError
    return None


@pytest.mark.parametrize("game", ["limit", "kuhn", "leduc"])
@pytest.mark.parametrize("question", range(10))
def test_compiled_and_plain_agree_or_fail_alike(game, question):
    for number in (0,) if question in (RANK, POT_ODDS) else (-1, 0, 1, 2, 8, 9, 10**9):
        plain, fast = (answer(game, question, number, compiled=compiled) for compiled in (False, True))
        error = expected_error(game, question, number)
        assert plain == fast and (plain is error if error else math.isfinite(plain))


def test_too_many_opponents_is_named():
    with pytest.raises(StrategyError, match="from 0 to 8 opponents"):
        match(_Asker(question=EQUITY, number=9), "rational", hands=2)


@pytest.mark.parametrize(("game", "board"), [("preflop", ""), ("limit", "2c7d9h")])
def test_the_edges(game, board):
    view = position("AsKd", (CALL, CALL) if board else (), game=game, board=board)
    assert view.equity_against(0) == view.strength_against(0) == 1
    with pytest.raises(TypeError):
        view.equity_against(1.5)
    view._hand.pot = view._hand.call = 0
    assert view.pot_odds == 0


def test_strength_is_the_published_share_to_the_power_of_the_opponents():
    view = position("AdQc", (CALL,) * 3, game="limit", board="3h4cJh", stacks=(100,) * 3)
    assert view.strength_against(1) == 632.5 / 1081
    assert view.strength == pytest.approx((632.5 / 1081) ** 2)
    assert position("AdQc").strength == position("AdQc").equity


def test_a_view_prints_cards_and_actions_by_name():
    view = position("AsKd", [6, CALL], board="Th9h2c", game="no-limit")
    assert "cards=[As Kd], board=[Th 9h 2c], street=FLOP" in repr(view)
    assert "Move(seat=1, street=PREFLOP, kind=RAISE, bet=6" in str(view)
    assert "kind=CALL" in repr(view.moves)
    view.players[1].shown[:] = view.cards
    assert repr(view.players[1]).endswith("shown=[As Kd])")
    assert "last=RAISE" in repr(position("AsKd", [6]).players)


def test_a_view_of_kuhn_poker_prints_its_one_card():
    view = position("AsKd", game="kuhn", ante=1)
    view.cards[0] = 2
    assert "cards=[K], board=[]" in str(view)
