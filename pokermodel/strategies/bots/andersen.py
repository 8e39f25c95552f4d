"""The basic, medium and advanced players of A. C. Andersen (IT3105 project report, 2011).

`advanced` models its opponents: by contexts, as in the report, or by a regression, which improves on it.

Where the report is silent, these are our readings. The report's one exception to folding a weak hand is the
big blind, so all three fold even when a check is free. A check counts as a call with nothing to call. Noise
is one uniform draw at each decision, added to both thresholds. The levels of pot odds are fixed, since all
advanced players share the contexts.
"""

import math
from enum import IntEnum

from pokermodel._compile import Array, Span, Struct, array
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.settings import parameter, spell
from pokermodel.base.text import percent_style
from pokermodel.cards.evaluator import Category, category, evaluate
from pokermodel.cards.preflop import preflop_equity
from pokermodel.game.actions import CALL, FOLD, Action, Kind, raise_to
from pokermodel.game.hand import NO_CARD, Move
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.free_checks import free_check_parameter, free_check_remark, or_check
from pokermodel.strategies.bots.hand_odds import HandOdds, board_on, logistic, standing, visible_cards
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View


class Aversion(IntEnum):
    """How much a threshold player dislikes risk."""

    MEDIUM = 0
    HIGH = 1
    LOW = 2


# The strengths above which `medium` raises and calls, by aversion.
MEDIUM_THRESHOLDS = ((0.65, 0.35), (0.90, 0.60), (0.40, 0.10))


def threshold_action(view: View, score: float, to_raise: float, to_call: float) -> Action:
    if score > to_raise:
        return raise_to(view.min_raise) if view.can_raise else CALL
    return CALL if score > to_call else FOLD


def threshold_verdict(view: View, score: float, to_raise: float, to_call: float) -> str:
    """`threshold_action` in words."""
    verb, style = "raise" if view.raises else "bet", percent_style(score, to_raise, to_call)
    short = "only level with" if score in (to_raise, to_call) else "below"
    if score > to_raise:
        outcome = f"so it {verb}s" if view.can_raise else f"but it may not {verb}"
        return f"above the {to_raise:{style}} it needs to {verb}, {outcome}"
    if score > to_call:
        stays = f"above the {to_call:{style}} it needs to stay in"
        return f"{stays}, but {short} the {to_raise:{style}} it must beat to {verb}"
    return f"{short} the {to_call:{style}} it must beat to stay in"


@compilable
class Basic(Strategy):
    """Acts at random before the flop, and by the kind of hand that it holds after it."""

    check_when_free: bool = free_check_parameter()
    wanted: int = scratch(0)

    def act(self, view: View) -> Action:
        self.wanted = self.by_rule(view)
        return or_check(view, self.wanted, self.check_when_free)

    def by_rule(self, view: View) -> Action:
        if view.street == Street.PREFLOP:
            return threshold_action(view, view.random(), 2 / 3, 1 / 3)
        held = category(evaluate(visible_cards(view))).value
        return threshold_action(view, held, Category.TWO_PAIR.value, Category.HIGH_CARD.value)

    def explain(self, view: View, action: Action) -> Explanation:
        remark = free_check_remark(view, action, rule_folds=self.wanted == FOLD)
        if view.street == Street.PREFLOP:
            return Explanation(
                f"Before the flop it folds, calls or raises at random.{remark}", {"chance": 1 / 3}
            )
        held = category(evaluate(visible_cards(view)))
        return Explanation(
            f"Its hand is {spell(held).replace('-', ' ')}. It bets or raises with three of a kind or better, "
            f"stays in with one or two pair, and folds the rest.{remark}",
            {"category": int(held), "to raise": int(Category.THREE_OF_A_KIND), "to call": int(Category.PAIR)},
        )


@compilable
class Medium(Strategy):
    """Raises, calls or folds by two thresholds on its hand's strength."""

    aversion: Aversion = parameter(Aversion.MEDIUM, "Its aversion to risk, which sets the thresholds.")
    check_when_free: bool = free_check_parameter()

    def act(self, view: View) -> Action:
        to_raise, to_call = MEDIUM_THRESHOLDS[int(self.aversion)]
        self.perceived_equity = view.strength
        action = threshold_action(view, self.perceived_equity, to_raise, to_call)
        return or_check(view, action, self.check_when_free)

    def explain(self, view: View, action: Action) -> Explanation:
        strength, (to_raise, to_call) = view.strength, MEDIUM_THRESHOLDS[self.aversion]
        verdict = threshold_verdict(view, strength, to_raise, to_call)
        remark = free_check_remark(view, action, rule_folds=strength <= to_call)
        return Explanation(
            f"Its strength is {strength:{percent_style(strength, to_raise, to_call)}}: {verdict}.{remark}",
            {"strength": strength, "to raise": to_raise, "to call": to_call},
        )


_STREETS, _LEVELS, _TABLE_SIZES = len(Street), 4, MOST_SEATS - 1
CONTEXTS = 2 * _STREETS * _LEVELS * _TABLE_SIZES


class Context(Struct):
    samples: int
    mean: float

    def add(self, strength: float) -> None:
        self.samples += 1
        self.mean += (strength - self.mean) / self.samples


def odds_level(call: int, pot: int) -> int:
    """The pot odds in four levels: nothing to call, under 20%, under 30%, and more."""
    odds = call / (pot + call)
    return int(odds > 0) + int(odds >= 0.2) + int(odds >= 0.3)


def context_of(move: Move) -> int:
    """The number of a move's context: raise or not, the street, the pot odds, and the players left."""
    number = int(move.kind == Kind.RAISE) * _STREETS + move.street
    number = number * _LEVELS + odds_level(move.call, move.pot)
    return number * _TABLE_SIZES + move.players - 2


class Feature(IntEnum):
    """The regression's inputs. All but the last two describe the present street."""

    CONSTANT = 0
    CHECKED = 1
    CALLED = 2
    RAISED = 3
    RERAISES = 4
    SIZE = 5
    EARLIER_RAISES = 6
    EARLIER_CALLS = 7


_FEATURES = len(Feature)
_STRANGER = (0.0, -0.4, 0.2, 0.7, 0.5, 0.4, 0.25, 0.15)  # The weights before any showdown, by feature.
_MOST = 3.0  # No input grows past this.
_STEP, _STEADINESS = 0.3, 1.0


class Betting(Struct):
    """How one player has bet in a hand, as the regression's inputs."""

    street: int
    features: Array[float] = array(_FEATURES)

    def start(self) -> None:
        for feature in range(_FEATURES):
            self.features[feature] = 0.0
        self.street, self.features[Feature.CONSTANT] = 0, 1.0

    def reach(self, street: int) -> None:
        if street > self.street:
            self.grow(Feature.EARLIER_RAISES, self.features[Feature.RAISED] + self.features[Feature.RERAISES])
            self.grow(Feature.EARLIER_CALLS, self.features[Feature.CALLED])
            for feature in range(Feature.CHECKED.value, Feature.EARLIER_RAISES.value):
                self.features[feature] = 0.0
            self.street = street

    def add(self, move: Move) -> None:
        self.reach(move.street)
        features = self.features
        if move.kind == Kind.RAISE:
            if features[Feature.RAISED] or (move.call and move.street != Street.PREFLOP):
                self.grow(Feature.RERAISES, 1.0)
            features[Feature.RAISED], features[Feature.CHECKED] = 1.0, 0.0
        else:
            features[Feature.CALLED if move.call else Feature.CHECKED] = 1.0
        features[Feature.SIZE] = max(features[Feature.SIZE], min(math.log(1 + move.bet / move.pot), _MOST))

    def grow(self, feature: Feature, amount: float) -> None:
        self.features[feature] = min(self.features[feature] + amount, _MOST)


class Regression(Struct):
    """One opponent on one street. It learns by AdaGrad (Duchi, Hazan and Singer, 2011)."""

    shifts: Array[float] = array(_FEATURES)  # How far each weight has moved from a stranger's.
    squares: Array[float] = array(_FEATURES)  # The sum of each weight's squared gradients.

    def lead(self, betting: Betting) -> float:
        """The log-odds of the standing that it expects of a player who has bet like this."""
        total = 0.0
        for feature in range(_FEATURES):
            total += (_STRANGER[feature] + self.shifts[feature]) * betting.features[feature]
        return total

    def learn(self, betting: Betting, standing: float) -> None:
        error = standing - logistic(self.lead(betting))
        for feature in range(_FEATURES):
            gradient = error * betting.features[feature]
            self.squares[feature] += gradient * gradient
            self.shifts[feature] += _STEP * gradient / math.sqrt(_STEADINESS + self.squares[feature])


# The shares of its opponents that it must beat to raise and to call, by aversion.
THRESHOLDS = ((0.65, 0.35), (0.80, 0.50), (0.50, 0.20))
_USUAL_CALL = THRESHOLDS[Aversion.MEDIUM][1]


class Model(IntEnum):
    CONTEXTS = 0
    REGRESSION = 1


class ShowdownMemory(Struct):
    """What has been learned from one agent's showdowns. Each showdown trains both opponent models."""

    contexts: Array[Context] = array(CONTEXTS)
    regressions: Array[Regression] = array(len(Street))


@compilable
class Advanced(Strategy):
    """Learns from showdowns what each opponent's bets mean, and plays by how its hand compares."""

    aversion: Aversion = parameter(Aversion.MEDIUM, "Its aversion to risk, which sets the thresholds.")
    noise: float = parameter(0.0, "The most that chance moves the thresholds.", minimum=0, maximum=1)
    min_samples: int = parameter(10, "The samples that a context needs to be trusted.", minimum=1)
    model: Model = parameter(Model.CONTEXTS, "How it predicts an opponent's strength.")
    check_when_free: bool = free_check_parameter()

    memory: Span[ShowdownMemory]
    betting: Betting = scratch()
    hand_odds: HandOdds = scratch()
    # The last decision: the strength predicted for each seat, and a score against two thresholds.
    predicted: Array[float] = scratch(array(MOST_SEATS))
    informed: bool = scratch(False)
    score: float = scratch(0.0)
    to_raise: float = scratch(0.0)
    to_call: float = scratch(0.0)

    def act(self, view: View) -> Action:
        shift = self.noise * (2 * view.random() - 1)
        to_raise, to_call = THRESHOLDS[int(self.aversion)]
        self.to_raise, self.to_call = to_raise + shift, to_call + shift
        for seat in range(len(view.players)):
            self.predicted[seat] = math.nan
        if self.model == Model.REGRESSION:
            self.judge_by_regression(view)
        else:
            self.judge_by_contexts(view, shift)
        action = threshold_action(view, self.score, self.to_raise, self.to_call)
        checks = self.check_when_free or view.street == Street.PREFLOP or self.model == Model.REGRESSION
        return or_check(view, action, checks)

    def judge_by_contexts(self, view: View, shift: float) -> None:
        """Score the share of opponents that it beats, or as `medium` does if it cannot read them all."""
        self.perceived_equity = strength = view.strength
        for move in view.moves:
            player = view.players[move.seat]
            if move.seat != view.seat and not player.folded:
                context = self.memory[player.agent].contexts[context_of(move)]
                self.predicted[move.seat] = context.mean if context.samples >= self.min_samples else math.nan
        read = beaten = 0
        for seat in range(len(view.players)):
            read += not math.isnan(self.predicted[seat])
            beaten += strength > self.predicted[seat]
        self.informed = read == view.opponents
        if self.informed:
            self.score = beaten / read
        else:
            to_raise, to_call = MEDIUM_THRESHOLDS[int(self.aversion)]
            self.score, self.to_raise, self.to_call = strength, to_raise + shift, to_call + shift

    def judge_by_regression(self, view: View) -> None:
        """Score its chance of winning, and scale the thresholds to the pot odds and the players left."""
        random_hands = 0.0
        for seat in range(len(view.players)):
            if seat != view.seat and not view.players[seat].folded:
                lead = self.lead_of(view, seat)
                self.predicted[seat] = logistic(lead)
                random_hands += math.exp(lead)
        self.hand_odds.look(view)
        chance = self.hand_odds.chance(view.opponents, math.log(random_hands / view.opponents))
        self.informed, self.score, self.perceived_equity = True, chance, chance
        odds = view.pot_odds if view.can_call else (view.stack / (2 * (view.stack + view.bet)))
        self.to_call = odds * self.to_call / _USUAL_CALL
        self.to_raise = max(self.to_raise * 2 / (view.opponents + 1), self.to_call)

    def lead_of(self, view: View, seat: int) -> float:
        self.betting.start()
        for move in view.moves:
            if move.seat == seat:
                self.betting.add(move)
        self.betting.reach(view.street)
        return self.memory[view.players[seat].agent].regressions[view.street].lead(self.betting)

    def observe(self, view: View) -> None:
        if view.first_observer:
            for seat in range(len(view.players)):
                if view.players[seat].shown[0] != NO_CARD:
                    self.learn_from(view, seat)

    def learn_from(self, view: View, seat: int) -> None:
        """Go over a shown player's moves, knowing what it held."""
        player, betting = view.players[seat], self.betting
        showings, first, second = self.memory[player.agent], player.shown[0], player.shown[1]
        betting.start()
        street, stood = -1, 0.0
        for move in view.moves:
            if move.seat != seat:
                continue
            regression = showings.regressions[move.street]
            if move.street != street:
                street, stood = move.street, standing(first, second, board_on(view, move.street))
                betting.reach(street)
                regression.learn(betting, stood)
            betting.add(move)
            regression.learn(betting, stood)
            strength = preflop_equity(first, second, move.players)
            if street != Street.PREFLOP:
                strength = 1.0
                for _ in range(move.players - 1):
                    strength *= stood
            showings.contexts[context_of(move)].add(strength)

    def explain(self, view: View, action: Action) -> Explanation:
        numbers = {"strength": view.strength}
        score = format(self.score, percent_style(self.score, self.to_raise, self.to_call))
        if self.model == Model.REGRESSION:
            text = f"From how its opponents have bet, its chance of winning is {score}"
            numbers |= {"chance of winning": self.score, "pot odds": view.pot_odds}
        elif self.informed:
            text = f"Its strength of {view.strength:.0%} beats what it predicts for "
            text += f"{score} of opponents"
            numbers["share beaten"] = self.score
        else:
            text = f"It cannot read every opponent yet, so it goes by its strength of {score}"
        verdict = threshold_verdict(view, self.score, self.to_raise, self.to_call)
        if action == CALL and self.score <= min(self.to_call, self.to_raise):
            verdict = "too little to pay for, but a check is free"
        numbers |= {"to raise": self.to_raise, "to call": self.to_call}
        for seat in range(len(view.players)):
            if not math.isnan(self.predicted[seat]):
                numbers[f"predicted for seat {seat + 1}"] = self.predicted[seat]
        remark = free_check_remark(view, action, rule_folds=action == FOLD)
        return Explanation(f"{text}: {verdict}.{remark}", numbers)
