"""Reading the settings that are lists, from text or from Python values.

population       rational=50, bluffer(probability=0.3) as sly=50
arrivals         300: bluffer=5, 600: rational=10
evolve           threshold.push, threshold.call
blind_schedule   100: 2/4, 200: 5/10/1
prizes           50/30/20
"""

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, placed, quote
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import Setting, match_keys, parse_number
from pokermodel.strategies.component import split_list
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import Strategy, result_label

NOTHING = "none"  # An empty list.
_EVOLVE = "threshold.push, threshold.call"
_LARGEST = 2.0**53  # Values are kept as floats, which hold every whole number up to this.
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}\s*([,;\n]|$))")


def parse_population(given: object) -> dict[str, int]:
    """Each strategy's text and count. A strategy with no agents can still be learned."""
    if isinstance(given, str):
        items = split_items(_THOUSANDS_COMMA.sub("_", given))
        pairs: list[tuple[object, object]] = [split_count(item, "the population") for item in items]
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


def split_count(item: str, place: str, number: str = "count") -> tuple[str, str]:
    """The two sides of `rational=50`. An equals sign between brackets belongs to a parameter."""
    strategy, _, count = map(str.strip, item.rpartition("="))
    if not strategy or ")" in count:
        raise InputError(f"{quote(item.strip())} in {place} has no {number}. Write it like rational=50.")
    return strategy, count


def population_text(counts: Mapping[str, int]) -> str:
    return ",".join(f"{label}={count}" for label, count in counts.items())


class Arrival(NamedTuple):
    round: int  # They switch once this round has been played.
    label: str
    agents: int


def read_arrivals(given: object) -> list[Arrival]:
    """From text like `300: bluffer=5, 600: rational=10`, in the order of their rounds."""
    text = given if isinstance(given, str) else quote(given)
    items = [item for item in split_items(text) if item.strip().lower() not in ("", NOTHING)]
    limits.ARRIVALS.check(len(items))
    return sorted(map(_parse_arrival, items), key=lambda arrival: arrival.round)


def arrivals_text(arrivals: Iterable[Arrival]) -> str:
    return ", ".join(f"{round}: {label}={agents}" for round, label, agents in arrivals) or NOTHING


def arrivals_by_round(text: str, labels: Sequence[str], agents: int) -> dict[int, list[tuple[int, int]]]:
    """At each round: each strategy's place in the population, and how many take it up."""
    due: dict[int, list[tuple[int, int]]] = {}
    for round, label, count in read_arrivals(text):
        alike = [name for name in labels if normalise(name) == normalise(label)]
        if label not in labels and len(alike) != 1:
            raise InputError(
                f"arrivals names {quote(label)}, which is not in the population. "
                "List it there with a count of 0, or change the arrivals."
            )
        due.setdefault(round, []).append((labels.index(label if label in labels else alike[0]), count))
        if (total := sum(count for _, count in due[round])) > agents:
            raise InputError(f"arrivals switches {total:,} agents at round {round:,}, of only {agents:,}.")
    return due


def _parse_arrival(item: str) -> Arrival:
    if not (parts := re.fullmatch(r"([^:]*):\s*+(.+)=([^=)]*)", item.strip())):
        advice = "Write round: strategy=count, as in '300: bluffer=5'."
        raise InputError(f"Cannot read {quote(item.strip())} in arrivals. {advice}")
    return Arrival(
        parse_number(parts[1].strip(), "The round in arrivals", minimum=1, maximum=limits.ROUNDS.most),
        parts[2].strip(),
        parse_number(parts[3].strip(), "The count in arrivals", minimum=1, maximum=limits.AGENTS.most),
    )


class EvolvingParameter(NamedTuple):
    """One parameter of one entry in the population."""

    strategy: int
    setting: Setting
    start: float

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.setting.minimum, self.setting.maximum
        return -_LARGEST if low is None else low, _LARGEST if high is None else high

    @property
    def range(self) -> float:
        """What `evolve_step` is a share of. With an open end, it is the starting value, or at least 1."""
        low, high = self.setting.minimum, self.setting.maximum
        width = math.inf if low is None or high is None else high - low
        return width if math.isfinite(width) else max(abs(self.start), 1.0)


def parse_evolve(given: object) -> str:
    """The names as one text. Whether they suit the population is checked by `evolving_parameters`."""
    if isinstance(given, list | tuple) and all(isinstance(item, str) for item in given):
        given = ",".join(given)
    if not isinstance(given, str | None):
        raise InputError(f"evolve must be text like '{_EVOLVE}', not {quote(given)}.")
    names = [item.strip() for item in split_items(given or "")]
    limits.EVOLVING.check(len(names))
    return NOTHING if list(map(normalise, names)) in ([], [NOTHING]) else ", ".join(names)


def evolving_parameters(evolve: str, strategies: Sequence[Strategy]) -> list[EvolvingParameter]:
    """In the order of the population. A strategy's name stands for all its entries, and a label for one."""
    found: dict[tuple[int, str], EvolvingParameter] = {}
    names = [{strategy.name, result_label(strategy)} for strategy in strategies]
    for item in split_items(evolve):
        owner, _, name = item.strip().rpartition(".")
        if not owner or ")" in name or re.search(r"\.[^\W\d]\w*[\s;]", owner):
            raise InputError(f"Cannot read {quote(item.strip())} in evolve. Write it like {_EVOLVE}.")
        owner = choose(owner, sorted(set().union(*names)), "strategy to evolve")
        for place, strategy in (pair for pair in enumerate(strategies) if owner in names[pair[0]]):
            setting = strategy._settings[choose(name, strategy._settings, f"{strategy.name} parameter")]
            if setting.kind not in (int, float) or (start := getattr(strategy, setting.name)) is None:
                raise InputError(f"{strategy.name}.{setting.name} is not a number, so it cannot evolve.")
            found[place, setting.name] = EvolvingParameter(place, setting, start)
    limits.EVOLVING.check(len(found))
    return sorted(found.values(), key=lambda parameter: parameter.strategy)


def parse_prizes(given: object) -> str:
    """Percentages by place, as text. They may be given as a list, and as shares of 1."""
    if given is None or (isinstance(given, str) and normalise(given) in ("", NOTHING)):
        return NOTHING
    items: list[Any]
    if isinstance(given, str):
        items = re.split(r"\s*[/,;]\s*|(?<!\s)\s+", given.replace("%", " ").strip())
    else:
        items = list(given) if isinstance(given, list | tuple) else [given]
    limits.SEATS.check(len(items), "prizes", "Give at most one prize a seat.")
    prizes = [parse_number(item, "Each of the prizes", whole=False, minimum=0) for item in items]
    if math.isclose(sum(prizes), 1):
        prizes = [100 * prize for prize in prizes]
    text = "/".join(f"{prize:z.10g}" for prize in prizes)
    if not math.isclose(sum(prizes), 100):
        raise InputError(f"prizes must add up to 100, like 50/30/20, and {text} makes {sum(prizes):.10g}.")
    if prizes != sorted(prizes, reverse=True):
        raise InputError(f"prizes run from first place down, so they cannot rise as {text} does.")
    return text


class BlindLevel(NamedTuple):
    """The blinds from a round on. With no ante given, the ante stays as it was."""

    round: int
    small_blind: int
    big_blind: int
    ante: int | None = None


def check_blinds(small_blind: int, big_blind: int) -> None:
    if small_blind > big_blind:
        raise InputError(
            f"small_blind ({small_blind:,}) is above big_blind ({big_blind:,}). Change one of them."
        )


def parse_schedule(given: object) -> tuple[BlindLevel, ...]:
    """From text like `100: 2/4, 200: 5/10/1`, a dict by round, or a list of levels."""
    if isinstance(given, str):
        given = [item for item in re.split(r"[,;\n]", given) if item.strip().lower() not in ("", "none")]
    elif isinstance(given, Mapping):
        given = [_with_round(*pair) for pair in given.items()]
    elif not isinstance(given, list | tuple):
        given = [] if given is None else [given]
    limits.BLIND_LEVELS.check(len(given))
    levels = sorted(map(_parse_level, given), key=lambda level: level.round)
    for level, following in itertools.pairwise(levels):
        if level.round == following.round:
            raise InputError(f"blind_schedule gives round {level.round} twice. Keep one.")
    return tuple(levels)


def schedule_text(levels: Sequence[BlindLevel]) -> str:
    return ", ".join(
        f"{start}: " + "/".join(str(n) for n in chips if n is not None) for start, *chips in levels
    )


def _with_round(start: object, blinds: Any) -> object:
    if isinstance(blinds, Mapping):
        return {"round": start, **blinds}
    return (start, *blinds) if isinstance(blinds, list | tuple) else f"{start}:{blinds}"


def _parse_level(given: Any) -> BlindLevel:
    values = re.split(r"[:=/]", given) if isinstance(given, str) else given
    if isinstance(values, Mapping):
        named = match_keys(values, BlindLevel._fields, "blind_schedule key")
        values = [named.get(name) for name in BlindLevel._fields]
    if not isinstance(values, list | tuple) or len(values) not in (3, 4):
        raise InputError(
            f"Cannot read {quote(given)} in blind_schedule. Write text like '100: 2/4, 200: 5/10'."
        )
    start, small, big, ante = (*values, None)[:4]
    with placed(f"blind_schedule, at round {str(start).strip()[:20]}"):
        level = BlindLevel(
            parse_number(start, "round", minimum=1, maximum=limits.ROUNDS.most),
            parse_number(small, "small_blind", minimum=0, maximum=limits.STACK.most),
            parse_number(big, "big_blind", minimum=1, maximum=limits.STACK.most),
            None if ante is None else parse_number(ante, "ante", minimum=0, maximum=limits.STACK.most),
        )
        check_blinds(level.small_blind, level.big_blind)
    return level
