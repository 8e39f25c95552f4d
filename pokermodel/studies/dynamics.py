"""A study of the five dynamics in the supplement to Foote and others (2023), which gives no results."""

import math
from collections.abc import Iterator

import pandas as pd

from pokermodel.base.text import TextTable
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.reports.page import Figure
from pokermodel.studies.methods import final, leads, play, shares_chart
from pokermodel.studies.study import Estimate, Finding, StudyOptions

# The winner that we claim under each dynamic, at each of the stakes. They led the runs of seed 1.
_WINNERS = {
    "none": {"buy-in": "rational", "whole-stacks": "rational"},
    "weighted-complete": {"buy-in": "rational", "whole-stacks": "rational"},
    "weighted-incomplete": {"buy-in": "wheel-spin-random", "whole-stacks": "rational"},
    "urn-complete": {"buy-in": "bluffer", "whole-stacks": "bluffer"},
    "urn-incomplete": {"buy-in": "bluffer", "whole-stacks": "bluffer"},
}
_STAKES = {
    "buy-in": ("with a buy-in of 50 big blinds", 50),
    "whole-stacks": ("with whole stacks at risk", None),
}


def run(options: StudyOptions) -> Iterator[Finding]:
    options = options.unseen()
    runs, rounds = options.size((500, 500), quick=(6, 40))
    yield (
        f"The default scenario, {runs} runs of {rounds} rounds under each dynamic. The source prints no "
        "results for these, so the claims are ours. Each names a winner that was chosen from other runs, and "
        f"tests it on those of seed {options.seed}. The figures shade the middle 95% of runs."
    )
    for name, (words, buy_in) in _STAKES.items():
        frames = {
            rule: play(
                options, f"{rule}, {name}", Scenario(learning=rule, buy_in_bb=buy_in, rounds=rounds), runs
            )
            for rule in _WINNERS
        }
        for rule, frame in frames.items():
            winner = _WINNERS[rule][name]
            yield leads(winner, final(frame), f"{winner} wins under {rule}, {words}")
        yield TextTable(
            f"Final shares {words}",
            ["learning", *Scenario().population, "agents alive"],
            [[rule, *_outcomes(frame)] for rule, frame in frames.items()],
        )
        yield Figure(f"Shares {words}", shares_chart(frames), f"dynamics-{name}")


def _outcomes(frame: pd.DataFrame) -> list[str]:
    shares = [Estimate.of_shares(share).text("z.2f") for _, share in final(frame).items()]
    return [*shares, Estimate.of(final(frame, "alive").sum(axis=1)).within(0, math.inf).text(".1f")]
