"""The strategy that wins the most from one other strategy."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pokermodel._compile import Span
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parameter
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.cards.preflop import CLASS_EQUITY
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.position import DEALER, Position, Step
from pokermodel.game.rules import MEASURABLE, Rules, Sizing
from pokermodel.solving.behaviour import Known
from pokermodel.solving.best_reply import FULL_WORK, Node
from pokermodel.solving.deals import Deals, Vector, class_deals
from pokermodel.solving.grids import grid_chances
from pokermodel.solving.policy import LOST, Policy, drawn_step, find_place, pack, step_for
from pokermodel.strategies.bots.equilibrium import _EquilibriumPlayer
from pokermodel.strategies.policy_player import action_words, holding_name, holding_of
from pokermodel.strategies.probes.player import INSTEAD, WarmUp
from pokermodel.strategies.probes.policies import behaviour_of, reply_to
from pokermodel.strategies.probes.probe import SeatAtTurn
from pokermodel.strategies.registry import check_needs_no_model, kept_if_built_in, parse_strategy
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, definition
from pokermodel.strategies.view import View


class _Plan(NamedTuple):
    policy: Policy
    outlooks: dict[int, tuple[Vector, Vector]]  # At each of its turns: each hand's equity, and its gain.


def _plan(strategy: Strategy, stored_rules: bytes) -> _Plan:
    rules = Rules.from_buffer_copy(stored_rules)
    reply = reply_to(strategy, behaviour_of(strategy, rules, rules.usual_stack, WarmUp()), FULL_WORK)

    def children(seated: tuple[int, Node]) -> Iterator[tuple[Step, tuple[int, Node], Vector | None]]:
        seat, node = seated
        for step, (_, child) in node.children.items():
            row = 1.0 * (node.choice == step) if node.spot.actor == seat else None
            yield step if node.spot.actor == DEALER else step_for(step, rules.sizing), (seat, child), row

    policy, places = pack(rules.game, [list(enumerate(reply.roots))], children)
    turns = {place: node for (seat, node), place in places.items() if node.spot.actor == seat}
    return _Plan(policy, {place: _outlook(node, reply.deals) for place, node in turns.items()})


def _outlook(node: Node, deals: Deals) -> tuple[Vector, Vector]:
    met = node.held.against(deals, node.board).clip(1e-300)
    return (1 + node.held.against(deals, node.board, showdown=True) / met) / 2, node.values / met


_plan_against = kept_if_built_in(_plan, 16)


@compilable
class BestReply(_EquilibriumPlayer):
    """Plays the best reply to one strategy, heads-up.

    In a small game the reply is worked out for the stack that players start with. When the shorter stack is
    another, or the opponent does what that strategy never would, it plays as `equilibrium` does. In
    four-street hold'em it is a local best response, for any stacks. A strategy that learns is taken as it
    stands after the solver's usual warm-up.
    """

    games = MEASURABLE
    to: str = parameter("always-call", "The strategy to beat, with any parameters.")
    plan_links: Span[int]
    plan_roots: Span[int]
    plan_chances: Span[float]
    hands: int = 0
    least_stack: int = 0
    most_stack: int = 0

    def _check(self) -> None:
        limits.NESTED_STRATEGIES.check(str(self.to).count("("))
        target = parse_strategy(self.to)
        check_needs_no_model(target)
        self.to, self._targets = definition(target), [target]
        if "to" in self._given:
            self._given = {**self._given, "to": self.to}

    def prepare(self, rules: Rules) -> None:
        stack = rules.usual_stack
        if not rules.game.solvable:
            if not (make := vars(self).get("_local_reply_to")):  # The table supplies it.
                raise InputError(f"It is too slow to ask in {rules.game.name}. {INSTEAD}")
            # Only its questions to the other strategy take time, and they are compiled.
            local = make(self._targets[0], rules)
            vars(self).update(_compilable=False, act=local.act_in_play, explain=local.explain)
            return
        super().prepare(rules)
        self._plan = _plan_against(self._targets[0], bytes(rules))
        plan = self._plan.policy
        vars(self).update(plan_links=plan.links, plan_roots=plan.roots.ravel())
        vars(self).update(plan_chances=plan.chances.astype(float).ravel(), hands=plan.chances.shape[-1])
        # Where the bets are fixed, all stacks that cannot run out make the same game.
        self.least_stack, is_deep = rules.most_lost(stack), rules.most_lost(stack + 1) <= stack
        self.most_stack = limits.CHIPS.most if is_deep else stack

    def _behaviour(self, root: Position) -> Known | None:
        """It reads the moves, so asking it hand by hand would leave time for few sizes of raise."""
        if (rules := root.hand.rules).sizing != Sizing.ANY or not rules.game.solvable:
            return None
        plan = _plan_against(self._targets[0], bytes(rules)).policy
        equilibrium = grid_chances(rules, often=True)

        def chances(position: Position) -> dict[Action, Vector]:
            if find_place(plan.links, plan.roots.ravel(), position.hand) != LOST:  # type: ignore[arg-type]
                return plan.at(position)
            found: Any = Counter(equilibrium(position))
            strayed = sum(found.values(), np.zeros(CLASS_COUNT)) < 0.5  # These play `by_pot_odds`.
            calls = CLASS_EQUITY[2] >= SeatAtTurn(position.hand, position.spot.actor, 0).view.pot_odds
            found.update({position.nearest(CALL): strayed & calls, FOLD: strayed & ~calls})
            return found

        return Known(root, class_deals(), chances) if plan.chances.shape[-1] == CLASS_COUNT else None

    def act(self, view: View) -> Action:
        place = self.planned(view)
        if place == LOST:
            return self.equilibrium_action(view)
        holding = holding_of(view, self.hands)
        return drawn_step(self.plan_links, self.plan_chances, place, self.hands, holding, 0.0)

    def planned(self, view: View) -> int:
        if not self.least_stack <= view._hand.effective_stack <= self.most_stack:
            return LOST
        return find_place(self.plan_links, self.plan_roots, view._hand)

    def explain(self, view: View, action: Action) -> Explanation:
        if (place := self.planned(view)) == LOST:
            usual = super().explain(view, action)
            return usual._replace(text=f"Its plan against {self.to} does not cover this hand. {usual.text}")
        equity, gain = (float(each[holding_of(view, self.hands)]) for each in self._plan.outlooks[place])
        return Explanation(
            f"Against the hands that {self.to} holds here, {holding_name(view)} has {equity:.0%} equity. "
            f"It does best to {action_words(view, action)}, and expects {gain:+z.1f} chips from the hand.",
            {"equity against that range": equity, "pot odds": view.pot_odds, "expected gain": gain},
        )
