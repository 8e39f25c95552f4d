"""Cards print as faces, and are still numbers."""

import re
from copy import deepcopy

import numpy as np
import pytest

from pokermodel import match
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
