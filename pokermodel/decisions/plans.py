"""A tree's normal form: its joint states, its plans, and what each plan earns.

A plan picks one action at every decision node that it can reach. The branches of a chance node cover separate
states, so a plan's summary can be combined from those of its leaves, with no table of rewards.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain, islice, product, starmap
from operator import add, call
from typing import Any, NamedTuple

from pokermodel._compile import heed_stop
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.decisions.tables import ActSummary, Table
from pokermodel.decisions.trees import (
    Chance,
    Decision,
    Events,
    Node,
    Tree,
    TreePath,
    most_choices,
    walk,
    with_shared_priors,
)

_ZERO = Fraction(0)
_ADVICE = "Only laplace, minimax-regret and the tree's table need them."


class JointState(NamedTuple):
    """The event that happens in each set of events, and the probability of them all, or 0 without priors."""

    happens: dict[Events, str]
    chance: Fraction


def joint_states(tree: Tree) -> list[JointState]:
    """List the states by splitting on one set of events at a time, until every plan's reward is fixed."""
    states: list[JointState] = []
    waiting: list[tuple[JointState, Sequence[Node]]] = [(JointState({}, Fraction(1)), [tree])]
    work = 0
    while waiting:
        heed_stop()
        state, nodes = waiting.pop()
        if not (open_nodes := list(_open_nodes(nodes, state.happens))):
            states.append(state)
            continue
        _check_overlap(first := open_nodes[0], state)
        work += len(first.branches) * (len(open_nodes) + len(state.happens))
        limits.TREE_CELLS.check(work, advice=_ADVICE)
        for event in reversed(first.branches):
            chance = state.chance * first.prior[event] if first.prior else _ZERO
            waiting.append((JointState({**state.happens, first.events: event}, chance), open_nodes))
        limits.JOINT_STATES.check(len(states) + len(waiting), advice=_ADVICE)
    return states


def _open_nodes(nodes: Iterable[Node], happens: dict[Events, str]) -> Iterator[Chance]:
    """The first chance node on each path whose events are not yet settled."""
    for node in nodes:
        if isinstance(node, Decision):
            yield from _open_nodes(node.branches.values(), happens)
        elif isinstance(node, Chance):
            event = happens.get(node.events)
            yield from _open_nodes([node.branches[event]], happens) if event else [node]


def _check_overlap(node: Chance, state: JointState) -> None:
    for events in state.happens:
        if shared := events & node.events:
            raise InputError(
                f"Two chance nodes both name {quote(min(shared))}, but only one names "
                f"{quote(min(events ^ node.events))}. Give them all the same events, or none."
            )


class Plan(NamedTuple):
    name: str
    choices: tuple[TreePath, ...]  # The path to the end of each action that it takes.


class _Leaf(NamedTuple):
    path: TreePath
    reward: Fraction
    chance: Fraction  # The probability of this leaf, for a plan that takes the actions on its path.
    states: Sequence[int]


def check_plan_count(tree: Tree) -> None:
    advice = "Use the extensive form, which does not list them."
    limits.PLANS.check(tree.plan_count, advice=advice)
    limits.TREE_CELLS.check(tree.plan_count * most_choices(tree), advice=advice)


def plans(tree: Tree, named_like: Tree | None = None, most: int = limits.PLANS.most) -> list[Plan]:
    """The plans, with the first branch's action changing slowest, as far as the limits allow."""
    decisions = ((path, node) for path, node in walk(named_like or tree) if isinstance(node, Decision))
    spaced = any(" " in name for path, node in decisions for name in (*path, *node.branches))
    most = min(most, limits.TREE_CELLS.most // max(most_choices(tree), 1))
    found = islice(_plans(tree, (), ", " if spaced else " ", most), most)
    return [Plan(name or "no choice", choices) for name, choices in found]


def _plans(node: Node, path: TreePath, gap: str, most: int) -> Iterator[Plan]:
    if isinstance(node, Decision):
        for action, below in node.branches.items():
            here = (*path, action)
            for rest in _plans(below, here, gap, most):
                yield Plan(f"{action}/{rest.name}" if rest.name else action, (here, *rest.choices))
    elif isinstance(node, Chance):
        events = [event for event, below in node.branches.items() if most_choices(below)]
        parts: list[list[Plan]] = []
        for event in reversed(events):  # An earlier branch moves on only after the later ones run through.
            parts.insert(0, list(islice(_plans(node.branches[event], (*path, event), gap, most), most)))
            most = math.ceil(most / len(parts[0]))
        for picked in product(*parts):
            name = gap.join(f"{event}:{plan.name}" for event, plan in zip(events, picked, strict=True))
            name = picked[0].name if len(picked) == 1 else f"({name})" if path and picked else name
            yield Plan(name, tuple(chain.from_iterable(plan.choices for plan in picked)))
    else:
        yield Plan("", ())


def _leaves(tree: Tree, states: Sequence[JointState]) -> Iterator[_Leaf]:
    """Each leaf of the tree, with the states in which a plan that chooses its path reaches it."""
    waiting: list[tuple[Node, _Leaf]] = [(tree, _Leaf((), _ZERO, Fraction(1), range(len(states))))]
    while waiting:
        heed_stop()
        node, (path, _, chance, among) = waiting.pop()
        if isinstance(node, Chance):
            split = defaultdict(list)
            for index in among:
                split[states[index].happens[node.events]].append(index)
            for event, below in node.branches.items():
                further = chance * node.prior[event] if node.prior else _ZERO
                waiting.append((below, _Leaf((*path, event), _ZERO, further, split[event])))
        elif isinstance(node, Tree):
            waiting += [
                (below, _Leaf((*path, a), _ZERO, chance, among)) for a, below in node.branches.items()
            ]
        else:
            yield _Leaf(path, node, chance, among)


def leaf_summaries(tree: Tree, states: Sequence[JointState]) -> dict[TreePath, ActSummary]:
    """What each leaf contributes to a plan's summary. Without states, means and regrets are zero."""
    found = sorted(_leaves(tree, states), key=lambda leaf: leaf.reward, reverse=True)
    limits.TREE_CELLS.check(sum(len(leaf.states) for leaf in found))
    ceilings: dict[int, int] = {}  # For each state, the place in `found` of its best reward.
    summaries = {}
    for rank, (path, reward, chance, among) in enumerate(found):
        heed_stop()
        top = min((ceilings.setdefault(index, rank) for index in among), default=rank)
        mean = reward * len(among) / max(len(states), 1)
        summaries[path] = ActSummary(reward, reward, mean, found[top].reward - reward, reward * chance)
    return summaries


def summaries(
    node: Node, path: TreePath, parts: dict[TreePath, ActSummary], *, every: bool
) -> list[ActSummary]:
    """With `every`, each plan's summary, in order. Otherwise a shorter list with the same best scores."""
    return _by_plan(node, path, parts, _joined, list if every else _upper_bounds)


def _by_plan(
    node: Node, path: TreePath, parts: dict[TreePath, Any], join: Any, keep: Any = list
) -> list[Any]:
    """For each plan, the `parts` of its leaves, joined. `keep` may thin out the plans of any node."""
    if not isinstance(node, Tree):
        return [parts[path]]
    below = [_by_plan(child, (*path, name), parts, join, keep) for name, child in node.branches.items()]
    if isinstance(node, Decision):
        return keep(chain.from_iterable(below))
    below.sort(key=lambda found: len(found) > 1)  # Join the parts that every plan shares only once.
    return reduce(lambda left, right: keep(starmap(join, product(left, right))), below)


def _joined(one: ActSummary, other: ActSummary) -> ActSummary:
    return ActSummary(
        worst=min(one.worst, other.worst),
        best=max(one.best, other.best),
        mean=one.mean + other.mean,
        regret=max(one.regret, other.regret),
        expected=one.expected + other.expected,
    )


def _upper_bounds(found: Iterable[ActSummary]) -> list[ActSummary]:
    """Merge the summaries that share a worst reward, keeping the best value of each other field.

    No criterion combines two of those other fields, so every criterion's highest score is unchanged.
    """
    alike = defaultdict(list)
    for summary in found:
        alike[summary.worst].append(summary)
    bounds = max, max, max, min, max  # For each field of a summary.
    return [ActSummary(*map(call, bounds, zip(*group, strict=True))) for group in alike.values()]


def tabulate(tree: Tree) -> Table:
    """A tree's normal form: the reward of every plan in every joint state.

    It has a prior if the tree has one, and the chance nodes that can share events agree on their chances.
    """
    check_plan_count(tree)
    tree = with_shared_priors(tree)
    states = joint_states(tree)
    limits.TREE_CELLS.check(tree.plan_count * len(states))
    leaves = list(_leaves(tree, states))
    rows = []
    for reached in _by_plan(tree, (), {leaf.path: [leaf] for leaf in leaves}, add):
        rewards = {index: leaf.reward for leaf in reached for index in leaf.states}
        rows.append(tuple(rewards[index] for index in range(len(states))))
    agree = (leaf.chance == sum(states[index].chance for index in leaf.states) for leaf in leaves)
    prior = tuple(state.chance for state in states) if tree.has_prior and all(agree) else None
    names = tuple(", ".join(state.happens.values()) or "always" for state in states)
    return Table._unchecked(dict(zip(unique_names(plans(tree)), rows, strict=True)), names, prior)


def unique_names(found: Iterable[Plan]) -> list[str]:
    names = [plan.name for plan in found]
    if len(set(names)) < len(names):
        raise InputError("Two plans would have one name. Take / and : out of the names of the actions.")
    return names
