"""Where a behaviour loses to its best reply: with which hands, and in which endings."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from pokermodel.game.actions import CALL, Kind
from pokermodel.game.hand import NOBODY
from pokermodel.solving.best_reply import Node, Reply
from pokermodel.solving.deals import Vector

_TELLING = 0.1  # A range of fewer hands than this share is as good as shown.


class Ending(NamedTuple):
    """The hands that end in one way, as the behaviour sees them. The figures are for each hand dealt."""

    chance: float
    gain: float
    staked: float  # What it would gain by winning them all.


def losses(reply: Reply) -> tuple[Vector, dict[str, Ending]]:
    """What each of its hands gains against the reply, times that hand's chance; and the endings."""
    deals = reply.deals
    gains, endings = np.zeros(len(deals.cards)), defaultdict[str, Any](lambda: np.zeros(3))
    for seat, root in enumerate(reply.roots):
        coming = {root: np.full(len(deals.cards), 0.5)}  # The reply's hands, in one seat of the two.
        for node in reversed(_children_first(root, {})):
            if (hands := coming.pop(node, None)) is None or not hands.any():
                continue
            for step, (scale, child) in node.children.items():
                share = node.choice == step if node.spot.actor == seat else scale
                coming[child] = coming.get(child, 0) + hands * share
            if node.spot.actor == NOBODY:
                spot, weights = node.spot, node.held.weights
                met = hands @ node.held.against(deals, node.board)
                endings[_ending(node, seat)] += met, -hands @ node.values, met * spot.stake
                matrices = deals.pairs if spot.last_kind == Kind.FOLD else deals.lead
                gains += spot.gain(1 - seat) * weights * (matrices[node.board] @ hands)
    return gains, {name: Ending(*totals.tolist()) for name, totals in endings.items()}


def _children_first(node: Node, found: dict[Node, None]) -> dict[Node, None]:
    for _, child in node.children.values():
        if child not in found:
            _children_first(child, found)
    found[node] = None
    return found


def _ending(node: Node, reply_seat: int) -> str:
    spot, by_reply = node.spot, node.spot.last_actor == reply_seat
    if spot.last_kind == Kind.FOLD:
        return "steals" if by_reply else "folds"
    if spot.last_kind == Kind.CALL:
        return "is called" if by_reply else "calls"
    return "checks"


def telling_raises(reply: Reply) -> float:
    """The share of hands in which it opens with a raise so rare that the size nearly names its cards."""
    dealt, share = reply.deals.pairs[()].sum(axis=1), 0.0
    for seat, root in enumerate(reply.roots):
        for action, (scale, child) in root.children.items() if root.spot.actor == 1 - seat else ():
            if action > CALL and (held := float(dealt @ child.held.weights)) < _TELLING:
                share += scale * held
    return share


def advice(costs: dict[str, float], endings: dict[str, Ending], telling: float, unit: int, units: str) -> str:
    """The costliest ending and the costliest hands, in words. `unit` is the chips in one of the `units`."""
    name, (chance, gain, staked) = min(endings.items(), key=lambda item: item[1].gain)
    often, cost = f"in {chance:.0%} of hands", f"which by itself costs {-gain / unit:.2f} {units} a hand"
    wins = f"it then wins {(1 + gain / (staked or 1)) / 2:.0%} of the pot on average, {cost}"
    finding = {
        "folds": f"The reply makes it fold {often}, {cost}: defend with more hands.",
        "calls": f"It calls the last raise {often}, and {wins}: call with fewer weak hands.",
        "is called": f"Its last raise is called {often}, and {wins}: raise less with hands that only better "
        "ones will call.",
    }.get(name, f"The betting ends with a check {often}, and {wins}: bet more, for value and as a bluff.")
    if telling > _TELLING:
        return (
            f"{finding} The size of its opening raise gives its cards away in {telling:.0%} of hands: "
            "use one size for many hands."
        )
    worst = sorted(costs, key=lambda hand: -costs[hand])[: 5 if len(costs) > 13 else 1]
    return f"{finding} It falls furthest short of the equilibrium with {', '.join(worst)}."
