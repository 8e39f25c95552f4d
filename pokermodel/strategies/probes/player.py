"""A strategy that can be put a decision out of turn, in any state of mind that it has been in."""

from collections.abc import Callable, Hashable
from copy import deepcopy
from functools import cached_property
from typing import Any

from pokermodel.base.errors import InputError
from pokermodel.game.actions import Action
from pokermodel.game.rules import Rules
from pokermodel.solving.policy import FRESH
from pokermodel.strategies.failures import FAULTS, as_action, failure
from pokermodel.strategies.fields import memory_record, overridden_methods, zeroed_fields
from pokermodel.strategies.probes.contents import PLAIN, contents, lasting_contents
from pokermodel.strategies.probes.reach import Reach
from pokermodel.strategies.probes.watching import Unwritten
from pokermodel.strategies.registry import check_needs_no_model
from pokermodel.strategies.strategy import Strategy, is_built_in, remake

INSTEAD = "Measure it in a match instead."
_BLANK = -1  # The state of mind of a strategy that has acted, and carries nothing.


def check_has_no_memory(strategy: Strategy) -> None:
    check_needs_no_model(strategy)
    if memory_record(type(strategy)):
        raise InputError(f"{strategy!r} remembers its opponents, so it has no fixed way to play. {INSTEAD}")


def _prepared(strategy: Strategy, rules: Rules) -> Strategy:
    made = remake(strategy, strategy._given)
    for name, zero in zeroed_fields(type(made)).items():
        vars(made).setdefault(name, zero())
    try:
        made.prepare(Rules.from_buffer_copy(rules))
    except InputError as error:
        raise InputError(f"{made!r}: {error}") from None
    except FAULTS as error:
        raise failure(made, error) from error
    return made


class Player:
    """A state of mind is a number for the values of the fields that one decision leaves for a later one."""

    def __init__(self, strategy: Strategy, rules: Rules) -> None:
        check_has_no_memory(strategy)
        self.prototype, kind = _prepared(strategy, rules), type(strategy)
        self.trusted, self.deals = is_built_in(kind), "deal" in overridden_methods(kind)
        self.carried: set[str] = set()  # The fields that it has read before writing them.
        self.minds: list[dict[str, Any]] = [{}]
        self._numbers: dict[Hashable, int] = {}
        self._kind: Any = type(
            f"_{kind.__name__}", (kind,), {"name": kind.name, "__module__": kind.__module__}
        )
        self._fields, self._known = dict(vars(self.prototype)), set(vars(self.prototype))
        self._arrays = [name for name, zero in zeroed_fields(kind).items() if zero not in (int, float, bool)]
        self.carried.update(self._arrays)
        self.written = set(self._arrays)
        if "observe" in overridden_methods(kind) and (
            self.trusted or not self.reach.is_deaf_to(Reach(self.prototype, "observe"))
        ):
            raise InputError(
                f"{strategy!r} has an `observe` that may change what `act` or `deal` reads, so it may "
                f"remember earlier hands. {INSTEAD}"
            )
        if not self.trusted:
            again = vars(_prepared(strategy, rules))
            for name, value in self._fields.items():
                if type(value) in PLAIN and contents(value, {}) != contents(again.get(name), {}):
                    raise self.unsteady(f"`{name}` differs each time that it is prepared")
            self._lasting, self._members = self._lasting_now(), set(vars(self._kind))

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.prototype, "deal", "act")

    def _lasting_now(self) -> dict[str, Hashable]:
        return self.reach.read_contents() if self.reach.keeps_log else lasting_contents(self.prototype)

    def decide(self, mind: int, at_deal: Any, at_turn: Any, random: Callable[[], Any]) -> tuple[Action, int]:
        """What it asks for, and its state of mind afterwards. A fresh mind is first dealt its cards."""
        player = object.__new__(self._kind)
        fields = player.__dict__
        fields.update(self._fields)
        if self.carried:
            fields.update(
                _copied(self.minds[mind] if mind else {name: fields[name] for name in self._arrays})
            )
        try:
            if mind == FRESH and self.deals:
                at_deal.random = random
                player.deal(at_deal)
            at_turn.random = random
            answer = player.act(at_turn)
        except FAULTS as error:
            raise failure(self.prototype, error) from error
        if not self._known.issuperset(fields):
            self._watch(fields.keys() - self._known)
        for name, value in self._fields.items():
            if fields.get(name) is not value and name not in self.written:
                self._watch({name})
        action = answer if type(answer) is int else as_action(self.prototype, answer)
        return action, self._number(fields) if self.carried else _BLANK

    def _watch(self, names: set[str]) -> None:
        """From now on these fields start each decision unset, so that a read of an old value shows."""
        for name in names:
            initial = [getattr(self.prototype, name)] if hasattr(self.prototype, name) else []
            setattr(self._kind, name, Unwritten(name, initial, self.carried))
        self._fields = {name: value for name, value in self._fields.items() if name not in names}
        self.written |= names
        self._known |= names

    def _number(self, fields: dict[str, Any]) -> int:
        kept = {name: fields[name] for name in sorted(self.carried) if name in fields}
        seen: dict[int, Any] = {}
        key = tuple([(name, contents(value, seen)) for name, value in kept.items()])
        if key not in self._numbers:
            self._numbers[key] = len(self.minds)
            self.minds.append(kept)
        return self._numbers[key]

    def check_unchanged(self) -> None:
        if not self.trusted:
            now = self._lasting_now()
            changed = [name for name in now if now[name] != self._lasting.get(name)]
            # `type(self).hands += 1` lands on the subclass that stands in for its class.
            added = vars(self._kind).keys() - self._members - self.written
            if changed := changed or sorted(added & self.reach.reads if self.reach.is_known else added):
                raise self.unsteady(f"`{changed[0]}` changes as it plays")

    def unsteady(self, sign: str) -> InputError:
        return InputError(
            f"{self.prototype!r} has a source of chance other than view.random(), or a memory of earlier "
            f"hands: {sign}. {INSTEAD}"
        )


def _copied(fields: dict[str, Any]) -> dict[str, Any]:
    copies: dict[int, Any] = {}
    return {
        name: value if type(value) in PLAIN else deepcopy(value, copies) for name, value in fields.items()
    }
