"""The strategy that wins the most from one other strategy."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pokermodel._compile import Span
from pokermodel.base import limits
from pokermodel.base.settings import parameter
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.cards.preflop import RANKED_CLASSES
from pokermodel.game.actions import Action
from pokermodel.game.position import Step
from pokermodel.game.rules import Rules
from pokermodel.solving.best_reply import FULL_WORK, Node
from pokermodel.solving.deals import Deals, Vector
from pokermodel.solving.playbook import LOST, Playbook, drawn_action, find_place, pack
from pokermodel.strategies.bots.equilibrium import _EquilibriumPlayer, action_words, holding_name
from pokermodel.strategies.probes.policies import policy_of, reply_to
from pokermodel.strategies.probes.warm_up import WarmUp
from pokermodel.strategies.registry import check_needs_no_model, classes_behind, parse_strategy
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, definition, is_built_in
from pokermodel.strategies.view import View

_UNKNOWN_STACK = 50  # In big blinds, where the rules do not say what players bring.


class _Plan(NamedTuple):
    book: Playbook
    roots: list[int]  # By seat.
    hands: int
    outlooks: dict[int, tuple[Vector, Vector]]  # At each of its turns: each hand's equity, and its gain.


def _plan(strategy: Strategy, stored_rules: bytes, stack: int) -> _Plan:
    rules = Rules.from_buffer_copy(stored_rules)
    reply = reply_to(strategy, policy_of(strategy, rules, stack, WarmUp()), FULL_WORK)

    def children(seated: tuple[int, Node]) -> Iterator[tuple[Step, tuple[int, Node], Vector | None]]:
        seat, node = seated
        for step, (_, child) in node.children.items():
            yield step, (seat, child), node.choice == step if node.spot.actor == seat else None

    book = pack(enumerate(reply.roots), rules, lambda seated: seated[1].spot, children)
    turns = {place: node for (seat, node), place in book.places.items() if node.spot.actor == seat}
    outlooks = {place: _outlook(node, reply.deals) for place, node in turns.items()}
    roots = [book.places[root] for root in enumerate(reply.roots)]
    return _Plan(book._replace(places={}), roots, len(reply.deals.cards), outlooks)


def _outlook(node: Node, deals: Deals) -> tuple[Vector, Vector]:
    met = node.held.against(deals, node.board).clip(1e-300)
    return (1 + node.held.against(deals, node.board, showdown=True) / met) / 2, node.values / met


@lru_cache(maxsize=16)
def _kept_plan(target: str, stored_rules: bytes, stack: int) -> _Plan:
    return _plan(parse_strategy(target), stored_rules, stack)


@compilable
class BestReply(_EquilibriumPlayer):
    """Plays the best reply to one strategy, in a small heads-up game.

    The reply is worked out for the stack that players start with. When the shorter stack is another, or
    the opponent does what that strategy never would, it plays as `equilibrium` does. A strategy that
    learns is taken as it stands after the solver's usual warm-up.
    """

    to: str = parameter("always-call", "The strategy to beat, with any parameters.")
    links: Span[int]
    choices: Span[float]
    first_root: int = 0
    second_root: int = 0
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
        super().prepare(rules)
        stack = rules.usual_stack or _UNKNOWN_STACK * rules.unit
        if all(map(is_built_in, classes_behind(self._targets))):
            self._plan = _kept_plan(self.to, bytes(rules), stack)
        else:  # A user's code may have changed since it was last asked.
            self._plan = _plan(self._targets[0], bytes(rules), stack)
        self.links, self.choices, self.hands = (
            self._plan.book.links,
            self._plan.book.chances,
            self._plan.hands,
        )
        self.first_root, self.second_root = self._plan.roots
        # Where the bets are fixed, all stacks that cannot run out make the same game.
        self.least_stack, is_deep = rules.most_lost(stack), rules.most_lost(stack + 1) <= stack
        self.most_stack = limits.CHIPS.most if is_deep else stack

    def act(self, view: View) -> Action:
        place = self.planned(view)
        if place == LOST:
            return self.equilibrium_action(view)
        return drawn_action(self.links, self.choices, place, self.holding(view), 0.0)

    def planned(self, view: View) -> int:
        if not self.least_stack <= view._hand.effective_stack <= self.most_stack:
            return LOST
        return find_place(self.links, self.second_root if view.seat else self.first_root, view._hand)

    def holding(self, view: View) -> int:
        """Its cards' place among the hands that the reply tells apart."""
        if self.hands == CLASS_COUNT:
            return int(RANKED_CLASSES[view.rank - 1])
        high, low = max(view.cards[0], view.cards[1]), min(view.cards[0], view.cards[1])
        return high * (high - 1) // 2 + low if view.rules.hole_cards == 2 else high

    def explain(self, view: View, action: Action) -> Explanation:
        if (place := self.planned(view)) == LOST:
            usual = super().explain(view, action)
            return usual._replace(text=f"Its plan against {self.to} does not cover this hand. {usual.text}")
        equity, gain = (float(each[self.holding(view)]) for each in self._plan.outlooks[place])
        return Explanation(
            f"Against the hands that {self.to} holds here, {holding_name(view)} has {equity:.0%} equity. "
            f"It does best to {action_words(view, action)}, and expects {gain:+z.1f} chips from the hand.",
            {"equity against that range": equity, "pot odds": view.pot_odds, "expected gain": gain},
        )
