"""Andersen's four experiments with the basic, medium and advanced players."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from pokermodel.base.text import TextTable
from pokermodel.experiments.matches.result import MatchResult
from pokermodel.studies.methods import REGRESSION, beats_original, play_match
from pokermodel.studies.study import Claim, Estimate, Finding, StudyOptions, above, below, near

_HANDS, _WARM_UP = 1_000, 2_000
_TERMS = {"game": "limit", "big_blind": 2, "big_bet": 2, "hands": _HANDS, "duplicate": False}
_HIGH, _MIDDLE, _LOW = _MEDIUMS = [f"medium(aversion={level})" for level in ("high", "medium", "low")]


class _Published(NamedTuple):
    """The source's means for one kind of player, in a run of 1,000 hands. `gain` is in its chips."""

    seats: int
    wins: float
    showdowns: float
    gain: float


_FOUR_BASIC = {"basic": _Published(4, 241.2, 615.5, 0)}
_SIX_MEDIUM = {
    _HIGH: _Published(2, 37.6, 50.1, 366),
    _MIDDLE: _Published(2, 188.4, 317.9, 716),
    _LOW: _Published(2, 259.1, 586.3, -1082),
}
_AGAINST_BASIC = {
    _HIGH: _Published(1, 21, 27, 199),
    _MIDDLE: _Published(1, 172, 238, 14434),
    _LOW: _Published(1, 307, 553, 20628),
    "basic": _Published(3, 156.7, 561, -11754),
}
_NINE = {
    _HIGH: _Published(1, 10.6, 13, 351),
    _MIDDLE: _Published(1, 204.6, 304.4, 3043),
    _LOW: _Published(1, 323.6, 557.6, 7153),
    "advanced(aversion=high)": _Published(1, 10.4, 12.4, -3708),
    "advanced(aversion=medium)": _Published(1, 76.6, 85.8, -2074),
    "advanced(aversion=low)": _Published(1, 119.8, 145.2, -504),
    "advanced(aversion=high, noise=0.1)": _Published(1, 28, 30, -2795),
    "advanced(aversion=medium, noise=0.1)": _Published(1, 83.8, 95.8, -1654),
    "advanced(aversion=low, noise=0.1)": _Published(1, 131, 158, 188),
}
_ADVANCED = [name for name in _NINE if name not in _MEDIUMS]


class _Experiment(NamedTuple):
    result: MatchResult
    published: Mapping[str, _Published]

    @property
    def runs(self) -> pd.DataFrame:
        """Big blinds a hand, with a row for each run and a column for each kind of player."""
        return self.result.sessions.T.groupby(self.result.players["strategy"], sort=False).mean().T

    def rate(self, column: str) -> pd.Series:
        """The share of hands that each kind of player counts in a column."""
        return self.result.players.groupby("strategy")[column].mean() / self.hands

    @property
    def hands(self) -> int:
        return self.result.hands * len(self.result.sessions)

    def table(self, title: str) -> TextTable:
        runs, wins, showdowns = self.runs, self.rate("wins"), self.rate("showdowns")
        rows = [
            [
                name,
                *(Estimate.of(runs[name].round(12)).text("+.3f"), f"{source.gain / _HANDS:+.2f}"),
                *(f"{wins[name]:.1%}", f"{source.wins / _HANDS:.1%}"),
                *(f"{showdowns[name]:.1%}", f"{source.showdowns / _HANDS:.1%}"),
            ]
            for name, source in self.published.items()
        ]
        compared = ["big blinds a hand", "source, chips", "hands won", "source", "showdowns", "source"]
        return TextTable(title, ["player", *compared], rows)


def _play(
    options: StudyOptions, label: str, published: Mapping[str, _Published], runs: int, warm_up: int = 0
) -> _Experiment:
    players = (name for name, source in published.items() for _ in range(source.seats))
    result = play_match(options, label, *players, sessions=runs, warm_up=warm_up, **_TERMS)
    return _Experiment(result, published)


def run(options: StudyOptions) -> Iterator[Finding]:
    runs, close_runs = options.size((400, 4_000), quick=(12, 12))
    yield (
        f"Each table plays {runs:,} runs of {_HANDS:,} hands of limit, with every bet one big blind and no "
        f"duplicate deals. The six medium players, whose results lie close, play {close_runs:,} runs. "
        "The source plays one to five runs and does not give its blinds, so its "
        "chips a hand compare with our big blinds only in sign and order. Tables give the mean for one seat."
    )
    yield from _four_basic(_play(options, "four basic", _FOUR_BASIC, runs))
    yield from _against_basic(_play(options, "medium against basic", _AGAINST_BASIC, runs))
    yield from _six_medium(_play(options, "six medium", _SIX_MEDIUM, close_runs))
    yield from _nine(_play(options, "a table of nine", _NINE, runs, _WARM_UP))
    yield beats_original(options, REGRESSION, "advanced")


def _four_basic(experiment: _Experiment) -> Iterator[Finding]:
    runs = experiment.result.sessions
    yield Claim(
        "Four basic players come out level",
        "big blinds a hand of the one farthest from zero",
        Estimate.of(runs[runs.mean().abs().idxmax()]),
        near(0, 0.05),
        published="-5.9 to +7.0 chips in single runs",
        note="It takes the farthest of four, so its interval misses zero more often than one time in twenty.",
    )
    yield experiment.table("Four basic players")


def _against_basic(experiment: _Experiment) -> Iterator[Finding]:
    runs = experiment.runs
    yield Claim(
        "Three medium players beat three basic ones",
        "a medium player's big blinds a hand",
        Estimate.of(runs[_MEDIUMS].mean(axis=1)),
        above(0),
        published="+11.8 chips",
    )
    yield _low_wins_most(experiment, "against basic players")
    yield experiment.table("Three medium and three basic players")


def _six_medium(experiment: _Experiment) -> Iterator[Finding]:
    wins, runs = experiment.rate("wins"), experiment.runs
    for bolder, shyer in ((_MIDDLE, _HIGH), (_LOW, _MIDDLE)):
        lead, both = wins[bolder] - wins[shyer], wins[bolder] + wins[shyer]
        stderr = math.sqrt((both / 2 - lead**2) / experiment.hands)  # Two seats each, one winner a hand.
        yield Claim(
            f"{bolder} wins more hands than {shyer}",
            "its lead in the share of hands won",
            Estimate.from_stderr(lead, stderr),
            above(0),
            published=f"{(_SIX_MEDIUM[bolder].wins - _SIX_MEDIUM[shyer].wins) / _HANDS:.3f}",
        )
    yield Claim(
        "Among medium players, chips do not follow hands won",
        "low aversion's lead over medium aversion, in big blinds a hand",
        Estimate.of(runs[_LOW] - runs[_MIDDLE]),
        below(0),
        published="-1.8 chips",
    )
    yield experiment.table("Six medium players, two at each aversion")


def _nine(experiment: _Experiment) -> Iterator[Finding]:
    runs, gains = experiment.runs, pd.Series({name: row.gain / _HANDS for name, row in _NINE.items()})
    yield Claim(
        f"After {_WARM_UP:,} hands of warm-up, advanced players lose to medium ones",
        "an advanced player's big blinds a hand",
        Estimate.of(runs[_ADVANCED].mean(axis=1)),
        below(0),
        published=f"{gains[_ADVANCED].mean():+.1f} chips",
    )
    yield _low_wins_most(experiment, "at a table of nine")
    yield experiment.table("Three medium and six advanced players")


def _low_wins_most(experiment: _Experiment, where: str) -> Claim:
    runs = experiment.runs
    rival = runs.drop(columns=_LOW).mean().idxmax()
    *_, second, first = sorted(source.gain for source in experiment.published.values())
    return Claim(
        f"The low-aversion medium player wins most {where}",
        f"its lead over {rival}, the best of the rest, in big blinds a hand",
        Estimate.of(runs[_LOW] - runs[rival]),
        above(0),
        published=f"{(first - second) / _HANDS:+.1f} chips",
    )
