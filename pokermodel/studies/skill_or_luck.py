"""A study of Javarone's claim (2015, 2016) that the format decides whether skill takes over a population."""

from collections.abc import Iterator
from itertools import product

import altair as alt
import pandas as pd

from pokermodel.base.text import TextTable
from pokermodel.charts.theme import Chart, colour_by_strategy, inline
from pokermodel.population.scenario.scenario import FREEZE_OUT, Scenario
from pokermodel.reports.page import Figure
from pokermodel.studies.methods import final, play
from pokermodel.studies.study import Claim, Estimate, Finding, StudyOptions, above, below, near

_RANDOM, _BLUFFER = _RIVALS = "wheel-spin-random", "bluffer"
_LENGTHS: tuple[int | str, ...] = (1, 2, 3, 5, 10, 30, FREEZE_OUT)
_FEW, _AGENTS = 5, 100
_TURNING_POINT = 3  # Hands. We chose it, and the bluffer as a second rival, from the runs of seed 5.


def run(options: StudyOptions) -> Iterator[Finding]:
    options = options.unseen()
    runs, rounds, samples = options.size((400, 300, 100), quick=(6, 30, 4))
    yield (
        "Agents play the preflop game heads-up with 50 big blinds, and each loser copies the winner. We have "
        "only the papers' abstracts, so this protocol is ours. A chance to win counts a tie as half. Final "
        f"shares are those of {runs} runs of {rounds} rounds, from {_FEW} rational agents in {_AGENTS}. "
        f"The claims were fixed before the runs of seed {options.seed}."
    )
    chances, shares = {}, {}
    for rival, hands in product(_RIVALS, _LENGTHS):
        base = Scenario(table_hands=hands, learning="copy-winner", reset_stacks=True)
        label = f"{rival}, {hands}"
        even = base.replace(population={"rational": 2000, rival: 2000}, rounds=1)
        share = final(play(options, label, even, samples))["rational"]
        chances[rival, hands] = Estimate.of(2 * share - 0.5)  # From even shares, it gains (2p − 1) / 4.
        few = base.replace(population={"rational": _FEW, rival: _AGENTS - _FEW}, rounds=rounds)
        shares[rival, hands] = Estimate.of_shares(final(play(options, label, few, runs))["rational"])
    yield from _claims(chances, shares)
    for title, found in {"chance to win a sitting": chances, "final share": shares}.items():
        rows = [[hands, *(found[rival, hands].text() for rival in _RIVALS)] for hands in _LENGTHS]
        yield TextTable(f"Rational's {title}, against each rival", ["table_hands", *_RIVALS], rows)
    yield Figure("Rational's final share, by the length of a sitting", _chart(shares), "skill-or-luck")


_Found = dict[tuple[str, int | str], Estimate]


def _claims(chances: _Found, shares: _Found) -> Iterator[Claim]:
    measure = f"rational's final share against {_RANDOM}"
    text = "In tournaments, very few rational agents suffice against random ones"
    yield Claim(text, f"{measure}, in freeze-outs", shares[_RANDOM, FREEZE_OUT], above(0.5))
    yield Claim(
        "In cash games, so few do not suffice",
        f"{measure}, with one hand at a table",
        shares[_RANDOM, 1],
        below(0.5),
        note="The abstracts say only that it may take many. Our random player also folds at random, and so "
        "loses most single hands.",
    )
    for hands in (1, _TURNING_POINT - 1, _TURNING_POINT, FREEZE_OUT):
        spreads = hands in (_TURNING_POINT, FREEZE_OUT)
        text = f"Among bluffers, rational {'spreads' if spreads else 'shrinks'} with table_hands = {hands}"
        expected = above(0.5) if spreads else below(0.5)
        yield Claim(text, "its chance to win a sitting", chances[_BLUFFER, hands], expected, ours=True)
    odds = 1 / chances[_BLUFFER, FREEZE_OUT].value - 1
    predicted = round((1 - odds**_FEW) / (1 - odds**_AGENTS), 3)
    yield Claim(
        "Its chance to take over from bluffers in freeze-outs is that of the gambler's ruin",
        "its final share, beside the formula's value for its chance to win",
        shares[_BLUFFER, FREEZE_OUT],
        near(predicted, 0.1),
        ours=True,
    )


def _chart(shares: _Found) -> Chart:
    data = pd.DataFrame(
        {"rival": rival, "hands": str(hands), **share._asdict()} for (rival, hands), share in shares.items()
    )
    base = alt.Chart(inline(data)).encode(
        x=alt.X(
            "hands:O", sort=list(map(str, _LENGTHS)), title="Hands at a table", axis=alt.Axis(labelAngle=0)
        ),
        color=colour_by_strategy([_RANDOM, _BLUFFER], "rival"),
    )
    share = alt.Y("value:Q", title="Rational's final share", axis=alt.Axis(format="%"))
    spread = base.mark_rule().encode(y="low:Q", y2="high:Q")
    return alt.layer(base.mark_line(point=True).encode(y=share), spread).properties(width=520, height=240)
