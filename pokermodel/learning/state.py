"""A population's learning, as the round loop sees it."""

from pokermodel._compile import Hook, Span, Struct, part
from pokermodel.learning.experience import Experience


class BadWeights(Exception):
    """A rule has left a weight or a chance negative, infinite or not a number."""


class Word(Struct):
    """Eight bytes of a compiled rule's `self`. The rule is called with the address of the first."""

    bits: int


class Learning(Struct):
    """Every agent's weights and memory, and the rule's methods. `Learners` owns the arrays."""

    start: Hook
    update: Hook  # It ends by calling the rule's `choose`, if there is one.
    choose: Hook
    draws: bool
    compares: bool
    starting: bool  # Whether the method called last was `start`.
    strategies: int
    words: int  # In each agent's memory.
    experience: Experience

    weights: Span[float]
    chances: Span[float]  # What agents draw by. They are the weights themselves unless the rule chooses.
    spare_weights: Span[float]  # For `start` to write on, when a newborn has its parent's.
    memories: Span[Word]  # Each agent's, and then a fresh one.

    def weights_of(self, agent: int) -> Span[float]:
        return part(self.weights, agent * self.strategies, self.strategies)

    def chances_of(self, agent: int) -> Span[float]:
        return part(self.chances, agent * self.strategies, self.strategies)

    def turn_to(self, agent: int, key: int) -> Word:
        """Make the experience this agent's, with these random numbers. Returns its copy of the rule."""
        own = self.experience._own
        own.weights, own.chances, own.rng.key = self.weights_of(agent), self.chances_of(agent), key
        self.experience._agent = agent
        return self.memories[agent * self.words]
