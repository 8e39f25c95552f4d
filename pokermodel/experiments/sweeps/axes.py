"""Swept names and their values, and what each changes: a setting, a parameter, a count or a share."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import parse_number, spell
from pokermodel.learning.registry import parse_rule
from pokermodel.population.scenario.lists import parse_population, population_text, schedule_text
from pokermodel.population.scenario.networks import Graph
from pokermodel.population.scenario.scenario import SETTINGS, parse_setting
from pokermodel.strategies.component import Component
from pokermodel.strategies.registry import label_in, parse_strategy, split_nickname, strategy_classes
from pokermodel.strategies.strategy import remake, result_label

Columns = list[tuple[str, list[Any]]]
_SLACK = Fraction(1, 10**6)  # Thirds, as typed or as floats, do not add up to exactly 1.
_SHARE = "a share"  # No strategy's text can be this.


class Axis(NamedTuple):
    """`name` is `rake`, `bluffer.probability`, `population.bluffer` or the like. Values are plain."""

    name: str
    values: list[Any]

    def label(self, value: Any) -> Any:
        """A value as a column of results holds it."""
        if self.name == "game":
            name = value.partition("(")[0]
            return name if sum(text.partition("(")[0] == name for text in self.values) == 1 else value
        return f"graph {self.values.index(value) + 1}" if isinstance(value, dict) else value

    @property
    def labels(self) -> list[Any]:
        return list(map(self.label, self.values))

    @property
    def numeric(self) -> bool:
        return all(type(value) in (int, float) for value in self.values)


def plain_setting(name: str, given: object) -> Any:
    """Check a setting's value, and convert it to the plain form that sweep.json stores."""
    value = parse_setting(name, given)
    if name == "population":
        return population_text(value)
    if name == "blind_schedule":
        return schedule_text(value) or "none"
    if isinstance(value, Graph):
        return {"nodes": value.nodes, "edges": [list(edge) for edge in value.edges]}
    return "none" if value is None else value


class SweptNames:
    """Reads swept names and their values, which depend on the strategies and rules in the sweep."""

    def __init__(self, given: Columns, population: str, learning: str) -> None:
        """`population` and `learning` are the scenario's, for when they are not among those `given`."""
        swept = {normalise(name): values for name, values in given}
        mixes = _usable(swept.get("population", []), parse_population) or [population]
        self._strategies = list(dict.fromkeys(label for mix in mixes for label in parse_population(mix)))
        self._rules = _usable(swept.get("learning", []), parse_rule) or [learning]

    def reader(self, given: str) -> tuple[str, Callable[[Any], Any]]:
        """The name's proper spelling, and a function that checks a value and makes it plain."""
        (owner, own), strategies = split_name(given), self._strategies
        if not owner:
            name = _setting_name(own, strategies, self._rules)
            return name, partial(plain_setting, name)
        if owner == "population":
            name = f"population.{_population_label(own, strategies)}"
            return name, partial(parse_number, name=name, minimum=0)
        if is_share(owner, strategies):
            name = f"share.{_population_label(own, strategies)}"
            return name, partial(parse_number, name=name, whole=False, minimum=0, maximum=1)
        if normalise(owner) == "learning" and "learning" not in map(label_in, strategies):
            label, components = "learning", list[Component](map(parse_rule, self._rules))
        else:
            label = _population_label(owner, strategies)
            components = [parse_strategy(named_by(label, strategies)[0])]
        for component in components:  # Every swept rule must have the parameter.
            setting = component._settings[choose(own, component._settings, f"{component.name} parameter")]
        return f"{label}.{setting.name}", lambda value: _plain(setting.parse(value))

    def axis(self, given: str, values: list[Any]) -> Axis:
        name, parse = self.reader(given)
        return Axis(name, list(map(parse, values)))


def distinct(values: Iterable[Any]) -> list[Any]:
    """Values may be lists or tables, which a set cannot hold."""
    return list({repr(value): value for value in values}.values())


def _usable(values: list[Any], parse: Callable[[Any], object]) -> list[Any]:
    """The distinct values that can be read. The others are refused later, with their place."""
    usable = []
    for value in distinct(values):
        with suppress(InputError):
            parse(value)
            usable.append(value)
    return usable


def _plain(value: object) -> Any:
    return value if type(value) in (bool, int, float) else spell(value)


def flatten(over: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """TOML reads `bluffer.probability` as a table within a table."""
    for key, values in over.items():
        name = prefix + str(key)
        if isinstance(values, Mapping) and not prefix:
            yield from flatten(values, f"{name}.")
        elif normalise(name) in ("runs", "every", "format", "points"):
            raise InputError(f"{name} cannot be swept. Set it above the [sweep] line.")
        elif isinstance(values, str | Mapping | set | frozenset) or not isinstance(values, Iterable):
            raise InputError(
                f"The swept name {quote(name)} needs a list of values, not {quote(values)}. "
                "A fixed setting goes above the [sweep] line."
            )
        else:
            listed = list(islice(values, limits.SWEEP_CELLS.most + 1))
            limits.SWEEP_CELLS.check(len(listed), name)
            if not listed:
                raise InputError(f"The swept name {quote(name)} has no values. List some, or remove it.")
            yield name, listed


def split_name(name: str) -> tuple[str, str]:
    """The parts before and after a name's dot. A setting has only the second."""
    first, _, rest = name.partition(".")
    if normalise(first) == "population" and rest:
        return "population", rest
    if normalise(first) == "share" and rest:
        return first, rest
    owner, _, own = name.rpartition(".")
    return owner, own


def is_share(owner: str, strategies: Collection[str]) -> bool:
    """Whether `share.x` means a strategy's share, and not a parameter of a strategy that is called share."""
    return normalise(owner) == "share" and not named_by(owner, strategies)


def _setting_name(given: str, strategies: list[str], rules: list[Any]) -> str:
    names = (f"{label_in(text)}.{name}" for text in strategies for name in parse_strategy(text)._settings)
    owners = dict.fromkeys(names, "a strategy")
    for rule in map(parse_rule, rules):
        owners |= {f"learning.{name}": "the learning rule" for name in rule._settings}
    for name, owner in owners.items():
        if normalise(split_name(name)[1]) == normalise(given) not in map(normalise, SETTINGS):
            raise InputError(f"{quote(given)} belongs to {owner}. Sweep it as {name}.")
    return choose(given, SETTINGS, "swept name")


def named_by(wanted: str, strategies: Collection[str]) -> list[str]:
    """The strategy with this label, or else those of this definition, or else those of this name."""
    definitions = {text: split_nickname(text)[0] for text in strategies}
    return (
        [text for text in strategies if label_in(text) == wanted]
        or [text for text in strategies if definitions[text] == wanted]
        or [text for text in strategies if definitions[text].partition("(")[0] == wanted]
    )


def _population_label(given: str, strategies: list[str]) -> str:
    nicknames = [nickname for _, nickname in map(split_nickname, strategies) if nickname]
    if given in nicknames:
        return given
    is_name = "(" not in given and label_in(given) == given
    if is_name and (name := choose(given, [*strategy_classes(), *nicknames], "strategy")) in nicknames:
        return name
    wanted = result_label(parse_strategy(given))
    if not named_by(wanted, strategies):
        raise InputError(f"{wanted} is swept, but is not in the population. Add it there.")
    return wanted


def with_shares(counts: Mapping[str, int], shares: Mapping[str, float]) -> dict[str, int]:
    """The others divide the rest as they stood, or evenly if none had agents. Largest remainders round up.

    >>> with_shares({"a": 60, "b": 20, "c": 20}, {"c": 0.6})
    {'a': 30, 'b': 10, 'c': 60}
    """
    wanted = {label: Fraction(str(share)) for label, share in shares.items()}
    others = {label: count for label, count in counts.items() if label not in shares}
    rest = 1 - sum(wanted.values())
    if rest < -_SLACK or (rest > _SLACK and not others):
        advice = "They cannot pass 1." if rest < 0 else "Leave one strategy's share out, to take the rest."
        raise InputError(f"the shares add up to {float(1 - rest):g}. {advice}")
    weights = others if any(others.values()) else dict.fromkeys(others, 1)
    wanted |= {label: Fraction(max(rest, 0) * n, sum(weights.values())) for label, n in weights.items()}
    total = sum(counts.values())
    exact = {label: share * total / sum(wanted.values()) for label, share in wanted.items()}
    by_remainder = sorted(exact, key=lambda label: -(exact[label] % 1))
    rounded_up = by_remainder[: total - sum(map(int, exact.values()))]
    return {label: int(exact[label]) + (label in rounded_up) for label in counts}


def vary_population(counts: dict[str, int], values: Mapping[str, Any]) -> tuple[str, list[str]]:
    """The population with its swept counts, shares and parameters, and the labels for its results."""
    parts = _by_label(values, list(counts))
    if shares := {own: value for (owner, own), value in parts.items() if owner == _SHARE}:
        if any(owner == "population" for owner, _ in parts):
            raise InputError("a share keeps the total fixed, and a count changes it. Sweep only one kind.")
        counts = with_shares(counts, shares)
    played, labels = [], []
    for label, count in counts.items():
        strategy = parse_strategy(label)
        swept = {own: value for (owner, own), value in parts.items() if owner == label}
        fixed = {name: value for name, value in strategy._given.items() if name not in swept}
        varied = repr(remake(strategy, fixed | swept))
        played.append(population_text({varied: parts.get(("population", label), count)}))
        rest = ", ".join(f"{name}={spell(value)}" for name, value in fixed.items())
        labels.append(strategy._nickname or (f"{strategy.name}({rest})" if rest else strategy.name))
    return ",".join(played), labels if len(set(labels)) == len(labels) else list(map(label_in, counts))


def vary_rule(learning: str, values: Mapping[str, Any]) -> str:
    """The learning rule with its swept parameters."""
    swept = {split_name(name)[1]: value for name, value in values.items() if name.startswith("learning.")}
    if not swept:
        return learning
    rule = parse_rule(learning)
    return repr(type(rule)(**{**rule._given, **swept}))


def _by_label(values: Mapping[str, Any], strategies: list[str]) -> dict[tuple[str, str], Any]:
    """Swept values by (label, parameter), or (kind, label) for a count or share. A mix may lack one."""
    found: dict[tuple[str, str], Any] = {}
    for name, value in values.items():
        owner, own = split_name(name)
        kind = _SHARE if is_share(owner, strategies) else "population" if owner == "population" else ""
        labels = named_by(own if kind else owner, strategies)
        if labels[1:]:
            first, second = map(label_in, labels[:2])
            raise InputError(f"{name} could mean {first} or {second}. Name one in full, in quotes.")
        for label in labels:
            key = (kind, label) if kind else (label, own)
            if key in found:
                raise InputError(f"{name} is swept twice, under two names. Keep one.")
            found[key] = value
    return found
