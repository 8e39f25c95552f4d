"""The strategy that starts knowing nothing, and learns each decision from the chips that it wins.

It has a cell for each action in each situation. After a hand, each cell that it used gets a new value, and
the chances in that situation follow from the values.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache

import numpy as np

from pokermodel._compile import Array, Span, Struct, array
from pokermodel.base import limits
from pokermodel.base.settings import parameter
from pokermodel.game.actions import Action
from pokermodel.game.position import Position
from pokermodel.game.rules import Rules, Stakes
from pokermodel.solving.policy import LOST, NO_ROW, Policy, blank_policy, link_at, steps_at
from pokermodel.solving.summaries import sized
from pokermodel.strategies.policy_player import Mix, _AnyPolicyPlayer, by_pot_odds
from pokermodel.strategies.strategy import compilable, scratch
from pokermodel.strategies.view import View

_MOST_DECISIONS = 12  # In one hand. It learns nothing from any later ones.
_ENOUGH = 300  # Visits, after which a cell no longer leans on its neighbours.


class Update(IntEnum):
    Q_LEARNING = 0
    URN = 1


class ActionValue(Struct):
    """One action in one situation."""

    value: float
    visits: float
    chance: float  # All are 0 until the situation has come up.


class _Decision(Struct):
    first: int  # The situation's first cell,
    count: int  # and how many it has.
    choice: int
    pot: float


@compilable
class Learner(_AnyPolicyPlayer):
    """Starts knowing nothing, and learns each decision from the chips that it wins."""

    rule: Update = parameter(Update.Q_LEARNING, "How it learns.")
    shared: bool = parameter(False, "Whether all learners fill one table.")
    temperature: float = parameter(0.018, "Q-learning: how evenly it mixes.", minimum=0.001, maximum=100)
    rate: float = parameter(0.003, "Q-learning: the least step of a value.", minimum=0, maximum=1)
    exploration: float = parameter(0.08, "Q-learning: the chance of a random move.", minimum=0, maximum=1)
    _source = "what it has learned"
    tables: Span[ActionValue]
    rows: int = 0
    most_lost: float = 0.0
    made: int = scratch(0)
    decisions: Array[_Decision] = scratch(array(_MOST_DECISIONS))

    def table_size(self, rules: Rules) -> int:
        return blank_policy(rules).chances.size

    def prepare(self, rules: Rules) -> None:
        self.follow(blank := blank_policy(rules))
        self.rows, self.most_lost = len(blank.chances), rules.most_lost(rules.usual_stack) / rules.unit

    def act(self, view: View) -> Action:
        place = self.place(view)
        if place == LOST:
            return by_pot_odds(view)
        first, count = self.first_cell(view, place), int(self.links[place])
        if self.rule == Update.Q_LEARNING and view.random() < self.exploration:
            choice = int(count * view.random())
            self.made = 0  # The result no longer says what its earlier decisions are worth.
        else:
            choice = self.drawn(first, count, view.random())
        if self.made < _MOST_DECISIONS:
            decision = self.decisions[self.made]
            decision.first, decision.count, decision.choice = first, count, choice
            decision.pot = (view.pot + view.call) / view.rules.unit
            self.made += 1
        return sized(link_at(self.links, place, choice)[0], view._hand)

    def first_cell(self, view: View, place: int) -> int:
        table = 0 if self.shared else view.row
        return (table * self.holdings + self.holding(view)) * self.rows + link_at(self.links, place, 0)[2]

    def drawn(self, first: int, count: int, draw: float) -> int:
        total = 0.0
        for choice in range(count):
            total += self.tables[first + choice].chance
            if draw < total:
                return choice
        return int(draw * count)

    def observe(self, view: View) -> None:
        gain = view.players[view.seat].gain / view.rules.unit
        for index in range(self.made):
            decision = self.decisions[index]
            self.learn(decision, decision.first, gain)
            if self.summarised:  # The bands on either side learn from it too, until they have seen enough.
                band = decision.first // self.rows % self.holdings
                for other in range(max(band - 1, 0), min(band + 2, self.holdings)):
                    first = decision.first + (other - band) * self.rows
                    if other != band and self.tables[first + decision.choice].visits < _ENOUGH:
                        self.learn(decision, first, gain)

    def learn(self, decision: _Decision, first: int, gain: float) -> None:
        cell = self.tables[first + decision.choice]
        cell.visits += 1
        cell.value = self.update(cell.value, cell.visits, gain)
        if not abs(cell.value) < math.inf:
            raise ValueError("update must return a finite number")
        self.set_chances(first, decision.count, decision.pot)

    def update(self, value: float, visits: float, gain: float) -> float:
        """An action's new value. The gain is in big blinds or antes, and `visits` counts this one."""
        if self.rule == Update.URN:
            return value + max(gain + self.most_lost, 0.0)
        return value + (gain - value) * max(1 / math.sqrt(visits * math.sqrt(visits)), self.rate)

    def set_chances(self, first: int, count: int, pot: float) -> None:
        best, visits, total = -math.inf, 0.0, 0.0
        for index in range(first, first + count):
            best, visits = max(best, self.tables[index].value), visits + self.tables[index].visits
        heat = self.temperature * pot
        for index in range(first, first + count):
            total += self.weight(self.tables[index].value, best, heat)
        # Many agents even out each other's swings. One table must do so itself, by averaging over time.
        step = min(1.0, 2 / visits) if self.shared and self.rule == Update.Q_LEARNING else 1.0
        for index in range(first, first + count):
            cell = self.tables[index]
            cell.chance += step * (self.weight(cell.value, best, heat) / total - cell.chance)

    def weight(self, value: float, best: float, heat: float) -> float:
        if self.rule == Update.URN:
            return self.most_lost + max(value, 0.0)
        return math.exp((value - best) / heat)

    def mix(self, view: View) -> Mix:
        place = self.place(view)
        actions = [sized(step, view._hand) for step, _ in steps_at(self.links, place)]
        chances = [self.tables[self.first_cell(view, place) + at].chance for at in range(len(actions))]
        even = [1 / len(actions) for _ in actions]
        return list(zip(actions, chances if any(chances) else even, strict=True))


def learned_policy(rules: Rules, learners: Sequence[tuple[np.ndarray, np.ndarray]]) -> Policy:
    """How some agents play, taken together. Each pair is a strategy's tables, and its agents' rows.

    A bet says something about who made it, so each agent counts by its own chance of coming to a situation.
    In a summary that is not known, and it counts by how often it has been there.
    """
    blank = blank_policy(rules)
    total = np.zeros(blank.chances.shape)
    for tables, agents in learners:
        rows, counts = np.unique(agents % len(tables), return_counts=True)
        for part in np.array_split(np.arange(len(rows)), 1 + tables.nbytes // 2**26):  # To spare memory.
            cells = tables[rows[part]].reshape(-1, *blank.chances.shape[::-1]).swapaxes(1, 2)
            chances = np.where(blank.totals(cells["chance"]) > 0, cells["chance"], blank.chances)
            if blank.summarised:
                chances = chances * blank.totals(cells["visits"])
            else:
                for row, before in _previous_rows(blank):
                    chances[:, row] *= chances[:, before]
            total += np.tensordot(counts[part], chances, 1)
    sums = blank.totals(total)
    return replace(blank, chances=np.divide(total, sums, out=blank.chances.copy(), where=sums > 0))


@lru_cache(maxsize=16)
def _previous_rows(tree: Policy) -> list[tuple[int, int]]:
    """Each row, with that of the same player's move before it. A row comes after that one."""
    found: dict[int, int] = {}

    def visit(position: Position, place: int, last: list[int]) -> None:
        for number in range(tree.links[place]):
            (step, child, row), own = link_at(tree.links, place, number), last.copy()  # type: ignore[arg-type]
            if row != NO_ROW:
                seat, step = position.spot.actor, position.nearest(step)
                found[row], own[seat] = last[seat], row
            visit(position.after(step), child, own)

    rules = tree.game.rules(Stakes(deck=tree.chances.shape[1]))
    visit(Position.start(rules, rules.most_lost(limits.CHIPS.most)), int(tree.roots[0, 0]), [NO_ROW] * 2)
    return [(row, before) for row, before in found.items() if before != NO_ROW]
