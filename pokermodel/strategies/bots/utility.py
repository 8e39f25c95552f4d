"""The utility agent of Banister, Kumar and Shouler (2008), and the improvements that they propose.

It searches its own next turns in a simplified game. With `learn`, it predicts opponents by their `Habits`.

Where the source is silent, these are our readings. The opponents who may fold are those who have chips, are
still to act, and have something to pay; if there are none, an action has one outcome. "Some" is half of them,
rounded down, so with only one, `some_fold` is added to `all_call`. Callers pay the bet, up to the deepest
opponent's stack. Among equal values it prefers a check or call, then a fold, then the smaller raise.
"""

import math
from enum import IntEnum

from pokermodel._compile import Array, Span, Struct, array
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parameter
from pokermodel.game.actions import CALL, FOLD, Action, Kind, raise_to
from pokermodel.game.hand import NO_CARD, Move
from pokermodel.game.rules import Rules, Sizing, Street
from pokermodel.strategies.bots.free_checks import free_check_parameter, free_check_remark, or_check
from pokermodel.strategies.bots.hand_odds import HandOdds, board_on, logistic, standing
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View

# What an unknown opponent is taken to do at each price, and how many decisions that guess is worth.
_STRANGER_FOLDS = (0.01, 0.25, 0.45, 0.7)
_STRANGER_RAISES = (0.35, 0.15, 0.1, 0.05)
_GUESS = 6.0
PRICES = len(_STRANGER_FOLDS)
_FADING = 0.6  # The weight that a hint from an earlier street keeps, for each street since.
_MOST_HINTS = 8.0
_STRANGER_CANDOUR, _STEP = 0.8, 0.3


def price_of(call: float, pot: float) -> int:
    """Pot odds in four levels: nothing to call, up to 30%, up to 40%, and more."""
    odds = call / (pot + call)
    return int(odds > 0) + int(odds > 0.3) + int(odds > 0.4)


def hint(folds: float, raises: float, raised: bool) -> float:
    """The lead that a call or raise shows, if the worst hands fold and the best raise at these rates."""
    middle = 1 - raises / 2 if raised else (folds + 1 - raises) / 2
    return math.log(middle / (1 - middle))


class Habit(Struct):
    decisions: int
    folds: int
    raises: int


class Habits(Struct):
    """All that is known of one agent."""

    counts: Array[Array[Habit]] = array(len(Street), PRICES)
    candour_shift: float
    squares: float  # The sum of squared gradients, which slows the learning of candour.

    @property
    def candour(self) -> float:
        """How far its hints have proved true at showdowns: 0 for a player who ignores its cards."""
        return _STRANGER_CANDOUR + self.candour_shift

    def predict(self, street: int, price: int) -> tuple[float, float]:
        """The chances of a fold and a raise. The rest is a check or call."""
        habit = self.counts[street][price]
        folds = (habit.folds + _GUESS * _STRANGER_FOLDS[price]) / (habit.decisions + _GUESS)
        return folds, (habit.raises + _GUESS * _STRANGER_RAISES[price]) / (habit.decisions + _GUESS)

    def hints(self, view: View, seat: int) -> float:
        """The sum of what this player's moves in the hand have hinted."""
        total = 0.0
        for move in view.moves:
            if move.seat == seat:
                folds, raises = self.predict(move.street, price_of(move.call, move.pot))
                told = hint(folds, raises, move.kind == Kind.RAISE)
                for _ in range(view.street - move.street):
                    told *= _FADING
                total += told
        return max(-_MOST_HINTS, min(total, _MOST_HINTS))

    def count(self, move: Move) -> None:
        habit = self.counts[move.street][price_of(move.call, move.pot)]
        habit.decisions += 1
        habit.folds += move.kind == Kind.FOLD
        habit.raises += move.kind == Kind.RAISE

    def check_candour(self, view: View, seat: int) -> None:
        """If the player showed its cards, take a step of logistic regression from its hints to them."""
        first, second = view.players[seat].shown[0], view.players[seat].shown[1]
        if first != NO_CARD:
            hints = self.hints(view, seat)
            stood = standing(first, second, board_on(view, view.street))
            gradient = (stood - logistic(self.candour * hints)) * hints
            self.squares += gradient * gradient
            self.candour_shift += _STEP * gradient / math.sqrt(1 + self.squares)


class Option(IntEnum):
    """What the player may do. The earlier of two equal options is taken."""

    CALL = 0
    FOLD = 1
    RAISE = 2  # By the drawn amount, or by the least allowed when it sizes raises by value.
    HALF_POT = 3
    POT = 4
    ALL_IN = 5


class Reaction(IntEnum):
    """What the opponents who have to answer then do. Only a learning player expects a raise."""

    ALL_FOLD = 0
    SOME_FOLD = 1
    ALL_CALL = 2
    RAISE = 3


OPTIONS, OUTCOMES = len(Option), len(Reaction)
ILLEGAL = -math.inf  # The value of an option that the player does not have.
_SUREST = 0.999  # No opponent is ever certain to fold.

_DEEPEST = 4
_MOST_BLINDS = 5


class SearchPosition(Struct):
    """The player's turn, or the end of the hand, in the simplified game that the search plays."""

    over: bool
    street: int
    bets: int  # Bets and raises so far on the street.
    pot: float
    stack: float
    call: float
    can_call: bool
    least: float  # The least and most that it may raise by. Both are 0 where it may not.
    most: float
    reach: float  # The most that any opponent could add to the present bet.
    opponents: int
    all_in: int  # The opponents who can no longer fold.
    waiting: int  # The opponents who would act after a check or call,
    owed: float  # and what each must pay to stay in, on average.
    lead: float  # What the opponents' bets have told of their cards.


class SearchLevel(Struct):
    """One level of the search: a position, and the option being tried in it."""

    position: SearchPosition
    values: Array[float] = array(OPTIONS)
    raise_by: float
    answering: int  # The opponents who answer the option,
    price: float  # what each must pay,
    chances: Array[float] = array(OUTCOMES)  # what they may do,
    call_hint: float  # and what that would tell.
    raise_hint: float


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
    nodes: Array[SearchLevel] = scratch(array(_DEEPEST + 1))
    folds: Array[Array[float]] = scratch(array(len(Street), PRICES))  # The mean opponent's chances.
    raises: Array[Array[float]] = scratch(array(len(Street), PRICES))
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

    def chance_in(self, position: SearchPosition) -> float:
        if self.learn:
            return self.hand_odds.chance(position.opponents, position.lead)
        return self.hand_odds.strength[position.opponents]

    def worth(self, position: SearchPosition, folding: bool) -> float:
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
            random_hands += math.exp(habits.candour * habits.hints(view, seat))
            for street in range(view.street, view.rules.streets):
                for price in range(PRICES):
                    folds, raises = habits.predict(street, price)
                    self.folds[street][price] += (folds - self.folds[street][price]) / seen
                    self.raises[street][price] += (raises - self.raises[street][price]) / seen
        self.nodes[0].position.lead = math.log(random_hands / seen)

    def observe(self, view: View) -> None:
        if view.first_observer:
            for seat in range(len(view.players)):
                self.memory[view.players[seat].agent].check_candour(view, seat)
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
        numbers = {f"value of {name}": value for name, value in values.items()}
        remark = free_check_remark(view, action, rule_folds=self.choice == Option.FOLD)
        return Explanation(f"{text}.{remark}", {belief: self.perceived_equity} | numbers)

    def _name(self, view: View, option: Option) -> str:
        if option == Option.CALL:
            return "call" if view.call else "check"
        if option in (Option.FOLD, Option.ALL_IN):
            return "fold" if option == Option.FOLD else "all-in"
        chips = view.bet + view.call + int(raise_size(self, self.nodes[0].position, option))
        return f"{'raise to' if view.raises else 'bet'} {chips}"

    def _check(self) -> None:
        total = self.all_fold + self.some_fold + self.all_call
        if not math.isclose(total, 1):
            raise InputError(f"all_fold, some_fold and all_call must add up to 1, not {total:g}.")


def read_position(view: View, position: SearchPosition) -> None:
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


def search(player: Utility, rules: Rules, level: int) -> float:
    """The value of the position in `player.nodes[level]`. Leaves each option's value in the node."""
    node = player.nodes[level]
    here = node.position
    if here.over or level == player.depth:
        return player.worth(here, False)
    best = ILLEGAL
    for option in range(OPTIONS):
        node.raise_by, value = raise_size(player, here, option), ILLEGAL
        one_too_many = node.raise_by > 0 and option != Option.ALL_IN and here.bets >= player.most_bets
        if option == Option.FOLD or one_too_many:
            value = player.worth(here, True)
        elif node.raise_by > 0 or (option == Option.CALL and here.can_call):
            predict_replies(player, node, rules)
            value, outcomes = 0.0, 0
            for outcome in range(OUTCOMES):
                if node.chances[outcome] > 0:
                    next_position(node, outcome, rules, player.nodes[level + 1].position)
                    value += node.chances[outcome] * search(player, rules, level + 1)
                    outcomes += 1
            if not player.true_expectation:
                value /= outcomes
        node.values[option] = value
        best = max(best, value)
    return best


def raise_size(player: Utility, here: SearchPosition, option: int) -> float:
    """The chips that an option raises by: 0 if it is no raise, is not allowed, or repeats another."""
    if option < Option.RAISE or here.least == 0:
        return 0.0
    all_in = here.stack - here.call
    if option == Option.ALL_IN:
        return all_in if here.most == all_in else 0.0
    if option == Option.RAISE:
        size = min(max(player.drawn_raise, here.least), here.most)
        return size if size < all_in else 0.0
    size = (here.pot + here.call) // (2 if option == Option.HALF_POT else 1)
    return size if player.learn and here.least < size < here.most else 0.0


def predict_replies(player: Utility, node: SearchLevel, rules: Rules) -> None:
    """Work out who answers the node's option, and the chance of each outcome."""
    here, chances = node.position, node.chances
    node.answering, node.price = here.waiting, here.owed
    if node.raise_by > 0:
        node.answering = here.opponents - here.all_in
        node.price = min(node.raise_by, here.reach) + here.owed * here.waiting / node.answering
    node.call_hint = node.raise_hint = chances[Reaction.RAISE] = 0.0
    if node.answering == 0 or (node.price == 0 and not player.learn):
        chances[Reaction.ALL_FOLD], chances[Reaction.SOME_FOLD], chances[Reaction.ALL_CALL] = 0.0, 0.0, 1.0
    elif player.learn:
        _predict_from_habits(player, node, rules)
    else:
        several, total = node.answering > 1, player.all_fold + player.some_fold + player.all_call
        # Values that evolve drift away from a sum of 1, and then count in proportion.
        scale = 1.0 if abs(total - 1) < 1e-6 or total == 0 else 1 / total
        some_fold, all_call = player.some_fold * scale, player.all_call * scale if total else 1.0
        chances[Reaction.ALL_FOLD] = player.all_fold * scale
        chances[Reaction.SOME_FOLD] = some_fold if several else 0.0
        chances[Reaction.ALL_CALL] = all_call if several else all_call + some_fold


def _predict_from_habits(player: Utility, node: SearchLevel, rules: Rules) -> None:
    here, chances = node.position, node.chances
    price = price_of(node.price, here.pot + here.call + min(node.raise_by, here.reach))
    usual_folds, usual_raises = player.folds[here.street][price], player.raises[here.street][price]
    has_chips = node.raise_by < min(here.reach, here.stack - here.call)
    may_raise = has_chips and here.bets + int(node.raise_by > 0) < rules.cap
    raises = usual_raises if may_raise else 0.0
    # An opponent counts as the best of exp(lead) hands, and folds only if each of them would.
    folds = min(math.exp(math.exp(here.lead) * math.log(usual_folds)), _SUREST * (1 - raises))
    all_fold = all_call = no_raise = 1.0
    for _ in range(node.answering):
        all_fold *= folds
        all_call *= 1 - folds - raises
        no_raise *= 1 - raises
    chances[Reaction.ALL_FOLD], chances[Reaction.ALL_CALL] = all_fold, all_call
    chances[Reaction.SOME_FOLD] = no_raise - all_fold - all_call if node.answering > 1 else 0.0
    chances[Reaction.RAISE] = 1 - no_raise
    node.raise_hint = player.candour * hint(usual_folds, usual_raises, True)
    node.call_hint = player.candour * hint(usual_folds, raises, False)


def next_position(node: SearchLevel, outcome: int, rules: Rules, after: SearchPosition) -> None:
    """Set `after` to the player's next turn, following the node's option and this outcome."""
    here, staying = node.position, node.answering
    if outcome != Reaction.ALL_CALL:
        staying = 0 if outcome == Reaction.ALL_FOLD else (staying + 1) // 2
    raised = min(node.raise_by, here.reach)
    after.opponents, after.all_in = here.opponents - node.answering + staying, here.all_in
    after.pot = here.pot + here.call + raised + staying * node.price
    after.stack, after.reach = here.stack - here.call - raised, here.reach - raised
    after.street, after.bets, after.call = here.street, here.bets + int(raised > 0), 0.0
    after.waiting, after.owed, after.lead = 0, 0.0, here.lead
    if outcome == Reaction.RAISE:
        size = float(rules.bet_size(here.street)) if rules.sizing == Sizing.FIXED else after.pot / 2
        after.call = min(size, after.stack, after.reach)
        after.pot += staying * after.call
        after.reach -= after.call
        after.bets += 1
        after.lead += node.raise_hint / after.opponents
    elif after.opponents:
        after.street, after.bets = here.street + 1, 0
        after.waiting = after.opponents - after.all_in
        after.lead += node.call_hint * staying / after.opponents
    _offer_turn(after, rules)


def _offer_turn(after: SearchPosition, rules: Rules) -> None:
    no_more_bets = after.call == 0 and (after.stack == 0 or after.reach == 0 or after.waiting == 0)
    after.over = after.opponents == 0 or after.street == rules.streets or no_more_bets
    after.can_call, after.least, after.most = True, 0.0, 0.0
    if after.reach > 0 and after.bets < rules.cap and after.opponents > after.all_in:
        spare = after.stack - after.call
        after.least = min(max(float(rules.bet_size(after.street)), after.call), spare)
        after.most = after.least if rules.sizing == Sizing.FIXED else spare
