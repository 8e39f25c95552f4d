"""What a learning rule is given."""

from pokermodel._compile import Rng, Span, Struct

NO_WINNER = -1


class Experience(Struct):
    """One agent's hand, just played. A rule changes `weights`, which has an entry for each strategy."""

    weights: Span[float]
    rng: Rng
    used: int
    winner: int  # The strategy of the table's largest gain, or NO_WINNER.
    gain: int
    stack_before: int
    peer_used: int  # For rules that compare: what another agent last played, and what that gained.
    peer_gain: int

    def another_strategy(self) -> int:
        """One drawn evenly from those that it did not use, or the only one."""
        count = len(self.weights)
        return (self.used + 1 + self.rng.below(count - 1)) % count


class LearningParameters(Struct):
    """The scenario's numbers that rules depend on."""

    most_lost: int  # M, the most that can be lost in one hand.
    unit: int  # The big blind.
    recency: float
    selection: float
    mutation: float
