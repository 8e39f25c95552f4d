"""A game in which a person plays against strategies. The table waits at each of the person's turns."""

import secrets
from typing import NamedTuple

from pokermodel._compile import call, compiled
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import subkey
from pokermodel.experiments.matches.plan import MatchPlan, player_names
from pokermodel.game.actions import Action
from pokermodel.game.betting import nearest_legal, take_action
from pokermodel.game.records import Explanation, HandRecord, with_names
from pokermodel.strategies.strategy import Strategy, result_label
from pokermodel.strategies.view import View
from pokermodel.table.dealer import PokerTable, finish_hand, seat_players, start_hand
from pokermodel.table.lineup import Lineup
from pokermodel.table.recording import Recorder

PERSON = 0  # The person's number among the players.


class _Person(Strategy):
    name = "you"

    def deal(self, view: View) -> None:
        """The table never asks it to act, so it takes its seat here."""

    def explain(self, view: View, action: Action) -> Explanation:
        text = f"Against random cards your equity was {view.equity:.0%}, at pot odds of {view.pot_odds:.0%}."
        return Explanation(text, super().explain(view, action).numbers)


@compiled
def _play_on(table: PokerTable, key: int, resuming: bool) -> None:
    """Deal, or else take the person's `table.action`, and play to the person's next turn."""
    if resuming:
        call(table.watcher, table, table.hand)
        take_action(table.hand, table.action)
    else:
        start_hand(table, key)
    finish_hand(table, PERSON + 1)


class HumanTurn(NamedTuple):
    """What the person may do. The raises are 0 where there is none."""

    can_call: bool
    call: int
    pot: int
    bet: int  # The person's chips on this street.
    min_raise: int
    max_raise: int


class HumanGame:
    """Hand after hand, with the person in place of the plan's first strategy. The button moves each hand.

    `hand` holds everyone's cards, and `turn` is None once it is over.
    """

    hand: HandRecord
    turn: HumanTurn | None = None
    _is_waiting = False

    def __init__(self, plan: MatchPlan) -> None:
        self.plan, self.finished = plan, list[HandRecord]()
        self.totals = [[0] * plan.seats]  # Chips won so far, by hand and player.
        self.names = player_names(["You", *map(result_label, plan.strategies[1:])])
        # The cards do not follow from the plan's seed, which the person can see or could guess.
        self._key = secrets.randbits(63)
        players = [_Person(), *plan.strategies[1:]]
        self._lineup = Lineup(players, plan.rules, plan.seats, key=secrets.randbits(63))
        self._recorder = Recorder(self._lineup)
        self.deal()

    @property
    def number(self) -> int:
        """The number of the hand on the table, counting from 1."""
        return len(self.finished) + (self.turn is not None)

    def deal(self) -> None:
        """Start the next hand, unless this one is unfinished."""
        if self.turn is None:
            limits.SEATED_HANDS.check(len(self.finished) + 1, advice="Download them, and start a new game.")
            seats = self.plan.seats
            first = (len(self.finished) + 1) % seats
            seat_players(self._lineup.table, range(seats), self.plan.stack, self.plan.reserve, first=first)
            self._play(resuming=False)

    def act(self, action: Action) -> None:
        if self.turn and not self._is_waiting:
            raise InputError("An error cut this hand short. Start a new game.")
        if self.turn is None or nearest_legal(self._lineup.table.hand, action) != action:
            raise InputError("That action is not allowed here.")
        self._lineup.table.action = action
        self._play(resuming=True)

    def _play(self, *, resuming: bool) -> None:
        table, self._is_waiting = self._lineup.table, False
        with self._recorder.watching(resuming=resuming) as hands:
            self._lineup.run(_play_on, table, subkey(self._key, len(self.finished)), resuming)
        if not hands:
            hand, self._is_waiting = table.hand, True
            bet = hand.players[hand.actor].bet
            self.hand = self._recorder.so_far()
            self.turn = HumanTurn(hand.can_call, hand.call, hand.pot, bet, hand.min_raise, hand.max_raise)
        else:
            self.hand, self.turn = with_names(hands[0], self.names), None
            self.finished.append(self.hand)
            gains = {player.agent: player.gain for player in self.hand.players}
            self.totals.append([total + gains[agent] for agent, total in enumerate(self.totals[-1])])
