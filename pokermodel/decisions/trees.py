"""Decision trees, and their normal form: the joint states, the plans, and what each plan earns.

A plan picks one action at every decision node that it can reach. The branches of a chance node cover separate
states, so a plan's summary can be combined from those of its leaves, with no table of rewards.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain, islice, product, starmap
from operator import add, call
from typing import Any, NamedTuple, TypeAlias

from pokermodel._compile import heed_stop
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import match_keys
from pokermodel.decisions.tables import (
    ActSummary,
    Prior,
    Table,
    checked_names,
    checked_prior,
    common_denominator,
    split_prior,
)
from pokermodel.files.exact import Number, exact

TreePath: TypeAlias = tuple[str, ...]  # The names of the branches that lead from the root to a node.
Events: TypeAlias = frozenset[str]
Node: TypeAlias = "Tree | Fraction"
_ZERO = Fraction(0)
_ADVICE = "Only laplace, minimax-regret and the tree's table need them."


class Tree:
    """The base class of `Decision` and `Chance`. A tree is built from its leaves up, and never modified."""

    branches: dict[str, Node]
    plan_count: int
    has_prior: bool

    def __init__(self, branches: Mapping[str, "Tree | Number"], kind: str) -> None:
        if not isinstance(branches, Mapping):
            raise InputError(f"Give the {kind}s as a dict of name: reward or node, not {quote(branches)}.")
        self.branches = {
            name: below if isinstance(below, Tree) else exact(below, f"The reward of {quote(name)}")
            for name, below in zip(checked_names(list(branches), kind), branches.values(), strict=True)
        }
        subtrees = [below for below in self.branches.values() if isinstance(below, Tree)]
        self.has_prior = all(below.has_prior for below in subtrees)
        self._depth: int = 1 + max((below._depth for below in subtrees), default=0)
        self._size: int = 1 + len(self.branches) + sum(below._size - 1 for below in subtrees)
        limits.TREE_DEPTH.check(self._depth)
        limits.TREE_NODES.check(self._size)
        self._events_below: set[Events] = set().union(*(below._events_below for below in subtrees))
        self._denominator: int = common_denominator(
            below._denominator if isinstance(below, Tree) else below.denominator
            for below in self.branches.values()
        )

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(other) is type(self) else NotImplemented

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {', '.join(self.branches)}>"

    def with_prior(self, prior: Prior) -> "Tree":
        """The same tree, with new chances for the events that `prior` names.

        A list of chances will do where the tree has only one set of events.
        """
        nodes = [node for _, node in walk(self) if isinstance(node, Chance)]
        given = split_prior(prior)
        if isinstance(given, list):
            if len({node.events for node in nodes}) != 1:
                raise InputError("Name the events of this tree's prior, like wet=0.3,dry=0.7.")
            given = dict(zip(events := [*nodes[0].branches], checked_prior(given, events), strict=True))
        named = match_keys(given, sorted({event for node in nodes for event in node.events}), "event")
        return with_priors(
            self, lambda node: {e: named[e] for e in node.branches if e in named} or node.prior
        )


class Decision(Tree):
    """A choice among actions, each of which leads to a reward or to another node.

    >>> Decision({"stay": 1, "go": Chance({"rain": -3, "sun": 2}, prior=[0.25, 0.75])}).plan_count
    2
    """

    def __init__(self, actions: Mapping[str, Tree | Number]) -> None:
        super().__init__(actions, "action")
        self.plan_count = sum(map(count_plans, self.branches.values()))


class Chance(Tree):
    """Events of which one happens. Chance nodes that name the same events share them."""

    prior: dict[str, Fraction] | None

    def __init__(self, events: Mapping[str, Tree | Number], *, prior: Prior | None = None) -> None:
        super().__init__(events, "event")
        self.plan_count = math.prod(map(count_plans, self.branches.values()))
        self.events: Events = frozenset(self.branches)
        if self.events in self._events_below:
            raise InputError(
                f"The events {quote(', '.join(self.branches))} come twice on one path, where they could only "
                "turn out as before. Give the later ones other names."
            )
        self._events_below.add(self.events)
        self.prior = None
        self.has_prior &= prior is not None
        if prior is not None:
            chances = checked_prior(prior, tuple(self.branches))
            self.prior = dict(zip(self.branches, chances, strict=True))
            own = common_denominator(chance.denominator for chance in chances)
            self._denominator = common_denominator([self._denominator * own])


def count_plans(node: Node) -> int:
    return node.plan_count if isinstance(node, Tree) else 1


def _most_choices(node: Node) -> int:
    """The most actions that one plan holds."""
    below = map(_most_choices, node.branches.values()) if isinstance(node, Tree) else ()
    return 1 + max(below) if isinstance(node, Decision) else sum(below)


def walk(node: Node, path: TreePath = ()) -> Iterator[tuple[TreePath, Node]]:
    """Every node and reward with its path, depth first and parents before children."""
    yield path, node
    for name, below in node.branches.items() if isinstance(node, Tree) else ():
        yield from walk(below, (*path, name))


def with_shared_priors(tree: Tree) -> Tree:
    """Give each chance node that lacks a prior the one that nodes with the same events agree on."""
    if tree.has_prior:
        return tree
    stated = defaultdict(set)
    for _, node in walk(tree):
        if isinstance(node, Chance) and node.prior:
            stated[node.events].add(frozenset(node.prior.items()))
    agreed = {events: dict(priors.pop()) for events, priors in stated.items() if len(priors) == 1}
    return with_priors(tree, lambda node: node.prior or agreed.get(node.events)) if agreed else tree


def with_priors(tree: Tree, prior_of: Callable[[Chance], Mapping[str, Number] | None]) -> Tree:
    """The same tree, with the prior that `prior_of` gives for each chance node."""
    branches = {
        name: with_priors(below, prior_of) if isinstance(below, Tree) else below
        for name, below in tree.branches.items()
    }
    return Chance(branches, prior=prior_of(tree)) if isinstance(tree, Chance) else Decision(branches)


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


def every_plan(tree: Tree) -> dict[str, tuple[TreePath, ...]]:
    """The choices of each plan of the normal form, by its name."""
    advice = "Use the extensive form, which does not list them."
    limits.PLANS.check(tree.plan_count, advice=advice)
    limits.TREE_CELLS.check(tree.plan_count * _most_choices(tree), advice=advice)
    if len(named := dict(plans(tree))) < tree.plan_count:
        raise InputError("Two plans would have one name. Take / and : out of the names of the actions.")
    return named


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
        events = [event for event, below in node.branches.items() if _most_choices(below)]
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
    waiting: list[tuple[TreePath, Node, Fraction, Sequence[int]]]
    waiting = [((), tree, Fraction(1), range(len(states)))]
    while waiting:
        heed_stop()
        path, node, chance, among = waiting.pop()
        if isinstance(node, Chance):
            split = defaultdict(list)
            for index in among:
                split[states[index].happens[node.events]].append(index)
            for event, below in node.branches.items():
                further = chance * node.prior[event] if node.prior else _ZERO
                waiting.append(((*path, event), below, further, split[event]))
        elif isinstance(node, Tree):
            waiting += [((*path, action), below, chance, among) for action, below in node.branches.items()]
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
    bounds: Any = max, max, max, min, max  # For each field of a summary.
    return [ActSummary(*map(call, bounds, zip(*group, strict=True))) for group in alike.values()]


def tabulate(tree: Tree) -> Table:
    """A tree's normal form: the reward of every plan in every joint state.

    It has a prior if the tree has one, and the chance nodes that can share events agree on their chances.
    """
    acts, tree = every_plan(tree), with_shared_priors(tree)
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
    return Table._unchecked(dict(zip(acts, rows, strict=True)), names, prior)
