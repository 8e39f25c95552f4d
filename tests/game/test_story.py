from pokermodel import match
from pokermodel.game.records import with_names


def first_hand(**settings):
    return next(match("always-raise", "always-call", hands=2, seed=1, **settings).records())


def test_a_hand_prints_its_actions_and_escapes_its_names():
    hand = with_names(first_hand(game="limit"), ["<b>", "a\x1b[2Jb"])
    assert str(hand).startswith("Preflop\n")
    assert "raises to 4" in str(hand)
    assert f"{hand.gains[0]:+}" in repr(hand)
    assert "\n" not in repr(hand)
    assert "\x1b" not in str(hand) + repr(hand)
    assert "&lt;b&gt;" in hand._repr_html_()
    assert "<b>" not in hand._repr_html_()


def test_a_small_deck_prints_its_own_cards_and_rounds():
    kuhn, leduc = first_hand(game="kuhn"), first_hand(game="leduc")
    first = kuhn.players[0]
    assert f"{first.strategy} {'JQK'[first.cards[0]]} {first.gain:+}" in repr(kuhn)
    assert "Round 2" not in str(kuhn)
    assert f"Round 2  {'JQK'[leduc.board[0] // 2]}" in str(leduc)
