"""A strategy's warm-up, and the strategy as it then stands: it can be asked anything, and is none the wiser.

`best-reply` measures its target, so this lies below the table, and plays heads-up in plain Python.
"""

import io
import pickle
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from copy import copy
from functools import cached_property, lru_cache
from itertools import islice
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from pokermodel._compile.randomness import Generators, reseed
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import LARGEST_SEED, subkey
from pokermodel.base.settings import parse_number
from pokermodel.base.text import counted
from pokermodel.game import betting
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.game.deck import Deck, Shoe, deal_board, show_down, shuffle
from pokermodel.game.hand import NOBODY, Hand
from pokermodel.game.rules import Rules
from pokermodel.solving.behaviour import FRESH
from pokermodel.strategies.failures import FAULTS, as_action, blaming, failure
from pokermodel.strategies.players import Prototype, heads_up_supplies
from pokermodel.strategies.probes.draws import DrawTree
from pokermodel.strategies.registry import check_needs_no_model
from pokermodel.strategies.strategy import Strategy, is_built_in, overridden_methods, zeroed_fields
from pokermodel.strategies.view import PlainView, TableSupply, View, detached

WARM_UP_HANDS = 1_000
USUAL_BANKROLL = 1_000  # That of a match or a population, by default.


class WarmUp(NamedTuple):
    """The hands that a strategy plays before it is measured, and the seed of those and of any samples."""

    hands: int = WARM_UP_HANDS
    seed: int = 0
    bankroll: int = USUAL_BANKROLL  # What it has when each hand starts, if its stack is no more.


def parse_warm_up(hands: object, seed: object) -> WarmUp:
    count = parse_number(hands, "warm_up", minimum=0)
    limits.WARM_UP_HANDS.check(count)
    return WarmUp(count, parse_number(seed, "seed", minimum=0, maximum=LARGEST_SEED))


def learning_remark(hands: int = WARM_UP_HANDS, who: str = "It") -> str:
    return f"{who} learns, and is taken as it stands after {counted(hands, 'hand')} against a random player."


class _RandomPlayer(Strategy):
    """It raises, calls and folds equally often, but takes a free check. Small raises are the likelier."""

    def act(self, view: View) -> Action:
        choice = int(3 * view.random())
        if choice == 0 and view.can_raise:
            return raise_to(round(view.min_raise * (view.max_raise / view.min_raise) ** view.random()))
        return FOLD if choice == 1 and (view.call or not view.can_call) else CALL


RANDOM_PLAYER = _RandomPlayer()


def number_agents(hand: Hand, seat: int) -> None:
    """In either seat, the strategy that is asked is agent 0, and its opponent is agent 1."""
    hand.players[seat].agent, hand.players[1 - seat].agent = 0, 1


@lru_cache(WARM_UP_HANDS)  # Each hand of a warm-up is played several times.
def _shuffled(rules: bytes, key: int) -> Deck:
    shoe = Shoe(count=1)
    shoe.decks[0].seats, shoe.decks[0].rng.key = 2, subkey(key, 0)
    shuffle(shoe, Rules.from_buffer_copy(rules))
    return Deck.from_buffer_copy(shoe.decks[0])


def play_hand(
    start: Hand, players: Sequence[Strategy], key: int, reserve: int, *, observing: bool = False
) -> Hand:
    """Play from the blinds to the end. The players are by seat."""
    hand, deck = Hand.from_buffer_copy(start), _shuffled(bytes(start.rules), key)
    views = [PlainView(seat=seat, _reserve=reserve, first_observer=True) for seat in range(2)]
    if hand.rules.holdem and hand.rules.streets > 1:
        TableSupply(view._scratch.chances for view in views).refresh()

    def ask(seat: int, step: str) -> Action:
        if step not in overridden_methods(type(player := players[seat])):
            return CALL
        number_agents(hand, seat)
        try:
            answer = getattr(player, step)(seen := detached(views[seat]))
        except FAULTS as error:
            raise failure(player, error) from error
        views[seat]._scratch = seen._scratch
        return as_action(player, answer) if step == "act" else CALL

    for seat, view in enumerate(views):
        view._hand, view._scratch.rng.key = hand, subkey(key, 2 + seat)
        view.cards[0], view.cards[1] = deck.hole[seat]
        ask(seat, "deal")
    while hand.actor != NOBODY or betting.has_next_street(hand):
        if hand.actor != NOBODY:
            betting.take_action(hand, betting.nearest_legal(hand, ask(hand.actor, "act")))
        else:
            betting.skip_idle_streets(hand)
            betting.next_street(hand)
            deal_board(deck, hand, hand.rules.board_sizes[hand.street])
    if hand.live > 1:
        show_down(deck, hand)
    betting.settle(hand, deck.values)
    for seat in range(2 * observing):
        ask(seat, "observe")
    return hand


_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_PROTOCOL = 4
_loading: ContextVar[dict[int, Any]] = ContextVar("loading")


def _kept(number: int) -> Any:
    """Stands in a snapshot for an object that is not copied."""
    return _loading.get()[number]


class Snapshots:
    """Pickles that stay in this process. Code, views and what cannot be pickled are kept, not copied."""

    def __init__(self) -> None:
        self.kept: dict[int, Any] = {}
        self.generators: list[Any] = []
        self.owner: object = None  # A field that leads back to its strategy leads to the copy's.
        self.seeking_generators = False

    def save(self, value: Any, owner: object) -> bytes:
        self.owner, saver = owner, _Saver(file := io.BytesIO(), _PROTOCOL)
        saver.snapshots = self
        saver.dump(value)
        return file.getvalue()

    def load(self, saved: bytes, owner: object) -> Any:
        self.kept[0] = owner
        _loading.set(self.kept)
        return pickle.loads(saved)

    def find_generators(self, owner: object) -> None:
        """The random generators that it holds are sources of chance from now on, and no part of its state."""
        self.seeking_generators = True
        self.save(vars(owner), owner)
        self.seeking_generators = False

    def seed_generators(self, key: int) -> None:
        for number, generator in enumerate(self.generators, key):
            if isinstance(generator, np.random.Generator):
                generator.bit_generator.state = type(generator.bit_generator)(number % 2**32).state
            else:
                generator.seed(number % 2**32)

    def generator_states(self) -> bytes:
        return pickle.dumps([random.getstate(), np.random.get_state(legacy=False), self.generators])


class _Saver(pickle.Pickler):
    snapshots: Snapshots

    def reducer_override(self, value: Any) -> Any:
        snapshots = self.snapshots
        if value is _kept:
            return NotImplemented
        if value is snapshots.owner:
            return _kept, (0,)
        if id(value) not in snapshots.kept and not isinstance(value, type | FunctionType | View | DrawTree):
            try:
                recipe = value.__reduce_ex__(_PROTOCOL)
            except Exception:  # A file, a lock or a module, for instance.
                recipe = ""
            if recipe and snapshots.seeking_generators and isinstance(value, _GENERATORS):
                snapshots.generators.append(value)
            elif not isinstance(recipe, str):
                return recipe
        snapshots.kept[id(value)] = value
        return _kept, (id(value),)


class Unwritten:
    """Stands in a strategy's class for a field that it writes, and notes a read before the write."""

    def __init__(self, name: str, initial: list[Any], carried: set[str]) -> None:
        self._name, self._initial, self._carried = name, initial, carried

    def __get__(self, strategy: object, kind: type) -> Any:
        if strategy is not None:
            self._carried.add(self._name)
        if not self._initial:
            raise AttributeError(f"{kind.__name__!r} object has no attribute {self._name!r}")
        return self._initial[0]


INSTEAD = "Measure it in a match instead."
_BLANK = -1  # The state of a strategy that has acted, and carries nothing.
_UNCHANGING = (int, float, str, bytes, type(None))


class AskedPlayer:
    """Each question goes to a copy. A state is a number for the fields that one turn leaves for the next.

    Copies share a field, such as a loaded model, until one of them is seen to have changed it in place.
    """

    def __init__(self, strategy: Strategy, start: Hand, warm_up: WarmUp) -> None:
        check_needs_no_model(strategy)
        self.strategy, self.start, self.warm_up, kind = strategy, start, warm_up, type(strategy)
        self.reserve = max(0, warm_up.bankroll - start.effective_stack)
        steps = overridden_methods(kind)
        self.trusted, self.deals = is_built_in(kind), "deal" in steps
        self._may_learn = not self.trusted or "observe" in steps
        self._snapshots, self._generator_states = Snapshots(), b""
        self._key = subkey(warm_up.seed, -1)
        self._kind: Any = type(
            f"_{kind.__name__}", (kind,), {"name": kind.name, "__module__": kind.__module__}
        )
        with self.seeded(self._key):
            prototype, self._warmed = self._new_player()
            self.hands_played, played = warm_up.hands * self._may_learn, []
            for number in range(self.hands_played):
                prototype.begin_hand(self._warmed)
                moves = self._moves_in(number, self._warmed, observing=True)
                played += [moves] * (number < WARM_UP_HANDS)
        prototype.begin_hand(self._warmed)
        self._freeze()
        self._has_learned = self._replayed(played) != played
        if played and not self._has_learned:  # Its first few hands may have taught it all that it knows.
            new = AskedPlayer(strategy, start, warm_up._replace(hands=0))
            self._has_learned = new._replayed(played) != played

    @cached_property
    def learns(self) -> bool:
        """Whether play changes what it does. After a short warm-up, another player is tried too."""
        if self._has_learned or self.warm_up.hands >= WARM_UP_HANDS:
            return self._has_learned
        longer = self.warm_up._replace(hands=WARM_UP_HANDS)
        return self._may_learn and AskedPlayer(self.strategy, self.start, longer).learns

    def _new_player(self) -> tuple[Prototype, Strategy]:
        with blaming(self.strategy):
            prototype = Prototype(self.strategy, heads_up_supplies(self.strategy, self.start.rules))
            prototype.prepare(self.start.rules)
            player = prototype.new_player()
        if not self.trusted:
            self._snapshots.find_generators(player)
        return prototype, player

    def _moves_in(self, number: int, player: Strategy, *, observing: bool = False) -> list[tuple[int, int]]:
        """A hand of the warm-up has the same cards and draws whenever it is played. Call it in `seeded`."""
        players = (RANDOM_PLAYER, player) if number % 2 else (player, RANDOM_PLAYER)
        key = subkey(self._key, number)
        if not self.trusted:
            reseed(key)
            self._snapshots.seed_generators(subkey(key, -1))
        hand = play_hand(self.start, players, key, self.reserve, observing=observing)
        return [(move.kind, move.bet) for move in islice(hand.moves, hand.move_count)]

    def _freeze(self) -> None:
        fields, save = vars(self._warmed), self._snapshots.save
        self._fields, self._known = dict(fields), set(fields)
        self.carried: set[str] = set()  # The fields that it has read before writing them.
        self.written: set[str] = set()
        self._copied: set[str] = set()  # Those that it changes in place.
        self._states: list[bytes] = [b""]
        self._numbers: dict[bytes, int] = {}
        changeable = {name for name, value in fields.items() if not isinstance(value, _UNCHANGING)}
        records = changeable & zeroed_fields(type(self.strategy)).keys()
        watched = {name: fields[name] for name in sorted(records if self.trusted else changeable)}
        if not self.trusted:
            self._snapshots.find_generators(self._warmed)
        self._saved = save(watched, self._warmed)
        self._shared = {name: save(value, self._warmed) for name, value in watched.items()}
        self.shared_bytes = len(self._saved)
        self._copy_from_now(records)

    def _copy_from_now(self, names: set[str]) -> None:
        if names:
            for fields in (self._copied, self.carried, self.written):
                fields |= names
            saved = self._snapshots.load(self._saved, self._warmed)
            self._states[FRESH] = self._snapshots.save({n: saved[n] for n in self._copied}, self._warmed)
            self._shared = {name: value for name, value in self._shared.items() if name not in names}

    def undo_changes(self) -> bool:
        """Whether a copy has changed a shared field. If so it is put back, but answers since may be wrong."""
        fields, save = vars(self._warmed), self._snapshots.save
        changed = {name for name, was in self._shared.items() if save(fields[name], self._warmed) != was}
        self._copy_from_now(changed)
        return bool(changed)

    def _replayed(self, known: list[Any]) -> list[Any]:
        """The moves in the first hands of the warm-up, each dealt to a copy of it as it now stands."""

        def again() -> list[Any]:
            with self.seeded(self._key):
                return [self._moves_in(number, self.copy()) for number in range(len(known))]

        if self.trusted:
            return again()
        while True:
            try:
                now = again()
                is_steady = now == known or now == again()
            except FAULTS:
                if not self.undo_changes():
                    raise
            else:
                if not self.undo_changes():
                    break
        if not is_steady:
            raise self.unsteady()
        return now

    @contextmanager
    def seeded(self, key: int) -> Iterator[None]:
        """Within this, `random`, `numpy.random` and the generators that it holds follow the key."""
        with nullcontext() if self.trusted else Generators(key):
            self._snapshots.seed_generators(subkey(key, -1))
            yield

    def has_drawn(self) -> bool:
        """Whether it has used one of those generators since this was last asked."""
        before, self._generator_states = self._generator_states, self._snapshots.generator_states()
        return before != self._generator_states

    def copy(self, state: int = FRESH) -> Any:
        player = object.__new__(self._kind)
        player.__dict__.update(self._fields)
        if saved := state != _BLANK and self._states[state]:
            player.__dict__.update(self._snapshots.load(saved, player))
        return player

    def fork(self, player: Strategy) -> Any:
        """A copy of a copy, in the middle of its hand."""
        vars(fork := object.__new__(self._kind)).update(vars(player))
        for name, value in vars(player).items():
            if not isinstance(value, _UNCHANGING) and value is not self._fields.get(name):
                with suppress(Exception):  # Such as a view, which they then share.
                    vars(fork)[name] = copy(value)
        return fork

    def decide(self, state: int, at_deal: Any, at_turn: Any, random: Callable[[], Any]) -> tuple[Action, int]:
        """What it asks for, and its state afterwards. In a fresh state it is first dealt its cards."""
        player = self.copy(state)
        fields = player.__dict__
        try:
            if state == FRESH and self.deals:
                at_deal.random = random
                player.deal(at_deal)
            at_turn.random = random
            answer = player.act(at_turn)
        except FAULTS as error:
            raise failure(self.strategy, error) from error
        if not self._known.issuperset(fields):
            self._watch(fields.keys() - self._known)
        for name, value in self._fields.items():
            if fields.get(name) is not value and name not in self.written:
                self._watch({name})
        action = answer if type(answer) is int else as_action(self.strategy, answer)
        return action, self._number(player) if self.carried else _BLANK

    def _watch(self, names: set[str]) -> None:
        """From now on these fields start each decision unset, so that a read of an old value shows."""
        for name in names:
            initial = [getattr(self._warmed, name)] if hasattr(self._warmed, name) else []
            setattr(self._kind, name, Unwritten(name, initial, self.carried))
        self._fields = {name: value for name, value in self._fields.items() if name not in names}
        self.written |= names
        self._known |= names

    def _number(self, player: Strategy) -> int:
        fields = player.__dict__
        saved = self._snapshots.save({n: fields[n] for n in sorted(self.carried) if n in fields}, player)
        if saved not in self._numbers:
            self._numbers[saved] = len(self._states)
            self._states.append(saved)
        return self._numbers[saved]

    def state_bytes(self, state: int) -> int:
        return 0 if state == _BLANK else len(self._states[state])

    def unsteady(self) -> InputError:
        return InputError(
            f"{self.strategy!r} gives one question two answers, so it keeps notes or a random generator "
            "outside `self`. Keep them on `self`, or measure it in a match."
        )
