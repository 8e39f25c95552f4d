"""Each setting of a scenario, with its default, range and line of help."""

from collections.abc import Collection

from pydantic import BaseModel, ConfigDict

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.rng import LARGEST_SEED
from pokermodel.base.settings import parameter
from pokermodel.game.rules import GAMES
from pokermodel.learning.registry import BUILT_IN_RULES
from pokermodel.population.scenario.arrivals import NOBODY_ARRIVES
from pokermodel.population.scenario.blinds import BlindLevel
from pokermodel.population.scenario.evolving import (
    NOTHING,
)
from pokermodel.population.scenario.networks import NETWORKS, SEATINGS, Graph
from pokermodel.strategies.nicknames import label_in

_CHIPS = limits.STACK.most
_FIVE = ("rational", "bluffer", "one-choice-random", "forgetful-random", "wheel-spin-random")
_REPORTERS = "simulate and sweep have fixed columns. Give {} to PokerModel or mesa.batch_run."
_MODEL_OPTIONS = {
    "agent_class": (
        "Give {} to PokerModel, simulate or mesa.batch_run. A scenario or sweep takes an agent class only "
        "in its population, where the class needs an `act`."
    ),
    "model_reporters": _REPORTERS,
    "agent_reporters": _REPORTERS,
}


class ScenarioFields(BaseModel):
    """The settings of a `Scenario`, and what follows from them without making any strategy."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    population: dict[str, int] = parameter(
        dict.fromkeys(_FIVE, 20), "How many agents start with each strategy."
    )
    learning: str = parameter("weighted-complete", "How agents change strategy.", choices=BUILT_IN_RULES)
    game: str = parameter("preflop", "The kind of poker.", choices=GAMES)
    seats: int = parameter(2, "Players at a table.", minimum=2, maximum=MOST_SEATS)
    small_blind: int = parameter(1, "The smaller forced bet, in chips.", minimum=0, maximum=_CHIPS)
    big_blind: int = parameter(2, "The larger forced bet, in chips.", minimum=1, maximum=_CHIPS)
    ante: int = parameter(0, "Chips that every player pays into each hand.", minimum=0, maximum=_CHIPS)
    blind_schedule: tuple[BlindLevel, ...] = parameter(
        (), "Blinds from given rounds on, like 100: 2/4, 200: 5/10."
    )
    stack: int = parameter(1000, "Each agent's starting chips.", minimum=1, maximum=_CHIPS)
    buy_in_bb: int | None = parameter(
        50,
        "The most brought to one hand, in big blinds; none risks the whole stack.",
        minimum=1,
        maximum=10**6,
    )
    on_broke: str = parameter(
        "die",
        "Whether a broke agent dies, buys a new stack or is replaced.",
        choices=("die", "rebuy", "replace"),
    )
    reset_stacks: bool = parameter(False, "Restore every stack before each hand, so nobody goes broke.")
    seating: str | Graph = parameter("random", "Who can meet whom.", choices=SEATINGS)
    rounds: int = parameter(
        500, "Rounds in a run: one hand for each agent.", minimum=0, maximum=limits.ROUNDS.most
    )
    seed: int | None = parameter(
        None, "Decides every card and draw; none draws one and reports it.", minimum=0, maximum=LARGEST_SEED
    )
    rake: float = parameter(0.0, "The share of each pot that the house takes.", minimum=0, maximum=1)
    mutation: float = parameter(
        0.0, "The chance that a newborn or an imitator takes a random strategy.", minimum=0, maximum=1
    )
    selection: float = parameter(
        0.1, "Imitation: how much a big blind of winnings counts.", minimum=0, maximum=1000
    )
    recency: float = parameter(
        0.01, "Roth–Erev recency: the share of weight that fades.", minimum=0, maximum=1
    )
    neighbours: int = parameter(4, "Networks: links to an agent, on average.", minimum=2, maximum=100)
    rewiring: float = parameter(
        0.1, "Small world: the share of links that are rewired.", minimum=0, maximum=1
    )
    small_bet: int | None = parameter(
        None, "Limit: the bet on the first two streets; none is one big blind.", minimum=1, maximum=_CHIPS
    )
    big_bet: int | None = parameter(
        None, "Limit: the bet on the last two streets; none is two big blinds.", minimum=1, maximum=_CHIPS
    )
    cap: int = parameter(
        4, "Limit: bets and raises on a street.", minimum=1, maximum=limits.STREET_RAISES.most
    )
    deck: int = parameter(3, "Kuhn games: cards in the deck.", minimum=3, maximum=13)
    evolve: str = parameter(
        NOTHING, "Parameters that each agent inherits, like threshold.push, threshold.call."
    )
    evolve_rate: float = parameter(0.01, "The chance that an inherited value mutates.", minimum=0, maximum=1)
    evolve_step: float = parameter(
        0.05, "A mutation's standard deviation, as a share of the parameter's range.", minimum=0, maximum=1
    )
    arrivals: str = parameter(
        NOBODY_ARRIVES, "Agents who switch to a listed strategy after a round, like 300: bluffer=5."
    )

    @property
    def _agents(self) -> int:
        return sum(self.population.values())

    @property
    def _labels(self) -> list[str]:
        """What results call each strategy of the population."""
        return list(map(label_in, self.population))

    @property
    def _on_network(self) -> bool:
        return isinstance(self.seating, Graph) or self.seating in NETWORKS

    @property
    def _refills(self) -> bool:
        return self.reset_stacks or self.on_broke != "die"

    def _check_seating(self) -> None:
        if self.seats > (most := GAMES[self.game].most_seats):
            raise InputError(f"{self.game} is played with {most} seats, not {self.seats}.")
        if isinstance(self.seating, Graph):
            if self.seating.nodes != self._agents:
                raise InputError(
                    f"The seating graph has {self.seating.nodes} nodes, for {self._agents} agents."
                )
        elif self._on_network:
            if self.neighbours % 2 or (self.seating == "lattice" and self.neighbours not in (4, 8)):
                allowed = "4 or 8" if self.seating == "lattice" else "even"
                raise InputError(f"neighbours must be {allowed} for {self.seating}, not {self.neighbours}.")
            limits.EDGES.check(self._agents * self.neighbours // 2)

    def _check_chips(self, rounds: int) -> None:
        """Bound every sum of chips, by the most that could have entered the run by then."""
        stacks = self._agents * (rounds + 1 if self._refills else 1)
        limits.CHIPS.check(stacks * self.stack, advice="Lower the stack.")


def refuse_model_options(names: Collection[str]) -> None:
    """A Mesa user may try these wherever settings are taken."""
    for name, advice in _MODEL_OPTIONS.items():
        if name in names:
            raise InputError(advice.format(name))
