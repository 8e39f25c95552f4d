"""`league`: a round robin of heads-up matches, and its league table."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.base import limits
from pokermodel.base.rng import subkey
from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.matches.match import play_matches
from pokermodel.experiments.matches.plan import (
    DEFAULT_HANDS,
    MatchPlan,
    parse_players,
    plan_match,
    player_names,
)
from pokermodel.experiments.matches.result import (
    MatchResult,
    Printed,
    Rows,
    cross_table,
    describe_match,
    plain_rows,
    terms_of,
)
from pokermodel.experiments.simulate import Progress
from pokermodel.strategies.strategy import result_label


class LeagueResult(Printed):
    """What `league` returns. `matches` holds each pair's `MatchResult`, by the pair's names."""

    def __init__(
        self, plan: MatchPlan, names: list[str], matches: dict[tuple[str, str], MatchResult]
    ) -> None:
        self._plan, self._names, self.matches = plan, names, matches
        self.hands, self.seed = plan.hands, plan.seed

    @cached_property
    def payoffs(self) -> pd.DataFrame:
        """The big blinds a hand that each row wins from each column. The diagonal is NaN."""
        return self._grid("bb_per_hand")

    @cached_property
    def stderrs(self) -> pd.DataFrame:
        """The standard errors of `payoffs`."""
        return self._grid("stderr")

    @cached_property
    def players(self) -> pd.DataFrame:
        """The league table, best first. A match is drawn when its players' 95% intervals overlap."""
        opponents = len(self._names) - 1
        mean = self.payoffs.mean(axis=1)
        stderr = (self.stderrs**2).sum(axis=1, min_count=1) ** 0.5 / opponents
        margin = half_width(stderr, self._plan.rotations * self._plan.sessions)
        beats = self._grid("low") > self._grid("high").to_numpy().T  # Not against zero: both pay the rake.
        won, lost = beats.sum(axis=1), beats.sum(axis=0).rename_axis("name")
        columns = {"bb_per_hand": mean, "stderr": stderr, "low": mean - margin, "high": mean + margin}
        table = pd.DataFrame(columns | {"won": won, "drawn": opponents - won - lost, "lost": lost})
        return table.sort_values("bb_per_hand", ascending=False, kind="stable")

    def _grid(self, column: str) -> pd.DataFrame:
        grid = np.full((len(self._names), len(self._names)), np.nan)
        for pair, result in self.matches.items():
            first, second = map(self._names.index, pair)
            grid[first, second], grid[second, first] = result.players[column]
        return pd.DataFrame(grid, pd.Index(self._names, name="name"), self._names)

    def to_dict(self) -> dict[str, Any]:
        """What `pokermodel match --round-robin --json` prints."""
        matches = [
            {
                "players": plain_rows(result.players.set_axis(pd.Index(pair, name="name"))),
                "seed": result.seed,
                "duplicate": result._plan.duplicate,
            }
            for pair, result in self.matches.items()
        ]
        return {"players": plain_rows(self.players), "matches": matches, **terms_of(self._plan)}

    def _title(self) -> str:
        return f"Each pair: {describe_match(self._plan)}"

    def _blocks(self) -> Iterator[str | Rows]:
        yield from super()._blocks()
        yield "A match is drawn when its players' intervals overlap."
        yield cross_table(self)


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
    names = player_names(map(result_label, players))
    results = play_matches(plans, workers, progress)
    return LeagueResult(first, names, dict(zip(itertools.combinations(names, 2), results, strict=True)))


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
