"""Decision trees: decision nodes, chance nodes, and rewards at the leaves."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import TypeAlias

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import match_keys
from pokermodel.decisions.tables import Prior, checked_names, checked_prior, common_denominator, split_prior
from pokermodel.files.exact import Number, exact

TreePath: TypeAlias = tuple[str, ...]  # The names of the branches that lead from the root to a node.
Events: TypeAlias = frozenset[str]
Node: TypeAlias = "Tree | Fraction"


class Tree:
    """The base class of `Decision` and `Chance`. A tree is built from its leaves up, and never modified."""

    branches: dict[str, Node]
    plan_count: int
    _most_choices: int  # The most actions that one plan holds.
    has_prior: bool

    def __init__(self, branches: Mapping[str, "Tree | Number"], kind: str) -> None:
        if not isinstance(branches, Mapping):
            raise InputError(f"Give the {kind}s as a dict of name: reward or node, not {quote(branches)}.")
        self.branches = {
            name: below if isinstance(below, Tree) else exact(below, f"The reward of {quote(name)}")
            for name, below in zip(checked_names(branches, kind), branches.values(), strict=True)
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
        self._most_choices = 1 + max(map(most_choices, self.branches.values()))


class Chance(Tree):
    """Events of which one happens. Chance nodes that name the same events share them."""

    prior: dict[str, Fraction] | None

    def __init__(self, events: Mapping[str, Tree | Number], *, prior: Prior | None = None) -> None:
        super().__init__(events, "event")
        self.plan_count = math.prod(map(count_plans, self.branches.values()))
        self._most_choices = sum(map(most_choices, self.branches.values()))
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


def most_choices(node: Node) -> int:
    return node._most_choices if isinstance(node, Tree) else 0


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
