"""Random no-limit hands in three engines, played alike.

Blinds are 1/2 and stacks 200. Each player picks evenly among the moves that are open to it: a fold
(only against a bet), a check or call, a raise of the pot, and all-in. This is OpenSpiel's `fcpa` betting.
"""

import functools
import random
from collections.abc import Callable

import pokerkit
import pyspiel

from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.strategies import CALL, FOLD, Action, Strategy, View, compilable, raise_to

STACK = 200
# Plays so many hands. If asked to count, which is slower, it returns the decisions that they took.
Engine = Callable[[int, bool], int]


@compilable
class _RandomMoves(Strategy):
    def act(self, view: View) -> Action:
        pot_raise = view.bet + 2 * view.call + view.pot
        raises = int(view.can_raise) + int(view.can_raise and pot_raise < view.max_raise)
        pick = int(view.random() * (1 + raises + int(view.call > 0)))
        if pick > raises:
            return FOLD
        return CALL if pick == 0 else raise_to(view.max_raise if pick == 1 else pot_raise)


def our_engine(seats: int) -> Engine:
    """The loop of `pokermodel.match`, with its scoring, and new cards for every hand."""
    settings = {"game": "no-limit", "buy_in_bb": STACK // 2, "seed": 1}

    @functools.cache
    def dealer_of(hands: int) -> Dealer:
        return Dealer(plan_match([_RandomMoves] * seats, settings, hands=hands, duplicate=False))

    def play(hands: int, count: bool) -> int:
        dealer = dealer_of(hands)
        if count:
            return sum(len(hand.decisions) for hand in dealer.hands(0, 0, hands))
        dealer.play(0)
        return 0

    return play


def openspiel_engine(seats: int) -> Engine:
    """`evaluate_bots` plays a whole hand, bots included, in C++."""
    blinds, first = ("2 1", "2 1 1 1") if seats == 2 else ("1 2" + " 0" * (seats - 2), "3 1 1 1")
    game = pyspiel.load_game(
        "universal_poker",
        {
            "betting": "nolimit",
            "bettingAbstraction": "fcpa",
            "numPlayers": seats,
            "numRounds": 4,
            "blind": blinds,
            "firstPlayer": first,
            "numSuits": 4,
            "numRanks": 13,
            "numHoleCards": 2,
            "numBoardCards": "0 3 1 1",
            "stack": " ".join([str(STACK)] * seats),
        },
    )
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(seats)]

    def play(hands: int, count: bool) -> int:
        decisions = 0
        for seed in range(hands):
            state = game.new_initial_state()
            pyspiel.evaluate_bots(state, bots, seed)
            if count:
                decisions += sum(move.player >= 0 for move in state.full_history())
        return decisions

    return play


def pokerkit_engine(seats: int) -> Engine:
    game = pokerkit.NoLimitTexasHoldem(tuple(pokerkit.Automation), True, 0, (1, 2), 2)
    rng = random.Random(1)

    def play(hands: int, count: bool) -> int:
        decisions = 0
        for _ in range(hands):
            state = game(STACK, seats)
            while state.status:
                _move_at_random(state, rng)
                decisions += 1
        return decisions

    return play


def _move_at_random(state: pokerkit.State, rng: random.Random) -> None:
    call, most = state.checking_or_calling_amount, state.max_completion_betting_or_raising_to_amount
    pot_raise = max(state.bets) + call + state.total_pot_amount
    raises = [] if most is None else [most, pot_raise] if pot_raise < most else [most]
    move = rng.choice([CALL, *raises, *([FOLD] if call else [])])
    if move == FOLD:
        state.fold()
    elif move == CALL:
        state.check_or_call()
    else:
        state.complete_bet_or_raise_to(move)


def stint(engine: Engine, hands: int) -> Callable[[], int]:
    def play() -> int:
        engine(hands, False)
        return hands

    return play
