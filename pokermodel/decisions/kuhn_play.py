"""Turning a criterion's best plans into a policy that can play Kuhn poker."""

from fractions import Fraction

from pokermodel.decisions.checks import Prior
from pokermodel.decisions.criteria import HALF
from pokermodel.decisions.deciding import decide
from pokermodel.decisions.poker_trees import kuhn_tree
from pokermodel.files.exact import Number
from pokermodel.game.deck import rank_names
from pokermodel.solving.betting_tree import kuhn_betting, turns
from pokermodel.solving.kuhn import KuhnPolicy, plain_chances


def criterion_policy(
    criterion: str,
    game: str,
    deck: int,
    *,
    form: str,
    prior: Prior | None = None,
    alpha: Number = HALF,
    lambda_: Number = HALF,
) -> KuhnPolicy:
    """Draw evenly among a criterion's best plans for each seat.

    A player recalls its own moves, so drawing each move by its share of the best plans comes to the same.
    """
    trees = (kuhn_tree(deck=deck, seat=seat, game=game, prior=prior) for seat in (1, 2))
    kept = [decide(tree, criterion, form=form, alpha=alpha, lambda_=lambda_).kept for tree in trees]
    chances = {}
    for turn in turns(kuhn_betting(game)):
        for card, name in enumerate(rank_names(deck)):
            shares = {
                move: kept[turn.seat].get((name, *turn.history, move), Fraction()) for move in turn.moves
            }
            chances[card, turn.history] = shares if any(shares.values()) else plain_chances(turn, card, deck)
    return KuhnPolicy(game, deck, chances)
