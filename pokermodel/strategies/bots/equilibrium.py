"""The strategy that no opponent can beat in the long run, in the games that are small enough to solve."""

from pokermodel._compile import Span
from pokermodel.cards.cards import hand_class
from pokermodel.cards.preflop import rank_name
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.game.betting import big_blind_seat
from pokermodel.game.rules import KUHN_GAMES, Rules
from pokermodel.solving.betting_tree import kuhn_game
from pokermodel.solving.kuhn_equilibrium import kuhn_equilibrium
from pokermodel.solving.push_fold_table import all_in_chance
from pokermodel.strategies.bots.kuhn_play import chance_table, kuhn_action, kuhn_explanation
from pokermodel.strategies.strategy import Explanation, Strategy, compilable
from pokermodel.strategies.view import View


@compilable
class Equilibrium(Strategy):
    """Plays a Nash equilibrium of a Kuhn game, or that of push-fold for the shorter of the two stacks."""

    games = ("push-fold", *KUHN_GAMES)
    kuhn_chances: Span[float]

    def prepare(self, rules: Rules) -> None:
        if not rules.holdem:
            self.kuhn_chances = chance_table(kuhn_equilibrium(kuhn_game(rules), rules.deck).policy)

    def act(self, view: View) -> Action:
        if not view.rules.holdem:
            return kuhn_action(self.kuhn_chances, view)
        chance = _all_in_chance(view)
        if chance == 0 or (chance < 1 and view.random() >= chance):
            return FOLD
        return raise_to(view.max_raise) if view.can_raise else CALL

    def explain(self, view: View, action: Action) -> Explanation:
        if not view.rules.holdem:
            return kuhn_explanation(self.kuhn_chances, view, "the equilibrium")
        chance, stack = _all_in_chance(view), _effective_stack(view) / view.rules.big_blind
        verb = "calls with" if view.seat == big_blind_seat(2) else "pushes"
        return Explanation(
            f"At {stack:g} big blinds it {verb} {rank_name(view.rank)} {chance:.0%} of the time.",
            {"chance of going all-in": chance, "effective stack in big blinds": stack},
        )


def _effective_stack(view: View) -> int:
    first, second = view.players[0], view.players[1]
    return min(first.stack + first.put, second.stack + second.put)


def _all_in_chance(view: View) -> float:
    rules, stack = view.rules, _effective_stack(view)
    stolen = min(stack, rules.big_blind + rules.ante)
    folded = min(stack, rules.small_blind + rules.ante)
    cards = hand_class(view.cards[0], view.cards[1])
    return all_in_chance(cards, view.seat == big_blind_seat(2), stack / stolen, folded / stolen)
