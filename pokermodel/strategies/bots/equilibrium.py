"""The strategy that no opponent can beat in the long run, in the games that are small enough to solve."""

from functools import lru_cache

from pokermodel._compile import Array, Span, array
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.game.actions import Action
from pokermodel.game.position import Position
from pokermodel.game.rules import SOLVABLE, Game, Rules
from pokermodel.solving.behaviour import Known
from pokermodel.solving.cfr import solved
from pokermodel.solving.deals import class_deals
from pokermodel.solving.grids import MOST_STEPS, action_of, grid_chances, grid_for, weigh_steps
from pokermodel.solving.kuhn import kuhn_equilibrium
from pokermodel.solving.policy import Policy, link_at, steps_at, tabulate
from pokermodel.strategies.policy_player import Mix, _PolicyPlayer, by_pot_odds, holding_of
from pokermodel.strategies.strategy import compilable, scratch
from pokermodel.strategies.view import View


@lru_cache(maxsize=16)
def _one_card_equilibrium(game: Game, deck: int, stack: int) -> Policy:
    if game.kuhn:
        return kuhn_equilibrium(game, deck)
    if game.built_in:
        return Policy.stored(game.name)
    solver = solved(Position.start(game.rules(), stack))
    return tabulate(solver.positions[:1], solver.at)


class _EquilibriumPlayer(_PolicyPlayer):
    games = SOLVABLE
    _source = "the equilibrium"
    words: Span[int]  # In hold'em it has these fields of a `Grid` too.
    stacks: int = 0
    rows: int = 0
    blinds: float = 0.0
    weights: Array[float] = scratch(array(MOST_STEPS))

    def prepare(self, rules: Rules) -> None:
        if rules.holdem:
            vars(self).update(grid_for(rules)._asdict())
        else:
            self.follow(_one_card_equilibrium(rules.game, rules.deck, rules.most_lost(rules.usual_stack)))

    def equilibrium_action(self, view: View) -> Action:
        if not view.rules.holdem:
            return self.policy_action(view)
        place, total = weigh_steps(self, view._hand, holding_of(view, CLASS_COUNT), self.weights)  # type: ignore[arg-type]
        left = total * view.random()
        for step in range(MOST_STEPS):
            if left < self.weights[step]:
                return action_of(link_at(self.links, place, step)[0], view._hand, view._hand.bet)
            left -= self.weights[step]
        return by_pot_odds(view)  # Only a player who has left the equilibrium's own lines comes here.

    def mix(self, view: View) -> Mix:
        if not view.rules.holdem:
            return super().mix(view)
        place, total = weigh_steps(self, view._hand, holding_of(view, CLASS_COUNT), self.weights)  # type: ignore[arg-type]
        steps = zip(steps_at(self.links, place) if total else (), self.weights, strict=False)
        return [(action_of(step, view._hand, view._hand.bet), weight / total) for (step, _), weight in steps]


@compilable
class Equilibrium(_EquilibriumPlayer):
    """Plays a Nash equilibrium of a small heads-up game, for the shorter of the two stacks."""

    def act(self, view: View) -> Action:
        return self.equilibrium_action(view)

    def _behaviour(self, root: Position, *, often: bool = True) -> Known | None:
        """In hold'em it reads the moves, so asking it about every raise would take minutes."""
        rules = root.hand.rules
        often &= len(root.spot.raises) > 1
        return Known(root, class_deals(), grid_chances(rules, often=often)) if rules.holdem else None
