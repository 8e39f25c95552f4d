"""Playing a file's actions through the engine, paying out the pot, and checking the result that it states."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import repeat
from operator import add, gt, sub
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.cards.cards import card_text, cards_text, mask_of
from pokermodel.cards.evaluator import evaluate
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.betting import (
    has_next_street,
    next_street,
    open_street,
    pay,
    seat_stacks,
    settle,
    take_action,
)
from pokermodel.game.deck import FULL_BOARD, board_size_on
from pokermodel.game.hand import LOGGED_MOVES, NO_CARD, NOBODY, Hand
from pokermodel.game.histories.notation import (
    INFINITE,
    UNCALLABLE,
    UNLIMITED,
    HandSetup,
    PhhAction,
    at_action,
    check_amount,
)
from pokermodel.game.records import DecisionRecord, HandRecord, PlayerRecord, decision_of
from pokermodel.game.rules import Sizing

_HOLE = 2
_FLOP = 3
_MOST_RAKE = Decimal("0.15")  # Of the pot. A file that pays out less than the rest is not believed.
_ROUNDING = Decimal("0.0001")  # Of a chip: a third may be written as 0.333333.
_Gains = tuple[int | Decimal, ...]
_KEYS = ("finishing_stacks", "_results", "winnings")


def play_hand(fields: Mapping[str, Any]) -> HandRecord:
    """The hand as far as it goes, or an InputError that names the field or action at fault."""
    dealer = _HistoryDealer(setup := HandSetup(fields))
    for number, text, step in setup.steps:
        try:
            dealer.play(step, raised=text.endswith(UNCALLABLE))
        except InputError as error:
            raise at_action(number, text, error) from None
    return dealer.finish(fields)


@dataclass
class _Cards:
    """What a file has told of the cards."""

    holes: list[list[int]]
    boards: list[list[int]] = field(default_factory=lambda: [[]])  # With NO_CARD for an unknown card.
    shown: dict[int, set[int]] = field(default_factory=dict)
    mucked: list[int] = field(default_factory=list)

    def hides(self, seat: int) -> bool:
        return len(self.shown.get(seat, ())) < _HOLE

    def value(self, seat: int, board: list[int], *, dealt: bool = False) -> int:
        """A later muck beats an earlier one, and any hand beats a muck. Hidden cards do not play."""
        if seat in self.mucked:
            return 1 + self.mucked.index(seat)
        cards = [*board, *(self.holes[seat] if dealt else self.shown.get(seat, ()))]
        return limits.HISTORY_SEATS.most + (
            evaluate(mask_of(cards)) if len(_known(board)) == FULL_BOARD else 1
        )

    def leave_doubt(self, claimants: Sequence[int]) -> bool:
        """Whether the board is unknown, no claimant of a pot shows, or one hides cards that win or tie."""
        if len(claimants) > 1 and any(NO_CARD in board for board in self.boards):
            return True
        if len(claimants) < 2 or not any(map(self.hides, claimants)):
            return False
        showing = [seat for seat in claimants if not self.hides(seat)]
        known = [seat for seat in claimants if self.hides(seat) and len(self.holes[seat]) == _HOLE]
        return not showing or any(
            self.value(seat, board, dealt=True) >= max(self.value(other, board) for other in showing)
            for seat in known
            for board in self.boards
        )


def _known(board: list[int]) -> tuple[int, ...]:
    """The board, up to the first street with an unknown card."""
    size = board.index(NO_CARD) if NO_CARD in board else len(board)
    return tuple(board[:size]) if size >= _FLOP else ()


class _HistoryDealer:
    """One hand, from the blinds on. It checks each action before it takes it."""

    def __init__(self, setup: HandSetup) -> None:
        self.setup, self.hand = setup, _seated(setup)
        self.seats = range(len(setup.stacks))
        self.players = self.hand.players
        self.antes, self.blinds = _post_antes(self.hand, setup), _post_blinds(self.hand, setup)
        self.dead_antes = [0 if setup.trims_antes else ante for ante in self.antes]  # All go to the main pot.
        self.cards = _Cards([[] for _ in self.seats])
        self.dealt = [0 for _ in self.seats]  # Hole cards, whether known or not.
        self.acted: set[int] = set()  # On this street.
        self.decisions: list[DecisionRecord] = []

    @property
    def board(self) -> list[int]:
        """The run of the board that is being dealt."""
        return self.cards.boards[-1]

    def play(self, step: PhhAction, *, raised: bool) -> None:
        if step.seat not in self.seats:
            raise InputError(f"there are only {len(self.seats)} players.")
        if step.verb == "dh":
            self._deal_hole(step)
        elif min(self.dealt) < _HOLE:
            raise InputError(f"{self.awaited()}.")
        elif step.verb == "db":
            self._deal_board(step)
        elif step.verb.startswith("sm"):
            self._show(step)
        else:
            self._bet(step, raised)

    def awaited(self) -> str:
        """What must happen next, or nothing if the hand is over."""
        if min(self.dealt) < _HOLE:
            return f"p{self.dealt.index(min(self.dealt)) + 1} has yet to be dealt two cards"
        if self.hand.actor != NOBODY:
            return f"it is p{self.hand.actor + 1}'s turn"
        if len(contenders := self.contenders()) == 1:
            return ""
        if len(self.board) < FULL_BOARD:
            return f"the {({0: 'flop', 3: 'turn', 4: 'river'})[len(self.board)]} has yet to be dealt"
        if self.cards.shown.keys().isdisjoint(contenders):  # Once one has shown, silence is a muck.
            return f"p{contenders[0] + 1} has yet to show or muck"
        return ""

    def _refuse(self) -> InputError:
        return InputError(f"{self.awaited() or 'the hand is over'}.")

    def contenders(self) -> list[int]:
        return [seat for seat in self.seats if not (self.players[seat].folded or seat in self.cards.mucked)]

    def _check_unseen(self, cards: Iterable[int]) -> None:
        for card in cards:
            if any(card in seen for seen in self.cards.boards + self.cards.holes):
                raise InputError(f"the card {card_text(card)} appears twice in the hand.")

    def _deal_hole(self, step: PhhAction) -> None:
        if self.dealt[step.seat] + step.size > _HOLE:
            raise InputError(f"p{step.seat + 1} would have more than two cards.")
        self._check_unseen(step.cards)
        self.dealt[step.seat] += step.size
        self.cards.holes[step.seat] += step.cards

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
        self._check_unseen(step.cards)
        self.board.extend(step.cards + (NO_CARD,) * (step.size - len(step.cards)))
        self.acted.clear()
        if has_next_street(self.hand):
            next_street(self.hand)

    def _bet(self, step: PhhAction, raised: bool) -> None:
        hand, player = self.hand, self.players[step.seat]
        if step.seat == hand.actor:
            action = _legal_action(hand, step, self.setup.chip)
            decision = decision_of(hand, action)
            self.decisions.append(replace(decision, _raised=True) if raised else decision)
            take_action(hand, action)
        elif player.folded or not player.stack:
            raise InputError(f"p{step.seat + 1} {'has folded' if player.folded else 'is all-in'}.")
        elif step.verb != "cc" or hand.actor != NOBODY or hand.live == 1 or step.seat in self.acted:
            raise self._refuse()
        # What is left is a check by a player who has nothing to decide, whom the engine passes over.
        self.acted.add(step.seat)

    def _show(self, step: PhhAction) -> None:
        seat, hole = step.seat, self.cards.holes[step.seat]
        if not self._betting_is_over():
            raise InputError(f"the betting is not over: {self.awaited()}.")
        if step.verb == "sm" and not step.size:
            contenders = self.contenders()
            if seat in contenders and len(contenders) > 1 and not self.cards.shown.get(seat):
                self.cards.mucked.append(seat)
            return
        if step.verb == "sm" and step.size != _HOLE:
            raise InputError("a player shows two cards. Write ?? for one that stays hidden.")
        new = [card for card in step.cards if card not in hole]
        if len(hole) + len(new) > _HOLE:
            raise InputError(f"p{seat + 1} holds {cards_text(hole)}.")
        self._check_unseen(new)
        hole += new
        self.cards.shown.setdefault(seat, set()).update(step.cards if step.verb == "sm" else hole)

    def finish(self, fields: Mapping[str, Any]) -> HandRecord:
        setup, cards, contenders, unfinished = self.setup, self.cards, self.contenders(), self.awaited()
        unit, puts = 1, [player.put for player in self.players]
        if not unfinished:
            highest = max(puts[seat] for seat in contenders)
            for seat in cards.mucked:  # A muck is a fold, unless it would leave a side pot to nobody.
                self.players[seat].folded = puts[seat] <= highest
            unit = _pay_out(self.hand, cards, setup.bet_unit, setup.rake_rounding)
        pots = ([seat for seat in contenders if puts[seat] >= puts[least]] for least in contenders)
        record = HandRecord(
            setup.rules,
            tuple(map(self._player, self.seats)),
            _known(cards.boards[0]),
            tuple(self.decisions),
            setup.chip,
            fields=fields,
            other_boards=tuple(map(_known, cards.boards[1:])),
            unfinished=unfinished,
            unknown=not unfinished and any(map(cards.leave_doubt, pots)),
            _added=setup.added and setup.added * setup.chip,
        )
        matched = [min(put, sorted(puts)[-2]) for put in puts]
        stakes = [put + ante for put, ante in zip(matched, self.dead_antes, strict=True)]
        dead, claims = setup.added + sum(self.dead_antes), [0 for _ in self.seats]
        for seat in contenders if self._betting_is_over() else ():
            claims[seat] = dead + sum(min(put, matched[seat]) for put in matched)
        hidden = set(filter(cards.hides, contenders))
        return _with_file_result(record, _Showdown(stakes, dead + sum(matched), claims, hidden, unit))

    def _betting_is_over(self) -> bool:
        return self.hand.actor == NOBODY and not (has_next_street(self.hand) and self.hand.able > 1)

    def _player(self, seat: int) -> PlayerRecord:
        setup, player = self.setup, self.players[seat]
        return PlayerRecord(
            agent=setup.agents[seat],
            strategy=setup.names[seat],
            cards=tuple(self.cards.holes[seat]),
            stack=setup.stacks[seat] or UNLIMITED,
            gain=player.won - player.put - self.dead_antes[seat],
            showed=bool(self.cards.shown.get(seat)) and not player.folded,
            ante=self.antes[seat],
            blind=self.blinds[seat],
            unlimited=setup.stacks[seat] is None,
        )


def _seated(setup: HandSetup) -> Hand:
    """A `Hand` of plain objects. They seat more than compiled code's records, and are quicker in Python."""
    players = [SimpleNamespace(shown=[NO_CARD] * _HOLE) for _ in setup.stacks]
    hand = cast(Hand, SimpleNamespace(rules=setup.rules, players=players))
    seat_stacks(hand, [min(stack or UNLIMITED, setup.betting_cap) for stack in setup.stacks])
    hand.move_count = LOGGED_MOVES  # No strategy will look back on the moves, so none is logged.
    return hand


def _post_antes(hand: Hand, setup: HandSetup) -> list[int]:
    owed = [min(ante, player.stack) for ante, player in zip(setup.antes, hand.players, strict=True)]
    returns_unmatched = setup.trims_antes and len(set(setup.antes)) > 1
    most = sorted(owed)[-2] if returns_unmatched else max(owed)
    paid = [pay(hand, hand.players[seat], min(owed[seat], most)) for seat in range(hand.seats)]
    hand.dead = setup.added
    if not setup.trims_antes:
        hand.dead += sum(paid)
        for player in hand.players:
            player.put = 0
    return paid


def _post_blinds(hand: Hand, setup: HandSetup) -> list[int]:
    blinds = setup.blinds
    for player, blind in zip(hand.players, blinds, strict=True):
        player.bet = pay(hand, player, abs(blind))
    last = max(range(hand.seats), key=lambda seat: (blinds[seat], seat))
    if len(blinds) == 2 and blinds[0] == blinds[1] > 0:  # The button is first, but pokerkit has it last.
        bettors = (step.seat for *_, step in setup.steps if step.verb in ("f", "cc", "cbr"))
        last = int(not setup.ours and next(bettors, 1) == 0)
    open_street(hand, max(map(abs, blinds)), last)
    if not setup.ours:  # The standard cap does not count the blind.
        hand.raises = 0
    return [player.bet for player in hand.players]


def _legal_action(hand: Hand, step: PhhAction, chip: Decimal) -> Action:
    name, least, most = f"p{step.seat + 1}", hand.min_raise, hand.max_raise
    if step.verb == "cc" and not hand.can_call:
        raise InputError(f"{name} must go all-in or fold.")
    if step.verb != "cbr":
        return FOLD if step.verb == "f" else CALL
    if not least:
        raise InputError(f"{name} may not raise: {_why_no_raise(hand)}.")
    if not least <= (chips := int(step.amount / chip)) <= most:
        bound = "only" if least == most else "at least" if chips < least else "at most"
        raise InputError(f"{name} may bet or raise to {bound} {min(max(chips, least), most) * chip:f}.")
    return chips


def _why_no_raise(hand: Hand) -> str:
    player = hand.players[hand.actor]
    rivals = [rival for rival in hand.players if rival is not player and not rival.folded]
    if player.stack <= hand.call:
        return "a call takes all its chips"
    if hand.rules.sizing == Sizing.FIXED and hand.raises >= hand.rules.cap:
        return "the betting is capped"
    if all(rival.bet + rival.stack <= hand.bet for rival in rivals):
        return "nobody could call"
    return "a short all-in does not reopen the betting"


def _pay_out(hand: Hand, cards: _Cards, unit: int, rake_rounding: float) -> int:
    """Set what each player `won`. Each run of the board is for an equal part of every pot.

    A pot made of whole amounts is split in whole amounts, of `unit` chips, though the stacks may hold cents.
    Returns the unit that was used.
    """
    players = list(hand.players)
    if any(player.put % unit for player in players) or hand.dead % unit or cards.boards[1:]:
        unit = 1
    hand.dead //= unit
    for player in players:
        player.put //= unit
    totals = [0] * hand.seats
    for board in cards.boards:
        values: Any = [0 if p.folded else cards.value(seat, board) for seat, p in enumerate(players)]
        settle(hand, values, rake_rounding)
        for seat, player in enumerate(players):
            totals[seat], player.won = totals[seat] + player.won, 0
    runs = len(cards.boards)
    odd = sum(total % runs for total in totals) // runs
    for player, total in zip(players, totals, strict=True):
        extra = odd > 0 and total % runs > 0
        player.put, player.won, odd = player.put * unit, (total // runs + extra) * unit, odd - extra
    return unit


class _Showdown(NamedTuple):
    """What the dealer knows of a hand's end, beyond its record. Amounts are in chips."""

    stakes: list[int]  # What each seat has in the pot, without any uncalled bet.
    pot: int
    claims: list[int]  # The most that each could win.
    hidden: set[int]  # The seats still in that did not show both cards.
    unit: int  # The smallest share of a split pot.


def _with_file_result(hand: HandRecord, end: _Showdown) -> HandRecord:
    """The hand with the file's own result where that fits the pot, and otherwise with a `disagreement`."""
    fields, faults = hand.fields, list[str]()
    sides = _amounts(fields.get("_side_payments"), len(hand.players))
    rake = fields.get("_total_rake")
    stated = rake if min(_amounts([rake], 1), default=-1) >= 0 else None
    for key in (key for key in _KEYS if _says_something(fields.get(key))):
        readings = list(_readings(hand, end, key, sides))
        gains, words = readings[0] if readings else (), " ".join(faults)
        if gains and _only_cash_outs_differ(hand, end, gains):
            pass
        elif fitted := next(filter(None, (_fitted(hand, end, each) for each in readings)), None):
            hand, gains, words = fitted, fitted.net, words or _remark(fitted, end)
            stated = stated if words else None  # The same figure follows from the gains.
        elif gains and "_site" in fields:  # A site paid what it says, whatever the cards.
            words = f"The site's result, {_gains(gains)}, is used. The play gives {_gains(hand.gains)}."
        else:
            given = f", {', '.join(map(str, fields[key]))}," if gains else ""
            faults.append(f"The file's {key}{given} do not fit the play, and are not used.")
            continue
        net = tuple(map(add, gains, sides)) if sides else gains
        return replace(hand, _reported=net, disagreement=words, _stated_rake=stated, _side_payments=sides)
    return replace(hand, disagreement=" ".join(faults)) if faults else hand


def _says_something(values: object) -> bool:
    """Converters write zeros where a site gave no result, and `inf` where it gave no stacks."""
    if isinstance(values, list):
        return any(value not in (0, INFINITE) for value in values)
    return values is not None


def _amounts(values: object, count: int) -> tuple[Decimal, ...]:
    """A field's amounts, or none if it holds anything else."""
    if isinstance(values, list) and len(values) == count:
        with suppress(InputError):
            return tuple(check_amount(value, "") for value in values)
    return ()


def _readings(hand: HandRecord, end: _Showdown, key: str, sides: Sequence[Decimal]) -> Iterator[_Gains]:
    """The gains from the pot that a field may stand for. Some count an uncalled bet among the winnings."""
    amounts = _amounts(hand.fields[key], seats := len(hand.players))
    stacks = [player.stack for player in hand.players]
    costs = {"finishing_stacks": [stacks], "_results": [[0] * seats], "winnings": [end.stakes, hand.stakes()]}
    for cost in costs[key] if amounts else ():
        yield tuple(map(sub, map(sub, amounts, map(hand.amount, cost)), sides or [Decimal(0)] * seats))


def _fitted(hand: HandRecord, end: _Showdown, gains: _Gains) -> HandRecord | None:
    """The hand with these gains, if they are its own less a rake, or hidden cards could account for them."""
    is_settled = not (hand.unknown or hand.unfinished)
    if is_settled and gains == hand.gains:
        return replace(hand, _reported=gains)
    paid = _paid(hand, end, gains)
    pot, total = end.pot, sum(paid)
    if min(paid) < 0 or not 0 < pot * (1 - _MOST_RAKE) <= total <= pot + _ROUNDING:
        return None
    if is_settled and all(map(_is_due, paid, _paid(hand, end, hand.gains), repeat(end))):
        return replace(hand, _reported=gains)
    if (is_settled and not any(paid[seat] for seat in end.hidden)) or any(map(gt, paid, end.claims)):
        return None
    shares = [int(pot * file / total) for file in paid]  # Each winner's, before the rake.
    shares[paid.index(max(paid))] += pot - sum(shares)
    seats = zip(hand.players, shares, end.stakes, strict=True)
    players = tuple(replace(player, gain=share - stake) for player, share, stake in seats)
    return replace(hand, players=players, _reported=gains, unknown=False, unfinished="")


def _only_cash_outs_differ(hand: HandRecord, end: _Showdown, gains: _Gains) -> bool:
    """A player who cashes out gets the site's price, whatever the cards. The others must get their due."""
    if not (cashed_out := hand._cashed_out()) or hand.unknown or hand.unfinished:
        return False
    pairs = enumerate(zip(_paid(hand, end, gains), _paid(hand, end, hand.gains), strict=True))
    return all(
        seat in cashed_out or (_is_due(file, ours, end) and file >= ours * (1 - _MOST_RAKE))
        for seat, (file, ours) in pairs
    )


def _paid(hand: HandRecord, end: _Showdown, gains: Sequence[int | Decimal]) -> list[Decimal]:
    """The chips that each seat takes from the pot, if it has these gains."""
    return [gain / hand.chip + stake for gain, stake in zip(gains, end.stakes, strict=True)]


def _is_due(file: Decimal, ours: Decimal, end: _Showdown) -> bool:
    """Whether a file pays a loser nothing, or a winner no more than its share and an odd chip."""
    return 0 < file < ours + end.unit if ours else not file


def _remark(hand: HandRecord, end: _Showdown) -> str:
    for what, ours in (("pot", hand.amount(end.pot)), ("rake", hand.rake)):
        if (given := _amounts([hand.fields.get(f"_total_{what}")], 1)) and given[0] != ours:
            return f"The site's result is used, but its {what} is {given[0]} and the amounts give {ours}."
    if hand.net != hand.gains and not hand.rake:
        return f"The file shares the odd chips as {_gains(hand.net)}, which is used."
    return ""


def _gains(gains: Sequence[int | Decimal]) -> str:
    return " ".join(f"{gain:+}" for gain in gains)
