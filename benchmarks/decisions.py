"""The extensive form of 13-card Kuhn poker, beside the normal form of 5 cards."""

from benchmarks.helpers.timing import Line, against, rates
from pokermodel.decisions import CRITERIA, decide, kuhn_tree

_BASELINE = "Kuhn, 5 cards, normal form"


def _solve_all(deck: int, form: str) -> int:
    return len([decide(kuhn_tree(deck=deck), criterion, form=form) for criterion in CRITERIA])


def measure() -> list[Line]:
    extensive = "Kuhn, 13 cards, extensive form"
    stints = {_BASELINE: lambda: _solve_all(5, "normal"), extensive: lambda: _solve_all(13, "extensive")}
    measured = rates(stints, turns=3)
    return [
        against(measured, _BASELINE, _BASELINE, "solutions/s"),
        against(measured, extensive, _BASELINE, "solutions/s", target="about 1 a second"),
    ]
