"""Playing from a `Policy`."""

import hashlib
import re
from collections import Counter
from dataclasses import replace
from typing import Any, ClassVar

from pokermodel._compile import Span
from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.names import normalise
from pokermodel.cards.cards import CLASS_COUNT, holding_number
from pokermodel.cards.preflop import RANKED_CLASSES, rank_name
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.betting import nearest_legal
from pokermodel.game.deck import card_face
from pokermodel.game.position import Position
from pokermodel.game.rules import Rules
from pokermodel.solving.behaviour import Known
from pokermodel.solving.policy import LOST, Policy, drawn_step, find_place, steps_at
from pokermodel.solving.summaries import band_of, sized, summary_of
from pokermodel.strategies.strategy import DEFINED, Explanation, Strategy, compilable, is_built_in
from pokermodel.strategies.view import View

Mix = list[tuple[Action, float]]  # Actions with their chances. One action may come more than once.


class _PolicyPlayer(Strategy):
    """Its `prepare` calls `follow`. Where the policy has no answer, it calls if it has the pot odds."""

    most_seats = 2
    _source = "its policy"  # What its explanations say that it follows.
    links: Span[int]
    roots: Span[int]
    chances: Span[float]
    holdings: int = 0

    def follow(self, policy: Policy) -> None:
        arrays: Any = policy.links, policy.roots.ravel(), policy.chances.astype(float, copy=False).ravel()
        (self.links, self.roots, self.chances), self.holdings = arrays, policy.chances.shape[-1]

    def policy_action(self, view: View) -> Action:
        place = self.place(view)
        if place == LOST:
            return by_pot_odds(view)
        step = drawn_step(self.links, self.chances, place, self.holdings, self.holding(view), view.random())
        return sized(step, view._hand)

    def place(self, view: View) -> int:
        return find_place(self.links, self.roots, view._hand)

    def holding(self, view: View) -> int:
        return holding_of(view, self.holdings)

    def mix(self, view: View) -> Mix:
        """It is empty where the policy has no answer."""
        steps, hand, holding = steps_at(self.links, self.place(view)), view._hand, self.holding(view)
        return [(sized(step, hand), self.chances[row * self.holdings + holding]) for step, row in steps]

    def explain(self, view: View, action: Action) -> Explanation:
        named: Counter[str] = Counter()
        for each, chance in self.mix(view):
            named[action_words(view, each)] += float(chance)  # type: ignore[assignment]
        if not named:
            return super().explain(view, action)
        moves = (f"{words} ({chance:.0%})" for words, chance in named.most_common() if chance >= 0.005)
        numbers = {f"chance to {words}": chance for words, chance in named.items() if chance > 0}
        text = f"Holding {holding_name(view)} here, {self._source} says to {' or '.join(moves)}."
        return Explanation(text, numbers)


class _AnyPolicyPlayer(_PolicyPlayer):
    """One whose policy may be on summaries, which need its equity. Those serve at any table."""

    games = "any"
    most_seats = MOST_SEATS
    summarised: bool = False

    def follow(self, policy: Policy) -> None:
        super().follow(policy)
        self.summarised = policy.summarised

    def place(self, view: View) -> int:
        if self.summarised:
            return int(self.roots[summary_of(view._hand)])
        return find_place(self.links, self.roots, view._hand)

    def holding(self, view: View) -> int:
        if self.summarised:
            return band_of(view.equity_against(1), view._hand)
        return holding_of(view, self.holdings)


class _GivenPolicy(_AnyPolicyPlayer):
    _policy: ClassVar[Policy]

    def prepare(self, rules: Rules) -> None:
        policy, ranks = self._policy, self._policy.chances.shape[1]
        if rules.game != policy.game:
            raise InputError(f"It is a policy for {policy.game}, not for {rules.game}.")
        if not policy.summarised and ranks != rules.deck // rules.suits:
            raise InputError(f"It is a policy for a deck of {ranks} cards, not of {rules.deck}.")
        self.follow(policy)

    def act(self, view: View) -> Action:
        return self.policy_action(view)

    def _behaviour(self, root: Position) -> Known:
        self.prepare(root.hand.rules)
        return Known.of(self._policy, root)


def policy_class(policy: Policy) -> type[Strategy]:
    """The strategy that plays it. It is named by its file, or else by a digest of its chances."""
    if "_player" not in vars(policy):
        digest = hashlib.sha256(policy.chances.astype(float).tobytes()).hexdigest()[:8]
        members = {"__module__": "policies", "__doc__": f"Plays a policy for {policy.game.name}."}
        name = normalise(re.sub(r"\W+", "-", policy.name)).strip("-") or f"policy-{digest}"
        name = f"my-{name}" if name in DEFINED and is_built_in(DEFINED[name]) else name
        own = {"name": name, "games": policy.game, "_policy": replace(policy)}
        vars(policy)["_player"] = compilable(type("_Policy", (_GivenPolicy,), members | own))
    return vars(policy)["_player"]


def plays_policy(kind: type) -> bool:
    return kind.__bases__ == (_GivenPolicy,)


def by_pot_odds(view: View) -> Action:
    return CALL if view.equity >= view.pot_odds else FOLD


def holding_of(view: View, holdings: int) -> int:
    """Its place among so many holdings: the cards or ranks of a small deck, classes, or all pairs."""
    if view.rules.hole_cards == 1:
        return view.cards[0] if holdings == view.rules.deck else view.cards[0] // view.rules.suits
    if holdings == CLASS_COUNT:
        return int(RANKED_CLASSES[view.rank - 1])
    return holding_number(view.cards[0], view.cards[1])


def holding_name(view: View) -> str:
    return rank_name(view.rank) if view.rules.hole_cards == 2 else card_face(view.cards[0], view.rules)


def action_words(view: View, asked: Action) -> str:
    action = nearest_legal(view._hand, asked)
    if action > CALL:
        verb = "raise to" if view.raises else "bet"
        return "go all-in" if action == view.bet + view.stack else f"{verb} {action:,}"
    return "fold" if action == FOLD else "call" if view.call else "check"
