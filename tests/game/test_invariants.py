"""What must hold in every hand of every game, whatever the players ask for."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.betting import has_next_street, nearest_legal, next_street, take_action
from pokermodel.game.hand import NOBODY
from pokermodel.game.rules import GAMES
from tests.game.playing import pay_out, start

STAKES = st.fixed_dictionaries(
    {
        "small_blind": st.integers(0, 2),
        "big_blind": st.integers(2, 6),
        "ante": st.integers(0, 3),
        "small_bet": st.none() | st.integers(1, 9),
        "big_bet": st.none() | st.integers(1, 9),
        "cap": st.integers(1, 6),
    }
)
SEATS = st.lists(st.tuples(st.integers(1, 40), st.integers(1, 3)), min_size=2, max_size=9)
WISHES = st.lists(st.sampled_from([FOLD, CALL, CALL]) | st.integers(1, 50), min_size=10, max_size=40)


def check_turn(hand, action):
    player = hand.players[hand.actor]
    assert player.stack > 0
    assert not player.folded
    assert hand.call == min(player.stack, hand.bet - player.bet)
    if action > CALL:
        assert hand.bet < hand.min_raise <= action <= hand.max_raise <= player.bet + player.stack
        assert hand.raises < hand.rules.cap
    assert nearest_legal(hand, action) == action


def fair_shares(puts, folded, values):
    """The pots worked out another way: one chip's depth at a time, in exact fractions."""
    shares = [Fraction(0)] * len(puts)
    live = [seat for seat in range(len(puts)) if not folded[seat]]
    for depth in range(1, max(puts) + 1):
        payers = [seat for seat, put in enumerate(puts) if put >= depth]
        claimants = payers if len(payers) == 1 else [seat for seat in payers if seat in live]
        best = max(values[seat] for seat in claimants)
        winners = [seat for seat in claimants if values[seat] == best]
        for seat in winners:
            shares[seat] += Fraction(len(payers), len(winners))
    return shares


@settings(max_examples=400)
@given(st.sampled_from(list(GAMES)), STAKES, SEATS, WISHES, st.sampled_from([0, 0, 0.05, 1]))
def test_actions_are_legal_and_chips_are_conserved(game, stakes, seats, wishes, rake):
    stacks, values = zip(*seats[: GAMES[game].most_seats], strict=True)
    hand, wishes = start(stacks, game, rake=rake, **stakes), iter(wishes)
    players = list(hand.players)[: hand.seats]
    while hand.actor != NOBODY or has_next_street(hand):
        if hand.actor == NOBODY:
            next_street(hand)
            continue
        action = nearest_legal(hand, next(wishes, CALL))
        check_turn(hand, action)
        take_action(hand, action)
        assert tuple(player.stack + player.put for player in players) == stacks
        assert hand.live == sum(not player.folded for player in players) >= 1
        assert hand.able == sum(not player.folded and player.stack > 0 for player in players)

    puts, folded = [player.put for player in players], [player.folded for player in players]
    assert all(p.put == max(puts) for p in players if p.stack and not p.folded)
    final = pay_out(hand, values)
    assert sum(final) + hand.raked == sum(stacks)
    assert min(final) >= 0
    assert [stack + player.gain for stack, player in zip(stacks, players, strict=True)] == final
    if not rake:
        pots = len({put for put, out in zip(puts, folded, strict=True) if not out})
        for seat, share in enumerate(fair_shares(puts, folded, values)):
            assert abs(final[seat] - (stacks[seat] - puts[seat] + share)) < pots
