"""Noticing a strategy that keeps state outside its instances, where duplicate tables cannot part it."""

import hashlib
import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType, ModuleType

from pokermodel.base.errors import warn
from pokermodel.experiments.processes.reach import is_library, variables_of
from pokermodel.strategies.strategy import Strategy


@contextmanager
def warning_of_shared_state(strategies: Iterable[Strategy]) -> Iterator[None]:
    """Warn if play changes a class attribute, or a variable outside the class that its methods use."""
    kinds = dict.fromkeys(type(each) for each in strategies)
    before = {kind: _digests(kind) for kind in kinds if not kind._compilable}
    yield
    for kind, digests in before.items():
        if changed := [name for name, digest in _digests(kind).items() if digests.get(name) != digest]:
            warn(
                f"{kind.name} changed `{changed[0]}`, which all seat orders of a duplicate deal share. If it "
                "plays by that, it has seen the cards before and the result is false. Keep what it learns "
                "in a list or dict that `prepare` makes, or turn duplicate deals off."
            )


def _digests(kind: type[Strategy]) -> dict[str, bytes]:
    digests, seen = {}, set[int]()
    for base in kind.__mro__:
        if base is not object and not base.__module__.startswith("pokermodel."):
            for name, value in _reached(base.__name__, base, base.__module__, seen):
                with suppress(Exception):  # What cannot be pickled, such as an open file, goes unwatched.
                    digests[name] = hashlib.sha256(pickle.dumps(value)).digest()
    return digests


def _reached(name: str, value: object, module: str, seen: set[int]) -> Iterator[tuple[str, object]]:
    """The data that a value is, or that it uses if it is code of this module or another of the user's."""
    value = value.fget if isinstance(value, property) else getattr(value, "__func__", value)
    if not isinstance(value, type | FunctionType | ModuleType):
        yield name, value
        return
    home = value.__name__ if isinstance(value, ModuleType) else str(value.__module__)
    is_users = home == module or not (home.partition(".")[0] == "pokermodel" or is_library(home))
    if is_users and id(value) not in seen:
        seen.add(id(value))
        for inner, used in _used_by(value).items():
            yield from _reached(inner, used, module, seen)


def _used_by(code: type | FunctionType | ModuleType) -> dict[str, object]:
    if isinstance(code, FunctionType):
        return variables_of(code)
    return {f"{code.__name__}.{name}": value for name, value in vars(code).items() if name[:2] != "__"}
