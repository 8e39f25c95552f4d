"""The strategy that no opponent can beat in the long run, in the games that are small enough to solve."""

from collections import Counter
from collections.abc import Mapping
from enum import IntEnum
from functools import cache

from pokermodel._compile import Array, Span, array
from pokermodel.cards.cards import hand_class
from pokermodel.cards.preflop import RANKED_CLASSES, rank_name
from pokermodel.cards.stored_tables import load_tables
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.game.betting import big_blind_seat, nearest_legal
from pokermodel.game.deck import card_face
from pokermodel.game.position import Position
from pokermodel.game.rules import SOLVABLE, Rules
from pokermodel.solving.kuhn_equilibrium import kuhn_equilibrium
from pokermodel.solving.playbook import LOST, chances_in, drawn_action, find_place
from pokermodel.solving.policy import Policy
from pokermodel.solving.preflop_grid import MOVE_COUNT, MOVES, action_of, solutions_for, weigh_moves
from pokermodel.solving.preflop_policy import preflop_policy
from pokermodel.solving.push_fold_table import all_in_chance
from pokermodel.strategies.bots.kuhn_play import chance_table, kuhn_action, kuhn_chances, kuhn_explanation
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View

_stored = cache(load_tables)


class Source(IntEnum):
    """Where a game's equilibrium comes from."""

    KUHN_TABLE = 0
    PUSH_FOLD_GRID = 1
    PREFLOP_GRID = 2
    PLAYBOOK = 3


_SOURCES = {"push-fold": Source.PUSH_FOLD_GRID, "preflop": Source.PREFLOP_GRID, "leduc": Source.PLAYBOOK}


class _EquilibriumPlayer(Strategy):
    games = SOLVABLE
    most_seats = 2
    source: Source = Source.PUSH_FOLD_GRID  # The one that needs no preparing.
    stored: Span[int]  # The preflop grid, or a playbook's links.
    chances: Span[float]
    roots: Span[int]
    blinds: float = 0.0
    weights: Array[float] = scratch(array(MOVE_COUNT))

    def prepare(self, rules: Rules) -> None:
        game = str(rules.game)
        self.source = _SOURCES.get(game, Source.KUHN_TABLE)
        if self.source == Source.KUHN_TABLE:
            self.chances = chance_table(kuhn_equilibrium(game, rules.deck).policy)
        elif self.source == Source.PREFLOP_GRID:
            self.stored, self.blinds = solutions_for(rules)
        elif self.source == Source.PLAYBOOK:
            self.stored, self.chances, self.roots = (
                _stored(game)[name] for name in ("links", "chances", "roots")
            )

    def equilibrium_action(self, view: View) -> Action:
        if self.source == Source.KUHN_TABLE:
            return kuhn_action(kuhn_chances(self.chances, view), view)
        if self.source == Source.PUSH_FOLD_GRID:
            chance = _all_in_chance(view)
            if chance == 0 or (chance < 1 and view.random() >= chance):
                return FOLD
            return raise_to(view.max_raise) if view.can_raise else CALL
        if self.source == Source.PREFLOP_GRID:
            left = self.weigh(view) * view.random()
            for move in range(MOVE_COUNT):
                if left < self.weights[move]:
                    return action_of(move, view._hand, view._hand.bet)
                left -= self.weights[move]
        else:
            place = self.place(view)
            if place != LOST:
                return drawn_action(self.stored, self.chances, place, view.cards[0], view.random())
        # Only a player who has left the equilibrium's own lines comes here.
        return CALL if view.equity >= view.pot_odds else FOLD

    def weigh(self, view: View) -> float:
        return weigh_moves(
            self.stored, self.blinds, view._hand, int(RANKED_CLASSES[view.rank - 1]), self.weights
        )

    def place(self, view: View) -> int:
        root = self.roots[min(view._hand.effective_stack, len(self.roots)) - 1]
        return find_place(self.stored, int(root), view._hand)

    def explain(self, view: View, action: Action) -> Explanation:
        if self.source == Source.KUHN_TABLE:
            return kuhn_explanation(kuhn_chances(self.chances, view), view, "the equilibrium")
        if self.source == Source.PUSH_FOLD_GRID:
            return _push_fold_explanation(view)
        chances: dict[Action, float] = Counter()  # type: ignore[assignment]
        if self.source == Source.PREFLOP_GRID and (total := self.weigh(view)):
            for move in MOVES:
                chances[action_of(move, view._hand, view._hand.bet)] += self.weights[move] / total
        elif self.source == Source.PLAYBOOK and (place := self.place(view)) != LOST:
            chances = chances_in(self.stored, self.chances, place, view.cards[0])
        return _mix_explanation(view, chances) if chances else super().explain(view, action)


@compilable
class Equilibrium(_EquilibriumPlayer):
    """Plays a Nash equilibrium of a small heads-up game, for the shorter of the two stacks."""

    def act(self, view: View) -> Action:
        return self.equilibrium_action(view)

    def _policy(self, root: Position) -> Policy | None:
        """In preflop it reads the moves, so asking it about every raise would take minutes."""
        return preflop_policy(root) if str(root.hand.rules.game) == "preflop" else None


def holding_name(view: View) -> str:
    return rank_name(view.rank) if view.rules.hole_cards == 2 else card_face(view.cards[0], view.rules)


def action_words(view: View, asked: Action) -> str:
    action = nearest_legal(view._hand, asked)
    if action > CALL:
        return "go all-in" if action == view.bet + view.stack else f"raise to {action:,}"
    return "fold" if action == FOLD else "call" if view.call else "check"


def _mix_explanation(view: View, chances: Mapping[Action, float]) -> Explanation:
    named: Counter[str] = Counter()
    for action, chance in chances.items():
        named[action_words(view, action)] += chance  # type: ignore[assignment]
    mix = " or ".join(f"{words} ({chance:.0%})" for words, chance in named.most_common() if chance >= 0.005)
    numbers = {f"chance to {words}": chance for words, chance in named.items() if chance > 0}
    return Explanation(f"Holding {holding_name(view)} here, the equilibrium says to {mix}.", numbers)


def _push_fold_explanation(view: View) -> Explanation:
    chance, stack = _all_in_chance(view), view._hand.effective_stack / view.rules.big_blind
    verb = "calls with" if view.seat == big_blind_seat(2) else "pushes"
    return Explanation(
        f"At {stack:g} big blinds it {verb} {rank_name(view.rank)} {chance:.0%} of the time.",
        {"chance of going all-in": chance, "effective stack in big blinds": stack},
    )


def _all_in_chance(view: View) -> float:
    rules, stack = view.rules, view._hand.effective_stack
    stolen = min(stack, rules.big_blind + rules.ante)
    folded = min(stack, rules.small_blind + rules.ante)
    cards = hand_class(view.cards[0], view.cards[1])
    return all_in_chance(cards, view.seat == big_blind_seat(2), stack / stolen, folded / stolen)
