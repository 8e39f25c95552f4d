"""`match`: playing strategies against each other at one table, to measure what each wins."""

from collections.abc import Sequence
from typing import Any

from pokermodel.experiments.matches.plan import DEFAULT_HANDS, MatchPlan, plan_match
from pokermodel.experiments.matches.result import MatchResult
from pokermodel.experiments.matches.sessions import Sessions
from pokermodel.experiments.simulate import Progress, parse_workers


def match(
    *strategies: Any,
    hands: int = DEFAULT_HANDS,
    sessions: int = 1,
    warm_up: int = 0,
    duplicate: bool = True,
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
        duplicate: Whether each deal is played again with the seats rotated.
        workers: Cores to use. The default is all.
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


def play_matches(
    plans: Sequence[MatchPlan], workers: int | None = None, progress: Progress | None = None
) -> list[MatchResult]:
    """Several matches, with all their sessions shared among the cores."""
    results = [MatchResult(plan) for plan in plans]
    Sessions(plans, progress).play(
        parse_workers(workers), lambda place, history: results[place]._add_session(history)
    )
    return results
