"""Cards print as faces, and are still numbers."""

import re
from copy import deepcopy

import numpy as np
import pytest

from pokermodel import StrategyError, match
from pokermodel.strategies import CALL, Strategy, View


@pytest.mark.parametrize(("game", "cards", "board"), [("limit", 2, 5), ("leduc", 1, 1), ("kuhn", 1, 0)])
def test_cards_and_board_print_as_the_view_does(game, cards, board):
    views = []

    class _Keeps(Strategy):
        games = (game,)

        def act(self, view):
            views.append(view)
            return CALL

    match(_Keeps, "always-call", game=game, hands=2, seed=1, workers=1)
    view = views[-1]
    assert isinstance(view, View)
    assert f"cards={view.cards}, board={view.board}," in repr(view)
    assert [len(re.findall("[2-9TJQKA]", str(each))) for each in (view.cards, view.board)] == [cards, board]
    assert np.array(view.cards).tolist() == view.cards[:] == list(deepcopy(view.cards))
    view.cards[0] = 1
    assert view.cards[0] == 1


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda view: view.equty, r"'View' object has no attribute 'equty'\. Did you mean 'equity'\? \("),
        (lambda view: view.players[0].chips_left, r"no attribute 'chips_left' \("),
        (lambda view: view.rules.bigblind, "Did you mean 'big_blind'"),
        (lambda view: setattr(view, "pot", 3), "'pot' of 'View' object"),
    ],
)
def test_a_slip_is_told_in_the_names_that_users_know(slip, message):
    class _Slips(Strategy):
        def act(self, view):
            return slip(view)

    with pytest.raises(StrategyError, match=message):
        match(_Slips, "always-call", hands=2, seed=1)
