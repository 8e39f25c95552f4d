"""Finding how often a strategy goes all-in with each holding in push-fold, by asking it.

Its random numbers are followed down every branch where that can be done. Failing that, a lone number is tried
across its range, and each change of answer is pinned down by bisection. Several are sampled.
"""

import random
from collections.abc import Callable
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

import numpy as np

from pokermodel.base.errors import InputError, StrategyError
from pokermodel.cards.cards import HOLDINGS
from pokermodel.game.actions import CALL
from pokermodel.game.betting import nearest_legal, post_blinds, seat_stacks, take_action
from pokermodel.game.hand import NOBODY, Hand
from pokermodel.game.rules import Rules
from pokermodel.solving.push_fold import Chances
from pokermodel.strategies.failures import as_action, failure
from pokermodel.strategies.fields import fresh_copy, memory_record
from pokermodel.strategies.registry import check_plays
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View
from pokermodel.table.lineup import Lineup
from pokermodel.table.probes.draws import outcomes

_INSTEAD = "Measure it in a match instead."
_MOST_BRANCHES = 32
_STEPS = 32
_BISECTIONS = 30
_SAMPLES = 256
_GRID = [min(step / _STEPS, 1 - 2**-53) for step in range(_STEPS + 1)]


class _Question:
    """One seat's decision, to be put to a strategy with any cards and any random numbers."""

    def __init__(self, strategy: Strategy, at_deal: Hand, at_turn: Hand) -> None:
        self._strategy, self._at_deal, self._at_turn = strategy, at_deal, at_turn
        self._view = View(seat=at_turn.actor)
        self._random = random.Random(0)
        self._most_draws = 0
        self.exact = True

    def chances(self) -> list[float]:
        """The chance of going all-in with each holding."""
        self._refuse_other_chance()
        with suppress(StrategyError):  # A real fault comes up again with real numbers.
            return self._for_each_holding(self._follow_branches)
        return self._for_each_holding(self._try_numbers)

    def _for_each_holding(self, ask: Callable[[], float]) -> list[float]:
        answers = []
        for cards in HOLDINGS.tolist():
            self._view.cards[0], self._view.cards[1] = cards
            answers.append(ask())
        return answers

    def _goes_all_in(self, draw: Callable[[], Any]) -> bool:
        view, player = self._view, fresh_copy(self._strategy)
        vars(view)["random"] = draw
        try:
            view._hand = self._at_deal
            player.deal(view)
            view._hand = self._at_turn
            answer = player.act(view)
        except Exception as error:
            raise failure(self._strategy, error) from error
        return as_action(self._strategy, answer) >= CALL

    def _refuse_other_chance(self) -> None:
        first, second = (self._for_each_holding(lambda: self._goes_all_in(lambda: 0.5)) for _ in range(2))
        if first != second:
            raise InputError(
                f"{self._strategy!r} has a source of chance other than view.random(). {_INSTEAD}"
            )

    def _follow_branches(self) -> float:
        branches = list(islice(outcomes(self._goes_all_in), _MOST_BRANCHES + 1))
        if len(branches) > _MOST_BRANCHES:
            raise StrategyError("It has too many branches to follow.")
        return float(sum(chance for all_in, chance in branches if all_in))

    def _with_first_draw(self, first: float) -> bool:
        drawn: list[float] = []

        def draw() -> float:
            drawn.append(self._random.random() if drawn else first)
            self._most_draws = max(self._most_draws, len(drawn))
            return drawn[-1]

        return self._goes_all_in(draw)

    def _try_numbers(self) -> float:
        self._most_draws = 0
        chance = float(self._with_first_draw(0.5))
        if self._most_draws == 1:
            chance = _share_of_range(self._with_first_draw)
        if self._most_draws > 1:
            self.exact = False
            spread = ((step + self._random.random()) / _SAMPLES for step in range(_SAMPLES))
            chance = sum(map(self._with_first_draw, spread)) / _SAMPLES
        return chance


def _share_of_range(holds: Callable[[float], bool]) -> float:
    """The share of the numbers from 0 to 1 for which something holds."""
    share = 0.0
    for (start, at_start), (end, at_end) in pairwise((point, holds(point)) for point in _GRID):
        low, high = start, end
        for _ in range(_BISECTIONS if at_start != at_end else 0):
            middle = (low + high) / 2
            low, high = (middle, high) if holds(middle) == at_start else (low, middle)
        share += (low - start) * at_start + (end - low) * at_end
    return round(share, 10)


def push_fold_chances(strategy: Strategy, rules: Rules, stack: int) -> tuple[Chances, Chances, bool]:
    """Each holding's chances of pushing and of calling, and whether they are exact."""
    check_plays(strategy, "push-fold", 2)
    if memory_record(type(strategy)):
        raise InputError(f"{strategy.name} remembers its opponents, so it has no fixed ranges. {_INSTEAD}")
    (prepared,) = Lineup([strategy], rules, 2, compiled=False).strategies
    dealt = Hand(rules=rules)
    seat_stacks(dealt, [stack, stack])
    post_blinds(dealt)
    pushed = Hand.from_buffer_copy(dealt)
    if dealt.actor != NOBODY:
        take_action(pushed, nearest_legal(pushed, CALL))

    chances, exact = np.ones((2, len(HOLDINGS))), True  # A player with no decision is all-in already.
    for row, turn in zip(chances, (dealt, pushed), strict=True):
        if turn.actor != NOBODY:
            question = _Question(prepared, dealt, turn)
            row[:] = question.chances()
            exact &= question.exact
    return chances[0], chances[1], exact
