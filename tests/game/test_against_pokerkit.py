"""Random hands played in our engine and in pokerkit at once, comparing every turn and the payout.

Where pokerkit 0.7.7 differs from the rules in docs/reference/games.md:

- It gives all odd chips to one winner, and splits as one the pots that the same players tie for.
- When the big blind is short, callers pay only the largest blind posted.
- A short all-in that is a round's first raise reopens the betting.
- When short all-ins add up to a full raise and another follows, it closes the betting again.
- In limit it allows the blind and four raises before the flop, where we allow three.
- Heads-up with equal blinds, the button acts last before the flop.
- The last player with chips may be asked to check when it has nothing to call.
"""

import functools
import random
from collections import Counter

import pytest
from pokerkit import (
    Automation,
    FixedLimitTexasHoldem,
    HandHistory,
    Mode,
    NoLimitTexasHoldem,
    StandardHighHand,
)

from pokermodel.cards.cards import cards_text, mask_of
from pokermodel.cards.evaluator import evaluate
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.betting import big_blind_seat, has_next_street, next_street, take_action
from pokermodel.game.hand import NOBODY
from tests.game.playing import act, pay_out, random_action, random_stacks, start

pytestmark = pytest.mark.filterwarnings("ignore:There is no reason for this player to fold")

CHIP = 2520  # Divides among any number of winners, so there are no odd chips and payouts must be equal.
BY_HAND = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
AUTOMATIONS = tuple(automation for automation in Automation if automation not in BY_HAND)


@pytest.fixture(autouse=True)
def rank_each_hand_once(monkeypatch):
    """pokerkit ranks the same cards many times in a showdown, which is most of its time."""
    best = functools.cache(StandardHighHand.from_game)
    monkeypatch.setattr(StandardHighHand, "from_game", lambda hole, board: best(tuple(hole), tuple(board)))


class Twin:
    """One hand in both engines."""

    def __init__(self, rng, game, seen):
        self.rng, self.game, self.seen = rng, game, seen
        seats, ante = rng.choice([2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9]), rng.choice([0, 0, 1, 3]) * CHIP
        small, big = (CHIP * blind for blind in rng.choice([(1, 2), (2, 4), (2, 5)]))
        stacks = [CHIP * stack for stack in random_stacks(rng, seats)]
        # A short big blind is a known difference, and has its own test.
        stacks[big_blind_seat(seats)] = max(stacks[big_blind_seat(seats)], ante + big)
        self.ours = start(stacks, game, small_blind=small, big_blind=big, ante=ante)
        kind, sizes = (
            (FixedLimitTexasHoldem, (big, 2 * big)) if game == "limit" else (NoLimitTexasHoldem, (big,))
        )
        self.theirs = kind(AUTOMATIONS, True, ante, (small, big), *sizes, mode=Mode.CASH_GAME)(stacks, seats)
        cards = rng.sample(range(52), 5 + 2 * seats)
        self.board, self.holes = cards[:5], [cards[5 + 2 * seat : 7 + 2 * seat] for seat in range(seats)]
        for seat, hole in enumerate(self.holes):
            self.theirs.deal_hole(cards_text(hole), seat)
        self.steps = []  # The sizes of this street's raises.

    def play(self):
        ours, theirs = self.ours, self.theirs
        for cards in (self.board[:3], self.board[3:4], self.board[4:], None):
            while ours.actor != NOBODY:
                self.take_turn()
            if theirs.actor_index is not None:  # It gives a turn to a player whose rivals are all all-in.
                assert (ours.able, theirs.checking_or_calling_amount) == (1, 0)
                theirs.check_or_call()
            if not has_next_street(ours):
                break
            next_street(ours)
            self.steps = []
            theirs.burn_card("??")
            theirs.deal_board(cards_text(cards))
        live = [player for player in list(ours.players)[: ours.seats] if not player.folded]
        self.seen["side pot"] += len(live) > 2 and len({player.put for player in live}) > 2
        assert not theirs.status
        assert pay_out(ours, [evaluate(mask_of(self.board + hole)) for hole in self.holes]) == theirs.stacks

    def take_turn(self):
        ours, theirs = self.ours, self.theirs
        assert (ours.actor, ours.call) == (theirs.actor_index, theirs.checking_or_calling_amount)
        least = theirs.min_completion_betting_or_raising_to_amount or 0
        most = theirs.max_completion_betting_or_raising_to_amount or 0
        if (least, most) != (ours.min_raise, ours.max_raise):
            self.seen[self.known_difference(least)] += 1
            least = most = 0
        self.seen["turn"] += 1
        action = random_action(self.rng, least, most, CHIP)
        if action == FOLD:
            theirs.fold()
        elif action == CALL:
            theirs.check_or_call()
        else:
            theirs.complete_bet_or_raise_to(action)
            self.steps.append(action - ours.bet)
        take_action(ours, action)

    def known_difference(self, their_least):
        ours = self.ours
        full = max([ours.rules.bet_size(ours.street), *self.steps])
        assert not (their_least and ours.min_raise), "Both allow a raise, of different sizes."
        if their_least and self.game == "limit" and ours.street == 0 and len(self.steps) == 3:
            return "it allows a fourth raise of the blind"
        if their_least and max(self.steps) < full:
            return "it reopens the betting after a short first raise"
        if ours.min_raise and ours.call >= full > max(self.steps[-2:]) and len(self.steps) > 3:
            return "it forgets short all-ins that made a full raise"
        raise AssertionError(f"Raises of {self.steps}: our least is {ours.min_raise}, and its {their_least}.")


def compare(game, seeds):
    seen = Counter()
    for seed in seeds:
        try:
            Twin(random.Random(seed), game, seen).play()
        except AssertionError as error:
            raise AssertionError(f"{game}, seed {seed}") from error
    return seen


@pytest.mark.parametrize("game", ["no-limit", "limit"])
@pytest.mark.parametrize("first", [0, 500])
def test_legal_actions_and_payouts_agree(game, first):
    seen = compare(game, range(first, first + 500))
    assert seen["side pot"] > 50
    assert seen["turn"] > 3_000


def pokerkit_after(stacks, actions, variant="NT", blinds=(1, 2)):
    """Its state after these actions, in a hand where seats 0 and 1 tie and the others lose."""
    holes = ["AsKs", "AhKh", "7c2d", "7d2h", "7h2s"][: len(stacks)]
    history = HandHistory(
        variant=variant,
        antes=[0] * len(stacks),
        blinds_or_straddles=[*blinds, 0, 0, 0][: len(stacks)],
        min_bet=2,
        small_bet=2,
        big_bet=4,
        starting_stacks=stacks,
        actions=[f"d dh p{seat} {hole}" for seat, hole in enumerate(holes, 1)] + actions.split(", "),
    )
    return list(history)[-1]


def test_the_further_differences_that_the_manual_lists():
    state = pokerkit_after([99] * 3, "p3 cbr 4, p1 cbr 6, p2 cbr 8", "FT")
    assert state.can_complete_bet_or_raise_to()
    assert not act(start([99] * 3, "limit"), 4, 6, 8).min_raise

    stacks = [19, 100, 100, 14, 18]
    state = pokerkit_after(stacks, "p3 cbr 10, p4 cbr 14, p5 cbr 18, p1 cbr 19, p2 cc")
    assert (state.actor_index, state.can_complete_bet_or_raise_to()) == (2, False)
    assert act(start(stacks), 10, 14, 18, 19, CALL).min_raise == 27

    assert pokerkit_after([9, 9], "", blinds=(2, 2)).actor_index == 0
    assert start([9, 9], small_blind=2).actor == 1

    stacks = [9, 9, 3, 4, 5]  # Pots of 15, 4, 3 and 8.
    betting, shows = "p3 cbr 3, p4 cbr 4, p5 cbr 5, p1 cbr 9, p2 cc", [f"p{n} sm -" for n in range(1, 6)]
    state = pokerkit_after(stacks, ", ".join([betting, *shows, "d db 3c8d9c, d db Jc, d db 4d"]))
    assert state.stacks[:2] == [15, 15]
    assert pay_out(act(start(stacks), 3, 4, 5, 9, CALL), [2, 2, 1, 1, 1])[:2] == [16, 14]
