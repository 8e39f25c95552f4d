"""The learning rules, by name."""

from collections.abc import Callable
from typing import NamedTuple

from pokermodel.learning import imitation, roth_erev, urns, weighted
from pokermodel.learning.experience import Experience, LearningParameters

MIX_IS_IGNORED = (
    "Under Roth–Erev rules every agent starts with the same weight on all strategies, "
    "so only the population's total and its list of strategies matter."
)


class LearningRule(NamedTuple):
    """How weights start, how they are played, and how they change."""

    learn: Callable[[Experience, LearningParameters], None]
    draws: bool = False  # Play a strategy drawn in proportion to weight, not the heaviest.
    compares: bool = False  # The experience needs a peer.
    # The starting weight on every strategy, from the most that one hand can lose and the number of
    # strategies. With None, an agent starts with a weight of 1 on its own strategy alone.
    even_start: Callable[[int, int], float] | None = None

    @property
    def help(self) -> str:
        return self.learn.__doc__ or ""


def _nothing(experience: Experience, parameters: LearningParameters) -> None:
    """Nobody learns: only death changes the population."""


LEARNING_RULES = {
    "none": LearningRule(_nothing),
    "weighted-complete": LearningRule(weighted.weighted_complete),
    "weighted-incomplete": LearningRule(weighted.weighted_incomplete),
    "urn-complete": LearningRule(urns.urn_complete, draws=True),
    "urn-incomplete": LearningRule(urns.urn_incomplete, draws=True),
    "roth-erev-unweighted": LearningRule(roth_erev.unweighted, draws=True, even_start=lambda most, count: 1),
    "roth-erev-wins": LearningRule(roth_erev.wins, draws=True, even_start=lambda most, count: most / count),
    "roth-erev-holistic": LearningRule(roth_erev.holistic, draws=True, even_start=lambda most, count: most),
    "roth-erev-recency": LearningRule(roth_erev.recency, draws=True, even_start=lambda most, count: most),
    "imitation": LearningRule(imitation.imitate, compares=True),
}
