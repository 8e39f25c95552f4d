"""A tree's normal form: its joint states, its plans, and what each plan earns.

A plan picks one action at every decision node that it can reach. The branches of a chance node cover separate
states, so a plan's summary can be combined from those of its leaves, with no table of rewards.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain, islice, product
from typing import NamedTuple

from pokermodel._compile import heed_stop
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.decisions.criteria import ActSummary
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import (
    Chance,
    Decision,
    Events,
    Node,
    Tree,
    TreePath,
    walk,
    with_shared_priors,
)

_ZERO = Fraction(0)
_ADVICE = "Only laplace, minimax-regret and the tree's table need them."


class JointState(NamedTuple):
    """The event that happens in each set of events, and the probability of them all.

    `chance` is None if a prior is missing, or if chance nodes with the same events have different priors.
    """

    happens: dict[Events, str]
    chance: Fraction | None

    @property
    def name(self) -> str:
        return ", ".join(self.happens.values()) or "always"


def joint_states(tree: Tree) -> list[JointState]:
    """List the states by splitting on one set of events at a time, until every plan's reward is fixed."""
    states: list[JointState] = []
    waiting = [(JointState({}, Fraction(1)), list(_first_chance_nodes([tree])))]
    work = 0
    while waiting:
        heed_stop()
        state, open_nodes = waiting.pop()
        if not open_nodes:
            states.append(state)
            continue
        _check_overlap(open_nodes[0], state)
        for event in reversed(open_nodes[0].branches):
            waiting.append(_given(event, state, open_nodes))
            work += len(open_nodes) + len(state.happens)
            limits.TREE_CELLS.check(work, advice=_ADVICE)
        limits.JOINT_STATES.check(len(states) + len(waiting), advice=_ADVICE)
    return states


def _given(event: str, state: JointState, open_nodes: list[Chance]) -> tuple[JointState, list[Chance]]:
    """Extend a state by one event of the first unresolved chance node.

    Also return the nodes left to resolve.
    """
    first = open_nodes[0]
    happens = {**state.happens, first.events: event}
    chance = state.chance * first.prior[event] if state.chance is not None and first.prior else None
    still_open, waiting = [], open_nodes[::-1]
    while waiting:
        node = waiting.pop()
        if node.events not in happens:
            still_open.append(node)
            continue
        if node.prior != first.prior and node.events == first.events:
            chance = None
        waiting.extend(reversed(list(_first_chance_nodes([node.branches[happens[node.events]]]))))
    return JointState(happens, chance), still_open


def _first_chance_nodes(nodes: Iterable[Node]) -> Iterator[Chance]:
    for node in nodes:
        if isinstance(node, Chance):
            yield node
        elif isinstance(node, Tree):
            yield from _first_chance_nodes(node.branches.values())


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
    limits.TREE_CELLS.check(tree.plan_count * _most_choices(tree), advice=advice)


def _most_choices(node: Node) -> int:
    """The most actions that one plan holds."""
    if not isinstance(node, Tree):
        return 0
    below = map(_most_choices, node.branches.values())
    return 1 + max(below) if isinstance(node, Decision) else sum(below)


def plans(tree: Tree, named_like: Tree | None = None, most: int = limits.PLANS.most) -> list[Plan]:
    """The plans, with the first branch's action changing slowest, as far as the limits allow."""
    decisions = ((path, node) for path, node in walk(named_like or tree) if isinstance(node, Decision))
    spaced = any(" " in name for path, node in decisions for name in (*path, *node.branches))
    most = min(most, limits.TREE_CELLS.most // max(_most_choices(tree), 1))
    found = islice(_plans(tree, (), ", " if spaced else " ", most), most)
    return [Plan(name or "no choice", choices) for name, choices in found]


def _plans(node: Node, path: TreePath, gap: str, most: int) -> Iterator[Plan]:
    if isinstance(node, Decision):
        for action, below in node.branches.items():
            here = (*path, action)
            for rest in _plans(below, here, gap, most):
                yield Plan(f"{action}/{rest.name}" if rest.name else action, (here, *rest.choices))
    elif isinstance(node, Chance):
        events = [event for event, below in node.branches.items() if _has_choice(below)]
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


def _has_choice(node: Node) -> bool:
    return any(isinstance(below, Decision) for _, below in walk(node))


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
    if not isinstance(node, Tree):
        return [parts[path]]
    reduced = list if every else _upper_bounds
    below = [summaries(child, (*path, name), parts, every=every) for name, child in node.branches.items()]
    if isinstance(node, Decision):
        return reduced(chain.from_iterable(below))
    below.sort(key=lambda found: len(found) > 1)  # Join the parts that every plan shares only once.
    return reduce(lambda left, right: reduced(_joined(*pair) for pair in product(left, right)), below)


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
    kept: dict[Fraction, ActSummary] = {}
    for new in found:
        old = kept.setdefault(new.worst, new)
        kept[new.worst] = ActSummary(
            worst=new.worst,
            best=max(old.best, new.best),
            mean=max(old.mean, new.mean),
            regret=min(old.regret, new.regret),
            expected=max(old.expected, new.expected),
        )
    return list(kept.values())


def tabulate(tree: Tree) -> Table:
    """A tree's normal form: the reward of every plan in every joint state.

    It has a prior if the tree has one, and the chance nodes that can share events agree on their chances.
    """
    check_plan_count(tree)
    tree = with_shared_priors(tree)
    states = joint_states(tree)
    limits.TREE_CELLS.check(tree.plan_count * len(states))
    parts = {leaf.path: dict.fromkeys(leaf.states, leaf.reward) for leaf in _leaves(tree, states)}
    rows = (tuple(map(row.__getitem__, range(len(states)))) for row in _rows(tree, (), parts))
    chances = tuple(state.chance for state in states if state.chance is not None)
    prior = chances if tree.has_prior and len(chances) == len(states) else None
    acts = dict(zip(unique_names(plans(tree)), rows, strict=True))
    return Table._unchecked(acts, tuple(state.name for state in states), prior)


def _rows(
    node: Node, path: TreePath, parts: dict[TreePath, dict[int, Fraction]]
) -> Iterator[dict[int, Fraction]]:
    if not isinstance(node, Tree):
        yield parts[path]
        return
    below = [_rows(child, (*path, name), parts) for name, child in node.branches.items()]
    if isinstance(node, Decision):
        yield from chain.from_iterable(below)
    else:
        yield from (dict(chain.from_iterable(map(dict.items, picked))) for picked in product(*below))


def unique_names(found: Iterable[Plan]) -> list[str]:
    names = [plan.name for plan in found]
    if len(set(names)) < len(names):
        raise InputError("Two plans would have one name. Take / and : out of the names of the actions.")
    return names
