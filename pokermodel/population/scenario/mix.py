"""Reading a population: a dict, or text such as `rational=50,bluffer(probability=0.3) as sly=50`."""

import re
from collections.abc import Mapping

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import parse_number
from pokermodel.strategies.lists import split_list
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import result_label

_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}\s*([,;\n]|$))")


def parse_population(given: object) -> dict[str, int]:
    """Each strategy's text and count. A strategy with no agents can still be learned."""
    if isinstance(given, str):
        items = split_items(_THOUSANDS_COMMA.sub("_", given))
        pairs: list[tuple[object, object]] = [_split(item) for item in items]
    elif isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        raise InputError(
            f"population must be a dict or text like 'rational=50,bluffer=50', not {quote(given)}."
        )
    limits.STRATEGIES.check(len(pairs))
    counts: dict[str, int] = {}
    labels: set[str] = set()
    for named, count in pairs:
        strategy = parse_strategy(named)
        text, label = repr(strategy), result_label(strategy)
        if text in counts:
            raise InputError(f"{label} is in the population twice. List it once, with its whole count.")
        if label in labels:
            raise InputError(f"Two strategies of the population are called {label}. Change a nickname.")
        labels.add(label)
        counts[text] = parse_number(count, f"The count of {label}", minimum=0)
    if (total := sum(counts.values())) < 2:
        raise InputError(f"The population needs at least 2 agents, not {total}.")
    limits.AGENTS.check(total)
    return counts


def split_items(text: str) -> list[str]:
    """The parts of a list of strategies. A comma between brackets belongs to a strategy's parameters."""
    return split_list(text, ",;\n")


def _split(item: str) -> tuple[str, str]:
    strategy, equals, count = item.rpartition("=")
    if not equals or ")" in count:
        raise InputError(f"{quote(item.strip())} in the population has no count. Write it like rational=50.")
    return strategy, count.strip()


def population_text(counts: Mapping[str, int]) -> str:
    return ",".join(f"{label}={count}" for label, count in counts.items())
