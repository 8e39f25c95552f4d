"""The base class of every learning rule, and the experience that it learns from."""

from typing import Any, ClassVar

from pokermodel._compile import Rng, Span, Struct
from pokermodel.strategies.component import Component
from pokermodel.strategies.strategy import register

NO_WINNER = NO_PEER = -1

RULES: dict[str, type["LearningRule"]] = {}  # Every rule that has been defined, by name.


class Changeable(Struct):
    """The part of an experience that a rule may change."""

    _writable = True
    weights: Span[float]
    chances: Span[float]
    teachers: Span[int]  # Where parameters evolve: whom each agent has imitated in this round, or NO_PEER.
    rng: Rng


class Experience(Struct):
    """One agent's hand or sitting, just played. A strategy is known by its place in the population."""

    _indices = ("winner",)  # In compiled code, its -1 is refused as an index.
    used: int
    winner: int  # The strategy of the table's largest gain, or -1 if nobody gained.
    gain: int
    stack_before: int
    round: int

    most_lost: int  # The most that can be lost in one hand.
    big_blind: int  # In a game with no blinds, the ante.
    recency: float  # These three are the scenario's settings.
    selection: float
    mutation: float

    _agent: int
    _peer: int
    _peer_used: int
    _peer_gain: int
    _own: Changeable

    def random(self) -> float:
        """A number from 0 up to 1, which follows from the seed."""
        return self._own.rng.random()

    def another_strategy(self) -> int:
        """One drawn evenly from those that it did not use, or the only one."""
        count = len(self._own.weights)
        return (self.used + 1 + self._own.rng.below(count - 1)) % count

    @property
    def peer_used(self) -> int:
        """What another agent, drawn at random, last played. On a network it is a neighbour."""
        self._check_peer()
        return self._peer_used

    @property
    def peer_gain(self) -> int:
        """What that gained."""
        self._check_peer()
        return self._peer_gain

    def imitate(self) -> None:
        """Take the peer's values of any parameters that evolve."""
        self._check_peer()
        if len(self._own.teachers):
            self._own.teachers[self._agent] = self._peer

    def _check_peer(self) -> None:
        if self._peer == NO_PEER:
            raise ValueError("there is a peer only in `update`, and only if the rule sets `compares = True`")


class LearningRule(Component):
    """A way to learn. Subclass it and write `update`; the class `WinStay` is then known as `win-stay`.

    An agent has a weight for each strategy, in the population's order, and plays the heaviest. It also
    has its own copy of the rule, so whatever is set on `self` is that agent's memory.
    """

    draws: ClassVar[bool] = False  # Play a strategy drawn in proportion to weight, not the heaviest.
    compares: ClassVar[bool] = False  # Give each experience a peer.
    _peer_is_winner: ClassVar[bool] = False  # The peer is its table's winner, if there is one.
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


class _NoWinner(float):
    """A -1 that nothing takes as an index. Sums such as `winner + 1` are whole numbers again."""

    def __add__(self, other: Any) -> Any:
        return NO_WINNER + other

    def __repr__(self) -> str:
        return str(NO_WINNER)

    __radd__ = __add__


class _Tie(Experience):
    winner = _NoWinner(NO_WINNER)  # type: ignore[assignment]


def python_copy(experience: Experience) -> Experience:
    """The experience that a rule is given in plain Python, and may keep."""
    return (_Tie if experience.winner == NO_WINNER else Experience).from_buffer_copy(experience)
