"""Writing hands down as they are played, with each decision explained."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pokermodel.game._actions import CALL, Kind
from pokermodel.game._betting import kind_of
from pokermodel.game._hand import NO_CARD, NOBODY
from pokermodel.game._rules import Rules, Street
from pokermodel.strategies._lineup import Lineup
from pokermodel.strategies._strategy import Explanation
from pokermodel.strategies._table import EVERYONE
from pokermodel.strategies._view import detached


@dataclass(frozen=True)
class Decision:
    """One action, the position that it was taken in, and the strategy's reasons."""

    seat: int
    street: Street
    kind: Kind
    paid: int  # The chips that it cost.
    bet: int  # The player's chips on this street, afterwards.
    call: int
    pot: int
    equity: float
    explanation: Explanation


@dataclass(frozen=True)
class PlayerRecord:
    agent: int
    strategy: str
    cards: tuple[int, ...]
    stack: int  # What it brought to the hand.
    gain: int
    showed: bool


@dataclass(frozen=True)
class HandRecord:
    """A whole hand, with everyone's cards. Seat 0 is left of the button, and the last seat is the button."""

    rules: Rules
    players: tuple[PlayerRecord, ...]
    board: tuple[int, ...]
    decisions: tuple[Decision, ...]


class Recorder:
    """The table's witness. Make one for a lineup, and play hands inside `watching`."""

    def __init__(self, lineup: Lineup) -> None:
        self._lineup = lineup
        self._hands: list[HandRecord] = []
        self._decisions: list[Decision] = []
        lineup.hooks.bind_python(lineup.table.witness, self._witness)

    @contextmanager
    def watching(self, agent: int = EVERYONE) -> Iterator[list[HandRecord]]:
        """Yields a list, which fills with the hands that this agent plays."""
        self._hands, self._decisions = [], []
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
                agent=player.agent,
                strategy=repr(self._lineup.strategies[table.seats[seat].strategy]),
                cards=tuple(card for card in table.deck.hole[seat] if card != NO_CARD),
                stack=player.stack + player.put,
                gain=player.gain,
                showed=player.shown[0] != NO_CARD,
            )
            for seat, player in enumerate(list(hand.players)[: hand.seats])
        )
        board = tuple(hand.board)[: hand.board_size]
        return HandRecord(Rules.from_buffer_copy(hand.rules), players, board, tuple(self._decisions))

    def _witness(self, *_: int) -> None:
        if self._lineup.table.hand.actor == NOBODY:
            self._hands.append(self.so_far())
            self._decisions = []
        else:
            self._decisions.append(self._decision())

    def _decision(self) -> Decision:
        table = self._lineup.table
        hand, action = table.hand, table.action
        view = detached(table.seats[hand.actor].sight)
        paid = action - view.bet if action > CALL else hand.call * (action == CALL)
        explanation = self._lineup.seated(hand.actor).explain(view, action)
        return Decision(
            seat=hand.actor,
            street=Street(hand.street),
            kind=kind_of(hand, action),
            paid=paid,
            bet=view.bet + paid,
            call=hand.call,
            pot=hand.pot,
            equity=view.equity,
            explanation=explanation
            if isinstance(explanation, Explanation)
            else Explanation(str(explanation)),
        )
