"""The list of studies. The study `some-name` is the module `some_name`."""

from importlib import import_module
from typing import TYPE_CHECKING

from pokermodel.base.names import choose

if TYPE_CHECKING:
    from pokermodel.studies.study import Study

STUDIES = {
    # Populations
    "dynamics": "Who wins under each of the five dynamics, with a buy-in and without.",
    "roth-erev": "Whether rational play dominates only when learning counts losses.",

    # Bots
    "threshold-bots": "Whether the medium player beats both the basic and the advanced one.",
    "utility-agent": "How the utility agent errs, and whether its proposed improvements help.",
    "league": "Every bot against every other, heads-up.",
    "ecology": "Who survives when all the bots share one population.",
    "bayesian-player": "Whether more bluffing and sandbagging help the Bayesian player.",

    # Perfect play
    "exploitability": "What a best reply wins from each strategy, and from a population as it learns.",

    # Decisions
    "criteria": "Seven decision criteria in Kuhn poker, and which of them survive in a population.",

}  # fmt: skip


def study_name(given: str) -> str:
    return choose(given, STUDIES, "study")


def load_study(name: str) -> "Study":
    return import_module(f"{__package__}.{study_name(name).replace('-', '_')}").STUDY
