"""The state of a run as the round sees it, and what the round does with one agent's weights."""

import math
import re
from collections.abc import Iterable
from enum import IntEnum

from pokermodel._compile import Array, Hook, Ref, Rng, Span, Struct, array, call, part, short_range
from pokermodel.base.limits import MOST_SEATS
from pokermodel.game.actions import Kind
from pokermodel.game.rules import Rules
from pokermodel.learning.learners import BadWeights, Learning
from pokermodel.learning.rule import NO_PEER, NO_WINNER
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
    JOINS = 8


class AgentRow(Struct):
    """One agent. The fields from `strategy_used` on describe its last sitting, and the last hand of that."""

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
    winner: int  # The strategy that gained most at its table,
    winner_row: int  # and the agent who played it.
    in_pot: int
    cards: Array[int] = array(2)
    perceived_equity: float
    represented_rank: int
    last_action: Kind
    bluffing: bool
    alive: bool
    removed: bool  # Whether a user's code took it out.


class CensusRow(Struct):
    """One strategy's line of results."""

    share: float
    alive: int
    deaths: int
    chips: int
    profit: float  # Results have it only on request. A float cannot overflow, however long chips go round.


PROFIT, EXPLOITABILITY = "profit", "exploitability"
OUTCOMES = tuple(name for name in CensusRow._layout if name != PROFIT)


class Moments(Struct):
    """What the results say of one evolving parameter."""

    mean: float
    sd: float


def moment_columns(names: Iterable[str]) -> list[str]:
    """Those of a table's columns that describe evolving parameters. A swept name would have a dot."""
    return [name for name in names if name.partition("_")[0] in Moments._layout and "." not in name]


def tally_columns(names: Iterable[str]) -> list[str]:
    """Those that count the rake, and the places in freeze-outs."""
    return [name for name in names if re.fullmatch(r"raked|place_\d", name)]


def added_columns(names: Iterable[str]) -> list[str]:
    """Those that only some scenarios have."""
    return [*moment_columns(names), *tally_columns(names), *{EXPLOITABILITY}.intersection(names)]


class Trait(Struct):
    """An evolving parameter of one strategy."""

    strategy: int
    start: float
    low: float
    high: float
    step: float  # The standard deviation of a mutation.
    whole: bool


class Heredity(Struct):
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


class Chair(Struct):
    """A player's part in a sitting."""

    number: int  # These two are its agent's `number` and `choice`.
    strategy: int
    brought: int
    reserve: int  # The chips that it has kept off the table.
    chips: int
    place: int  # From 1. It shares this and the next with its `equals`, which count itself.
    equals: int


class Sitting(Struct):
    """A table that is still playing."""

    table: int
    start: int  # Of its chairs.
    seats: int
    players: int  # Those who still have chips.
    button: int


class Sittings(Struct):
    """What `sittings.py` needs. Where tables last one hand, `play` is unset."""

    play: Hook
    new_blinds: Hook  # Set if a strategy must be told when a freeze-out's blinds change.
    hands: int  # 0 in a freeze-out.
    freeze_out: bool
    level_hands: int
    prizes: Array[int] = array(MOST_SEATS)  # In millionths.
    house_rules: Rules  # Only for their rake, which a freeze-out takes from the buy-ins and not from pots.
    first_rules: Rules
    chairs: Span[Chair]  # In the order of `RunState.seated`.
    going: Span[Sitting]
    dealt_in: Array[int] = array(MOST_SEATS)  # The sitting's seat for each position in the present hand.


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
    may_be_broke: bool  # A user has changed a stack since the last round.
    ledger: Ledger


class PlayRequest(Struct):
    """Asks the compiled loop to play up to `last_round`, and to take a census at each of `census_rounds`."""

    last_round: int
    census_rounds: Span[int]
    censuses: Span[CensusRow]  # Filled in by the loop, with a row for each census round and strategy.
    moments: Span[Moments]  # Likewise, for each census round and evolving parameter.
    tallies: Span[float]  # Likewise, where the results have any.
    censuses_taken: int


class OpponentMemory(Struct):
    """The records that one kind of strategy keeps, one for each agent."""

    bytes: Span[bool]
    record_size: int


class AgentTables(Struct):
    """One strategy's `tables`, one for each agent."""

    words: Span[int]
    size: int


class RunState(Struct):
    """All that a round reads and changes. An agent is known by its row's index. `Run` owns the arrays."""

    key: int
    now: Counters
    stack: int
    buy_in: int
    least_stack: int  # An agent with fewer chips is broke.
    seats: int
    reset_stacks: bool
    broke_learn: bool  # Whether an agent learns from the round that broke it.
    strategy_count: int

    seat_agents: Hook
    on_broke: Hook
    table: Ref[PokerTable]
    rng: Rng
    learning: Learning
    heredity: Heredity
    sittings: Sittings
    gains: Array[int] = array(MOST_SEATS)  # At the table that has just finished.

    rows: Span[AgentRow]
    departed: Span[AgentRow]  # The last state of a row's replaced agent, until the model takes it.
    deaths: Span[int]
    profits: Span[float]  # The chips won less those lost, in all hands played with each strategy.
    tallies: Span[float]  # For each strategy: the rake that it has paid, and how often it took each place.
    memories: Span[OpponentMemory]
    tables: Span[AgentTables]
    living: Span[int]  # The first `now.alive` entries are the living agents, in order.
    seated: Span[int]  # This round's players, table after table,
    table_ends: Span[int]  # and where each table ends.
    links: Span[int]  # On a network, each agent's neighbours,
    link_starts: Span[int]  # and where they start.

    def neighbours_of(self, agent: int) -> Span[int]:
        start = self.link_starts[agent]
        return part(self.links, start, self.link_starts[agent + 1] - start)

    def tallies_of(self, strategy: int) -> Span[float]:
        return part(self.tallies, strategy * (1 + self.seats), 1 + self.seats)

    def is_broke(self, row: AgentRow) -> bool:
        return row.stack < self.least_stack

    def is_learning(self, row: AgentRow) -> bool:
        return (row.last_round == self.now.round) & (self.broke_learn | (not self.is_broke(row)))


def strategy_at(weights: Span[float], point: float) -> int:
    """The strategy whose weight covers this point, when the weights are laid end to end."""
    chosen, below = 0, 0.0
    for strategy in short_range(len(weights) - 1):
        below += weights[strategy]
        chosen += int(below <= point)
    return chosen


def update_strategy(state: RunState, agent: int) -> None:
    """Total the weights, and switch to the heaviest strategy if it outweighs the agent's. Ties are drawn."""
    row, weights = state.rows[agent], state.learning.chances_of(agent)
    total = heaviest = lightest = 0.0
    for strategy in short_range(len(weights)):
        weight = weights[strategy]
        total += weight
        heaviest = weight if weight > heaviest else heaviest
        lightest = weight if weight < lightest else lightest
    if (lightest < 0) | (not total < math.inf):
        raise BadWeights
    row.total_weight = total
    if weights[row.strategy] < heaviest:
        ties, rng = 0, state.learning.experience._own.rng
        for strategy in short_range(len(weights)):
            if weights[strategy] == heaviest:
                ties += 1
                row.strategy = strategy if rng.below(ties) == 0 else row.strategy


def draw_peer(state: RunState, agent: int) -> None:
    """Show it another living agent, or on a network a living neighbour. It has just played, so one exists."""
    experience = state.learning.experience
    if state.learning.peer_is_winner and state.rows[agent].winner != NO_WINNER:
        experience._peer = state.rows[agent].winner_row
        experience._peer_used, experience._peer_gain = experience.winner, state.rows[experience._peer].gain
        return
    pool = state.neighbours_of(agent) if len(state.links) else part(state.living, 0, state.now.alive)
    while True:
        peer = pool[experience._own.rng.below(len(pool))]
        row = state.rows[peer]
        if peer != agent and row.alive:
            experience._peer, experience._peer_used, experience._peer_gain = peer, row.strategy_used, row.gain
            return


def start_learning(state: RunState, agent: int, key: int, keep_weights: bool) -> None:
    """Give a new agent a fresh copy of the rule, and call its `start`."""
    learning, experience, row = state.learning, state.learning.experience, state.rows[agent]
    fresh = len(learning.memories) - learning.words
    for word in range(learning.words):
        learning.memories[agent * learning.words + word].bits = learning.memories[fresh + word].bits
    rule = learning.turn_to(agent, key)
    if keep_weights:
        experience._own.weights = learning.spare_weights
    for strategy in range(learning.strategies):
        experience._own.weights[strategy] = 1.0 if strategy == row.strategy else 0.0
    experience.used, experience.winner, experience._peer = row.strategy, NO_WINNER, NO_PEER
    experience.gain, experience.stack_before, experience.round = 0, row.stack, state.now.round
    learning.starting = True
    if learning.start.address:
        call(learning.start, rule, experience)
    weigh_again(state, agent, experience._own.rng.key)


def weigh_again(state: RunState, agent: int, key: int) -> None:
    """Bring an agent's chances and strategy up to date, after its weights have been set."""
    learning = state.learning
    rule = learning.turn_to(agent, key)
    if learning.choose.address:
        call(learning.choose, rule, learning.experience)
    update_strategy(state, agent)
