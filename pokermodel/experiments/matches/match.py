"""`match` and `league`: playing strategies against each other, to measure what each wins."""

import itertools
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any

import numpy as np

from pokermodel.base import limits
from pokermodel.base.rng import subkey
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import (
    DEFAULT_HANDS,
    MATCH_EVENT,
    MatchPlan,
    parse_players,
    plan_match,
)
from pokermodel.experiments.matches.result import LeagueResult, MatchResult
from pokermodel.experiments.simulate import Progress
from pokermodel.experiments.workers import Workload, play_tasks
from pokermodel.strategies.component import Component
from pokermodel.strategies.registry import classes_behind


def match(
    *strategies: Any,
    hands: int = DEFAULT_HANDS,
    sessions: int = 1,
    warm_up: int = 0,
    duplicate: bool | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> MatchResult:
    """Seat two to nine strategies at one table, and measure what each wins. Stacks reset each hand.

    Args:
        strategies: Names such as `bluffer(probability=0.3)`, classes or instances.
        hands: Hands counted in each session, rounded up so that every player has every seat equally often.
        sessions: How many times to play, each time with new cards and no memory of opponents.
        warm_up: Hands before each session, which players learn from but which are not counted.
        duplicate: Whether each deal is played again with the seats rotated. By default it is, unless a
            strategy is plain Python, which could remember the cards.
        workers: Cores to share the sessions among. By default compiled strategies use them all, and plain
            Python stays in this process.
        progress: Called with the hands dealt and their total. It may raise to cancel.
        settings: A scenario's `game`, `small_blind`, `big_blind`, `ante`, `stack`, `buy_in_bb`, `rake`,
            `small_bet`, `big_bet`, `cap`, `deck` and `seed`.

    >>> match("always-raise", "always-fold", hands=100).players["bb_per_hand"].to_dict()
    {'always-raise': 0.75, 'always-fold': -0.75}
    """
    plan = plan_match(
        strategies, settings, hands=hands, sessions=sessions, warm_up=warm_up, duplicate=duplicate
    )
    return play_matches([plan], workers, progress)[0]


def league(
    *strategies: Any,
    hands: int = DEFAULT_HANDS,
    sessions: int = 1,
    warm_up: int = 0,
    duplicate: bool | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> LeagueResult:
    """Play a heads-up `match` between every two strategies, and rank them by their mean winnings.

    The options are those of `match`, and apply to each pair.

    >>> league("always-fold", "always-call", "always-raise", hands=100).players.index[-1]
    'always-fold'
    """
    players = parse_players(strategies)
    limits.LEAGUE_PLAYERS.check(len(players))
    options = {"hands": hands, "sessions": sessions, "warm_up": warm_up, "duplicate": duplicate}
    first, plans = plan_pairs(itertools.combinations(players, 2), settings, **options)
    return LeagueResult(first, players, play_matches(plans, workers, progress))


def plan_pairs(
    pairs: Iterable[Sequence[object]], settings: Mapping[str, Any], **options: object
) -> tuple[MatchPlan, list[MatchPlan]]:
    """The terms that all pairs play on, with the seed that repeats them all, and a plan for each pair.

    The terms are `duplicate` only if every pair is.
    """
    plans = [plan_match(pair, settings, **options) for pair in pairs]
    fresh = tuple(dict.fromkeys(label for plan in plans for label in plan.fresh_deals_for))
    first = replace(plans[0], duplicate=all(plan.duplicate for plan in plans), fresh_deals_for=fresh)
    limits.MATCH_HANDS.check(len(plans) * first.hands_dealt)
    limits.SESSIONS.check(len(plans) * first.sessions)
    # Each pair has cards of its own, so that the errors of a player's matches are independent.
    return first, [replace(plan, seed=subkey(first.seed, place) % 10**15) for place, plan in enumerate(plans)]


def play_matches(
    plans: Sequence[MatchPlan], workers: int | None = None, progress: Progress | None = None
) -> list[MatchResult]:
    """Several matches, with all their sessions shared among the workers."""
    sys.audit(MATCH_EVENT)
    workload = _Sessions(plans, progress)
    workload.report()
    for compiled in (False, True):
        places = [place for place, plan in enumerate(plans) if plan.compiled == compiled]
        if tasks := [(place, number) for place in places for number in range(plans[place].sessions)]:
            workload.dealer(places[0])  # Compile here, where Ctrl-C is heard.
            play_tasks(workload, tasks, workers, compiled=compiled)
    return workload.results


class _Sessions(Workload):
    """Its tasks are sessions: a match's place in the list, and the session's number."""

    def __init__(self, plans: Sequence[MatchPlan], progress: Progress | None = None) -> None:
        super().__init__(sum(plan.hands_dealt for plan in plans), progress)
        self._plans, self.results = plans, [MatchResult(plan) for plan in plans]

    def dealer(self, place: int) -> Dealer:
        """Each thread keeps the dealer of its latest match."""
        if getattr(self.own, "place", None) != place:
            self.own.dealer, self.own.place = Dealer(self._plans[place], self._count), place
        return self.own.dealer

    def play(self, task: tuple[int, int]) -> np.ndarray:
        self.own.task, self.under_way[task] = task, 0
        return self.dealer(task[0]).play(task[1])

    def take(self, task: tuple[int, int], result: np.ndarray) -> None:
        self.results[task[0]]._add_session(result)
        self.done += self._plans[task[0]].hands + self._plans[task[0]].warm_up
        self.under_way.pop(task, None)

    def _count(self, hands: int) -> None:
        self.under_way[self.own.task] += hands
        self.report()

    def recipe(self) -> tuple[list[type[Component]], Callable[[], Workload]]:
        """Strategies are made anew, since what their `__init__` made may not survive pickling."""
        kinds = classes_behind(each for plan in self._plans for each in plan.strategies)
        seated = [
            (replace(plan, strategies=()), [partial(type(each), **each._given) for each in plan.strategies])
            for plan in self._plans
        ]
        return [*kinds], lambda: _Sessions(
            [replace(p, strategies=(*map(call, makers),)) for p, makers in seated]
        )
