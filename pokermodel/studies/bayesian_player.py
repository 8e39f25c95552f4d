"""Elsaadi's changes to the Bayesian player, and the style node that the report proposes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.base.rng import run_key, subkey
from pokermodel.base.text import TextTable
from pokermodel.experiments.matches.match import play_matches
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.experiments.matches.result import MatchResult
from pokermodel.experiments.simulate import Progress
from pokermodel.game.rules import GAMES, Stakes, Street
from pokermodel.strategies.registry import parse_strategy
from pokermodel.studies.methods import winnings
from pokermodel.studies.study import Claim, Estimate, Finding, StudyOptions, above, below, near
from pokermodel.table.dealer import play_one_hand, seat_players
from pokermodel.table.lineup import Lineup

_CLASSIC = "bayesian"
_REVISED = "bayesian(bluffing=revised, sandbagging=true)"
_IMPROVED = "bayesian(style_node=true)"
_HONEST = "bayesian(bluffing=off)"
_STYLES = (
    _HONEST,
    _CLASSIC,
    "bayesian(bluffing=revised)",
    "bayesian(bluffing=off, sandbagging=true)",
    _REVISED,
    _IMPROVED,
)
_OPPONENTS = (_CLASSIC, "always-call", "always-raise", "basic", "medium")
_SESSIONS, _HANDS, _STACK = 20, 1000, 100

# From the report, for classic and then revised: each session's winnings in small bets a thousand hands,
# and the hands won and showdowns in the mean session.
_SOURCE_WINNINGS = (
    (-272.5, -384.5, -122.5, -50, 18.5, -372.5, -65, -448, -108.5, 171,
     -136.5, 65, 52.5, -792.5, -305, 157, 25.5, -60, 97.5, -3),
    (-298, 335, -261, -423.5, -89.5, -187, -531.5, -305.5, 565.5, 117.5,
     -234.5, 248.5, -400, -343.5, -434.5, -466, -271, -648.5, 108, -571.5),
)  # fmt: skip
_SOURCE_HANDS = ((481.25, 579.5), (476.0, 577.85))
_SOURCE_RATES = np.array(_SOURCE_WINNINGS) / _HANDS


def run(options: StudyOptions) -> Iterator[Finding]:
    yield (
        "Heads-up limit with blinds of 5 and 10, so a big blind is the source's small bet. Winnings are in "
        "big blinds a hand. Every session starts with no memory of the opponent."
    )
    yield from _as_the_source_did(options)
    yield from _with_enough_hands(options)
    yield from _improved_bot(options)
    yield from _calibration(options)


def _play(
    options: StudyOptions, label: str, pairs: Sequence[tuple[str, str]], **terms: Any
) -> list[MatchResult]:
    settings = {"game": "limit", "small_blind": 5, "big_blind": 10, "seed": options.seed}
    plans = [plan_match(pair, settings, **terms) for pair in pairs]
    return play_matches(plans, options.workers, options.stage(label))


def _by_session(result: MatchResult) -> Estimate:
    return Estimate.of(result.sessions.iloc[:, 0])


def _as_the_source_did(options: StudyOptions) -> Iterator[Finding]:
    pairs = [(_CLASSIC, _CLASSIC), (_REVISED, _CLASSIC)]
    results = _play(options, "the source's test", pairs, hands=_HANDS, sessions=_SESSIONS, duplicate=False)
    size = f"{_SESSIONS} sessions of {_HANDS:,} hands, not duplicate"
    yield Claim(
        "Classic comes out level with itself",
        f"winnings, {size}",
        _by_session(results[0]),
        near(0, 0.2),
        Estimate.of(_SOURCE_RATES[0]).text(".2f"),
        note="The true value is 0. The source's own interval misses it, which shows how noisy this test is.",
    )
    yield Claim(
        "Revised with sandbagging is no better than classic, on the source's test",
        f"winnings, {size}",
        _by_session(results[1]),
        below(0),
        Estimate.of(_SOURCE_RATES[1]).text(".2f"),
    )
    rows = []
    for index, name in enumerate(("classic", "revised with sandbagging")):
        result, player = results[index], results[index].players.iloc[0]
        rows.append([name, "source", *_summary(_SOURCE_RATES[index], *_SOURCE_HANDS[index])])
        ours = _summary(result.sessions.iloc[:, 0], player.wins / _SESSIONS, player.showdowns / _SESSIONS)
        rows.append([name, "ours", *ours])
    header = ["player", "figures", "sessions won", "winnings", "deviation", "t", "hands won", "showdowns"]
    yield TextTable(f"Against classic, on {size}", header, rows, text_columns=2)


def _summary(sessions: Any, hands_won: float, showdowns: float) -> list[str]:
    mean, deviation = np.mean(sessions), np.std(sessions, ddof=1)
    return [
        str(np.sum(sessions > 0)),
        f"{mean:.2f}",
        f"{deviation:.2f}",
        f"{mean / deviation * np.sqrt(len(sessions)):.2f}",
        f"{hands_won / _HANDS:.1%}",
        f"{showdowns / _HANDS:.1%}",
    ]


def _with_enough_hands(options: StudyOptions) -> Iterator[Finding]:
    sessions, hands = options.size((200, _HANDS), quick=(4, 200))
    pairs = [(style, opponent) for style in _STYLES for opponent in _OPPONENTS]
    results = dict(
        zip(pairs, _play(options, "each style", pairs, hands=hands, sessions=sessions), strict=True)
    )
    size = f"{sessions} sessions of {hands:,} duplicate hands"
    yield Claim(
        "Revised with sandbagging is no better than classic",
        f"winnings, {size}",
        _by_session(results[_REVISED, _CLASSIC]),
        below(0),
    )
    rows = [
        [style, *(_by_session(results[style, rival]).text(".2f") for rival in _OPPONENTS)]
        for style in _STYLES
    ]
    yield TextTable(f"What each style wins from each opponent, in {size}", ["player", *_OPPONENTS], rows)


def _improved_bot(options: StudyOptions) -> Iterator[Finding]:
    hands = options.size(40_000, quick=4000)
    pairs = [(_IMPROVED, _CLASSIC), (_CLASSIC, "basic"), (_CLASSIC, "always-call")]
    results = _play(options, "the improved bot", pairs, hands=hands)
    for (winner, loser), result in zip(pairs, results, strict=True):
        measure = f"winnings, {hands:,} duplicate hands"
        yield Claim(f"{winner} beats {loser}", measure, winnings(result), above(0), ours=True)


def _calibration(options: StudyOptions) -> Iterator[Finding]:
    hands = options.size(100_000, quick=500)
    cases = {
        "against always-call": (_HONEST, "always-call"),
        "against always-call, linked=false": ("bayesian(bluffing=off, linked=false)", "always-call"),
        "against medium": (_HONEST, "medium"),
        "against medium, linked=false": ("bayesian(bluffing=off, linked=false)", "medium"),
    }
    found = {name: forecasts(*pair, hands, options.seed, options.stage(name)) for name, pair in cases.items()}
    yield TextTable(
        f"The mean error of its forecast share of showdowns, over {hands:,} hands",
        ["case", *(street.name.lower() for street in Street)],
        [
            [name, *(f"{calibration_error(part):.3f}" for _, part in rows.groupby("street"))]
            for name, rows in found.items()
        ],
    )


def forecasts(
    strategy: str, opponent: str, hands: int, seed: int, progress: Progress = lambda done, total: None
) -> pd.DataFrame:
    """A row for each of a strategy's decisions in heads-up limit: `street, forecast, result`.

    The result is its share of the showdown. Folded hands are dealt out too, so that none is left out.
    """
    lineup = Lineup([parse_strategy(strategy), parse_strategy(opponent)], GAMES["limit"].rules(Stakes()), 2)
    table, hand = lineup.table, lineup.table.hand
    rows: list[tuple[int, float, float]] = []
    estimates: list[tuple[int, float]] = []

    def note_estimate(*_: int) -> None:
        if hand.actor == seat:
            estimates.append((hand.street, table.seats[seat].state.perceived_equity))

    lineup.hooks.bind_python(table.watcher, note_estimate)
    table.watched = 0
    for deal in range(hands):
        seat = deal % 2
        seat_players(table, (0, 1), _STACK, first=seat)
        lineup.run(play_one_hand, table, subkey(run_key(seed, 0), deal))
        result = (1 + np.sign(table.deck.values[seat] - table.deck.values[1 - seat])) / 2
        rows += [(street, forecast, result) for street, forecast in estimates]
        estimates.clear()
        if deal % 1000 == 999:
            progress(deal + 1, hands)
    return pd.DataFrame(rows, columns=["street", "forecast", "result"])


def by_tenths(rows: pd.DataFrame) -> pd.DataFrame:
    """The mean `forecast` and `result`, and the `decisions`, for each tenth of the range of forecasts."""
    groups = rows.groupby((rows["forecast"] * 10).clip(upper=9).astype(int).rename("tenth"))
    return groups[["forecast", "result"]].mean().assign(decisions=groups.size())


def calibration_error(rows: pd.DataFrame) -> float:
    """The mean distance between forecast and result, over tenths weighted by their decisions."""
    tenths = by_tenths(rows)
    return float(np.average((tenths["forecast"] - tenths["result"]).abs(), weights=tenths["decisions"]))
