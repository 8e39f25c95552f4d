"""The strong heads-up bot of limit and no-limit."""

from dataclasses import replace
from functools import cache

from pokermodel.cards.cards import hand_class
from pokermodel.game.actions import Action
from pokermodel.game.rules import Rules
from pokermodel.solving.abstraction import bucket_of, line_of
from pokermodel.solving.grids import STORED_ONE
from pokermodel.solving.policy import LOST, Policy
from pokermodel.strategies.policy_player import _PolicyPlayer
from pokermodel.strategies.strategy import Explanation, compilable, scratch
from pokermodel.strategies.view import View


@cache
def _trained(game: str) -> Policy:
    stored = Policy.stored(f"blueprint_{game}")
    return replace(stored, chances=stored.chances / STORED_ONE)


@compilable
class Blueprint(_PolicyPlayer):
    """Plays close to an equilibrium heads-up, which it learned by playing itself. It never adapts."""

    games = ("limit", "no-limit")
    _source = "its training"
    reading: float = scratch(0.0)  # The draw by which it reads the last raise.

    def prepare(self, rules: Rules) -> None:
        self.follow(_trained(rules.game.name))

    def act(self, view: View) -> Action:
        self.reading = view.random()
        return self.policy_action(view)

    def place(self, view: View) -> int:
        return int(self.roots[line_of(view._hand, self.reading)])

    def holding(self, view: View) -> int:
        if not view.street:
            return hand_class(view.cards[0], view.cards[1])
        return bucket_of(view.equity, view.strength, view._hand)

    def explain(self, view: View, action: Action) -> Explanation:
        usual = super().explain(view, action)
        if self.place(view) == LOST:
            return usual._replace(text=f"Its training never came to this line of betting. {usual.text}")
        return usual._replace(text=f"Its equity is {view.equity:.0%}. {usual.text}")
