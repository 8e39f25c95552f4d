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
from pokermodel.game.actions import CALL, FOLD, Action, Kind, raise_to
from pokermodel.game.betting import kind_of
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
    Tables,
    WinNode,
    board_look,
    hand_type,
    load_network,
)
from pokermodel.strategies.bots.hand_odds import board_on, visible_cards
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


Line = tuple[float, float]  # The chance that play goes one way, and our part of that chance at a showdown.


class Outlook(Struct):
    """The style node's view of the rest of the street. `raises` counts those that are still to be made."""

    pot: int
    call: int
    step: int  # What a raise adds to the bet.
    players: int
    raises_left: int  # On this street, by anyone.
    later: float  # The chips that a player who stays is expected to put in on later streets.
    past_others: float  # Our share of the showdowns against the other opponents.
    answers: Array[Array[Array[float]]] = array(3, 3, TYPES)  # The opponent's action table for this street.

    def calling(self, rival: Network) -> float:
        """A check or call, followed by our best answer to any bet. That is where sandbagging pays."""
        if_bet = self.fold_or_call(self.line(rival, 0, RAISES), 1)
        if self.raises_left > 1:
            if_bet = max(if_bet, self.raising(rival, 2))
        return self.unless_raised(rival, 0) + if_bet

    def raising(self, rival: Network, raises: int) -> float:
        """What it is worth to make the street's next raise, or the one after."""
        value, raised = self.unless_raised(rival, raises), self.line(rival, raises, RAISES)
        if raises >= self.raises_left:  # Those who would raise again can only call.
            return value + self.seeing_it_through(raised, raises)
        return value + self.fold_or_call(raised, raises + 1)

    def line(self, rival: Network, raises: int, answer: int) -> Line:
        """The opponent gives this answer to our check or call, our raise, or our raise of its own bet."""
        answers, chance, won = self.answers[AFTER_RAISE if raises else AFTER_CALL][answer], 0.0, 0.0
        for kind in range(TYPES):
            has_bet = self.answers[AFTER_CALL][RAISES][kind] if raises == 2 else 1.0
            chance += rival.current[kind] * has_bet * answers[kind]
            won += rival.current[kind] * has_bet * answers[kind] * rival.share[kind]
        return chance, won

    def unless_raised(self, rival: Network, raises: int) -> float:
        """The part of an action's worth that comes from the opponent folding, checking or calling."""
        pot = self.pot_after(raises) - min(raises, 1) * self.step
        if_folded = self.past_others * pot - (self.call + raises * self.step)
        folds, _ = self.line(rival, raises, FOLDS)
        return folds * if_folded + self.seeing_it_through(self.line(rival, raises, CALLS), raises)

    def fold_or_call(self, line: Line, raises: int) -> float:
        return max(-line[0] * (self.call + (raises - 1) * self.step), self.seeing_it_through(line, raises))

    def seeing_it_through(self, line: Line, raises: int) -> float:
        """What it is worth to end the street after this many more raises."""
        (chance, won), pot = line, self.pot_after(raises) + self.players * self.later
        return won * self.past_others * pot - chance * (self.call + raises * self.step + self.later)

    def pot_after(self, raises: int) -> int:
        return self.pot + self.call + self.players * raises * self.step


class Reasons(Struct):
    held: int
    look: int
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
    network: Network = scratch()
    real: WinNode = scratch()
    pretence: WinNode = scratch()
    outlook: Outlook = scratch()
    reasons: Reasons = scratch()

    def prepare(self, rules: Rules) -> None:
        self.tables = load_network(linked=self.linked)

    def act(self, view: View) -> Action:
        reasons = self.reasons
        reasons.held = hand_type(visible_cards(view))
        reasons.look, reasons.price = board_look(board_on(view, view.street)), _price_of_staying(view)
        reasons.raise_above = reasons.price + self.raise_margin * 2 / (view.opponents + 1)
        reasons.nudge = self.blur * (2 * view.random() - 1)
        self.read_opponents(view, reasons.held, self.real)
        self.perceived_equity = self.real.share
        choice = self.normal_choice(view)
        choice = self.by_style_node(view, choice) if self.style_node else self.by_rules(view, choice)
        self.is_bluffing = reasons.style == Style.BLUFF
        if choice == RAISES and view.can_raise:
            return raise_to(self.raise_amount(view))
        return FOLD if choice == FOLDS else CALL

    def observe(self, view: View) -> None:
        if view.first_observer:
            for seat, player in enumerate(view.players):
                self.network.learn(self.memory[player.agent], view, seat, self.tables[0])

    def explain(self, view: View, action: Action) -> Explanation:
        self.read_rival(view)
        reasons, outcome, played_as = self.reasons, self.real, self.perceived_equity
        beliefs = dict(zip(TYPE_NAMES, self.network.current, strict=True))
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
        normally = _normally(reasons, played_as)
        if reasons.style == Style.NORMAL:
            why = ("It gives up its bluff. " if reasons.gave_up else "") + normally
        elif self.style_node:
            why = (
                f"It expects {reasons.other_value:.2f} chips from {other} "
                f"and {reasons.normal_value:.2f} from normal play"
            )
        elif reasons.style == Style.BLUFF:
            numbers["chance represented"] = played_as
            why = f"It bluffs, as if it held {_a(TYPE_NAMES[reasons.represented])}. {normally}"
        else:
            why = f"That is above {SANDBAG_ABOVE:.0%} and it is sandbagging"
        if not (view.can_raise or action == FOLD) and played_as + reasons.nudge > reasons.raise_above:
            why += ", but it may not raise"
        verb = "bet" if action > CALL and not view.raises else kind_of(view._hand, action).name.lower()
        return Explanation(f"{text}{why}, so it {verb}s.", numbers, beliefs)

    def read_opponents(self, view: View, held: int, outcome: WinNode) -> None:
        """Run a network for each opponent, as the holder of this type."""
        tables, outcome.opponents = self.tables[0], 0
        for seat, player in enumerate(view.players):
            if seat != view.seat and not player.folded:
                self.enter(view, seat)
                total = self.network.weigh(tables, view.street, view.street, held, self.reasons.look)
                outcome.add(self.network, tables.cards[view.street][held], total, view.opponents == 1)

    def read_rival(self, view: View) -> None:
        """Leave in the network what it believes of the most dangerous opponent."""
        self.enter(view, self.real.rival)
        self.network.infer_types(
            self.tables[0], view.street, view.street, self.reasons.held, self.reasons.look
        )

    def enter(self, view: View, seat: int) -> None:
        habits = self.memory[view.players[seat].agent]
        tally = habits.every if self.style_node else habits.shown
        self.network.enter(view, seat, tally, self.tables[0].prior, self.prior_weight)

    def normal_choice(self, view: View) -> int:
        chance = self.perceived_equity + self.reasons.nudge
        if chance > self.reasons.raise_above:
            return RAISES
        return FOLDS if view.call > 0 and chance < self.reasons.price else CALLS

    def raise_amount(self, view: View) -> int:
        wanted = view.bet + view.call + self.raise_size * (view.pot + view.call)
        return max(view.min_raise, min(raise_to(wanted), view.max_raise))

    def by_rules(self, view: View, normal: int) -> int:
        reasons, win = self.reasons, self.real.win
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
            self.perceived_equity = self.pretence.share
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
        calling, raising = self.look_ahead(view)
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

    def look_ahead(self, view: View) -> tuple[float, float]:
        """The chips that it expects from a check or call, and from a raise."""
        outlook, real, rules, street = self.outlook, self.real, view.rules, view.street
        rival = view.players[real.rival]
        outlook.pot, outlook.call, outlook.players = view.pot, view.call, view.opponents + 1
        reach = min(view.stack, rival.stack + rival.bet - view.bet) - view.call
        outlook.step = max(1, min(self.raise_amount(view) - view.bet - view.call, reach))
        outlook.raises_left = max(1, min(rules.cap - view.raises, reach // outlook.step))
        outlook.past_others = min(1.0, real.share / real.rival_share)
        later = 0.0
        for to_come in range(street + 1, rules.streets):
            later += self.later_bets * rules.bet_size(to_come)
        outlook.later = min(later, float(max(0, reach - outlook.step)))
        self.read_rival(view)
        tally, prior = self.memory[rival.agent].every, self.tables[0].prior
        for cue in (AFTER_CALL, AFTER_RAISE):
            for answer in range(3):
                tally.chances(outlook.answers[cue][answer], prior, self.prior_weight, street, cue, answer)
        if rival.stack > 0 and rival.faced < view.bet + view.call:  # It still has a turn if we check or call.
            return outlook.calling(self.network), outlook.raising(self.network, 1)
        return outlook.seeing_it_through((1.0, real.rival_share), 0), outlook.raising(self.network, 1)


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


_STYLE_NAMES = ("normal play", "bluffing", "sandbagging", "raising for value")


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
