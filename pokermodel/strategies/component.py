"""What strategies and learning rules have in common: a name, parameters, and a text that states both."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, ClassVar

from pydantic.fields import FieldInfo

from pokermodel.base.errors import InputError
from pokermodel.base.names import normalise
from pokermodel.base.settings import Setting, match_keys, spell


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
        try:
            given = match_keys(parameters, self._settings, "parameter")
            self._given = {
                name: rule.parse(given[name]) for name, rule in self._settings.items() if name in given
            }
            vars(self).update(self._given)
            self._check()
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None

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
