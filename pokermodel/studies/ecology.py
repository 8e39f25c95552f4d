"""A study of which strategies survive when all the bots share one population."""

from collections.abc import Iterator, Mapping

import pandas as pd

from pokermodel.base.text import TextTable
from pokermodel.charts.runs import wealth_chart
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.reports.page import Figure
from pokermodel.studies.methods import FIELD, LOG_WEALTH, QUICK_FIELD, STYLE_NODE, final, leads, play
from pokermodel.studies.study import Estimate, Finding, StudyOptions

_EACH = 6
# The strategy that we claim ends richest, by game and seats. They were chosen from the runs of seed 1.
_RICHEST = {
    ("limit", 2): LOG_WEALTH,
    ("limit", 6): STYLE_NODE,
    ("no-limit", 2): LOG_WEALTH,
    ("no-limit", 6): LOG_WEALTH,
}
_HABITATS = {f"{game}, {seats} seats": (game, seats) for game, seats in _RICHEST}


def run(options: StudyOptions) -> Iterator[Finding]:
    options = options.unseen()
    players, runs, rounds = options.size((FIELD, 16, 3_000), quick=(QUICK_FIELD, 3, 200))
    yield (
        f"{_EACH} agents of each of {len(players)} strategies start with 500 big blinds, bring at most 50 to "
        f"a hand, never change strategy, and leave when broke. Each habitat has {runs} runs of {rounds:,} "
        "rounds. Each claim names a strategy that was chosen from other runs, and tests it on those of seed "
        f"{options.seed}."
    )
    base = Scenario(population=dict.fromkeys(players, _EACH), learning="none", rounds=rounds)
    frames = {
        habitat: play(options, habitat, base.replace(game=game, seats=seats), runs)
        for habitat, (game, seats) in _HABITATS.items()
    }
    chips = {habitat: final(frame, "chips") for habitat, frame in frames.items()}
    wealth = {habitat: held.div(held.sum(axis=1), axis=0) for habitat, held in chips.items()}
    for habitat, shares in wealth.items():
        richest = _RICHEST[_HABITATS[habitat]]
        yield leads(richest, shares, f"{richest} ends richest in {habitat}", "share of chips")
    yield _table(
        "Share of agents that survive", {name: final(f, "alive") / _EACH for name, f in frames.items()}
    )
    yield _table("Share of the chips at the end", wealth)
    yield Figure("Mean share of the chips", wealth_chart(frames), "ecology")


def _table(title: str, outcomes: Mapping[str, pd.DataFrame]) -> TextTable:
    best_first = pd.concat(outcomes.values()).mean().sort_values(ascending=False, kind="stable").index
    rows = [
        [name, *(Estimate.of_shares(runs[name]).text(".2f") for runs in outcomes.values())]
        for name in best_first
    ]
    return TextTable(title, ["strategy", *outcomes], rows)
