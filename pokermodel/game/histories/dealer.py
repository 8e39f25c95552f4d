"""Playing a file's actions through the engine, and saying why one is illegal."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import cast

from pokermodel.base.errors import InputError
from pokermodel.cards.cards import card_text, cards_text
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.betting import (
    has_next_street,
    next_street,
    open_street,
    pay,
    seat_stacks,
    take_action,
)
from pokermodel.game.deck import FULL_BOARD, board_size_on
from pokermodel.game.hand import LOGGED_MOVES, NO_CARD, NOBODY, Hand
from pokermodel.game.histories.notation import PhhAction
from pokermodel.game.histories.payout import HOLE, Cards, pay_out
from pokermodel.game.histories.results import Showdown
from pokermodel.game.histories.setup import UNLIMITED, HandSetup, at_action
from pokermodel.game.records import DecisionRecord, HandRecord, PlayerRecord, decision_of
from pokermodel.game.rules import Sizing

_FLOP = 3


def play_actions(setup: HandSetup) -> tuple[HandRecord, Showdown]:
    """The hand as far as it goes, or an InputError that names the action at fault."""
    dealer = _Dealer(setup)
    for number, text, step in setup.steps:
        try:
            dealer.play(step)
        except InputError as error:
            raise at_action(number, text, error) from None
    return dealer.finish()


def _seated(setup: HandSetup) -> Hand:
    """A `Hand` of plain objects. They seat more than compiled code's records, and are quicker in Python."""
    players = [SimpleNamespace(shown=[NO_CARD] * HOLE) for _ in setup.stacks]
    hand = cast(Hand, SimpleNamespace(rules=setup.rules, players=players))
    seat_stacks(hand, [min(stack or UNLIMITED, setup.betting_cap) for stack in setup.stacks])
    hand.move_count = LOGGED_MOVES  # No strategy will look back on the moves, so none is logged.
    return hand


class _Dealer:
    def __init__(self, setup: HandSetup) -> None:
        self.setup, self.hand = setup, _seated(setup)
        self.seats = range(len(setup.stacks))
        self.players = list(self.hand.players)
        self.antes, self.blinds = self._post_antes(), self._post_blinds()
        self.dealt = [0 for _ in self.seats]
        self.cards = Cards([[] for _ in self.seats])
        self.holes, self.shown, self.mucked = self.cards.holes, self.cards.shown, self.cards.mucked
        self.acted: set[int] = set()  # On this street.
        self.decisions: list[DecisionRecord] = []

    @property
    def board(self) -> list[int]:
        """The run of the board that is being dealt."""
        return self.cards.boards[-1]

    def _post_antes(self) -> list[int]:
        owed = [min(ante, player.stack) for ante, player in zip(self.setup.antes, self.players, strict=True)]
        returns_unmatched = self.setup.trims_antes and len(set(self.setup.antes)) > 1
        most = sorted(owed)[-2] if returns_unmatched else max(owed)
        paid = [pay(self.hand, self.players[seat], min(owed[seat], most)) for seat in self.seats]
        if not self.setup.trims_antes:
            self.hand.dead = sum(paid)
            for player in self.players:
                player.put = 0
        return paid

    def _post_blinds(self) -> list[int]:
        blinds = self.setup.blinds
        for player, blind in zip(self.players, blinds, strict=True):
            player.bet = pay(self.hand, player, abs(blind))
        last = max(self.seats, key=lambda seat: (blinds[seat], seat))
        if len(blinds) == 2 and blinds[0] == blinds[1] > 0:  # The button is first, but pokerkit has it last.
            bettors = (step.seat for *_, step in self.setup.steps if step.verb in ("f", "cc", "cbr"))
            last = int(not self.setup.ours and next(bettors, 1) == 0)
        open_street(self.hand, max(map(abs, blinds)), last)
        if not self.setup.ours:  # The standard cap does not count the blind.
            self.hand.raises = 0
        return [player.bet for player in self.players]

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
        if len(contenders := self._contenders()) == 1:
            return ""
        if len(self.board) < FULL_BOARD:
            return f"the {({0: 'flop', 3: 'turn', 4: 'river'})[len(self.board)]} has yet to be dealt"
        silent = [seat for seat in contenders if seat not in self.shown]
        if len(silent) == len(contenders):  # Once one has shown, the others' silence is a muck.
            return f"p{silent[0] + 1} has yet to show or muck"
        return ""

    def _refuse(self) -> InputError:
        return InputError(f"{self.awaited() or 'the hand is over'}.")

    def _contenders(self) -> list[int]:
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
            action = self._action(step)
            self.decisions.append(decision_of(hand, action))
            take_action(hand, action)
        elif player.folded or not player.stack:
            raise InputError(f"p{step.seat + 1} {'has folded' if player.folded else 'is all-in'}.")
        elif step.verb != "cc" or hand.actor != NOBODY or hand.live == 1 or step.seat in self.acted:
            raise self._refuse()
        # What is left is a check by a player who has nothing to decide, whom the engine passes over.
        self.acted.add(step.seat)

    def _action(self, step: PhhAction) -> Action:
        hand, name, chip = self.hand, f"p{step.seat + 1}", self.setup.chip
        if step.verb == "f":
            return FOLD
        if step.verb == "cc":
            if not hand.can_call:
                raise InputError(f"{name} must go all-in or fold.")
            return CALL
        if not hand.min_raise:
            raise InputError(f"{name} may not raise: {self._why_no_raise()}.")
        if hand.min_raise <= (chips := int(step.amount / chip)) <= hand.max_raise:
            return chips
        if hand.min_raise == hand.max_raise:
            raise InputError(f"{name} may bet or raise only to {hand.min_raise * chip:f}.")
        if chips < hand.min_raise:
            raise InputError(f"{name} must bet or raise to at least {hand.min_raise * chip:f}.")
        raise InputError(f"{name} has only enough to bet or raise to {hand.max_raise * chip:f}.")

    def _why_no_raise(self) -> str:
        hand, player = self.hand, self.players[self.hand.actor]
        rivals = [self.players[seat] for seat in self._contenders() if seat != hand.actor]
        if player.stack <= hand.call:
            return "a call takes all its chips"
        if hand.rules.sizing == Sizing.FIXED and hand.raises >= hand.rules.cap:
            return "the betting is capped"
        if all(rival.bet + rival.stack <= hand.bet for rival in rivals):
            return "nobody could call"
        return "a short all-in does not reopen the betting"

    def _show(self, step: PhhAction) -> None:
        hand, seat, hole = self.hand, step.seat, self.holes[step.seat]
        if hand.actor != NOBODY or (has_next_street(hand) and hand.able > 1):
            raise InputError(f"the betting is not over: {self.awaited()}.")
        if step.verb == "sm" and not step.size:
            contenders = self._contenders()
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

    def finish(self) -> tuple[HandRecord, Showdown]:
        setup, cards, contenders, unfinished = self.setup, self.cards, self._contenders(), self.awaited()
        unit, puts = 1, [player.put for player in self.players]
        if not unfinished:
            highest = max(puts[seat] for seat in contenders)
            for seat in self.mucked:  # A muck is a fold, unless it would leave a side pot to nobody.
                self.players[seat].folded = puts[seat] <= highest
            unit = pay_out(self.hand, cards, setup.bet_unit)
        pots = ([seat for seat in contenders if puts[seat] >= puts[least]] for least in contenders)
        record = HandRecord(
            setup.rules,
            tuple(map(self._player, self.seats)),
            tuple(cards.boards[0]),
            tuple(self.decisions),
            setup.chip,
            other_boards=tuple(map(tuple, cards.boards[1:])),
            unfinished=unfinished,
            unknown=not unfinished and any(map(cards.leave_doubt, pots)),
        )
        return record, self._showdown(puts, contenders, unit)

    def _showdown(self, puts: list[int], contenders: list[int], unit: int) -> Showdown:
        hand, second = self.hand, sorted(puts)[-2]
        matched = [min(put, second) for put in puts]
        dead = [0 if self.setup.trims_antes else ante for ante in self.antes]
        betting_is_over = hand.actor == NOBODY and not (has_next_street(hand) and hand.able > 1)
        claims = [0 for _ in self.seats]
        for seat in contenders if betting_is_over else ():
            claims[seat] = sum(dead) + sum(min(put, matched[seat]) for put in matched)
        stakes = [put + ante for put, ante in zip(matched, dead, strict=True)]
        return Showdown(stakes, claims, set(filter(self.cards.hides, contenders)), unit)

    def _player(self, seat: int) -> PlayerRecord:
        setup, player = self.setup, self.players[seat]
        return PlayerRecord(
            agent=setup.agents[seat],
            strategy=setup.names[seat],
            cards=tuple(self.holes[seat]),
            stack=setup.stacks[seat] or UNLIMITED,
            gain=player.won - player.put - (0 if setup.trims_antes else self.antes[seat]),
            showed=bool(self.shown.get(seat)) and not player.folded,
            ante=self.antes[seat],
            blind=self.blinds[seat],
            unlimited=setup.stacks[seat] is None,
        )
