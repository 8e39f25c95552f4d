"""What strategies and learning rules have in common: a name, parameters, and a text that states both.

A name can pass from one class to another, as when a notebook's cell is run again. `KeptClasses` lets a
scenario hold on to the classes that it was made with.
"""

import inspect
import re
import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from pydantic.fields import FieldInfo

from pokermodel.base.errors import InputError, placed
from pokermodel.base.names import normalise
from pokermodel.base.settings import Setting, match_keys, spell

_in_force: ContextVar[Mapping[tuple[type, str], type]] = ContextVar("classes", default=MappingProxyType({}))
_tokens: WeakKeyDictionary[type, str] = WeakKeyDictionary()  # Of the classes that pickles refer to.


class Component:
    """A class that users can write, and then name in text. Each direct subclass heads a family."""

    name: ClassVar[str]
    _family: ClassVar[str]  # What messages call its family,
    _defined: ClassVar[dict[str, Any]]  # the family's classes by name,
    _package: ClassVar[str] = __package__  # and where the built-in ones live.
    _settings: ClassVar[dict[str, Setting]] = {}
    _compilable: ClassVar[bool] = False
    _yields_name: ClassVar[bool] = False  # Whether it takes another name, where its own is taken.
    _given: Mapping[str, Any] = MappingProxyType({})

    def __init__(self, **parameters: Any) -> None:
        with placed(self.name):
            given = match_keys(parameters, self._settings, "parameter")
            self._given = {
                name: rule.parse(given[name]) for name, rule in self._settings.items() if name in given
            }
            vars(self).update(self._given)
            self._check()

    def _check(self) -> None:
        """Refuse parameters that contradict each other."""

    def __init_subclass__(cls) -> None:
        annotations = inspect.get_annotations(cls, eval_str=True)
        cls._settings, cls._compilable = dict(cls._settings), False
        for name, value in list(vars(cls).items()):
            if isinstance(value, FieldInfo):
                cls._settings[name] = Setting.of(name, annotations.get(name, type(value.default)), value)
                setattr(cls, name, value.default)
            elif rule := cls._settings.get(name):  # A subclass's new default.
                cls._settings[name] = replace(rule, default=rule.parse(value))
                setattr(cls, name, cls._settings[name].default)
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", cls.__name__.lstrip("_"))
        cls.name = normalise(vars(cls).get("name", words))
        while cls._yields_name and cls.name in cls._defined:
            cls.name = f"my-{cls.name}"

    def __repr__(self) -> str:
        return definition(self)


def family_head(kind: type[Component]) -> type[Component]:
    """`Strategy` or `LearningRule`."""
    return next(base for base in kind.__mro__ if Component in base.__bases__)


def definition(component: Component) -> str:
    """Its name, with the parameters that were given."""
    given = ", ".join(f"{name}={spell(value)}" for name, value in component._given.items())
    return f"{type(component).name}({given})" if given else type(component).name


def split_list(text: str, separators: str) -> list[str]:
    """The parts that are not blank. A separator between brackets belongs to the strategy that they follow.

    >>> split_list("rational,best-reply(to=threshold(push=1, call=0));", ",;")
    ['rational', 'best-reply(to=threshold(push=1, call=0))']
    """
    cuts: list[int] = []
    opened: list[int] = []  # For each open bracket, the cuts before it. One that never closes hides none.
    for mark in re.finditer(f"[(){re.escape(separators)}]", text):
        if mark[0] == "(":
            opened.append(len(cuts))
        elif mark[0] != ")":
            cuts.append(mark.start())
        elif opened:
            del cuts[opened.pop() :]
    parts = (text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True))
    return [part for part in parts if part.strip()]


def check_redefinition(name: str, earlier: type, later: type) -> None:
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
    """The classes that some names meant at one time. A notebook may since have defined them again."""

    def __init__(self, kinds: Iterable[type[Component]] = ()) -> None:
        self._kinds = {(family_head(kind), kind.name): kind for kind in kinds}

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

    def __getstate__(self) -> tuple[dict[tuple[type[Component], str], str]]:
        """Pickle would find a class by its name, which another may have taken, so each gets a token."""
        return ({key: _tokens.setdefault(kind, secrets.token_hex(8)) for key, kind in self._kinds.items()},)

    def __setstate__(self, state: tuple[dict[tuple[type[Component], str], str]]) -> None:
        """Each class itself if this process has it, or else the one that has its name, if any yet does."""
        known = {token: kind for kind, token in list(_tokens.items())}
        self._kinds = {
            (family, name): kind
            for (family, name), token in state[0].items()
            if (kind := known.get(token) or family._defined.get(name))
        }
