"""A file's hand as far as it has been played, and the record that it ends as."""

from pokermodel.game.betting import (
    has_next_street,
)
from pokermodel.game.hand import NOBODY
from pokermodel.game.histories.payout import Cards, pay_out
from pokermodel.game.histories.results import Showdown
from pokermodel.game.histories.seating import post_antes, post_blinds, seated
from pokermodel.game.histories.setup import UNLIMITED, HandSetup
from pokermodel.game.records import DecisionRecord, HandRecord, PlayerRecord


class Progress:
    def __init__(self, setup: HandSetup) -> None:
        self.setup, self.hand = setup, seated(setup)
        self.seats = range(len(setup.stacks))
        self.players = list(self.hand.players)
        self.antes, self.blinds = post_antes(self.hand, setup), post_blinds(self.hand, setup)
        self.cards = Cards([[] for _ in self.seats])
        self.decisions: list[DecisionRecord] = []

    def finish(self, contenders: list[int], unfinished: str) -> tuple[HandRecord, Showdown]:
        setup, cards = self.setup, self.cards
        unit, puts = 1, [player.put for player in self.players]
        if not unfinished:
            highest = max(puts[seat] for seat in contenders)
            for seat in cards.mucked:  # A muck is a fold, unless it would leave a side pot to nobody.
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
            cards=tuple(self.cards.holes[seat]),
            stack=setup.stacks[seat] or UNLIMITED,
            gain=player.won - player.put - (0 if setup.trims_antes else self.antes[seat]),
            showed=bool(self.cards.shown.get(seat)) and not player.folded,
            ante=self.antes[seat],
            blind=self.blinds[seat],
            unlimited=setup.stacks[seat] is None,
        )
