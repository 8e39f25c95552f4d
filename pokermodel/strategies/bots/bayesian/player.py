"""The Monash Bayesian Poker Player (Korb, Nicholson and Jitnah), as R. Elsaadi's report changes it.

It bluffs and sandbags by the source's rules, whose tables go by street, or else by the style node. That
weighs the chips that a fold, a call and a raise are expected to win by the end of the street, against one
opponent, type by type. Any other opponents are taken to match every bet.

Our readings: the chance to bluff is drawn at every decision; the "most probable" type is among all hands on a
board of that texture; an opponent's bet counts as a raise; and, as in the source's program, a sandbagger
stops if P(win) falls.
"""

from enum import IntEnum

from pokermodel._compile import Array, Span, Struct, array
from pokermodel.base.settings import parameter
from pokermodel.base.text import percent_style
from pokermodel.cards.cards import card_mask
from pokermodel.game.actions import CALL, FOLD, Action, Kind, raise_to
from pokermodel.game.rules import Rules, Street
from pokermodel.strategies.bots.bayesian.network import (
    AFTER_CALL,
    AFTER_RAISE,
    CALLS,
    FOLDS,
    PRIOR_WEIGHT,
    RAISES,
    TYPE_NAMES,
    TYPES,
    ActionTables,
    Network,
    Reader,
    Tables,
    WinNode,
    add_opponent,
    board_look,
    dot,
    enter_actions,
    hand_type,
    infer_types,
    learn,
    load_network,
)
from pokermodel.strategies.bots.hand_odds import board_on
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View

CLASSIC_CHANCES = (0.0, 0.03, 0.07, 0.15)
REVISED_CHANCES = (0.0, 0.18, 0.24, 0.30)
REVISED_ONLY_BELOW = (0.0, 0.3, 0.4, 0.5)
MOST_RESISTANCE = 3
GIVING_UP_CHANCE = 0.25
SANDBAG_ABOVE = 0.65


class Bluffing(IntEnum):
    CLASSIC = 0
    REVISED = 1
    OFF = 2


class Style(IntEnum):
    NORMAL = 0
    BLUFF = 1
    SANDBAG = 2
    THIN_VALUE = 3  # The style node's bluff with a hand that is in fact the favourite.


class Outlook(Struct):
    """The inputs from which the style node values a decision."""

    pot: int
    call: int
    step: int  # What a raise adds to the bet.
    players: int
    raises_left: int  # On this street, by anyone.
    rival_to_act: bool  # Whether the opponent still has a turn if we check or call.
    later: float  # The chips that a player who stays is expected to put in on later streets.
    past_others: float  # Our share of the showdowns against the other opponents.
    # By the opponent's current type:
    belief: Array[float] = array(TYPES)
    share: Array[float] = array(TYPES)  # Our share of the showdowns against it.
    answers: Array[Array[Array[float]]] = array(3, 3, TYPES)  # Its action table for this street.
    branch: Array[float] = array(TYPES)  # The chance that it holds this type and play gets this far.
    leaf: Array[float] = array(TYPES)


class Beliefs(Struct):
    """What the networks say about all the opponents, and about the most dangerous."""

    outcome: WinNode
    seat: int
    share: float  # Of the showdowns against that one alone.
    rival: Network


class Reasons(Struct):
    held: int
    look: int
    real: Beliefs
    price: float
    raise_above: float
    nudge: float  # Added to its chances, so that it chooses at random near a border.
    style: Style
    represented: int
    gave_up: bool
    # The style that the style node weighed against normal play, if any, and the expected chips of both.
    other_style: Style
    other_value: float
    normal_value: float


@compilable
class Bayesian(Strategy):
    """Infers its chance of winning from a Bayesian network, and learns what each opponent's bets mean."""

    bluffing: Bluffing = parameter(Bluffing.CLASSIC, "When it bluffs.")
    sandbagging: bool = parameter(False, "Whether it plays strong hands slowly.")
    style_node: bool = parameter(
        False, "Choose to bluff or sandbag by expected winnings, in place of the rules for both."
    )
    raise_margin: float = parameter(
        0.5, "How far P(win) must exceed the pot odds for a raise, heads-up.", minimum=0, maximum=1
    )
    blur: float = parameter(0.05, "How near a border its choice is random.", minimum=0, maximum=1)
    raise_size: float = parameter(0.75, "A raise, where bets are not fixed, in pots.", minimum=0, maximum=100)
    prior_weight: float = parameter(
        PRIOR_WEIGHT, "The actions seen that count as much as its prior.", minimum=0.01, maximum=1e9
    )
    later_bets: float = parameter(
        0.5, "The bets that the style node expects on each later street.", minimum=0, maximum=4
    )
    linked: bool = parameter(True, "Whether its current type bears on every card node. This calibrates it.")

    _slow_to_ask = True

    memory: Span[ActionTables]
    tables: Span[Tables]
    bluff_start: int = scratch(0)  # The move of the hand at which its bluff began.
    reader: Reader = scratch()
    network: Network = scratch()
    pretence: Beliefs = scratch()
    outlook: Outlook = scratch()
    reasons: Reasons = scratch()

    def prepare(self, rules: Rules) -> None:
        self.tables = load_network(linked=self.linked)

    def act(self, view: View) -> Action:
        reasons, board = self.reasons, board_on(view, view.street)
        self.reader.prior_weight = self.prior_weight
        reasons.held = hand_type(board + card_mask(view.cards[0]) + card_mask(view.cards[1]))
        reasons.look, reasons.price = board_look(board), _price_of_staying(view)
        reasons.raise_above = reasons.price + self.raise_margin * 2 / (view.opponents + 1)
        reasons.nudge = self.blur * (2 * view.random() - 1)
        self.read_opponents(view, reasons.held, reasons.real)
        self.perceived_equity = reasons.real.outcome.share
        choice = self.normal_choice(view)
        choice = self.by_style_node(view, choice) if self.style_node else self.by_rules(view, choice)
        self.is_bluffing = reasons.style == Style.BLUFF
        if choice == RAISES and view.can_raise:
            return raise_to(self.raise_amount(view))
        return FOLD if choice == FOLDS else CALL

    def observe(self, view: View) -> None:
        if view.first_observer:
            # The records are shared, so they must not depend on this observer's parameters.
            self.reader.prior_weight = PRIOR_WEIGHT
            for seat in range(len(view.players)):
                habits = self.memory[view.players[seat].agent]
                learn(habits, view, seat, self.network, self.reader, self.tables[0])

    def explain(self, view: View, action: Action) -> Explanation:
        return _explanation(self.reasons, view, action, self.perceived_equity, style_node=self.style_node)

    def read_opponents(self, view: View, held: int, reading: Beliefs) -> None:
        """Run a network for each opponent, as the holder of this type, and keep the most dangerous one's."""
        tables, network = self.tables[0], self.network
        reading.outcome.opponents, reading.share = 0, 2.0
        for seat in range(len(view.players)):
            if seat == view.seat or view.players[seat].folded:
                continue
            habits = self.memory[view.players[seat].agent]
            tally = habits.every if self.style_node else habits.shown
            enter_actions(network, view, seat, self.reader, tally, tables.prior)
            infer_types(network, tables, view.street, held, self.reasons.look)
            add_opponent(reading.outcome, network, tables.cards[view.street][held])
            share = dot(network.current, network.share)
            if share < reading.share:
                reading.seat, reading.share, reading.rival = seat, share, network

    def normal_choice(self, view: View) -> int:
        chance = self.perceived_equity + self.reasons.nudge
        if chance > self.reasons.raise_above:
            return RAISES
        return FOLDS if view.call > 0 and chance < self.reasons.price else CALLS

    def raise_amount(self, view: View) -> int:
        wanted = view.bet + view.call + self.raise_size * (view.pot + view.call)
        return max(view.min_raise, min(raise_to(wanted), view.max_raise))

    def by_rules(self, view: View, normal: int) -> int:
        reasons, win = self.reasons, self.reasons.real.outcome.win
        bluffs, reasons.gave_up = reasons.style == Style.BLUFF, False
        if bluffs:
            reasons.gave_up = view.random() < chance_to_give_up(self.bluffing, view, self.bluff_start)
            bluffs = not reasons.gave_up
        elif view.random() < chance_to_start_bluff(self.bluffing, view.street, win):
            bluffs, self.bluff_start = True, len(view.moves)
        if bluffs:
            reasons.style = Style.BLUFF
            likely = self.tables[0].likely[view.street][reasons.look]
            reasons.represented = type_to_represent(reasons.held, likely)
            self.read_opponents(view, reasons.represented, self.pretence)
            self.perceived_equity = self.pretence.outcome.share
            return self.normal_choice(view)
        if self.sandbagging and win > SANDBAG_ABOVE:
            reasons.style = Style.SANDBAG
            return sandbagged(view, normal)
        reasons.style = Style.NORMAL
        return normal

    def by_style_node(self, view: View, normal: int) -> int:
        """A bluff raises where normal play would not, and sandbagging holds back a raise."""
        reasons = self.reasons
        reasons.style, reasons.other_style = Style.NORMAL, Style.NORMAL
        if not (view.can_raise and view.can_call):
            return normal
        self.look_ahead(view)
        calling, raising = value_of_calling(self.outlook), value_of_raising(self.outlook)
        if normal == RAISES:
            reasons.other_style, reasons.normal_value, reasons.other_value = Style.SANDBAG, raising, calling
        else:
            favourite = self.perceived_equity * (view.opponents + 1) > 1
            reasons.other_style = Style.THIN_VALUE if favourite else Style.BLUFF
            reasons.normal_value, reasons.other_value = calling if normal == CALLS else 0.0, raising
        if reasons.other_value <= reasons.normal_value:
            return normal
        reasons.style = reasons.other_style
        return CALLS if normal == RAISES else RAISES

    def look_ahead(self, view: View) -> None:
        outlook, real, rules, street = self.outlook, self.reasons.real, view.rules, view.street
        rival = view.players[real.seat]
        outlook.pot, outlook.call, outlook.players = view.pot, view.call, view.opponents + 1
        reach = min(view.stack, rival.stack + rival.bet - view.bet) - view.call
        outlook.step = max(1, min(self.raise_amount(view) - view.bet - view.call, reach))
        outlook.raises_left = max(1, min(rules.cap - view.raises, reach // outlook.step))
        outlook.rival_to_act = rival.stack > 0 and rival.faced < view.bet + view.call
        outlook.past_others = min(1.0, real.outcome.share / real.share)
        later = 0.0
        for to_come in range(street + 1, rules.streets):
            later += self.later_bets * rules.bet_size(to_come)
        outlook.later = min(later, float(max(0, reach - outlook.step)))
        for kind in range(TYPES):
            outlook.belief[kind], outlook.share[kind] = real.rival.current[kind], real.rival.share[kind]
        for cue in (AFTER_CALL, AFTER_RAISE):
            for answer in range(3):
                self.reader.look_up(self.memory[rival.agent].every, self.tables[0].prior, street, cue, answer)
                for kind in range(TYPES):
                    outlook.answers[cue][answer][kind] = self.reader.chances[kind]


def _price_of_staying(view: View) -> float:
    """The pot odds or, where it may only fold or go all-in, the odds of going all-in and being called."""
    if view.can_call:
        return view.pot_odds
    cost = view.min_raise - view.bet
    return cost / (view.pot + 2 * cost - view.call)


def chance_to_start_bluff(bluffing: int, street: int, win: float) -> float:
    if bluffing == Bluffing.CLASSIC:
        return CLASSIC_CHANCES[street]
    if bluffing == Bluffing.REVISED and win < REVISED_ONLY_BELOW[street]:
        return REVISED_CHANCES[street]
    return 0.0


def chance_to_give_up(bluffing: int, view: View, start: int) -> float:
    """For a bluff that began with this move of the hand."""
    if bluffing != Bluffing.REVISED or view.street != Street.RIVER:
        return 0.0
    resistance = 0
    for index in range(start, len(view.moves)):
        move = view.moves[index]
        if move.seat != view.seat and move.kind >= Kind.CALL:
            resistance += 1
    return GIVING_UP_CHANCE if resistance > MOST_RESISTANCE else 0.0


def type_to_represent(held: int, likely: Array[float]) -> int:
    """The most probable type above the one held, or that one if nothing is above it."""
    best, most = held, 0.0
    for kind in range(held + 1, TYPES):
        if likely[kind] > most:
            best, most = kind, likely[kind]
    return best


def sandbagged(view: View, normal: int) -> int:
    """What a sandbagger does in place of its normal action."""
    if view.street == Street.PREFLOP:
        return min(normal, CALLS)
    checked_to = view.call == 0 and len(view.moves) > 0 and view.moves[-1].street == view.street
    if view.street == Street.RIVER or (view.street == Street.TURN and checked_to):
        return RAISES
    return CALLS


def value_of_raising(outlook: Outlook) -> float:
    return _raising(outlook, outlook.belief, 1)


def value_of_calling(outlook: Outlook) -> float:
    """A check or call, followed by our best answer to any bet. That is where sandbagging pays."""
    if not outlook.rival_to_act:
        return _seeing_it_through(outlook, outlook.belief, 0)
    value = _unless_raised(outlook, outlook.belief, AFTER_CALL, 0)
    for kind in range(TYPES):
        outlook.branch[kind] = outlook.belief[kind] * outlook.answers[AFTER_CALL][RAISES][kind]
    if_bet = _fold_or_call(outlook, outlook.branch, 1)
    if outlook.raises_left > 1:
        if_bet = max(if_bet, _raising(outlook, outlook.branch, 2))
    return value + if_bet


def _raising(outlook: Outlook, chances: Array[float], raises: int) -> float:
    """What it is worth to make the street's next raise, or the one after, against these types."""
    value = _unless_raised(outlook, chances, AFTER_RAISE, raises)
    for kind in range(TYPES):
        outlook.leaf[kind] = chances[kind] * outlook.answers[AFTER_RAISE][RAISES][kind]
    if raises >= outlook.raises_left:  # Those who would raise again can only call.
        return value + _seeing_it_through(outlook, outlook.leaf, raises)
    return value + _fold_or_call(outlook, outlook.leaf, raises + 1)


def _unless_raised(outlook: Outlook, chances: Array[float], cue: int, raises: int) -> float:
    """The part of an action's worth that comes from the opponent folding, checking or calling."""
    pot = _pot(outlook, raises) - min(raises, 1) * outlook.step
    cost = outlook.call + raises * outlook.step
    if_folded = dot(chances, outlook.answers[cue][FOLDS]) * (outlook.past_others * pot - cost)
    for kind in range(TYPES):
        outlook.leaf[kind] = chances[kind] * outlook.answers[cue][CALLS][kind]
    return if_folded + _seeing_it_through(outlook, outlook.leaf, raises)


def _fold_or_call(outlook: Outlook, chances: Array[float], raises: int) -> float:
    folding = -_total(chances) * (outlook.call + (raises - 1) * outlook.step)
    return max(folding, _seeing_it_through(outlook, chances, raises))


def _seeing_it_through(outlook: Outlook, chances: Array[float], raises: int) -> float:
    """What it is worth to end the street after this many more raises, against these types."""
    pot = _pot(outlook, raises) + outlook.players * outlook.later
    cost = outlook.call + raises * outlook.step + outlook.later
    return dot(chances, outlook.share) * outlook.past_others * pot - _total(chances) * cost


def _pot(outlook: Outlook, raises: int) -> int:
    return outlook.pot + outlook.call + outlook.players * raises * outlook.step


def _total(chances: Array[float]) -> float:
    total = 0.0
    for chance in chances:
        total += chance
    return total


_STYLE_NAMES = ("normal play", "bluffing", "sandbagging", "raising for value")


def _explanation(
    reasons: Reasons, view: View, action: Action, played_as: float, *, style_node: bool
) -> Explanation:
    outcome, beliefs = reasons.real.outcome, dict(zip(TYPE_NAMES, reasons.real.rival.current, strict=True))
    numbers = {"P(win)": outcome.win, "P(draw)": outcome.draw, "pot odds": reasons.price}
    numbers["raise above"] = reasons.raise_above
    likeliest = max(beliefs, key=beliefs.__getitem__)
    rival = "its opponent" if view.opponents == 1 else "its most dangerous opponent"
    style = percent_style(outcome.win, SANDBAG_ABOVE) if reasons.style == Style.SANDBAG else ".0%"
    text = (
        f"It holds {_a(TYPE_NAMES[reasons.held])}, puts {rival} on {_a(likeliest)} "
        f"({beliefs[likeliest]:.0%}), and wins {outcome.win:{style}} of the time. "
    )
    other = _STYLE_NAMES[reasons.other_style]
    if reasons.other_style == Style.SANDBAG and outcome.win <= SANDBAG_ABOVE:
        other = "holding back"  # Its hand is too modest for that to be a trap.
    if reasons.other_style != Style.NORMAL:
        numbers["chips from normal play"] = reasons.normal_value
        numbers[f"chips from {other}"] = reasons.other_value
    if reasons.style == Style.NORMAL:
        why = ("It gives up its bluff. " if reasons.gave_up else "") + _normally(reasons, played_as)
    elif style_node:
        why = (
            f"It expects {reasons.other_value:.2f} chips from {other} "
            f"and {reasons.normal_value:.2f} from normal play"
        )
    elif reasons.style == Style.BLUFF:
        numbers["chance represented"] = played_as
        why = (
            f"It bluffs, as if it held {_a(TYPE_NAMES[reasons.represented])}. {_normally(reasons, played_as)}"
        )
    else:
        why = f"That is above {SANDBAG_ABOVE:.0%} and it is sandbagging"
    if not (view.can_raise or action == FOLD) and played_as + reasons.nudge > reasons.raise_above:
        why += ", but it may not raise"
    return Explanation(f"{text}{why}, so it {_verb(view, action)}.", numbers, beliefs)


def _normally(reasons: Reasons, share: float) -> str:
    style = percent_style(share, reasons.raise_above, reasons.price)

    def place(chance: float) -> str:
        if chance > reasons.raise_above:
            return f"above its border for a raise, {reasons.raise_above:{style}}"
        if reasons.price == 0:
            return f"below its border for a raise, {reasons.raise_above:{style}}"
        if chance < reasons.price:
            return f"below the pot odds of {reasons.price:{style}}"
        return f"enough for the pot odds of {reasons.price:{style}}"

    nudged = place(share + reasons.nudge)
    verdict = nudged if nudged == place(share) else f"near a border, and taken at random as {nudged}"
    whose = "That hand's" if reasons.style == Style.BLUFF else "Its"
    return f"{whose} share of showdowns, {share:{style}}, is {verdict}"


def _a(name: str) -> str:
    return f"a {name}" if name.startswith(("pair", "straight", "flush", "full")) else name


def _verb(view: View, action: Action) -> str:
    if action == FOLD:
        return "folds"
    if action == CALL:
        return "calls" if view.call else "checks"
    return "raises" if view.raises else "bets"
