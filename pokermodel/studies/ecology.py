"""A study of which strategies survive when all the bots share one population."""

from collections.abc import Iterator, Mapping

import pandas as pd

from pokermodel.charts.wealth import wealth_chart
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.studies.bot_matches import FIELD
from pokermodel.studies.claims import Claim, Estimate, above
from pokermodel.studies.populations import final, play
from pokermodel.studies.study import Figure, Finding, ResultTable, Study, StudyOptions

_EACH = 6
_HABITATS = {f"{game}, {seats} seats": (game, seats) for game in ("limit", "no-limit") for seats in (2, 6)}


def _run(options: StudyOptions) -> Iterator[Finding]:
    players, runs, rounds = options.size((FIELD, 16, 3_000), quick=(FIELD[:4], 3, 200))
    yield (
        f"{_EACH} agents of each of {len(players)} strategies start with 500 big blinds, bring at most 50 to "
        f"a hand, never change strategy, and leave when broke. Each habitat has {runs} runs of {rounds:,} "
        "rounds. The claims are ours: each names the strategy that ends richest, and tests its lead."
    )
    base = Scenario(population=dict.fromkeys(players, _EACH), learning="none", rounds=rounds)
    frames = {
        habitat: play(options, habitat, base.replace(game=game, seats=seats), runs)
        for habitat, (game, seats) in _HABITATS.items()
    }
    chips = {habitat: final(frame, "chips") for habitat, frame in frames.items()}
    wealth = {habitat: held.div(held.sum(axis=1), axis=0) for habitat, held in chips.items()}
    for habitat, shares in wealth.items():
        first, second = shares.mean().nlargest(2).index
        lead = Estimate.of(shares[first] - shares[second])
        yield Claim(
            f"{first} ends richest in {habitat}", f"lead in share of chips over {second}", lead, above(0)
        )
    yield _table(
        "Share of agents that survive", {name: final(f, "alive") / _EACH for name, f in frames.items()}
    )
    yield _table("Share of the chips at the end", wealth)
    yield Figure("ecology", "Mean share of the chips", wealth_chart(frames))


def _table(title: str, outcomes: Mapping[str, pd.DataFrame]) -> ResultTable:
    best_first = pd.concat(outcomes.values()).mean().sort_values(ascending=False, kind="stable").index
    rows = [
        [name, *(Estimate.of(runs[name]).text(".2f") for runs in outcomes.values())] for name in best_first
    ]
    return ResultTable(title, ["strategy", *outcomes], rows)


STUDY = Study("An ecology of bots", "our own experiment.", _run)
