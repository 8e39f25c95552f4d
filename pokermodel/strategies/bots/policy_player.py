"""Playing from a `Policy`."""

from collections import Counter
from collections.abc import Mapping

from pokermodel._compile import Span
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.cards.preflop import RANKED_CLASSES, rank_name
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.betting import nearest_legal
from pokermodel.game.deck import card_face
from pokermodel.solving.policy import LOST, Policy, drawn_step, find_place, steps_at
from pokermodel.strategies.strategy import Explanation, Strategy
from pokermodel.strategies.view import View


class _PolicyPlayer(Strategy):
    """Its `prepare` calls `follow`. Where the policy has no answer, it calls if it has the pot odds."""

    most_seats = 2
    _source = "its policy"  # What its explanations say that it follows.
    links: Span[int]
    roots: Span[int]
    chances: Span[float]
    holdings: int = 0

    def follow(self, policy: Policy) -> None:
        vars(self).update(links=policy.links, roots=policy.roots.ravel(), holdings=policy.chances.shape[-1])
        vars(self).update(chances=policy.chances.astype(float).ravel())

    def policy_action(self, view: View) -> Action:
        place = find_place(self.links, self.roots, view._hand)
        if place == LOST:
            return by_pot_odds(view)
        holding = holding_of(view, self.holdings)
        return drawn_step(self.links, self.chances, place, self.holdings, holding, view.random())

    def mix(self, view: View) -> dict[Action, float]:
        """The chance of each action here, if the policy has an answer."""
        if (place := find_place(self.links, self.roots, view._hand)) == LOST:
            return {}
        holding, steps = holding_of(view, self.holdings), steps_at(self.links, place)
        return {step: float(self.chances[row * self.holdings + holding]) for step, row in steps}

    def explain(self, view: View, action: Action) -> Explanation:
        mix = self.mix(view)
        return mix_explanation(view, mix, self._source) if mix else super().explain(view, action)


def by_pot_odds(view: View) -> Action:
    return CALL if view.equity >= view.pot_odds else FOLD


def holding_of(view: View, holdings: int) -> int:
    """Its cards' place among this many holdings: the cards of a small deck, the classes, or all pairs."""
    if view.rules.hole_cards == 1:
        return view.cards[0]
    if holdings == CLASS_COUNT:
        return int(RANKED_CLASSES[view.rank - 1])
    high, low = max(view.cards[0], view.cards[1]), min(view.cards[0], view.cards[1])
    return high * (high - 1) // 2 + low


def holding_name(view: View) -> str:
    return rank_name(view.rank) if view.rules.hole_cards == 2 else card_face(view.cards[0], view.rules)


def action_words(view: View, asked: Action) -> str:
    action = nearest_legal(view._hand, asked)
    if action > CALL:
        return "go all-in" if action == view.bet + view.stack else f"raise to {action:,}"
    return "fold" if action == FOLD else "call" if view.call else "check"


def mix_explanation(view: View, chances: Mapping[Action, float], source: str) -> Explanation:
    named: Counter[str] = Counter()
    for action, chance in chances.items():
        named[action_words(view, action)] += chance  # type: ignore[assignment]
    mix = " or ".join(f"{words} ({chance:.0%})" for words, chance in named.most_common() if chance >= 0.005)
    numbers = {f"chance to {words}": chance for words, chance in named.items() if chance > 0}
    return Explanation(f"Holding {holding_name(view)} here, {source} says to {mix}.", numbers)
