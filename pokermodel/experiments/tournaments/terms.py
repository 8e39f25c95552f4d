"""Checking what a tournament is asked to play, before any process starts."""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import LARGEST_SEED
from pokermodel.base.settings import parse_number
from pokermodel.experiments.matches.plan import MATCH_SETTINGS, MatchPlan, plan_match, player_names
from pokermodel.experiments.tournaments.folder import stored_terms
from pokermodel.experiments.tournaments.records import Terms
from pokermodel.population.scenario.scenario import SETTINGS, parse_setting
from pokermodel.strategies.registry import check_plays, parse_strategy
from pokermodel.strategies.strategy import Strategy, result_label

DEFAULT_HANDS, DEFAULT_TIME_LIMIT = 2_000, 1


def make_terms(hands: object, time_limit: object, settings: Mapping[str, Any], out: Path) -> Terms:
    """With no seed, it takes the folder's, or draws one that is too long to find by trying."""
    values = {
        name: parse_setting(name, settings.get(name, SETTINGS[name].default)) for name in MATCH_SETTINGS
    }
    if (seed := values.pop("seed")) is None:
        stored = stored_terms(out)
        seed = stored.seed if stored else secrets.randbelow(LARGEST_SEED) >> 10  # JavaScript keeps 53 bits.
    most = limits.ENTRY_DECISION_SECONDS.most
    return Terms(
        seed=seed,
        hands=parse_number(hands, "hands", minimum=10, maximum=limits.MATCH_HANDS.most),
        time_limit=parse_number(time_limit, "time-limit", whole=False, minimum=0.001, maximum=most),
        settings=values,
    )


def plan_of(terms: Terms) -> MatchPlan:
    """A match between two stand-ins. No deal is played twice, so none can be recognised."""
    return plan_match(["always-call"] * 2, terms.settings, hands=terms.hands, duplicate=False)


def parse_bots(given: Sequence[str], plan: MatchPlan, entries: Sequence[str]) -> dict[str, Strategy]:
    limits.LEAGUE_PLAYERS.check(len(given) + len(entries))
    bots = list(map(parse_strategy, given))
    for bot in bots:
        check_plays(bot, plan.game, 2)
    names = [f"{name} (bot)" for name in player_names(map(result_label, bots))]
    if taken := set(names) & set(entries):
        raise InputError(f"An entry has a bot's name, {min(taken)}. Rename its file.")
    return dict(zip(names, bots, strict=True))
