"""Inside an entry's process: running its file afresh, and finding the strategy in it."""

import gc
from pathlib import Path

from pokermodel.base.errors import InputError
from pokermodel.game.rules import Rules
from pokermodel.strategies import fields
from pokermodel.strategies.players import Prototype
from pokermodel.strategies.plugins import Plugin
from pokermodel.strategies.registry import (
    NothingDefined,
    check_needs_no_model,
    check_plays,
    load_plugin,
    parse_strategy,
)
from pokermodel.strategies.strategy import DEFINED, Strategy, is_built_in


def load_entry(path: Path, game: str, rules: Rules) -> Prototype:
    """Its strategy, prepared."""
    Strategy._yields_name = True  # An entry is known by its file, so its class may have any name.
    load_plugin(path)
    strategy = parse_strategy(_class_in(path))
    check_needs_no_model(strategy)
    check_plays(strategy, game, 2)
    record = fields.memory_record(type(strategy))
    prototype = Prototype(strategy, {"memory": (record * 2)()} if record else {})
    prototype.prepare(rules)
    return prototype


def forget_entry(path: Path) -> None:
    """Leave no variable of an earlier match, so that their order does not matter. Libraries stay imported."""
    for name in [name for name, kind in DEFINED.items() if not is_built_in(kind)]:
        del DEFINED[name]
    Plugin.at(str(path)).reset()
    # These caches would keep every match's classes alive, and with them all that the entry has stored.
    for function in vars(fields).values():
        getattr(function, "cache_clear", int)()
    gc.collect()


def _class_in(path: Path) -> type[Strategy]:
    users = [kind for kind in DEFINED.values() if not is_built_in(kind)]
    own = [kind for kind in users if kind.__module__ == Plugin.at(str(path)).main] or users
    if not own:
        raise NothingDefined(
            f"{path.name} defines no strategy. It needs a subclass of Strategy with an `act`."
        )
    if not all(issubclass(own[-1], kind) for kind in own):
        finals = [kind.__name__ for kind in own if sum(issubclass(other, kind) for other in own) == 1]
        raise InputError(
            f"It is unclear whether {' or '.join(finals)} is to play. "
            "Keep one, and start the other classes' names with an underscore."
        )
    return own[-1]
