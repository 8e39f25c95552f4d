"""Writing hands down as they are played, with each decision explained."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from pokermodel._compile import Generators
from pokermodel.game.betting import big_blind_seat
from pokermodel.game.hand import NO_CARD, NOBODY, Hand, row_of
from pokermodel.game.records import DecisionRecord, Explanation, HandRecord, PlayerRecord, decision_of
from pokermodel.game.rules import Rules
from pokermodel.strategies.strategy import Strategy, result_label
from pokermodel.strategies.view import detached
from pokermodel.table.dealer import EVERYONE, rake_rounding
from pokermodel.table.lineup import Lineup


class Recorder:
    """Records the hands played at a table. Make one for a lineup, and play hands inside `watching`."""

    def __init__(self, lineup: Lineup, *, explained: bool = True) -> None:
        self._lineup, self._explained = lineup, explained  # Bare actions are many times quicker to record.
        self._hands: list[HandRecord] = []
        self._decisions: list[DecisionRecord] = []
        lineup.hooks.bind_python(lineup.table.watcher, self._record)

    @contextmanager
    def watching(self, agent: int = EVERYONE, *, resuming: bool = False) -> Iterator[list[HandRecord]]:
        """Yields a list, which fills with the hands that this agent plays. The first may be under way."""
        self._hands, self._decisions = [], self._decisions if resuming else []
        self._lineup.table.watched = agent
        try:
            yield self._hands
        finally:
            self._lineup.table.watched = NOBODY

    def so_far(self) -> HandRecord:
        """The hand on the table, finished or not."""
        table = self._lineup.table
        hand = table.hand
        players = tuple(
            PlayerRecord(
                agent=row_of(player.agent),
                strategy=result_label(self._lineup.strategies[table.seats[seat].strategy]),
                cards=tuple(card for card in table.deck.hole[seat] if card != NO_CARD),
                stack=player.stack + player.put,
                gain=player.gain,
                showed=player.shown[0] != NO_CARD,
                **_forced_bets(hand, seat),
            )
            for seat, player in enumerate(list(hand.players)[: hand.seats])
        )
        board = tuple(hand.board)[: hand.board_size]
        rules, decisions = Rules.from_buffer_copy(hand.rules), tuple(self._decisions)
        return HandRecord(rules, players, board, decisions, _rake_rounding=rake_rounding(table))

    def _record(self, *_: int) -> None:
        if self._lineup.table.hand.actor == NOBODY:
            self._hands.append(self.so_far())
            self._decisions = []
        else:
            self._decisions.append(self._decision())

    def _decision(self) -> DecisionRecord:
        table = self._lineup.table
        hand, action = table.hand, table.action
        if not self._explained:
            return decision_of(hand, action)
        view = detached(table.seats[hand.actor].player_view)
        player = self._lineup.seated(hand.actor)
        may_draw = self._lineup.generators and type(player).explain is not Strategy.explain
        with Generators(0) if may_draw else nullcontext():  # Being watched changes no draw.
            explanation = player.explain(view, action)
        if not isinstance(explanation, Explanation):
            explanation = Explanation(str(explanation))
        return decision_of(hand, action, view.equity, explanation)


def _forced_bets(hand: Hand, seat: int) -> dict[str, Any]:
    """The ante and blind that a seat paid."""
    rules, player, big = hand.rules, hand.players[seat], big_blind_seat(hand.seats)
    stack, blind = player.stack + player.put, {big: rules.big_blind, 1 - big: rules.small_blind}.get(seat, 0)
    ante = min(rules.ante, stack)
    return {"ante": ante, "blind": min(blind, stack - ante)}
