"""The utility agent of Banister, Kumar and Shouler (2008), and the improvements that they propose."""

import math
from enum import IntEnum

from pokermodel._compile import Array, Span, array
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parameter
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.free_checks import free_check_parameter, free_check_remark, or_check
from pokermodel.strategies.bots.hand_odds import HandOdds
from pokermodel.strategies.bots.utility.search import (
    ILLEGAL,
    OPTIONS,
    PRICES,
    Habits,
    Node,
    Option,
    Position,
    Response,
    raise_size,
    search,
)
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View

_DEEPEST = 4
_MOST_BLINDS = 5


class Function(IntEnum):
    LOG_POT = 0
    LOG_WEALTH = 1


def log_pot(chance: float, pot: float, bank: float) -> float:
    return chance * math.log(pot / max(bank, 1.0))


def log_wealth(chance: float, pot: float, bank: float) -> float:
    return chance * math.log(max(bank + pot, 1.0)) + (1 - chance) * math.log(max(bank, 1.0))


@compilable
class Utility(Strategy):
    """Searches its next few turns for the action with the highest utility."""

    function: Function = parameter(Function.LOG_POT, "The utility of a position.")
    depth: int = parameter(2, "How many of its own turns it looks at.", minimum=1, maximum=_DEEPEST)
    learn: bool = parameter(False, "Learn how opponents answer, and size raises by value.")
    all_fold: float = parameter(0.1, "The chance that all fold to a bet.", minimum=0, maximum=1)
    some_fold: float = parameter(0.4, "The chance that some fold.", minimum=0, maximum=1)
    all_call: float = parameter(0.5, "The chance that all call.", minimum=0, maximum=1)
    most_bets: int = parameter(3, "The bets in a round past which a raise is valued as a fold.", minimum=1)
    check_when_free: bool = free_check_parameter()

    _slow_to_ask = True

    memory: Span[Habits]
    hand_odds: HandOdds = scratch()
    nodes: Array[Node] = scratch(array(_DEEPEST + 1))
    responses: Array[Array[Response]] = scratch(array(len(Street), PRICES))  # Of the mean opponent left.
    response: Response = scratch()
    candour: float = scratch(0.0)
    drawn_raise: float = scratch(0.0)
    reserve: float = scratch(0.0)  # The part of its bank that is not on the table.
    choice: int = scratch(0)

    def utility(self, chance: float, pot: float, bank: float) -> float:
        """The worth of having this chance to win the pot, with `bank` chips left. Subclasses override it."""
        if self.function == Function.LOG_WEALTH:
            return log_wealth(chance, pot, bank)
        return log_pot(chance, pot, bank)

    @property
    def true_expectation(self) -> bool:
        """Whether outcomes are summed and a fold gives up the pot. The source averages, and ignores that."""
        return self.function == Function.LOG_WEALTH

    def act(self, view: View) -> Action:
        root = self.nodes[0]
        self.hand_odds.look(view)
        self.reserve = float(view.bankroll - view.stack)
        read_position(view, root.position)
        if self.learn:
            self.recall(view)
        else:
            self.drawn_raise = float((1 + int(view.random() * _MOST_BLINDS)) * view.rules.big_blind)
        self.perceived_equity = self.chance_in(root.position)
        search(self, view.rules, 0)
        self.choice = 0
        for option in range(OPTIONS):
            if root.values[option] > root.values[self.choice]:
                self.choice = option
        if self.choice < Option.RAISE:
            return or_check(view, FOLD if self.choice == Option.FOLD else CALL, self.check_when_free)
        return raise_to(view.bet + view.call + int(raise_size(self, root.position, self.choice)))

    def chance_in(self, position: Position) -> float:
        if self.learn:
            return self.hand_odds.chance(position.opponents, position.lead)
        return self.hand_odds.strength[position.opponents]

    def worth(self, position: Position, folding: bool) -> float:
        """The utility of a position that is searched no further."""
        chance = 0.0 if folding and self.true_expectation else self.chance_in(position)
        pot, bank = position.pot, self.reserve + position.stack
        if not folding and position.call > 0:  # The search stopped at a bet, which is taken to be called.
            pot, bank = pot + position.call, bank - position.call
        return self.utility(chance, pot, bank)

    def recall(self, view: View) -> None:
        """Average what is known of the opponents still in."""
        self.candour, seen, random_hands = 0.0, 0, 0.0
        for seat in range(len(view.players)):
            if seat == view.seat or view.players[seat].folded:
                continue
            habits, seen = self.memory[view.players[seat].agent], seen + 1
            self.candour += (habits.candour - self.candour) / seen
            random_hands += math.exp(habits.lead(view, seat, self.response))
            for street in range(view.street, view.rules.streets):
                for price in range(PRICES):
                    habits.predict(street, price, self.response)
                    mean = self.responses[street][price]
                    mean.folds += (self.response.folds - mean.folds) / seen
                    mean.raises += (self.response.raises - mean.raises) / seen
        self.nodes[0].position.lead = math.log(random_hands / seen)

    def observe(self, view: View) -> None:
        if view.first_observer:
            for seat in range(len(view.players)):
                self.memory[view.players[seat].agent].check_candour(view, seat, self.response)
            for move in view.moves:
                self.memory[view.players[move.seat].agent].count(move)

    def explain(self, view: View, action: Action) -> Explanation:
        root = self.nodes[0]
        best = self._name(view, Option(self.choice))
        values = {
            self._name(view, option): root.values[option]
            for option in Option
            if root.values[option] != ILLEGAL or option in (self.choice, Option.FOLD)
        }
        belief = "chance of winning" if self.learn else "strength"
        text = f"Its {belief} is {self.perceived_equity:.0%}, and its best action is {best}"
        text += f", worth {values[best]:.4f}"
        if others := [name for name in values if name != best]:
            second = max(others, key=values.__getitem__)
            text += f"; next comes {second}, worth {values[second]:.4f}"
        text = text if view.raises else text.replace("raise to", "bet")
        numbers = {f"value of {name}": value for name, value in values.items()}
        remark = free_check_remark(view, action, rule_folds=self.choice == Option.FOLD)
        return Explanation(f"{text}.{remark}", {belief: self.perceived_equity} | numbers)

    def _name(self, view: View, option: Option) -> str:
        if option == Option.CALL:
            return "call" if view.call else "check"
        if option in (Option.FOLD, Option.ALL_IN):
            return "fold" if option == Option.FOLD else "all-in"
        return f"raise to {view.bet + view.call + int(raise_size(self, self.nodes[0].position, option))}"

    def _check(self) -> None:
        total = self.all_fold + self.some_fold + self.all_call
        if not math.isclose(total, 1):
            raise InputError(f"all_fold, some_fold and all_call must add up to 1, not {total:g}.")


def read_position(view: View, position: Position) -> None:
    """Set a position to the player's real turn."""
    bet = view.bet + view.call
    position.over, position.street, position.bets = False, view.street, view.raises
    position.pot, position.stack, position.call = view.pot, view.stack, view.call
    position.can_call = view.can_call
    position.least, position.most = max(view.min_raise - bet, 0), max(view.max_raise - bet, 0)
    position.opponents, position.all_in, position.waiting = view.opponents, 0, 0
    owed = reach = 0
    for seat in range(len(view.players)):
        rival = view.players[seat]
        if seat == view.seat or rival.folded:
            continue
        reach = max(reach, rival.bet + rival.stack - bet)
        if rival.stack == 0:
            position.all_in += 1
        elif rival.faced < bet:
            position.waiting += 1
            owed += min(max(bet - rival.bet, 0), rival.stack)
    position.reach, position.owed, position.lead = reach, owed / max(position.waiting, 1), 0.0
