"""Helpers for the studies that simulate populations: running scenarios, and reading and charting shares."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from pokermodel.charts.runs import band_of, over_rounds, summarise
from pokermodel.charts.theme import Chart, inline
from pokermodel.experiments.simulate import simulate
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.studies.claims import Claim, Estimate, above
from pokermodel.studies.study import StudyOptions

_POINTS = 50


def play(options: StudyOptions, label: str, scenario: Scenario, runs: int) -> pd.DataFrame:
    """Simulate a scenario with the study's seed, recording about 50 rounds of each run for the charts."""
    every = max(scenario.rounds // _POINTS, 1)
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
