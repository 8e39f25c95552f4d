"""Turning a criterion's best plans into a policy that can play Kuhn poker."""

from fractions import Fraction

from pokermodel.decisions.checks import Prior
from pokermodel.decisions.criteria import HALF
from pokermodel.decisions.deciding import decide
from pokermodel.decisions.poker_trees import kuhn_tree
from pokermodel.files.exact import Number
from pokermodel.game.deck import rank_names
from pokermodel.game.position import Position
from pokermodel.solving.kuhn import kuhn_policy, kuhn_start
from pokermodel.solving.policy import Policy


def criterion_policy(
    criterion: str,
    game: str,
    deck: int,
    *,
    form: str,
    prior: Prior | None = None,
    alpha: Number = HALF,
    lambda_: Number = HALF,
) -> Policy:
    """Draw evenly among a criterion's best plans for each seat.

    A player recalls its own moves, so drawing each move by its share of the best plans comes to the same.
    """
    trees = (kuhn_tree(deck=deck, seat=seat, game=game, prior=prior) for seat in (1, 2))
    kept = [decide(tree, criterion, form=form, alpha=alpha, lambda_=lambda_).kept for tree in trees]

    def weights(turn: Position, card: int) -> dict[str, Fraction]:
        path = rank_names(deck)[card], *turn.named_history
        return {move: kept[turn.spot.actor].get((*path, move), Fraction()) for move in turn.named_moves()}

    return kuhn_policy(kuhn_start(game, deck), weights)
