"""A cell's population and learning rule, with its swept counts, shares and parameters put in."""

from collections.abc import Mapping
from typing import Any

from pokermodel.base.errors import InputError
from pokermodel.base.settings import spell
from pokermodel.experiments.sweeps.axes import is_share, named_by, split_name
from pokermodel.experiments.sweeps.shares import with_shares
from pokermodel.learning.registry import parse_rule
from pokermodel.population.scenario.mix import population_text
from pokermodel.strategies.nicknames import label_in
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import remake

_SHARE = "a share"  # No strategy's text can be this.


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
