"""The Bayesian network for one opponent: the types of hand, the tables, inference, and learning.

The card tables are fixed. The action tables say what each opponent does with each type, and are learned.
With our current type given, the network is a tree around the opponent's final type, so inference is one pass
of sums: each street's evidence is passed up to that node, and what the others say is passed back down.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import Array, Struct, array, compiled, records
from pokermodel.cards.cards import card_count, card_mask, filled, suit_ranks
from pokermodel.cards.evaluator import Category, category, evaluate
from pokermodel.cards.stored_tables import load_tables, save_tables
from pokermodel.game.actions import Kind
from pokermodel.game.deck import board_size_on
from pokermodel.game.hand import NO_CARD, Move
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.hand_odds import board_on
from pokermodel.strategies.view import View

_BANDS = ("nine or lower", "ten or jack", "queen", "king", "ace")
TYPE_NAMES = (
    *(f"{band} high" for band in _BANDS),
    *(f"pair of {band}" for band in ("nines or lower", "tens or jacks", "queens", "kings", "aces")),
    *(kind.name.lower().replace("_", " ") for kind in Category if kind > Category.PAIR),
)
TYPES = len(TYPE_NAMES)
_BAND_OF_RANK = (0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 3, 4)
_FIRST_PAIR, _TWO_PAIR = len(_BANDS), 2 * len(_BANDS)
LOOKS = 27


def hand_type(cards: int) -> int:
    """The type of a set of two, or five to seven, cards: its place in TYPE_NAMES."""
    if card_count(cards) >= 5:
        above_two_pair = category(evaluate(cards)) - Category.TWO_PAIR
        if above_two_pair >= 0:
            return _TWO_PAIR + above_two_pair
    ranks, repeated = _ranks(cards)
    return _FIRST_PAIR + _top_band(repeated) if repeated else _top_band(ranks)


def board_look(board: int) -> int:
    """How paired, how suited and how connected a board is, each from 0 to 2, as one number."""
    ranks, _ = _ranks(board)
    paired = card_count(board) - card_count(ranks)
    suited = connected = 2
    for suit in range(4):
        suited = max(suited, card_count(suit_ranks(board, suit)))
    with_low_ace = ranks << 1 | ranks >> 12
    for lowest in range(10):
        connected = max(connected, card_count(with_low_ace >> lowest & 0b11111))
    return 9 * min(paired, 2) + 3 * min(suited - 2, 2) + min(connected - 2, 2)


def _ranks(cards: int) -> tuple[int, int]:
    """The ranks that a set holds, and those that it holds more than once, a bit each."""
    ranks = repeated = 0
    for suit in range(4):
        repeated |= ranks & suit_ranks(cards, suit)
        ranks |= suit_ranks(cards, suit)
    return ranks, repeated


def _top_band(ranks: int) -> int:
    top = 12
    while top and not ranks >> top:
        top -= 1
    return _BAND_OF_RANK[top]


DEALS = 20_000_000
STREETS = len(Street)
LOSE, DRAW, WIN = range(3)
Counts = NDArray[np.int32]


@compiled
def count_deals(deals: int, random: np.random.Generator) -> tuple[Counts, Counts, Counts]:
    """Three tables of counts, each first by street and by our current type.

    They go on by our final type, theirs and the outcome; by their final and current types; and by their
    current type and the board's look.
    """
    finals = np.zeros((STREETS, TYPES, TYPES, TYPES, 3), np.int32)
    currents = np.zeros((STREETS, TYPES, TYPES, TYPES), np.int32)
    looks = np.zeros((STREETS, TYPES, TYPES, LOOKS), np.int32)
    boards = np.zeros(STREETS, np.int64)
    for _ in range(deals):
        ours = filled(0, 2, 0, random)
        theirs = filled(0, 2, ours, random)
        for street in range(1, STREETS):
            boards[street] = filled(boards[street - 1], board_size_on(street), ours + theirs, random)
        outcome = DRAW + np.sign(evaluate(ours + boards[-1]) - evaluate(theirs + boards[-1]))
        our_final, their_final = hand_type(ours + boards[-1]), hand_type(theirs + boards[-1])
        for street in range(STREETS):
            board = boards[street]
            our_current, their_current = hand_type(ours + board), hand_type(theirs + board)
            finals[street, our_current, our_final, their_final, outcome] += 1
            currents[street, our_current, their_final, their_current] += 1
            looks[street, our_current, their_current, board_look(board)] += 1
    return finals, currents, looks


def regenerate() -> None:
    finals, currents, looks = count_deals(DEALS, np.random.default_rng(0))
    save_tables("bayesian", {"finals": finals, "currents": currents, "looks": looks})


UNSEEN = TYPES  # In place of our current type: the tables over all deals.
# The states of the action node. A check counts as a call, and a bet as a raise.
FOLDS, CALLS, RAISES = range(3)
# Our last action on the street: none yet, a check or call, or a bet or raise.
OPENING, AFTER_CALL, AFTER_RAISE = range(3)
Floats = NDArray[np.float64]


class CardTables(Struct):
    """The card nodes on one street, given our current type."""

    our_final: Array[float] = array(TYPES)
    their_final: Array[Array[float]] = array(TYPES, TYPES)  # By our final type, then theirs.
    win: Array[Array[float]] = array(TYPES, TYPES)  # Likewise.
    draw: Array[Array[float]] = array(TYPES, TYPES)
    their_current: Array[Array[float]] = array(TYPES, TYPES)  # By their final type, then their current one.
    by_current: Array[Array[float]] = array(TYPES, TYPES)  # The same, the other way round.
    look: Array[Array[float]] = array(LOOKS, TYPES)  # The chance of each look, for each current type.
    # With our final type summed out: the chance of each final type of theirs, and our parts of that chance.
    meets: Array[float] = array(TYPES)
    wins: Array[float] = array(TYPES)
    draws: Array[float] = array(TYPES)
    takes: Array[float] = array(TYPES)


class ActionTable(Struct):
    """A number for each street, last action of ours, current type of theirs, and action of theirs."""

    cells: Array[Array[Array[Array[float]]]] = array(STREETS, 3, TYPES, 3)


class Tables(Struct):
    cards: Array[Array[CardTables]] = array(STREETS, TYPES + 1)
    prior: ActionTable
    likely: Array[Array[Array[float]]] = array(STREETS, LOOKS, TYPES)  # Deals of each look and current type.


@functools.cache
def load_network(*, linked: bool) -> Any:
    """A span of one `Tables` record. Unless `linked`, our current type bears on our final type alone."""
    counts, tables = load_tables("bayesian"), records(Tables, 1)
    finals, cards = counts["finals"], tables["cards"][0]
    cards["our_final"] = _chances(_with_total(finals.sum(axis=(3, 4))))
    cards["their_final"] = _by_our_type(finals.sum(axis=4), linked)
    outcomes = _by_our_type(finals, linked)
    cards["win"], cards["draw"] = outcomes[..., WIN], outcomes[..., DRAW]
    cards["their_current"] = _by_our_type(counts["currents"], linked)
    cards["by_current"] = cards["their_current"].swapaxes(-1, -2)
    cards["look"] = _by_our_type(counts["looks"], linked).swapaxes(-1, -2)
    both = cards["our_final"][..., None] * cards["their_final"]
    cards["meets"] = both.sum(axis=2)
    cards["wins"], cards["draws"] = (both * cards["win"]).sum(axis=2), (both * cards["draw"]).sum(axis=2)
    cards["takes"] = cards["wins"] + cards["draws"] / 2
    tables["prior"]["cells"] = _prior_actions(cards["takes"][:, :TYPES].sum(axis=2))
    tables["likely"] = counts["looks"].sum(axis=1).swapaxes(-1, -2)
    return (Tables * 1).from_buffer(tables.data)


def _with_total(counts: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([counts, counts.sum(axis=1, keepdims=True)], axis=1)


def _chances(counts: NDArray[Any]) -> Floats:
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)


def _by_our_type(counts: NDArray[Any], linked: bool) -> Floats:
    """Each row starts from one deal's worth of the row over all deals, so no evidence is impossible."""
    overall = _chances(counts.sum(axis=1, keepdims=True) + 1e-12)
    return _chances(_with_total(counts) * linked + overall)


def _prior_actions(strength: Floats) -> Floats:
    """A stranger raises more, and folds less, as its type's share of showdowns grows."""
    prior = np.zeros((STREETS, 3, TYPES, 3))
    facing_a_bet = np.zeros((STREETS, 3, 1), bool)
    facing_a_bet[:, AFTER_RAISE] = facing_a_bet[Street.PREFLOP, OPENING] = True
    strong, weak = strength[:, None], 1 - strength[:, None]
    prior[..., FOLDS] = 0.01 + facing_a_bet * 0.7 * weak**3
    prior[..., RAISES] = np.where(facing_a_bet, 0.02 + 0.7 * strong**4, 0.05 + 0.85 * strong**3)
    prior[..., CALLS] = 1 - prior[..., FOLDS] - prior[..., RAISES]
    return prior


PRIOR_WEIGHT = 4.0


class Tally(Struct):
    """Counts of one agent's actions, by street and by the cue: our last action."""

    by_type: ActionTable
    # Over all types: how often it took each action, and how often the prior says that it would have.
    seen: Array[Array[Array[float]]] = array(STREETS, 3, 3)
    expected: Array[Array[Array[float]]] = array(STREETS, 3, 3)

    def count(self, move: Move, cue: int, kind: int, share: float, prior: Array[float], least: int) -> None:
        """`least` is the weakest action that this tally could ever see: no shown hand was folded."""
        action = action_of(move.kind)
        self.by_type.cells[move.street][cue][kind][action] += share
        self.seen[move.street][cue][action] += share
        possible = 1.0 if least == FOLDS else 1 - prior[FOLDS]
        for other in range(least, 3):
            self.expected[move.street][cue][other] += share * prior[other] / possible

    def chances(
        self, found: Array[float], prior: ActionTable, weight: float, street: int, cue: int, action: int
    ) -> None:
        """Fill in the chance of an action, for each type. The prior counts as `weight` actions.

        It is tilted towards what the player does with all types, so rare ones are soon read too.
        """
        seen, expected = self.seen[street][cue], self.expected[street][cue]
        folds = (seen[FOLDS] + weight) / (expected[FOLDS] + weight)
        calls = (seen[CALLS] + weight) / (expected[CALLS] + weight)
        raises = (seen[RAISES] + weight) / (expected[RAISES] + weight)
        tilt = weight * (folds, calls, raises)[action]
        for kind in range(TYPES):
            start, counts = prior.cells[street][cue][kind], self.by_type.cells[street][cue][kind]
            tilted = start[FOLDS] * folds + start[CALLS] * calls + start[RAISES] * raises
            total = weight + counts[FOLDS] + counts[CALLS] + counts[RAISES]
            found[kind] = (start[action] * tilt + counts[action] * tilted) / (total * tilted)


class ActionTables(Struct):
    shown: Tally  # The hands that it showed.
    every: Tally  # All its hands. An action with unseen cards is shared among the types that it may hold.


def action_of(kind: Kind) -> int:
    return FOLDS if kind == Kind.FOLD else RAISES if kind == Kind.RAISE else CALLS


def cue_of(view: View, index: int) -> int:
    """What a move came after on its street. Heads-up, that is the other player's last action."""
    moves, cue = view.moves, OPENING
    for earlier in range(index - 1, -1, -1):
        if moves[earlier].street != moves[index].street:
            break
        if moves[earlier].kind == Kind.RAISE:
            return AFTER_RAISE
        if moves[earlier].kind != Kind.FOLD:
            cue = AFTER_CALL
    return cue


def dot(first: Array[float], second: Array[float]) -> float:
    total = 0.0
    for index in range(TYPES):
        total += first[index] * second[index]
    return total


def blend(found: Array[float], rows: Array[Array[float]], weights: Array[float]) -> None:
    """Fill in the weighted sum of the rows. This way round, the compiler does several columns at once."""
    for column in range(TYPES):
        total = 0.0
        for row in range(TYPES):
            total += weights[row] * rows[row][column]
        found[column] = total


class Network(Struct):
    """The evidence about one opponent, and the beliefs that follow from it."""

    seat: int
    entered: int  # How many of the hand's moves it has taken in,
    passed: int  # and how many streets have passed theirs up to the final type.
    actions: Array[Array[float]] = array(STREETS, TYPES)  # How well each current type fits its actions,
    told: Array[Array[float]] = array(STREETS, TYPES)  # and each final type.
    fit: Array[float] = array(TYPES)  # How well each current type fits one street's evidence.
    elsewhere: Array[float] = array(TYPES)  # How well each final type fits that of the other streets,
    support: Array[float] = array(TYPES)  # and all the evidence.
    current: Array[float] = array(TYPES)  # The chance of each current type of theirs,
    share: Array[float] = array(TYPES)  # and our share of the showdowns against it.

    def enter(self, view: View, seat: int, tally: Tally, prior: ActionTable, weight: float) -> None:
        """Make a player's moves the evidence. If it has that player's earlier ones, it adds the rest."""
        if seat != self.seat or not self.entered:
            self.seat, self.entered, self.passed = seat, 0, 0
            for fits in self.actions:
                for kind in range(TYPES):
                    fits[kind] = 1.0
        for index in range(self.entered, len(view.moves)):
            move = view.moves[index]
            if move.seat != seat:
                continue
            tally.chances(self.fit, prior, weight, move.street, cue_of(view, index), action_of(move.kind))
            # Only ratios matter, and a long raising war must not reach zero.
            fits, scale = self.actions[move.street], 1 / dot(self.actions[move.street], self.fit)
            for kind in range(TYPES):
                fits[kind] *= self.fit[kind] * scale
        self.entered = len(view.moves)

    def weigh(self, tables: Tables, streets: int, street: int, held: int, look: int) -> float:
        """Find the `support` on a street, given our type and so many finished streets. Returns its mean."""
        for past in range(self.passed, streets):
            blend(self.told[past], tables.cards[past][UNSEEN].by_current, self.actions[past])
            self.passed += 1
        cards = tables.cards[street][held]
        for kind in range(TYPES):
            self.fit[kind], self.elsewhere[kind] = self.actions[street][kind] * cards.look[look][kind], 1.0
        for other in range(streets):
            for final in range(TYPES * (other != street)):
                self.elsewhere[final] *= self.told[other][final]
        blend(self.support, cards.by_current, self.fit)
        for final in range(TYPES):
            self.support[final] *= self.elsewhere[final]
        return dot(cards.meets, self.support)

    def infer_types(self, tables: Tables, streets: int, street: int, held: int, look: int) -> None:
        """As `weigh`, and then use up the `support` in passing it down to the current type on that street."""
        total, cards = self.weigh(tables, streets, street, held, look), tables.cards[street][held]
        for final in range(TYPES):
            self.support[final] = self.elsewhere[final] * cards.takes[final]
            self.elsewhere[final] *= cards.meets[final]
        blend(self.current, cards.their_current, self.elsewhere)
        blend(self.share, cards.their_current, self.support)
        for kind in range(TYPES):
            self.share[kind] /= self.current[kind]
            self.current[kind] *= self.fit[kind] * (1 / total)

    def learn(self, habits: ActionTables, view: View, seat: int, tables: Tables) -> None:
        """Count a player's moves once the hand is over, from what everyone at the table saw."""
        cards, self.entered, inferred = view.players[seat].shown, 0, -1
        if cards[0] == NO_CARD:  # The records are shared, so no observer's own prior weight may count.
            self.enter(view, seat, habits.every, tables.prior, PRIOR_WEIGHT)
        for index, move in enumerate(view.moves):
            if move.seat != seat:
                continue
            board, cue = board_on(view, move.street), cue_of(view, index)
            prior = tables.prior.cells[move.street][cue]
            if cards[0] == NO_CARD:
                if move.street != inferred:
                    self.infer_types(tables, view.street + 1, move.street, UNSEEN, board_look(board))
                    inferred = move.street
                for kind in range(TYPES):
                    habits.every.count(move, cue, kind, self.current[kind], prior[kind], FOLDS)
            else:
                held = hand_type(board + card_mask(cards[0]) + card_mask(cards[1]))
                habits.every.count(move, cue, held, 1.0, prior[held], FOLDS)
                habits.shown.count(move, cue, held, 1.0, prior[held], CALLS)


class WinNode(Struct):
    """The Win node over one or more opponents, who are taken as independent given our final type."""

    win: float
    draw: float
    rival: int  # The most dangerous opponent's seat,
    rival_share: float  # and our share of the showdowns against that one alone.
    opponents: int
    ours: Array[float] = array(TYPES)  # The chance of each final type, summed over the opponents' networks.
    beats: Array[float] = array(TYPES)  # The chance that it beats them all,
    holds: Array[float] = array(TYPES)  # and that it loses to none.

    @property
    def share(self) -> float:
        return self.win + self.draw / 2

    def add(self, network: Network, cards: CardTables, total: float, alone: bool) -> None:
        """Take in one more network, given what `weigh` returned. One that is `alone` needs no sum by type."""
        self.win = dot(cards.wins, network.support) / total
        self.draw = dot(cards.draws, network.support) / total
        self.opponents += 1
        if self.opponents == 1 or self.share < self.rival_share:
            self.rival, self.rival_share = network.seat, self.share
        if alone:
            return
        self.win = self.draw = 0.0
        for ours in range(TYPES):
            if self.opponents == 1:
                self.ours[ours], self.beats[ours], self.holds[ours] = 0.0, 1.0, 1.0
            if cards.our_final[ours] == 0:
                continue
            met = won = drawn = 0.0
            for theirs in range(TYPES):
                weight = cards.their_final[ours][theirs] * network.support[theirs]
                met += weight
                won += weight * cards.win[ours][theirs]
                drawn += weight * cards.draw[ours][theirs]
            self.ours[ours] += cards.our_final[ours] * met / total
            self.beats[ours] *= won / met
            self.holds[ours] *= (won + drawn) / met
            chance = self.ours[ours] / self.opponents
            self.win += chance * self.beats[ours]
            self.draw += chance * (self.holds[ours] - self.beats[ours])
