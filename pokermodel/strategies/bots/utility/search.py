"""The utility player's depth-limited search over its own next turns."""

import math
from enum import IntEnum
from typing import Protocol

from pokermodel._compile import Array, Struct, array
from pokermodel.game.actions import Kind
from pokermodel.game.hand import NO_CARD, Move
from pokermodel.game.rules import Rules, Sizing, Street
from pokermodel.strategies.bots.hand_odds import board_on, logistic, standing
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


class Response(Struct):
    """The chances of a fold and a raise. The rest is a check or call."""

    folds: float
    raises: float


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

    def predict(self, street: int, price: int, response: Response) -> None:
        habit = self.counts[street][price]
        response.folds = (habit.folds + _GUESS * _STRANGER_FOLDS[price]) / (habit.decisions + _GUESS)
        response.raises = (habit.raises + _GUESS * _STRANGER_RAISES[price]) / (habit.decisions + _GUESS)

    def hints(self, view: View, seat: int, response: Response) -> float:
        """The sum of what this player's moves in the hand have hinted. `response` is scratch."""
        total = 0.0
        for move in view.moves:
            if move.seat == seat:
                self.predict(move.street, price_of(move.call, move.pot), response)
                told = hint(response.folds, response.raises, move.kind == Kind.RAISE)
                for _ in range(view.street - move.street):
                    told *= _FADING
                total += told
        return max(-_MOST_HINTS, min(total, _MOST_HINTS))

    def lead(self, view: View, seat: int, response: Response) -> float:
        return self.candour * self.hints(view, seat, response)

    def count(self, move: Move) -> None:
        habit = self.counts[move.street][price_of(move.call, move.pot)]
        habit.decisions += 1
        habit.folds += move.kind == Kind.FOLD
        habit.raises += move.kind == Kind.RAISE

    def check_candour(self, view: View, seat: int, response: Response) -> None:
        """If the player showed its cards, take a step of logistic regression from its hints to them."""
        first, second = view.players[seat].shown[0], view.players[seat].shown[1]
        if first != NO_CARD:
            hints = self.hints(view, seat, response)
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


class Reply(IntEnum):
    """What the opponents who have to answer then do. Only a learning player expects a raise."""

    ALL_FOLD = 0
    SOME_FOLD = 1
    ALL_CALL = 2
    RAISE = 3


OPTIONS, OUTCOMES = len(Option), len(Reply)
ILLEGAL = -math.inf  # The value of an option that the player does not have.
_SUREST = 0.999  # No opponent is ever certain to fold.


class Position(Struct):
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


class Node(Struct):
    """One level of the search: a position, and the option being tried in it."""

    position: Position
    values: Array[float] = array(OPTIONS)
    raise_by: float
    answering: int  # The opponents who answer the option,
    price: float  # what each must pay,
    chances: Array[float] = array(OUTCOMES)  # what they may do,
    call_hint: float  # and what that would tell.
    raise_hint: float


class Searcher(Protocol):
    """What the search needs of the player. `Utility` describes each part."""

    depth: int
    learn: bool
    all_fold: float
    some_fold: float
    all_call: float
    most_bets: int
    nodes: Array[Node]
    responses: Array[Array[Response]]
    candour: float
    drawn_raise: float

    @property
    def true_expectation(self) -> bool: ...

    def worth(self, position: Position, folding: bool) -> float: ...


def search(player: Searcher, rules: Rules, level: int) -> float:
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


def raise_size(player: Searcher, here: Position, option: int) -> float:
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


def predict_replies(player: Searcher, node: Node, rules: Rules) -> None:
    """Work out who answers the node's option, and the chance of each outcome."""
    here, chances = node.position, node.chances
    node.answering, node.price = here.waiting, here.owed
    if node.raise_by > 0:
        node.answering = here.opponents - here.all_in
        node.price = min(node.raise_by, here.reach) + here.owed * here.waiting / node.answering
    node.call_hint = node.raise_hint = chances[Reply.RAISE] = 0.0
    if node.answering == 0 or (node.price == 0 and not player.learn):
        chances[Reply.ALL_FOLD], chances[Reply.SOME_FOLD], chances[Reply.ALL_CALL] = 0.0, 0.0, 1.0
    elif player.learn:
        _predict_from_habits(player, node, rules)
    else:
        several, total = node.answering > 1, player.all_fold + player.some_fold + player.all_call
        # Values that evolve drift away from a sum of 1, and then count in proportion.
        scale = 1.0 if abs(total - 1) < 1e-6 or total == 0 else 1 / total
        some_fold, all_call = player.some_fold * scale, player.all_call * scale if total else 1.0
        chances[Reply.ALL_FOLD] = player.all_fold * scale
        chances[Reply.SOME_FOLD] = some_fold if several else 0.0
        chances[Reply.ALL_CALL] = all_call if several else all_call + some_fold


def _predict_from_habits(player: Searcher, node: Node, rules: Rules) -> None:
    here, chances = node.position, node.chances
    pot = here.pot + here.call + min(node.raise_by, here.reach)
    response = player.responses[here.street][price_of(node.price, pot)]
    has_chips = node.raise_by < min(here.reach, here.stack - here.call)
    may_raise = has_chips and here.bets + int(node.raise_by > 0) < rules.cap
    raises = response.raises if may_raise else 0.0
    # An opponent counts as the best of exp(lead) hands, and folds only if each of them would.
    folds = min(math.exp(math.exp(here.lead) * math.log(response.folds)), _SUREST * (1 - raises))
    all_fold = all_call = no_raise = 1.0
    for _ in range(node.answering):
        all_fold *= folds
        all_call *= 1 - folds - raises
        no_raise *= 1 - raises
    chances[Reply.ALL_FOLD], chances[Reply.ALL_CALL] = all_fold, all_call
    chances[Reply.SOME_FOLD] = no_raise - all_fold - all_call if node.answering > 1 else 0.0
    chances[Reply.RAISE] = 1 - no_raise
    node.raise_hint = player.candour * hint(response.folds, response.raises, True)
    node.call_hint = player.candour * hint(response.folds, raises, False)


def next_position(node: Node, outcome: int, rules: Rules, after: Position) -> None:
    """Set `after` to the player's next turn, following the node's option and this outcome."""
    here, staying = node.position, node.answering
    if outcome != Reply.ALL_CALL:
        staying = 0 if outcome == Reply.ALL_FOLD else (staying + 1) // 2
    raised = min(node.raise_by, here.reach)
    after.opponents, after.all_in = here.opponents - node.answering + staying, here.all_in
    after.pot = here.pot + here.call + raised + staying * node.price
    after.stack, after.reach = here.stack - here.call - raised, here.reach - raised
    after.street, after.bets, after.call = here.street, here.bets + int(raised > 0), 0.0
    after.waiting, after.owed, after.lead = 0, 0.0, here.lead
    if outcome == Reply.RAISE:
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


def _offer_turn(after: Position, rules: Rules) -> None:
    no_more_bets = after.call == 0 and (after.stack == 0 or after.reach == 0 or after.waiting == 0)
    after.over = after.opponents == 0 or after.street == rules.streets or no_more_bets
    after.can_call, after.least, after.most = True, 0.0, 0.0
    if after.reach > 0 and after.bets < rules.cap and after.opponents > after.all_in:
        spare = after.stack - after.call
        after.least = min(max(float(rules.bet_size(after.street)), after.call), spare)
        after.most = after.least if rules.sizing == Sizing.FIXED else spare
