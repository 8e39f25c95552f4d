"""Reading `arrivals`: agents who take up a strategy in the middle of a run."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise
from pokermodel.base.settings import parse_number
from pokermodel.population.scenario.mix import split_items

NOBODY_ARRIVES = "none"


class Arrival(NamedTuple):
    round: int  # They switch once this round has been played.
    label: str
    agents: int


def read_arrivals(given: object) -> list[Arrival]:
    """From text like `300: bluffer=5, 600: rational=10`, in the order of their rounds."""
    if not isinstance(given, str | None):
        raise _unreadable(given)
    items = [item for item in split_items(given or "") if item.strip().lower() not in ("", NOBODY_ARRIVES)]
    limits.ARRIVALS.check(len(items))
    return sorted(map(_read_one, items), key=lambda arrival: arrival.round)


def arrivals_text(arrivals: Iterable[Arrival]) -> str:
    return ", ".join(f"{round}: {label}={agents}" for round, label, agents in arrivals) or NOBODY_ARRIVES


def parse_arrivals(given: object) -> str:
    return arrivals_text(read_arrivals(given))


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


def _read_one(item: str) -> Arrival:
    round, _, rest = item.partition(":")
    label, _, count = rest.rpartition("=")
    if not label.strip() or ")" in count:
        raise _unreadable(item.strip())
    return Arrival(
        parse_number(round.strip(), "The round in arrivals", minimum=1, maximum=limits.ROUNDS.most),
        label.strip(),
        parse_number(count.strip(), "The count in arrivals", minimum=1, maximum=limits.AGENTS.most),
    )


def _unreadable(given: object) -> InputError:
    return InputError(
        f"Cannot read {quote(given)} in arrivals. Write round: strategy=count, as in '300: bluffer=5'."
    )
