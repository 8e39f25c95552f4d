"""What one policy gains from another."""

from collections.abc import Hashable

import numpy as np

from pokermodel.game.hand import NOBODY
from pokermodel.game.position import DEALER, Position
from pokermodel.solving.deals import Vector
from pokermodel.solving.policy import Policy, Range, blend


def gains_by_hand(own: Policy, rival: Policy, seat: int, work: float = float("inf")) -> Vector:
    """What a policy in this seat gains with each hand, times the chance of that hand."""

    def search() -> Vector:
        known: dict[Hashable, Vector] = {}

        def value(position: Position, ours: Range, theirs: Range) -> Vector:
            key = own.key(position), rival.key(position), ours, theirs
            if key not in known:
                known[key] = worked_out(position, ours, theirs)
            return known[key]

        def worked_out(position: Position, ours: Range, theirs: Range) -> Vector:
            actor, after = position.spot.actor, position.after
            own.spend(30, position.depth)
            if actor == NOBODY:
                return ours.weights * theirs.rival_gains(own.deals, position.spot, position.board, seat)
            if actor == DEALER:
                return np.sum([value(after(card), ours, theirs) for card in own.deals.board_cards], axis=0)
            mover, held = (own, ours) if actor == seat else (rival, theirs)
            branches = mover.branches(position, held)[::-1]  # Short lines first, as for a best reply.
            own.spend(3 * len(branches))
            if actor == seat:
                below = [value(after(action), rest, theirs) for action, _, rest in branches]
            else:
                below = [value(after(action), ours, rest) for action, _, rest in branches]
            return blend([scale for _, scale, _ in branches], below, held)

        return value(own.root, own.whole_range(), rival.whole_range())

    return own.run(search, work)
