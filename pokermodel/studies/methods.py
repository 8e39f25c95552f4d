"""What the studies share: comparing bots in matches, and running populations and charting their shares."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import pandas as pd

from pokermodel.charts.runs import over_rounds, spread_panels
from pokermodel.charts.theme import Chart
from pokermodel.experiments.matches.match import match
from pokermodel.experiments.matches.result import MatchResult
from pokermodel.experiments.simulate import simulate
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.studies.study import Claim, Estimate, StudyOptions, above

REGRESSION = "advanced(model=regression)"
LOG_WEALTH = "utility(function=log-wealth, learn=true)"
STYLE_NODE = "bayesian(style_node=true)"
# Every bot, its improved version, and simple players to compare them with.
FIELD = (
    *("medium", "basic", "advanced", REGRESSION, "utility", LOG_WEALTH),
    *("bayesian", STYLE_NODE, "medium(aversion=low)", "medium(aversion=high)"),
    *("rational", "bluffer", "wheel-spin-random", "always-call"),
)
QUICK_FIELD = ("medium", "basic", LOG_WEALTH, STYLE_NODE)
_CHARTED_ROUNDS = 50


def winnings(result: MatchResult) -> Estimate:
    """The first player's big blinds a hand."""
    row = result.players.iloc[0]
    return Estimate(row["bb_per_hand"], row["low"], row["high"])


def play_match(options: StudyOptions, label: str, *players: str, **terms: Any) -> MatchResult:
    return match(*players, seed=options.seed, workers=options.workers, progress=options.stage(label), **terms)


def beats_original(options: StudyOptions, improved: str, original: str) -> Claim:
    """Our claim for an improved bot. The league has what both win from other players."""
    hands, options = options.size(40_000, quick=2_000), options.unseen()
    duel = play_match(options, "the improved bot", improved, original, game="limit", hands=hands)
    mean, stderr = duel.players.iloc[0][["bb_per_hand", "stderr"]]
    return Claim(
        f"{improved} beats {original}",
        f"its lead in standard errors, over {hands:,} duplicate hands of heads-up limit (seed {duel.seed})",
        Estimate.exact(mean / stderr),
        above(3),
        shown=f"{mean / stderr:.1f} ({mean:+.3f} big blinds a hand)",
        ours=True,
    )


def play(options: StudyOptions, label: str, scenario: Scenario, runs: int) -> pd.DataFrame:
    """Simulate a scenario with the study's seed, recording about 50 rounds of each run for the charts."""
    every = max(scenario.rounds // _CHARTED_ROUNDS, 1)
    progress = options.stage(label)
    return simulate(
        scenario, runs, workers=options.workers, every=every, progress=progress, seed=options.seed
    )


def final(frame: pd.DataFrame, outcome: str = "share") -> pd.DataFrame:
    """The last round, with a row for each run and a column for each strategy."""
    last = frame[frame["round"] == frame["round"].max()]
    return last.pivot(index="run", columns="strategy", values=outcome)[last["strategy"].unique()]


def leads(leader: str, shares: pd.DataFrame, text: str, measure: str = "share") -> Claim:
    """Our claim that a strategy, named beforehand, has a larger mean share than every other."""
    rival = shares.drop(columns=leader).mean().idxmax()
    lead = Estimate.of(shares[leader] - shares[rival]).within(-1, 1)
    return Claim(text, f"lead in {measure} over {rival}, the best of the rest", lead, above(0), ours=True)


def shares_chart(frames: Mapping[str, pd.DataFrame], columns: int = 3) -> Chart:
    labels = (str(label) for frame in frames.values() for label in frame["strategy"].unique())
    axes = over_rounds(alt.Chart(), labels, "share", alt.Scale(nice=False), alt.Scale(domain=[0, 1]))
    return spread_panels(frames, "share", axes, columns, 170)
