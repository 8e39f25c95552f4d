"""Checked changes to one agent of a run, made by a user between rounds."""

from collections.abc import Mapping

from pokermodel._compile import compiled
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.rng import subkey
from pokermodel.base.settings import match_keys, parse_number
from pokermodel.population.run import Run
from pokermodel.population.state import Stream
from pokermodel.population.weights import weigh_again

_weigh_again = compiled(weigh_again)


def set_stack(run: Run, agent: int, given: object) -> None:
    """The difference enters or leaves the ledger. An agent left too poor goes broke before the next deal."""
    stack = parse_number(given, "stack", minimum=0)
    change, ledger = stack - int(run.rows["stack"][agent]), run.now.ledger
    limits.CHIPS.check(ledger.entered + change)
    ledger.entered += max(change, 0)
    ledger.left += max(-change, 0)
    run.rows["stack"][agent] = stack
    run.now.may_be_broke = True


def set_weights(run: Run, agent: int, given: object, *, keep_others: bool) -> None:
    """Set the weights that are named. The agent is then counted under its heaviest strategy."""
    if not isinstance(given, Mapping):
        raise InputError(f"Weights must be a dict, such as {{{run.labels[0]!r}: 1}}, not {quote(given)}.")
    weights = run.weights[agent].tolist() if keep_others else [0.0] * len(run.labels)
    for label, weight in match_keys(given, run.labels, "strategy").items():
        weights[run.labels.index(label)] = parse_number(
            weight, f"The weight of {label}", whole=False, minimum=None if run.learners.chooses else 0
        )
    if not (keep_others or run.learners.chooses or any(weights)):
        raise InputError("The weights are all 0. Give at least one strategy a weight.")
    run.weights[agent] = weights
    key = subkey(subkey(subkey(run.state.key, run.now.round), Stream.EDITS), agent)
    run.call(_weigh_again, agent, key)


def set_parameters(run: Run, agent: int, given: object) -> None:
    """Set the agent's own values of some evolving parameters of its strategy."""
    if not isinstance(given, Mapping):
        raise InputError(f"parameters must be a dict of names and values, not {quote(given)}.")
    columns, values = run.traits.columns_of(int(run.rows["strategy"][agent])), run.traits.values[agent].copy()
    for name, value in match_keys(given, columns, "evolving parameter").items():
        parameter = run.traits.parameters[columns[name]]
        low, high = parameter.bounds
        whole = parameter.setting.kind is int
        values[columns[name]] = parse_number(value, name, whole=whole, minimum=low, maximum=high)
    run.traits.values[agent] = values


def retire(run: Run, agent: int) -> None:
    """Take a living agent out, with its chips."""
    run.now.ledger.left += int(run.rows["stack"][agent])
    run.rows["alive"][agent], run.rows["stack"][agent] = False, 0
    run.now.alive -= 1
    run.living[: run.now.alive] = run.rows["alive"].nonzero()[0]
