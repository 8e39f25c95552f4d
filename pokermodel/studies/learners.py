"""A study of learners: which rule learns poker, and how much does sharing a table help?"""

from collections.abc import Iterator

import pandas as pd

from pokermodel.base.text import TextTable
from pokermodel.charts.runs import exploitability_chart
from pokermodel.experiments.matches.plan import unit_name
from pokermodel.game.rules import GAMES
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.reports.page import Figure
from pokermodel.studies.methods import play
from pokermodel.studies.study import Claim, Estimate, Finding, StudyOptions, above, near

_LEARNERS = {
    "q-learning": "learner",
    "q-learning, shared": "learner(shared=true)",
    "urn": "learner(rule=urn)",
    "urn, shared": "learner(rule=urn, shared=true)",
}
_ROUNDS = {"kuhn": 20_000, "leduc": 100_000, "preflop": 100_000}
_QUICK_ROUNDS = {"kuhn": 5_000}
_AGENTS, _MEASURES = 100, 10


def run(options: StudyOptions) -> Iterator[Finding]:
    options = options.unseen()
    runs, games = options.size((5, _ROUNDS), quick=(4, _QUICK_ROUNDS))
    yield (
        f"Each population has {_AGENTS} learners with default parameters and reset stacks, and is run {runs} "
        f"times from seed {options.seed}. The figure is the exploitability of all of them together, in antes "
        "a hand, or big blinds in preflop. Early means after a tenth of the rounds."
    )
    rows = []
    for game, rounds in games.items():
        series = {name: _measured(options, game, rounds, name, runs) for name in _LEARNERS}
        early, last = ({name: each.unstack().iloc[:, at] for name, each in series.items()} for at in (1, -1))
        yield from _claims(game, early, last)
        rows.append([game, f"{rounds:,}", *(Estimate.of(each).text() for each in last.values())])
        chart = exploitability_chart(series, unit=unit_name(GAMES[game].rules()).capitalize())
        yield Figure(f"Exploitability in {game}, by round", chart, f"learners-{game}")
    yield TextTable("Exploitability at the end", ["game", "rounds", *_LEARNERS], rows)


def _measured(options: StudyOptions, game: str, rounds: int, name: str, runs: int) -> pd.Series:
    scenario = Scenario(population={_LEARNERS[name]: _AGENTS}, game=game, reset_stacks=True, learning="none")
    scenario = scenario.replace(rounds=rounds, measure_every=rounds // _MEASURES)
    frame = play(options, f"{name} in {game}", scenario, runs)
    return frame.set_index(["run", "round"])["exploitability"].dropna()


def _claims(game: str, early: dict[str, pd.Series], last: dict[str, pd.Series]) -> Iterator[Claim]:
    def lead(found: dict[str, pd.Series], better: str, worse: str) -> Estimate:
        return Estimate.of(found[worse] - found[better])

    own, shared, measure = "q-learning", "q-learning, shared", "the difference in exploitability"
    text = f"In {game}, shared Q-learning ends harder to beat than shared urns"
    yield Claim(text, measure, lead(last, shared, "urn, shared"), above(0), ours=True)
    if game == "preflop":
        text = "In preflop, sharing still helps Q-learning at the end"
        yield Claim(text, measure, lead(last, shared, own), above(0), ours=True)
    else:
        text = f"In {game}, Q-learning ends harder to beat than urns"
        yield Claim(text, measure, lead(last, own, "urn"), above(0), ours=True)
        text = f"In {game}, sharing makes little difference to Q-learning in the end"
        yield Claim(text, measure, lead(last, shared, own), near(0, 0.1), ours=True)
    if game == "leduc":
        text = "In leduc, sharing helps Q-learning early"
        yield Claim(text, measure, lead(early, shared, own), above(0), ours=True)
