"""Situations in a game that is too large for a tree: a summary of the betting, and a band of equity.

A summary has the street, the position, who raised last on an earlier street, the raises on this one, the
price of a call and the size of the pot. Policy files depend on all of this, so a change needs a new version.
"""

from collections.abc import Iterator
from itertools import product

from pokermodel.game.actions import CALL, FOLD, Action, Kind, raise_to
from pokermodel.game.hand import Hand
from pokermodel.game.position import Step
from pokermodel.game.rules import Rules, Sizing, Street

BANDS = 20
LEAST_RAISE, ALL_CHIPS = raise_to(1), raise_to(float("inf"))
# A step below FOLD raises by that percentage of the pot. Between them they offer a call at every price.
RAISES = (LEAST_RAISE, -50, -100, -250, -600, ALL_CHIPS)
_POSITIONS, _RAISERS, _LEVELS, _PRICES, _POTS = 3, 3, 4, 6, 4
SHAPE = len(Street), _POSITIONS, _RAISERS, _LEVELS, _PRICES, _POTS  # The digits of a summary's number.
_RERAISED, _CLOSED = 2, 3  # The levels of two raises or more, and of a player who may not raise.
_WORST_START, _BEST_START = 0.32, 0.72  # Few of hold'em's starting hands have more equity than this.


def band_of(equity: float, hand: Hand) -> int:
    """From the equity against one opponent."""
    if hand.rules.holdem and not hand.board_size:
        equity = (equity - _WORST_START) / (_BEST_START - _WORST_START)
    return min(int(equity * BANDS), BANDS - 1)


def summary_of(hand: Hand) -> int:
    """The number of the summary, for the player to act."""
    behind = raiser = rival_chips = 0
    for seat in range(hand.seats):
        player = hand.players[seat]
        if seat != hand.actor and not player.folded:
            behind += int(seat > hand.actor)
            rival_chips = max(rival_chips, player.bet + player.stack)
    for index in range(hand.move_count):
        move = hand.moves[index]
        if move.kind == Kind.RAISE and move.street < hand.street:
            raiser = 1 if move.seat == hand.actor else 2
    raises = hand.raises - int(hand.street == 0 and hand.rules.big_blind > 0)
    level = min(raises, _RERAISED) if hand.min_raise else _CLOSED
    pot, price = hand.pot + hand.call, int(hand.call > 0)
    if hand.rules.sizing == Sizing.FIXED:
        bets = pot / hand.rules.big_bet
        size = int(bets > 2.2) + int(bets > 4.2) + int(bets > 7.2)
    else:
        odds, own = hand.call / pot, hand.players[hand.actor]
        price += int(odds > 0.15) + int(odds > 0.29) + int(odds > 0.37) + int(odds > 0.44)
        pots_left = min(own.stack, rival_chips - own.bet) / max(hand.pot - hand.call, 1)  # Before the raise.
        size = int(pots_left < 20) + int(pots_left < 7) + int(pots_left < 2.5)
    summary = (hand.street * _POSITIONS + min(behind, _POSITIONS - 1)) * _RAISERS + raiser
    return ((summary * _LEVELS + level) * _PRICES + price) * _POTS + size


def steps_by_summary(rules: Rules) -> Iterator[list[Step]]:
    """What a player may do in each. It never folds when a check is free. Some summaries cannot arise."""
    for street, _, raiser, level, price, _ in product(range(rules.streets), *map(range, SHAPE[1:])):
        # Where a raise may be of one chip, a war of them would be too long for the solver to follow.
        raises = [ALL_CHIPS] if level == _RERAISED and rules.sizing == Sizing.ANY else list(RAISES)
        if rules.sizing in (Sizing.FIXED, Sizing.ALL_IN):
            raises = [LEAST_RAISE]
        may_call = level == _CLOSED or rules.sizing != Sizing.ALL_IN
        is_raised = bool(level) if street or level else bool(price)  # The big blind counts.
        can_arise = (level == _CLOSED or is_raised == bool(price)) and (street or not raiser)
        can_arise = can_arise and (price < 2 or rules.sizing != Sizing.FIXED)
        yield [FOLD] * bool(price) + [CALL] * may_call + raises * (level != _CLOSED) if can_arise else []


def sized(step: Step, hand: Hand) -> Action:
    """What a step asks for."""
    return step if step >= FOLD else raise_to(hand.bet + (hand.pot + hand.call) * -step // 100)
