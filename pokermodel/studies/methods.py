"""What the studies share: comparing bots in matches, and running populations and charting their shares."""

from collections.abc import Iterator, Mapping

import altair as alt
import pandas as pd

from pokermodel.base.text import TextTable
from pokermodel.charts.runs import band_of, over_rounds, summarise
from pokermodel.charts.theme import Chart, inline
from pokermodel.experiments.matches.match import match, play_matches
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.experiments.matches.result import MatchResult
from pokermodel.experiments.simulate import simulate
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.studies.study import Claim, Estimate, Finding, StudyOptions, above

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
_RIVALS = ("medium", "basic", "always-call", "medium(aversion=low)", "rational", "always-raise")
_CHARTED_ROUNDS = 50


def winnings(result: MatchResult, player: int = 0) -> Estimate:
    """A player's big blinds a hand."""
    row = result.players.iloc[player]
    return Estimate(row["bb_per_hand"], row["low"], row["high"])


def compare_with_original(options: StudyOptions, improved: str, original: str) -> Iterator[Finding]:
    """Test whether an improved bot beats its original, and tabulate both against other players."""
    hands, rivals = options.size((40_000, _RIVALS), quick=(2_000, _RIVALS[:1]))
    seed = options.unseen().seed
    duel = match(
        improved, original, game="limit", hands=hands, seed=seed, progress=options.stage("the improved bot")
    )
    mean, stderr = duel.players.iloc[0][["bb_per_hand", "stderr"]]
    yield Claim(
        f"{improved} beats {original}",
        f"its lead in standard errors, over {hands:,} duplicate hands of heads-up limit (seed {seed})",
        Estimate.exact(mean / stderr),
        above(3),
        shown=f"{mean / stderr:.1f} ({mean:+.3f} big blinds a hand)",
        ours=True,
    )
    columns = [(player, game) for game in ("limit", "no-limit") for player in (original, improved)]
    plans = [
        plan_match([player, rival], {"game": game, "seed": seed}, hands=hands)
        for rival in rivals
        for player, game in columns
    ]
    results = iter(play_matches(plans, options.workers, options.stage("against others")))
    sides = [f"{'improved' if player == improved else 'original'}, {game}" for player, game in columns]
    yield TextTable(
        f"Big blinds a hand against other players, in {hands:,} duplicate hands heads-up",
        ["opponent", *sides],
        [[rival, *(winnings(next(results)).text("+.2f") for _ in columns)] for rival in rivals],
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
    """A titled panel for each frame: mean shares, and the middle 95% of runs."""
    data = pd.concat(summarise(frame, "share").assign(panel=title) for title, frame in frames.items())
    lines = over_rounds(
        alt.Chart(), data["strategy"], "share", alt.Scale(nice=False), alt.Scale(domain=[0, 1])
    )
    panel = alt.layer(band_of(lines), lines.mark_line(), data=inline(data))
    titles = alt.Facet("panel:N", title=None, sort=list(frames))
    return panel.properties(width=720 // columns, height=170).facet(titles, columns=columns)
