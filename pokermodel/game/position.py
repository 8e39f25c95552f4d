"""Positions of a heads-up hand: the public game tree that every solver and probe walks.

The betting engine makes every move. Only games with at most one board card before the showdown are covered.
"""

from collections.abc import Hashable, Sequence
from typing import TypeAlias

from pokermodel.game import betting
from pokermodel.game.actions import CALL, FOLD, Action, Kind
from pokermodel.game.hand import NOBODY, Hand
from pokermodel.game.rules import Rules, Sizing

DEALER = -2  # The actor where a board card comes next.
Step: TypeAlias = int  # An action, or the card that the dealer turns over.


class Spot:
    """The state of the betting, without how it came about. Lines of play that meet share one."""

    def __init__(self, hand: Hand, last: int, raised: dict[Hashable, dict[Step, "Spot"]]) -> None:
        self.actor: int = hand.actor
        self.last_actor, self.last_kind = last, hand.players[last].last if last >= 0 else Kind.NONE
        self.stake = min(hand.players[0].put, hand.players[1].put)  # What the loser pays, if it ends here.
        self.bet, self.call, self.can_call = hand.bet, hand.call, hand.can_call
        self.raises = range(0)
        self.next: dict[Step, Spot] = {}
        self.raised = self.next
        if self.actor == NOBODY:
            self.actor = DEALER if betting.has_next_street(hand) else NOBODY
        elif hand.min_raise:
            self.raises = range(hand.min_raise, hand.max_raise + 1)
            # A raise wipes out the raiser's earlier bet, so it leads to the same spot whatever that was.
            rival, counted = hand.players[1 - self.actor], hand.raises * (hand.rules.sizing != Sizing.ANY)
            key = self.actor, hand.street, rival.put, rival.bet, rival.faced, counted, hand.least_raise
            self.raised = raised.setdefault(key, {})

    def gain(self, seat: int, showdown: int = 1) -> int:
        """What a seat gains where play has ended. `showdown` is 1, 0 or -1 if its cards win, tie or lose."""
        if self.last_kind == Kind.FOLD:
            return -self.stake if self.last_actor == seat else self.stake
        return showdown * self.stake


def _open_streets_without_cards(hand: Hand) -> None:
    """The dealer takes a turn only where it has a card to show."""
    sizes = hand.rules.board_sizes
    while (
        hand.actor == NOBODY and betting.has_next_street(hand) and sizes[hand.street + 1] == hand.board_size
    ):
        betting.next_street(hand)


class Position:
    """A point in a hand between two players: the moves so far, and the board.

    >>> from pokermodel.game.rules import GAMES, Stakes
    >>> Position.start(GAMES["preflop"].rules(Stakes()), 6).after(4).actions()
    [0, -1, 5, 6]
    """

    __slots__ = ("_hand", "_raised", "board", "depth", "parent", "raise_count", "spot", "step")
    spot: Spot
    parent: "Position | None"
    step: Step
    depth: int
    raise_count: int
    board: tuple[int, ...]
    _hand: Hand | None
    _raised: dict[Hashable, dict[Step, Spot]]

    @classmethod
    def start(cls, rules: Rules, stack: int, *others: int) -> "Position":
        """The blinds are posted. With a stack for more than two seats, only its own move can be asked."""
        hand, root = Hand(rules=rules), cls()
        betting.seat_stacks(hand, [stack, *(others or [stack])])
        betting.post_blinds(hand)
        _open_streets_without_cards(hand)
        root.parent, root.step, root.depth, root.board, root._hand, root._raised = None, 0, 0, (), hand, {}
        root.spot, root.raise_count = Spot(hand, NOBODY, root._raised), 0
        return root

    def after(self, step: Step) -> "Position":
        """The position after a legal action, or after a board card."""
        spot, child = self.spot, Position()
        child.parent, child.step, child.depth, child.board = self, step, self.depth + 1, self.board
        child._hand, child._raised = None, self._raised
        if spot.actor == DEALER:
            child.board, step = (*self.board, step), CALL
        child.raise_count = self.raise_count + (step > CALL)
        known = spot.raised if step > CALL else spot.next
        if step not in known:
            known[step] = Spot(child.hand, spot.actor, self._raised)
        child.spot = known[step]
        return child

    @property
    def hand(self) -> Hand:
        """All that the engine knows here. Only read it."""
        if self._hand is None:
            assert self.parent is not None
            hand = self._hand = Hand.from_buffer_copy(self.parent.hand)
            if self.parent.spot.actor == DEALER:
                betting.next_street(hand)
                hand.board[hand.board_size], hand.board_size = self.step, hand.board_size + 1
            else:
                betting.take_action(hand, self.step)
            _open_streets_without_cards(hand)
        return self._hand

    @property
    def history(self) -> tuple[Step, ...]:
        return (*self.parent.history, self.step) if self.parent else ()

    def actions(self, raises: Sequence[int] | None = None) -> list[Action]:
        """The legal actions, with all the raises or only these."""
        return [CALL] * self.spot.can_call + [FOLD, *(self.spot.raises if raises is None else raises)]

    def sensible_actions(self) -> list[Action]:
        """Every legal action but a fold where checking is free."""
        return [action for action in self.actions() if action != FOLD or self.spot.call]

    def nearest(self, action: Action) -> Action:
        """The legal action that the actor gets when it asks for this one."""
        if action == FOLD or (action == CALL and self.spot.can_call) or action in self.spot.raises:
            return action
        return betting.nearest_legal(self.hand, action)

    def move_name(self, action: Action) -> str:
        """Fold, check, call or raise."""
        return (
            "fold" if action == FOLD else "raise" if action > CALL else "call" if self.spot.call else "check"
        )

    def named_moves(self) -> dict[str, "Position"]:
        """Where each move leads, in a game with one size of raise: the raise first, and the fold last."""
        return {self.move_name(action): self.after(action) for action in sorted(self.actions(), reverse=True)}

    @property
    def named_history(self) -> tuple[str, ...]:
        return (*self.parent.named_history, self.parent.move_name(self.step)) if self.parent else ()
