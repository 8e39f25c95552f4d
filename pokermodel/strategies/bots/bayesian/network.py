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
from pokermodel.cards.boards import draw_card
from pokermodel.cards.cards import card_count, card_mask, suit_ranks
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


def _filled(cards: int, size: int, others: int, random: np.random.Generator) -> int:
    while card_count(cards) < size:
        cards += draw_card(cards + others, random)
    return cards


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
        ours = _filled(0, 2, 0, random)
        theirs = _filled(0, 2, ours, random)
        for street in range(1, STREETS):
            boards[street] = _filled(boards[street - 1], board_size_on(street), ours + theirs, random)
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
    look: Array[Array[float]] = array(LOOKS, TYPES)  # The chance of each look, for each current type.
    # With our final type summed out: the chance of each final type of theirs, and our part of that chance.
    meets: Array[float] = array(TYPES)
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
    cards["look"] = _by_our_type(counts["looks"], linked).swapaxes(-1, -2)
    both = cards["our_final"][..., None] * cards["their_final"]
    cards["meets"] = both.sum(axis=2)
    cards["takes"] = (both * (cards["win"] + cards["draw"] / 2)).sum(axis=2)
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


class Network(Struct):
    """The evidence about one opponent, and the beliefs that follow from it."""

    streets: int  # How many have evidence.
    actions: Array[Array[float]] = array(STREETS, TYPES)  # How well each current type fits its actions.
    # Left by `infer_types`:
    current: Array[float] = array(TYPES)  # The chance of each current type of theirs,
    share: Array[float] = array(TYPES)  # and our share of the showdowns against it.
    support: Array[float] = array(TYPES)  # How well each final type of theirs fits all the evidence.
    fit: Array[float] = array(TYPES)  # How well each current type fits this street's evidence.


class WinNode(Struct):
    """The Win node over one or more opponents, by our final type."""

    opponents: int
    ours: Array[float] = array(TYPES)  # The chance of that type, summed over the opponents' networks.
    beats: Array[float] = array(TYPES)  # The chance that it beats them all,
    holds: Array[float] = array(TYPES)  # and that it loses to none.
    win: float
    draw: float

    @property
    def share(self) -> float:
        return self.win + self.draw / 2


def dot(first: Array[float], second: Array[float]) -> float:
    total = 0.0
    for index in range(TYPES):
        total += first[index] * second[index]
    return total


def infer_types(network: Network, tables: Tables, street: int, held: int, look: int) -> None:
    """Work out the opponent's current type on a street, given ours and the look of the board."""
    cards, current, share = tables.cards[street][held], network.current, network.share
    for kind in range(TYPES):
        network.fit[kind] = network.actions[street][kind] * cards.look[look][kind]
        current[kind] = share[kind] = 0.0
    total = 0.0
    for final in range(TYPES):
        elsewhere = 1.0
        for other in range(network.streets):
            if other != street:
                elsewhere *= dot(tables.cards[other][UNSEEN].their_current[final], network.actions[other])
        leads_to = cards.their_current[final]
        meets, takes = cards.meets[final] * elsewhere, cards.takes[final] * elsewhere
        for kind in range(TYPES):
            current[kind] += meets * leads_to[kind]
            share[kind] += takes * leads_to[kind]
        network.support[final] = elsewhere * dot(leads_to, network.fit)
        total += cards.meets[final] * network.support[final]
    for kind in range(TYPES):
        share[kind] /= current[kind]
        current[kind] *= network.fit[kind] / total


def add_opponent(outcome: WinNode, network: Network, cards: CardTables) -> None:
    """Take one more network into P(win). Opponents are taken as independent, given our final type."""
    if outcome.opponents == 0:
        for ours in range(TYPES):
            outcome.ours[ours], outcome.beats[ours], outcome.holds[ours] = 0.0, 1.0, 1.0
    outcome.opponents += 1
    outcome.win = outcome.draw = 0.0
    total = dot(cards.meets, network.support)
    for ours in range(TYPES):
        if cards.our_final[ours] == 0:
            continue
        their_final, win, draw = cards.their_final[ours], cards.win[ours], cards.draw[ours]
        met = won = drawn = 0.0
        for theirs in range(TYPES):
            weight = their_final[theirs] * network.support[theirs]
            met += weight
            won += weight * win[theirs]
            drawn += weight * draw[theirs]
        outcome.ours[ours] += cards.our_final[ours] * met / total
        outcome.beats[ours] *= won / met
        outcome.holds[ours] *= (won + drawn) / met
        chance = outcome.ours[ours] / outcome.opponents
        outcome.win += chance * outcome.beats[ours]
        outcome.draw += chance * (outcome.holds[ours] - outcome.beats[ours])


PRIOR_WEIGHT = 4.0


class Tally(Struct):
    """Counts of one agent's actions, by street and by the cue: our last action."""

    by_type: ActionTable
    # Over all types: how often it took each action, and how often the prior says that it would have.
    seen: Array[Array[Array[float]]] = array(STREETS, 3, 3)
    expected: Array[Array[Array[float]]] = array(STREETS, 3, 3)


class ActionTables(Struct):
    shown: Tally  # The hands that it showed.
    every: Tally  # All its hands. An action with unseen cards is shared among the types that it may hold.


class Reader(Struct):
    """Turns an agent's counts of actions into the chances of its action table."""

    prior_weight: float
    chances: Array[float] = array(TYPES)

    def look_up(self, tally: Tally, prior: ActionTable, street: int, cue: int, action: int) -> None:
        """Set `chances` to the chance of an action, for each type.

        The prior is tilted towards what the player does with all types, so rare ones are soon read too.
        """
        weight, seen, expected = self.prior_weight, tally.seen[street][cue], tally.expected[street][cue]
        folds = (seen[FOLDS] + weight) / (expected[FOLDS] + weight)
        calls = (seen[CALLS] + weight) / (expected[CALLS] + weight)
        raises = (seen[RAISES] + weight) / (expected[RAISES] + weight)
        tilt = (folds, calls, raises)[action]
        for kind in range(TYPES):
            start, counts = prior.cells[street][cue][kind], tally.by_type.cells[street][cue][kind]
            tilted = (
                start[action] * tilt / (start[FOLDS] * folds + start[CALLS] * calls + start[RAISES] * raises)
            )
            total = weight + counts[FOLDS] + counts[CALLS] + counts[RAISES]
            self.chances[kind] = (weight * tilted + counts[action]) / total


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


def enter_actions(
    network: Network, view: View, seat: int, reader: Reader, tally: Tally, prior: ActionTable
) -> None:
    """Make a player's moves in this hand the network's evidence."""
    network.streets = view.street + 1
    for street in range(network.streets):
        for kind in range(TYPES):
            network.actions[street][kind] = 1.0
    for index in range(len(view.moves)):
        move = view.moves[index]
        if move.seat != seat:
            continue
        reader.look_up(tally, prior, move.street, cue_of(view, index), action_of(move.kind))
        fits, best = network.actions[move.street], 0.0
        for kind in range(TYPES):
            fits[kind] *= reader.chances[kind]
            best = max(best, fits[kind])
        for kind in range(TYPES):  # Only ratios matter, and a long raising war must not reach zero.
            fits[kind] /= best


def learn(
    habits: ActionTables, view: View, seat: int, network: Network, reader: Reader, tables: Tables
) -> None:
    """Count a player's moves once the hand is over, from what everyone at the table saw."""
    cards = view.players[seat].shown
    if cards[0] == NO_CARD:
        enter_actions(network, view, seat, reader, habits.every, tables.prior)
    for index in range(len(view.moves)):
        move = view.moves[index]
        if move.seat != seat:
            continue
        board, cue = board_on(view, move.street), cue_of(view, index)
        prior = tables.prior.cells[move.street][cue]
        if cards[0] == NO_CARD:
            infer_types(network, tables, move.street, UNSEEN, board_look(board))
            for kind in range(TYPES):
                _count(habits.every, move, cue, kind, network.current[kind], prior[kind], FOLDS)
        else:
            held = hand_type(board + card_mask(cards[0]) + card_mask(cards[1]))
            _count(habits.every, move, cue, held, 1.0, prior[held], FOLDS)
            _count(habits.shown, move, cue, held, 1.0, prior[held], CALLS)


def _count(
    tally: Tally, move: Move, cue: int, kind: int, share: float, prior: Array[float], least: int
) -> None:
    """`least` is the weakest action that this tally could ever see: no shown hand was folded."""
    action = action_of(move.kind)
    tally.by_type.cells[move.street][cue][kind][action] += share
    tally.seen[move.street][cue][action] += share
    possible = 1.0 if least == FOLDS else 1 - prior[FOLDS]
    for other in range(least, 3):
        tally.expected[move.street][cue][other] += share * prior[other] / possible
