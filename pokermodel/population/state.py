"""The state of a run, as the round loop sees it."""

from collections.abc import Iterable
from enum import IntEnum

from pokermodel._compile import Array, Hook, Ref, Rng, Span, Struct, array, part
from pokermodel.game.actions import Kind
from pokermodel.learning.state import Learning
from pokermodel.table.dealer import PokerTable

NO_PARENT = -1


class Stream(IntEnum):
    """A round has an independent stream of random numbers for each of these uses."""

    SEATING = 0
    TABLES = 1
    LEARNING = 2
    BIRTHS = 3
    CHOICES = 4
    EDITS = 5
    HEREDITY = 6
    ARRIVALS = 7


class AgentRow(Struct):
    """One agent. The fields from `strategy_used` on describe its last hand."""

    stack: int
    strategy: int  # The strategy that it is most likely to play, and is counted under.
    choice: int  # The strategy that it has picked for this round.
    total_weight: float  # Of its chances, which are its weights unless the rule chooses.
    unique_id: int  # A newborn takes over the row, under a new id.
    number: int  # What strategies know it by.
    parent_id: int  # 0 for a founder or a mutant.
    hands_survived: int
    last_round: int  # 0 before its first hand.
    strategy_used: int
    previous_stack: int
    gain: int
    winner: int  # The strategy that gained most at its table.
    in_pot: int
    cards: Array[int] = array(2)
    perceived_equity: float
    represented_rank: int
    last_action: Kind
    bluffing: bool
    alive: bool


class CensusRow(Struct):
    """One strategy's line of results."""

    share: float
    alive: int
    deaths: int
    chips: int
    profit: float  # Results have it only on request. A float cannot overflow, however long chips go round.


PROFIT = "profit"
OUTCOMES = tuple(name for name in CensusRow._layout if name != PROFIT)


class Moments(Struct):
    """What the results say of one evolving parameter."""

    mean: float
    sd: float


def moment_columns(names: Iterable[str]) -> list[str]:
    """Those of a table's columns that describe evolving parameters. A swept name would have a dot."""
    return [name for name in names if name.partition("_")[0] in Moments._layout and "." not in name]


class Trait(Struct):
    """An evolving parameter of one strategy."""

    strategy: int
    start: float
    low: float
    high: float
    step: float  # The standard deviation of a mutation.
    whole: bool


class Evolution(Struct):
    """Agents' values of the evolving parameters. Without any, the hooks to `heredity.py` are unset."""

    pass_to_imitators: Hook
    pass_to_newborn: Hook
    measure: Hook
    newborn: int  # The rows that `pass_to_newborn` is called for.
    parent: int
    rate: float
    traits: Span[Trait]
    values: Span[float]  # By agent and trait.
    played: Span[float]  # The same, as they were before anyone imitated in this round.


class Ledger(Struct):
    """Living agents' chips always equal `entered - left - raked`."""

    entered: int  # Starting stacks, rebuys, newborns' stacks and top-ups.
    left: int  # The last chips of the broke, and winnings taken back by a reset.
    raked: int


class Counters(Struct):
    """The numbers that change during a run."""

    round: int
    alive: int
    last_id: int  # The `unique_id` of the youngest agent.
    busts: int  # How many times an agent has gone broke.
    table_count: int
    may_be_broke: bool  # The blinds or a stack were changed since the last round.
    ledger: Ledger


class PlayRequest(Struct):
    """Asks the compiled loop to play up to `last_round`, and to take a census at each of `census_rounds`."""

    last_round: int
    census_rounds: Span[int]
    censuses: Span[CensusRow]  # Filled in by the loop, with a row for each census round and strategy.
    moments: Span[Moments]  # Likewise, for each census round and evolving parameter.
    censuses_taken: int


class OpponentMemory(Struct):
    """The records that one kind of strategy keeps, one for each agent."""

    bytes: Span[bool]
    record_size: int


class RunState(Struct):
    """All that a round reads and changes. An agent is known by its row's index. `Run` owns the arrays."""

    key: int
    now: Counters
    stack: int
    buy_in: int
    seats: int
    reset_stacks: bool
    strategy_count: int

    seat_agents: Hook
    on_broke: Hook
    table: Ref[PokerTable]
    rng: Rng
    learning: Learning
    evolution: Evolution

    rows: Span[AgentRow]
    departed: Span[AgentRow]  # The last state of a row's replaced agent, until the model takes it.
    deaths: Span[int]
    profits: Span[float]  # The chips won less those lost, in all hands played with each strategy.
    memories: Span[OpponentMemory]
    living: Span[int]  # The first `now.alive` entries are the living agents, in order.
    seated: Span[int]  # This round's players, table after table,
    table_ends: Span[int]  # and where each table ends.
    links: Span[int]  # On a network, each agent's neighbours,
    link_starts: Span[int]  # and where they start.

    def neighbours_of(self, agent: int) -> Span[int]:
        start = self.link_starts[agent]
        return part(self.links, start, self.link_starts[agent + 1] - start)

    def is_broke(self, row: AgentRow) -> bool:
        return (row.stack < self.table.hand.rules.entry) & (not self.reset_stacks)
