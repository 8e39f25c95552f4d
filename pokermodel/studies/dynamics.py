"""A study of the five dynamics in the supplement to Foote and others (2023), which gives no results."""

from collections.abc import Iterator

import pandas as pd

from pokermodel.population.scenario.scenario import Scenario
from pokermodel.studies.claims import Claim, Estimate, above
from pokermodel.studies.populations import final, play, shares_chart
from pokermodel.studies.study import Figure, Finding, ResultTable, Study, StudyOptions

_DYNAMICS = ("none", "weighted-complete", "weighted-incomplete", "urn-complete", "urn-incomplete")
_STAKES = {
    "buy-in": ("with a buy-in of 50 big blinds", 50),
    "whole-stacks": ("with whole stacks at risk", None),
}


def _run(options: StudyOptions) -> Iterator[Finding]:
    runs, rounds = options.size((500, 500), quick=(6, 40))
    yield (
        f"The default scenario, {runs} runs of {rounds} rounds under each dynamic. The source prints no "
        "results for these, so each claim is ours: it names the strategy with the largest mean share at the "
        "end, and tests its lead over the next. The figures shade the middle 95% of runs."
    )
    for name, (words, buy_in) in _STAKES.items():
        frames = {
            rule: play(
                options, f"{rule}, {name}", Scenario(learning=rule, buy_in_bb=buy_in, rounds=rounds), runs
            )
            for rule in _DYNAMICS
        }
        for rule, frame in frames.items():
            yield _winner(final(frame), f"{rule}, {words}")
        yield ResultTable(
            f"Final shares {words}",
            ["learning", *Scenario().population, "agents alive"],
            [[rule, *_outcomes(frame)] for rule, frame in frames.items()],
        )
        yield Figure(f"dynamics-{name}", f"Shares {words}", shares_chart(frames))


def _winner(shares: pd.DataFrame, condition: str) -> Claim:
    first, second = shares.mean().nlargest(2).index
    lead = Estimate.of(shares[first] - shares[second])
    return Claim(f"{first} wins under {condition}", f"lead in share over {second}", lead, above(0))


def _outcomes(frame: pd.DataFrame) -> list[str]:
    shares = [Estimate.of(share).text("z.2f") for _, share in final(frame).items()]
    return [*shares, Estimate.of(final(frame, "alive").sum(axis=1)).text(".1f")]


STUDY = Study(
    "Who wins under five dynamics",
    "the supplement to Foote, Gooyabadi and Addleman, Games 14(6):73, 2023.",
    _run,
)
