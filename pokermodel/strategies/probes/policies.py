"""The way in: the behaviour of any strategy, in any game that is small enough to solve."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pokermodel.base.errors import InputError
from pokermodel.cards.cards import HOLDING_CLASSES, HOLDINGS
from pokermodel.game.actions import Action
from pokermodel.game.position import Position
from pokermodel.game.rules import Rules, Sizing
from pokermodel.solving.behaviour import FRESH, Behaviour, Branch, Reach, TooLargeError, chances_at
from pokermodel.solving.best_reply import Reply, best_reply
from pokermodel.solving.deals import Vector, deals_of
from pokermodel.solving.kuhn import DEEP_STACK, kuhn_policy, kuhn_rules, named_chances
from pokermodel.solving.policy import Policy
from pokermodel.strategies.policy_player import plays_policy
from pokermodel.strategies.probes.player import INSTEAD, AskedPlayer, WarmUp
from pokermodel.strategies.probes.probe import Probe, SeatAtTurn
from pokermodel.strategies.registry import check_plays, parse_strategy
from pokermodel.strategies.strategy import Strategy, is_built_in

T = TypeVar("T")
_Dealt = tuple[int, tuple[int, ...], int]  # A hand's place among the deals, its cards, and the state.
FITTED, SCORED = 4, 16  # The samples of each class of hold'em hand that a reply is fitted to, and scored on.
SAMPLES = 16  # Of each decision, where a probe cannot follow the draws.
_SMALL_DECK = 32  # Each card of a small deck has this many times more.


class Sample(Behaviour):
    """Each sampled hand goes its own way: it is asked once at each turn, with real draws."""

    exact, every_raise = False, False

    def __init__(self, player: AskedPlayer, root: Position, count: int = FITTED, stream: int = 0) -> None:
        super().__init__(root, deals_of(root.hand.rules))
        self.player, self._stream = player, stream
        self._count = count if root.hand.rules.holdem else count * _SMALL_DECK
        self._rng = np.random.default_rng([player.warm_up.seed, stream])
        self._forget()

    def _forget(self) -> None:
        self._known: dict[Hashable, list[Branch]] = {}
        self._members: dict[Reach, list[_Dealt]] = {}
        hands = range(len(self.deals.cards))
        dealt = [(hand, cards, FRESH) for hand in hands for cards in self._holdings(hand)]
        _, self._whole = self._range(dealt)

    def _holdings(self, hand: int) -> list[tuple[int, ...]]:
        if not self.root.hand.rules.holdem:
            return [tuple(self.deals.cards[hand])] * self._count
        chosen = self._rng.choice(HOLDINGS[self.deals.classes[hand] == HOLDING_CLASSES], self._count)
        return list(map(tuple, self._rng.permuted(chosen, axis=1).tolist()))

    def _range(self, members: list[_Dealt]) -> tuple[float, Reach]:
        counts = np.bincount([hand for hand, _, _ in members], minlength=len(self.deals.cards))
        self._members[held := Reach({FRESH: counts / counts.max()})] = members
        return float(counts.max()), held

    def whole_range(self) -> Reach:
        return self._whole

    def resampled(self) -> "Sample":
        return Sample(self.player, self.root, SCORED, self._stream + 1)

    def run(self, search: Callable[[], T], work: float = float("inf")) -> T:
        with self.player.seeded(int(self._rng.integers(2**63))):
            while True:
                carried, found = len(self.player.carried), super().run(search, work)
                if not self.player.undo_changes() and carried == len(self.player.carried):
                    return found
                self._forget()

    def branches(self, position: Position, held: Reach) -> list[Branch]:
        if (key := (position.history, held)) not in self._known:
            actor, members = position.spot.actor, self._members[held]
            seats = [SeatAtTurn(each.hand, actor, self.player.reserve) for each in (self.root, position)]
            taken: dict[Action, list[_Dealt]] = defaultdict(list)
            for hand, cards, state in members:
                if cards[0] not in position.board:
                    views: list[Any] = [seat.holding(cards) for seat in seats]
                    action, after = self.player.decide(state, views[0], views[1], self._rng.random)
                    taken[position.nearest(action)].append((hand, cards, after))
                    self.spend(100 + self.player.state_bytes(after) // 100)
            most = np.bincount([hand for hand, _, _ in members]).max()
            ranges = {action: self._range(rest) for action, rest in sorted(taken.items())}
            self._known[key] = [(action, count / most, rest) for action, (count, rest) in ranges.items()]
        return self._known[key]


def _start(strategy: Strategy, rules: Rules, stack: int) -> Position:
    rules.game.check_measurable()
    check_plays(strategy, str(rules.game), 2)
    rules = Rules.from_buffer_copy(rules)
    rules.usual_stack = stack
    return Position.start(rules, stack)


def _is_ours(strategy: Strategy) -> bool:
    """Whether we know how it plays. A user's subclass may play in another way."""
    return is_built_in(type(strategy)) or plays_policy(type(strategy))


def asked_player(strategy: Strategy, rules: Rules, stack: int, warm_up: WarmUp) -> AskedPlayer:
    return AskedPlayer(strategy, _start(strategy, rules, stack).hand, warm_up)


def behaviour_of(
    strategy: Strategy, rules: Rules, stack: int, warm_up: WarmUp, samples: int = SAMPLES
) -> Behaviour:
    """Heads-up, with equal stacks. In four-street hold'em it goes only as far as the flop.

    A class that knows its own chances gives them through `_behaviour`, and a `_slow_to_ask` one is sampled.
    """
    root = _start(strategy, rules, stack)
    if _is_ours(strategy) and hasattr(strategy, "_behaviour") and (known := strategy._behaviour(root)):
        return known
    player = AskedPlayer(strategy, root.hand, warm_up)
    if getattr(strategy, "_slow_to_ask", False):
        return Sample(player, root, SCORED if rules.sizing == Sizing.ALL_IN else FITTED)
    return Probe(player, root, samples=samples)


def learns(behaviour: Behaviour) -> bool:
    return isinstance(behaviour, Probe | Sample) and behaviour.player.learns


def hands_played(behaviour: Behaviour) -> int:
    return behaviour.player.hands_played if isinstance(behaviour, Probe | Sample) else 0


def reply_to(strategy: Strategy, behaviour: Behaviour, work: int) -> Reply:
    with suppress(TooLargeError):
        return best_reply(behaviour, work)
    if isinstance(behaviour, Probe):
        return reply_to(strategy, Sample(behaviour.player, behaviour.root), work)
    raise InputError(f"{strategy!r} has more ways to play than a search can follow. {INSTEAD}")


_OTHER_STACKS = (4, 5, 7, 10, 20, 49, 51, 100, 1000, 10**4, 10**6, DEEP_STACK)


class KuhnPlay(NamedTuple):
    policy: Policy
    exact: bool = True  # False if the chances were found by trial.
    learns: bool = False
    warm_up: int = 0  # The hands that the strategy had played.


def kuhn_play(strategy: object, game: object, deck: int, warm_up: WarmUp = WarmUp()) -> KuhnPlay:  # noqa: B008
    """The policy of a strategy that ignores the stacks, as it stands after its warm-up."""
    rules, given = kuhn_rules(game, deck), parse_strategy(strategy)
    player = asked_player(given, rules, usual := rules.usual_stack, warm_up)

    def asked(*stacks: int) -> tuple[Policy, Probe]:
        probe = Probe(player, Position.start(rules, *stacks), fractions=True)

        @cache
        def taken(turn: Position) -> dict[str, Vector]:
            position = probe.root
            for step in turn.history:
                position = position.after(position.nearest(step))
            return {position.move_name(a): each for a, each in chances_at(probe, position).items()}

        start = Position.start(rules, DEEP_STACK)
        return kuhn_policy(start, lambda turn, card: {m: row[card] for m, row in taken(turn).items()}), probe

    policy, probe = asked(usual)
    reads_stacks = probe.reads.names & {"stack", "bankroll", "players", "_hand"}
    for stack in _OTHER_STACKS if reads_stacks and not _is_ours(given) else ():
        for stacks in ((stack, stack), (stack, usual), (usual, stack)):
            if named_chances(asked(*stacks)[0]) != named_chances(policy):
                raise InputError(
                    f"{given!r} looks at the stacks, so it has no fixed way to play: it plays differently "
                    f"with {stacks[0]:,} and {stacks[1]:,} chips than with {usual} each. {INSTEAD}"
                )
    return KuhnPlay(policy, probe.is_followed, player.learns, player.hands_played)
