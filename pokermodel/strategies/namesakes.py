"""Users' classes that share a name: which may replace which, and how a scenario holds on to its own."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from pokermodel.base.errors import InputError

_in_force: ContextVar[Mapping[tuple[type, str], type]] = ContextVar("classes", default=MappingProxyType({}))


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


class KeptClasses:
    """The classes that some names meant at one time. A pickled copy goes by the names alone."""

    def __init__(self, kinds: Iterable[Any] = ()) -> None:
        # Each is filed under its base classes, so that a strategy and a learning rule can share a name.
        self._kinds = {(family, kind.name): kind for kind in kinds for family in kind.__mro__[:-1]}

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Within this block, the names mean these classes."""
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

    def __reduce__(self) -> tuple[Any, ...]:
        return KeptClasses, ()
