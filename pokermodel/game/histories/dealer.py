"""Playing a file's actions through the engine, each in its turn."""

from collections.abc import Iterable

from pokermodel.base.errors import InputError
from pokermodel.cards.cards import card_text, cards_text
from pokermodel.game.betting import (
    has_next_street,
    next_street,
    take_action,
)
from pokermodel.game.deck import FULL_BOARD, board_size_on
from pokermodel.game.hand import NOBODY
from pokermodel.game.histories.legality import legal_action
from pokermodel.game.histories.notation import PhhAction
from pokermodel.game.histories.payout import HOLE
from pokermodel.game.histories.progress import Progress
from pokermodel.game.histories.results import Showdown
from pokermodel.game.histories.setup import HandSetup, at_action
from pokermodel.game.records import HandRecord, decision_of

_FLOP = 3


def play_actions(setup: HandSetup) -> tuple[HandRecord, Showdown]:
    """The hand as far as it goes, or an InputError that names the action at fault."""
    dealer = _Dealer(setup)
    for number, text, step in setup.steps:
        try:
            dealer.play(step)
        except InputError as error:
            raise at_action(number, text, error) from None
    return dealer.finish(dealer.contenders(), dealer.awaited())


class _Dealer(Progress):
    def __init__(self, setup: HandSetup) -> None:
        super().__init__(setup)
        self.dealt = [0 for _ in self.seats]
        self.holes, self.shown, self.mucked = self.cards.holes, self.cards.shown, self.cards.mucked
        self.acted: set[int] = set()  # On this street.

    @property
    def board(self) -> list[int]:
        """The run of the board that is being dealt."""
        return self.cards.boards[-1]

    def play(self, step: PhhAction) -> None:
        if step.seat not in self.seats:
            raise InputError(f"there are only {len(self.seats)} players.")
        if step.verb == "dh":
            self._deal_hole(step)
        elif min(self.dealt) < HOLE:
            raise InputError(f"{self.awaited()}.")
        elif step.verb == "db":
            self._deal_board(step)
        elif step.verb.startswith("sm"):
            self._show(step)
        else:
            self._bet(step)

    def awaited(self) -> str:
        """What must happen next, or nothing if the hand is over."""
        if min(self.dealt) < HOLE:
            return f"p{self.dealt.index(min(self.dealt)) + 1} has yet to be dealt two cards"
        if self.hand.actor != NOBODY:
            return f"it is p{self.hand.actor + 1}'s turn"
        if len(contenders := self.contenders()) == 1:
            return ""
        if len(self.board) < FULL_BOARD:
            return f"the {({0: 'flop', 3: 'turn', 4: 'river'})[len(self.board)]} has yet to be dealt"
        silent = [seat for seat in contenders if seat not in self.shown]
        if len(silent) == len(contenders):  # Once one has shown, the others' silence is a muck.
            return f"p{silent[0] + 1} has yet to show or muck"
        return ""

    def _refuse(self) -> InputError:
        return InputError(f"{self.awaited() or 'the hand is over'}.")

    def contenders(self) -> list[int]:
        return [seat for seat in self.seats if not self.players[seat].folded and seat not in self.mucked]

    def _check_unseen(self, cards: Iterable[int]) -> None:
        for card in cards:
            if any(card in seen for seen in self.cards.boards + self.holes):
                raise InputError(f"the card {card_text(card)} appears twice in the hand.")

    def _deal_hole(self, step: PhhAction) -> None:
        if self.dealt[step.seat] + step.size > HOLE:
            raise InputError(f"p{step.seat + 1} would have more than two cards.")
        self._check_unseen(step.cards)
        self.dealt[step.seat] += step.size
        self.holes[step.seat] += step.cards

    def _deal_board(self, step: PhhAction) -> None:
        if not (self.decisions or self.board or any(self.blinds)):  # A bomb pot starts on the flop.
            self.hand.actor = NOBODY
        if self.hand.actor != NOBODY or self.hand.live == 1:
            raise self._refuse()
        if len(self.board) == FULL_BOARD:  # Players who were all-in run the rest of the board again.
            common = board_size_on(self.decisions[-1].street) if self.decisions else 0
            if self.hand.able > 1 or common == FULL_BOARD:
                raise self._refuse()
            self.cards.boards.append(self.board[:common])
        if step.size != (1 if self.board else _FLOP):
            raise InputError("the flop is three cards, and the turn and river are one each.")
        if len(step.cards) < step.size:
            raise InputError("unsupported: the board has unknown cards.")
        self._check_unseen(step.cards)
        self.board.extend(step.cards)
        self.acted.clear()
        if has_next_street(self.hand):
            next_street(self.hand)

    def _bet(self, step: PhhAction) -> None:
        hand, player = self.hand, self.players[step.seat]
        if step.seat == hand.actor:
            action = legal_action(hand, step, self.setup.chip)
            self.decisions.append(decision_of(hand, action))
            take_action(hand, action)
        elif player.folded or not player.stack:
            raise InputError(f"p{step.seat + 1} {'has folded' if player.folded else 'is all-in'}.")
        elif step.verb != "cc" or hand.actor != NOBODY or hand.live == 1 or step.seat in self.acted:
            raise self._refuse()
        # What is left is a check by a player who has nothing to decide, whom the engine passes over.
        self.acted.add(step.seat)

    def _show(self, step: PhhAction) -> None:
        hand, seat, hole = self.hand, step.seat, self.holes[step.seat]
        if hand.actor != NOBODY or (has_next_street(hand) and hand.able > 1):
            raise InputError(f"the betting is not over: {self.awaited()}.")
        if step.verb == "sm" and not step.size:
            contenders = self.contenders()
            if seat in contenders and len(contenders) > 1 and not self.shown.get(seat):
                self.mucked.append(seat)
            return
        if step.verb == "sm" and step.size != HOLE:
            raise InputError("a player shows two cards. Write ?? for one that stays hidden.")
        new = [card for card in step.cards if card not in hole]
        if len(hole) + len(new) > HOLE:
            raise InputError(f"p{seat + 1} holds {cards_text(hole)}.")
        self._check_unseen(new)
        hole += new
        self.shown.setdefault(seat, set()).update(step.cards if step.verb == "sm" else hole)
