"""One description of a value that users set: its default, range and help line.

Scenario fields and strategy parameters are both declared with `parameter`. Checks, flags, dashboard
controls and the reference tables are all made from the resulting `Setting`.
"""

import math
import numbers
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, EnumType
from types import NoneType, UnionType
from typing import Any, get_args

from pydantic import Field
from pydantic.fields import FieldInfo

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose, normalise

_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_LARGEST = 2**63 - 1
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([,.'’ \u00a0\u202f])\d{3}(\1\d{3})*")
POINT_OR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")


def parameter(
    default: Any,
    help: str = "",
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    choices: Iterable[str] = (),
) -> Any:
    """Declare a value that users can set: `nerve: float = parameter(0.5, "Its help.", minimum=0)`."""
    extra: Any = {"enum": list(choices)} if choices else None
    return Field(default, description=help, ge=minimum, le=maximum, json_schema_extra=extra)


@dataclass(frozen=True)
class Setting:
    """A declared value. `kind` is bool, int, float, str, an Enum, or a type with a parser of its own."""

    name: str
    kind: Any
    default: Any
    help: str
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()
    optional: bool = False

    @classmethod
    def of(cls, name: str, annotation: Any, field: FieldInfo) -> "Setting":
        """The setting that a pydantic field declares."""
        kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
        minimum, maximum = (
            next((getattr(rule, bound) for rule in field.metadata if hasattr(rule, bound)), None)
            for bound in ("ge", "le")
        )
        extra: Any = field.json_schema_extra or {}
        choices = map(spell, kinds[0]) if isinstance(kinds[0], EnumType) else extra.get("enum", ())
        help = field.description or ""
        return cls(name, kinds[0], field.default, help, minimum, maximum, tuple(choices), NoneType in kinds)

    def parse(self, value: object) -> Any:
        """Check a Python value or text from a user, and convert it to this setting's type."""
        if self.optional and (value is None or (isinstance(value, str) and normalise(value) == "none")):
            return None
        if self.choices:
            name = choose(spell(value), self.choices, self.name)
            return list(self.kind)[self.choices.index(name)] if isinstance(self.kind, EnumType) else name
        if self.kind is bool:
            if (truth := _TRUTHS.get(normalise(str(value)))) is None:
                raise InputError(f"{self.name} must be true or false, not {quote(value)}.")
            return truth
        if self.kind in (int, float):
            return parse_number(
                value, self.name, whole=self.kind is int, minimum=self.minimum, maximum=self.maximum
            )
        return value


def spell(value: object) -> str:
    """A setting's value as users write it."""
    if isinstance(value, Enum):
        return normalise(value.name)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def parse_number(
    value: object,
    name: str,
    *,
    whole: bool = True,
    minimum: float | None = None,
    maximum: float | None = None,
) -> Any:
    """A number within its range, or an error that quotes the value."""
    number = _as_number(_ungrouped(value, name) if whole else _divided(value))
    if number is None or (whole and number != math.floor(number)):
        comma = isinstance(value, str) and re.search(r"\d,\d", value)
        advice = " Write it without a comma." if comma else ""
        raise InputError(f"{name} must be a {'whole ' if whole else ''}number, not {quote(value)}.{advice}")
    shown = quote(int(number) if whole else float(number)).removesuffix(".0")
    if number < (least := -_LARGEST if minimum is None else minimum):
        raise InputError(f"{name} must be at least {least:,}, not {shown}.")
    if number > (most := _LARGEST if maximum is None else maximum):
        raise InputError(f"{name} must be at most {most:,}, not {shown}.")
    return int(number) if whole else float(number)


def _ungrouped(value: object, name: str) -> object:
    """A whole number's text without its thousands separators. Anything else is returned unchanged."""
    if not isinstance(value, str) or not (grouped := _THOUSANDS.fullmatch(text := value.strip())):
        return value
    digits = text.replace(grouped[1], "")
    if POINT_OR_THOUSANDS.fullmatch(text):
        raise InputError(
            f"{name} must be a whole number, and {quote(value)} could be {float(text):g} or {digits}. "
            "Write it without a point."
        )
    return digits


def _divided(value: object) -> object:
    """The value of text such as `5%` or `1/3`. Anything else is returned unchanged."""
    if isinstance(value, str) and re.search("[%/]", value):
        top, _, bottom = re.sub(r"%\s*$", "/100", value).partition("/")
        with suppress(ArithmeticError):
            return Decimal(top.strip()) / Decimal(bottom.strip())
    return value


def _as_number(value: Any) -> Any:
    """The value as a number, without rounding, or None if it is not a number within a float's range."""
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real | Decimal):
        return None
    with suppress(ValueError, ArithmeticError):
        if math.isfinite(float(value)):
            if isinstance(value, numbers.Integral):
                return int(value)  # A large NumPy integer would be floored through a float.
            return Decimal(value.strip()) if isinstance(value, str) else value
    return None


def match_keys(given: Mapping[Any, Any] | list[Any], known: Iterable[str], kind: str) -> dict[str, Any]:
    """A mapping or list of pairs, with its keys properly spelt. An unknown or repeated key is an error."""
    names = list(known)
    matched: dict[str, Any] = {}
    for key, value in given.items() if isinstance(given, Mapping) else given:
        name = key if key in names else choose(key, names, kind)
        if name in matched:
            raise InputError(f"The {kind} {name!r} is given twice. Keep one.")
        matched[name] = value
    return matched
