"""One swept name and its values: a setting, a strategy's or rule's parameter, or a strategy's count."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import parse_number, spell
from pokermodel.learning.registry import parse_rule
from pokermodel.population.scenario.blinds import schedule_text
from pokermodel.population.scenario.mix import parse_population, population_text
from pokermodel.population.scenario.networks import Graph
from pokermodel.population.scenario.scenario import SETTINGS, parse_setting
from pokermodel.strategies.component import Component
from pokermodel.strategies.nicknames import label_in, split_nickname
from pokermodel.strategies.registry import parse_strategy, strategy_classes
from pokermodel.strategies.strategy import result_label


class Axis(NamedTuple):
    """`name` is `rake`, `bluffer.probability`, `learning.rate` or `population.bluffer`. Values are plain."""

    name: str
    values: list[Any]

    def label(self, place: int) -> Any:
        """A value as a column of results holds it."""
        return f"graph {place + 1}" if isinstance(self.values[place], dict) else self.values[place]

    @property
    def labels(self) -> list[Any]:
        return [self.label(place) for place in range(len(self.values))]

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


def parse_axes(over: object, population: str, learning: str) -> list[Axis]:
    """From a `[sweep]` table. `population` and `learning` are the scenario's, for when they are not swept."""
    if not isinstance(over, Mapping):
        raise InputError(f"sweep must be a table of names and lists, not {quote(over)}.")
    given = list(_flatten(over))
    mixes = next((values for name, values in given if normalise(name) == "population"), [population])
    strategies = list(dict.fromkeys(label for mix in mixes for label in parse_population(mix)))
    rules = next((values for name, values in given if normalise(name) == "learning"), [learning])
    axes = [_parse_axis(name, values, strategies, rules) for name, values in given]
    _refuse_repeats([axis.name for axis in axes], "[sweep]")
    return axes


def _flatten(over: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """TOML reads `bluffer.probability` as a table within a table."""
    for key, values in over.items():
        name = prefix + str(key)
        if isinstance(values, Mapping) and not prefix:
            yield from _flatten(values, f"{name}.")
        elif normalise(name) in ("runs", "every", "format"):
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
    owner, _, own = name.rpartition(".")
    return owner, own


def _parse_axis(given: str, values: list[Any], strategies: list[str], rules: list[Any]) -> Axis:
    owner, own = split_name(given)
    if not owner:
        name = _setting_name(own, strategies)
        axis = Axis(name, [plain_setting(name, value) for value in values])
    elif owner == "population":
        name = f"population.{_population_label(own, strategies)}"
        axis = Axis(name, [parse_number(value, name, minimum=0) for value in values])
    else:
        label, component = _owner_of_parameter(owner, own, strategies, rules)
        setting = component._settings[choose(own, component._settings, f"{component.name} parameter")]
        parsed = map(setting.parse, values)
        plain = [value if type(value) in (bool, int, float) else spell(value) for value in parsed]
        axis = Axis(f"{label}.{setting.name}", plain)
    _refuse_repeats(axis.values, axis.name)
    return axis


def _owner_of_parameter(
    owner: str, own: str, strategies: list[str], rules: list[Any]
) -> tuple[str, Component]:
    """Its name in results, and the strategy or rule. Every swept rule must have the parameter."""
    if normalise(owner) == "learning" and "learning" not in map(label_in, strategies):
        for rule in map(parse_rule, rules):
            choose(own, rule._settings, f"{rule.name} parameter")
        return "learning", rule
    label = _population_label(owner, strategies)
    return label, parse_strategy(named_by(label, strategies)[0])


def parameter_names(strategies: Iterable[str]) -> list[str]:
    return [f"{label_in(text)}.{name}" for text in strategies for name in parse_strategy(text)._settings]


def _setting_name(given: str, strategies: list[str]) -> str:
    for name in parameter_names(strategies):
        if normalise(split_name(name)[1]) == normalise(given) not in map(normalise, SETTINGS):
            raise InputError(f"{quote(given)} belongs to a strategy. Sweep it as {name}.")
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


def _refuse_repeats(values: list[Any], place: str) -> None:
    seen = set()
    for value in values:
        if repr(value) in seen:
            raise InputError(f"{place} lists {quote(value)} twice. Keep one.")
        seen.add(repr(value))
