"""Exact inference in the network for one opponent.

With our current type given, the network is a tree around the opponent's final type, so it takes one pass of
sums: each street's evidence is passed up to that node, and what the others say is passed back down.
"""

from pokermodel._compile import Array, Struct, array
from pokermodel.strategies.bots.bayesian.tables import STREETS, TYPES, UNSEEN, CardTables, Tables


class Network(Struct):
    """The evidence about one opponent, and the beliefs that follow from it."""

    streets: int  # How many have evidence.
    actions: Array[Array[float]] = array(STREETS, TYPES)  # How well each current type fits its actions.
    # Left by `infer_types`:
    current: Array[float] = array(TYPES)  # The chance of each current type of theirs,
    share: Array[float] = array(TYPES)  # and our share of the showdowns against it.
    support: Array[float] = array(TYPES)  # How well each final type of theirs fits all the evidence.
    fit: Array[float] = array(TYPES)  # How well each current type fits this street's evidence.


class Outcome(Struct):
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


def add_opponent(outcome: Outcome, network: Network, cards: CardTables) -> None:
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
