"""The joint states of a tree: the combinations of chance events that form its normal form's columns."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from pokermodel._compile import heed_stop
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.decisions.trees import Chance, Events, Node, Tree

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
