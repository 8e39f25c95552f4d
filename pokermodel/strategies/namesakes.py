"""Users' classes that share a name: which may replace which, and how a scenario holds on to its own."""

import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

from pokermodel.base.errors import InputError
from pokermodel.strategies.component import Component, family_head

_in_force: ContextVar[Mapping[tuple[type, str], type]] = ContextVar("classes", default=MappingProxyType({}))
_tokens: WeakKeyDictionary[type, str] = WeakKeyDictionary()  # Of the classes that pickles refer to.


def check_namesake(name: str, earlier: type, later: type) -> None:
    """Refuse two files' classes of one name. An edited file or a notebook's cell may replace a class."""
    first, second = _file_of(earlier), _file_of(later)
    is_still_there = hasattr(sys.modules.get(earlier.__module__), earlier.__name__)
    if first and second and first != second and is_still_there and "<locals>" not in later.__qualname__:
        raise InputError(f"Both {first} and {second} define {name}. Rename one of the two classes.")


def _file_of(kind: type) -> Path | None:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return Path(file).resolve() if file else None


def kept_classes(base: type) -> dict[str, Any]:
    """The subclasses of `base`, by name, that now stand in for whatever else has taken their names."""
    return {name: kind for (family, name), kind in _in_force.get().items() if family is base}


class _Reference(NamedTuple):
    """What a pickle holds in place of a class, which it could only find again by name."""

    family: type[Component]
    name: str
    token: str

    @classmethod
    def to(cls, kind: type[Component]) -> Self:
        token = _tokens.setdefault(kind, secrets.token_hex(8))
        return cls(family_head(kind), kind.name, token)

    def find(self) -> type | None:
        """The class itself if this process has it, or else the one that has its name, if any yet does."""
        for kind, token in list(_tokens.items()):
            if token == self.token:
                return kind
        return self.family._defined.get(self.name)


class KeptClasses:
    """The classes that some names meant at one time."""

    def __init__(self, kinds: Iterable[Any] = ()) -> None:
        self._kinds: dict[tuple[type, str], Any] = {}
        self._unfound: list[_Reference] = []  # A pickle may be opened before its classes are defined.
        for kind in kinds:
            self._keep(kind)

    def _keep(self, kind: Any) -> None:
        # It is filed under its base classes, so that a strategy and a learning rule can share a name.
        self._kinds |= {(family, kind.name): kind for family in kind.__mro__[:-1]}

    def _find(self) -> None:
        for reference in self._unfound:
            if kind := reference.find():
                self._keep(kind)
                self._unfound = [other for other in self._unfound if other != reference]

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Within this block, the names mean these classes."""
        self._find()
        token = _in_force.set({**_in_force.get(), **self._kinds})
        try:
            yield
        finally:
            _in_force.reset(token)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, KeptClasses) and all(
            other._kinds.get(key, kind) is kind for key, kind in self._kinds.items()
        )

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __getstate__(self) -> tuple[list[_Reference]]:
        return ([*map(_Reference.to, dict.fromkeys(self._kinds.values())), *self._unfound],)

    def __setstate__(self, state: tuple[list[_Reference]]) -> None:
        self._kinds, self._unfound = {}, state[0]
        self._find()
