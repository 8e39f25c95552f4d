"""The base class of every learning rule."""

from typing import ClassVar

from pokermodel._compile import Span
from pokermodel.learning.experience import Experience
from pokermodel.strategies.component import Component
from pokermodel.strategies.strategy import register

RULES: dict[str, type["LearningRule"]] = {}  # Every rule that has been defined, by name.


class LearningRule(Component):
    """A way to learn. Subclass it and write `update`; the class `WinStay` is then known as `win-stay`.

    An agent has a weight for each strategy, in the population's order, and plays the heaviest. It also
    has its own copy of the rule, so whatever is set on `self` is that agent's memory.
    """

    draws: ClassVar[bool] = False  # Play a strategy drawn in proportion to weight, not the heaviest.
    compares: ClassVar[bool] = False  # Give each experience a peer.
    _ignores_mix: ClassVar[bool] = False  # Whether an agent's own strategy makes no difference to its start.
    _family, _defined, _package = "learning rule", RULES, __package__

    def start(self, weights: Span[float], experience: Experience) -> None:
        """Change a new agent's weights, which are 1 on its own strategy (`experience.used`) and else 0."""

    def update(self, weights: Span[float], experience: Experience) -> None:
        """Change the weights after a hand."""
        raise NotImplementedError

    def choose(self, weights: Span[float], chances: Span[float]) -> None:
        """Fill in `chances`, which are zeros, and the agent draws its strategy in proportion to those."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if defines(cls, "update") and not cls.__name__.startswith("_"):
            register(cls)


def defines(kind: type[LearningRule], method: str) -> bool:
    return getattr(kind, method) is not getattr(LearningRule, method)
