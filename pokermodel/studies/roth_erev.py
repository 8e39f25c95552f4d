"""The experiment of Foote and others (2023): rational against random play, under four Roth–Erev rules."""

from collections.abc import Iterator

import pandas as pd

from pokermodel.base.text import TextTable
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.reports.page import Figure
from pokermodel.studies.methods import final, play, shares_chart
from pokermodel.studies.study import Claim, Estimate, Finding, StudyOptions, above, below

_AGENTS = 300
_RANDOM = "one-choice-random(low=0.2923, high=0.8493)"
_FIELDS = {
    "two": ("against random play", ("rational", _RANDOM)),
    "three": ("with a bluffer added", ("rational", _RANDOM, "bluffer")),
}
_COUNTS_LOSSES = {"unweighted": False, "wins": False, "holistic": True, "recency": True}


def run(options: StudyOptions) -> Iterator[Finding]:
    runs, rounds = options.size((100, 10_000), quick=(4, 100))
    yield (
        f"{_AGENTS} agents, blinds of 100/200, stacks of 10,000 reset every hand, and {runs} runs of "
        f"{rounds:,} rounds. Random play draws its equity from 0.2923 to 0.8493, as the authors' code does. "
        "We read 'dominates' as a final share above one half. The paper has no bluffer, so the claims with "
        "one ask whether its finding carries over. The figures shade the middle 95% of runs."
    )
    paper = Scenario(small_blind=100, big_blind=200, stack=10_000, reset_stacks=True, rounds=rounds)
    for name, (words, strategies) in _FIELDS.items():
        field = paper.replace(population=dict.fromkeys(strategies, _AGENTS // len(strategies)))
        frames = {
            rule: play(options, f"{rule}, {words}", field.replace(learning=f"roth-erev-{rule}"), runs)
            for rule in _COUNTS_LOSSES
        }
        shares = {rule: final(frame) for rule, frame in frames.items()}
        yield from (claim._replace(ours="bluffer" in strategies) for claim in _claims(shares, words))
        rows = [
            [rule, *(Estimate.of_shares(last[label]).text() for label in strategies)]
            for rule, last in shares.items()
        ]
        yield TextTable(f"Final shares {words}", ["rule", *strategies], rows)
        yield Figure(f"Shares {words}", shares_chart(frames, columns=2), f"roth-erev-{name}")


def _claims(shares: dict[str, pd.DataFrame], words: str) -> Iterator[Claim]:
    for rule, counts_losses in _COUNTS_LOSSES.items():
        verb, test = ("dominates", above(0.5)) if counts_losses else ("does not dominate", below(0.5))
        share = Estimate.of_shares(shares[rule]["rational"])
        yield Claim(f"Rational play {verb} under the {rule} rule, {words}", "its final share", share, test)
    gain = Estimate.of(shares["holistic"]["rational"] - shares["wins"]["rational"]).within(-1, 1)
    yield Claim(
        f"Counting losses helps rational play, {words}", "its share, holistic less wins", gain, above(0)
    )
