"""A game in which a person plays against strategies.

The engine cannot pause, so a hand is abandoned when it is the person's turn. Once the person has acted,
the same cards are dealt again and the hand is replayed, with that action added.
"""

import secrets
from dataclasses import dataclass

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import subkey
from pokermodel.experiments.matches.plan import MatchPlan, player_names
from pokermodel.game.actions import Action
from pokermodel.game.betting import nearest_legal
from pokermodel.game.records import Explanation, HandRecord, with_names
from pokermodel.game.rules import GAMES
from pokermodel.strategies.strategy import Strategy, result_label
from pokermodel.strategies.view import View
from pokermodel.table.dealer import play_one_hand, seat_players
from pokermodel.table.lineup import Lineup
from pokermodel.table.recording import Recorder

PERSON = 0  # The person's number among the players.


class _Waiting(BaseException):
    """Stops a hand at the person's turn. An Exception would be blamed on a strategy."""


class _Person(Strategy):
    name = "you"
    games = tuple(GAMES)
    answers: list[Action]
    turns: int = 0

    def act(self, view: View) -> Action:
        if self.turns == len(self.answers):
            raise _Waiting
        self.turns += 1
        return self.answers[self.turns - 1]

    def explain(self, view: View, action: Action) -> Explanation:
        text = f"Against random cards your equity was {view.equity:.0%}, at pot odds of {view.pot_odds:.0%}."
        return Explanation(text, super().explain(view, action).numbers)


@dataclass(frozen=True)
class HumanTurn:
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

    def __init__(self, plan: MatchPlan) -> None:
        self.plan, self.finished = plan, list[HandRecord]()
        self.totals = [[0] * plan.seats]  # Chips won so far, by hand and player.
        self.names = player_names(["You", *map(result_label, plan.strategies[1:])])
        # The cards do not follow from the plan's seed, which the person can see or could guess.
        self._key = secrets.randbits(63)
        self._lineup = Lineup([_Person(), *plan.strategies[1:]], plan.rules, plan.seats)
        self._answers = vars(self._lineup.strategies[PERSON])["answers"] = list[Action]()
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
            self._answers.clear()
            self._memories = [(memory, memory.copy()) for memory in self._lineup.memories.values()]
            self._play()

    def act(self, action: Action) -> None:
        if self.turn is None or nearest_legal(self._lineup.table.hand, action) != action:
            raise InputError("That action is not allowed here.")
        self._answers.append(action)
        self._play()

    def _play(self) -> None:
        table, number, seats = self._lineup.table, len(self.finished), self.plan.seats
        for memory, at_the_deal in self._memories:
            memory[:] = at_the_deal
        seat_players(table, range(seats), self.plan.stack, self.plan.reserve, first=(number + 1) % seats)
        try:
            with self._recorder.watching() as hands:
                self._lineup.run(play_one_hand, table, subkey(self._key, number))
        except _Waiting:
            hand = table.hand
            bet = hand.players[hand.actor].bet
            self.hand = self._recorder.so_far()
            self.turn = HumanTurn(hand.can_call, hand.call, hand.pot, bet, hand.min_raise, hand.max_raise)
        else:
            self.hand, self.turn = with_names(hands[0], self.names), None
            self.finished.append(self.hand)
            gains = {player.agent: player.gain for player in self.hand.players}
            self.totals.append([total + gains[agent] for agent, total in enumerate(self.totals[-1])])
