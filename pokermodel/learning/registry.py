"""The learning rules, by name."""

from collections.abc import Callable
from typing import NamedTuple

from pokermodel.learning import _imitation, _roth_erev, _urns, _weighted
from pokermodel.learning._lesson import Lesson, Tuning

MIX_IS_IGNORED = (
    "Under Roth–Erev rules every agent starts with the same weight on all strategies, "
    "so only the population's total and its list of strategies matter."
)


class Rule(NamedTuple):
    """How weights start, how they are played, and how they change."""

    learn: Callable[[Lesson, Tuning], None]
    draws: bool = False  # Play a strategy drawn in proportion to weight, not the heaviest.
    compares: bool = False  # The lesson needs a peer.
    # The starting weight on every strategy, from M and their number. Otherwise 1 on the agent's own.
    even_start: Callable[[int, int], float] | None = None

    @property
    def help(self) -> str:
        return self.learn.__doc__ or ""


def _nothing(lesson: Lesson, tuning: Tuning) -> None:
    """Nobody learns: only death changes the population."""


LEARNING_RULES = {
    "none": Rule(_nothing),
    "weighted-complete": Rule(_weighted.weighted_complete),
    "weighted-incomplete": Rule(_weighted.weighted_incomplete),
    "urn-complete": Rule(_urns.urn_complete, draws=True),
    "urn-incomplete": Rule(_urns.urn_incomplete, draws=True),
    "roth-erev-unweighted": Rule(_roth_erev.unweighted, draws=True, even_start=lambda most, count: 1),
    "roth-erev-wins": Rule(_roth_erev.wins, draws=True, even_start=lambda most, count: most / count),
    "roth-erev-holistic": Rule(_roth_erev.holistic, draws=True, even_start=lambda most, count: most),
    "roth-erev-recency": Rule(_roth_erev.recency, draws=True, even_start=lambda most, count: most),
    "imitation": Rule(_imitation.imitate, compares=True),
}
