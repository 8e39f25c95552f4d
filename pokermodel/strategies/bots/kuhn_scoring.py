"""Backward induction at one Kuhn turn, in compiled code, for a criterion whose parameters evolve.

In the extensive form, a plan's score is a weighted sum of its worst reward and of what it hopes for against
each of the opponent's replies. Only the weights depend on the parameters, so the rest is listed once.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from pokermodel._compile import Array, Span, Struct, array
from pokermodel.decisions import plans
from pokermodel.decisions.poker_trees import REPLIES, kuhn_tree
from pokermodel.decisions.trees import Decision, Tree, TreePath, walk
from pokermodel.game.small_decks import rank_names
from pokermodel.strategies.bots.kuhn_play import turn_number

Weights: TypeAlias = tuple[float, float, float, float]  # Of the worst reward, and of each of the REPLIES.
_TIE = 1e-13  # Scores that are equal as fractions are this close as floats.


class Move(Struct):
    """A move, with a plan for each answer to a later raise. With no such choice, the two are the same."""

    plan_count: int
    if_calling: Array[float] = array(4)
    if_folding: Array[float] = array(4)
    call_over_fold: Array[float] = array(4)  # At that later turn.


class Turn(Struct):
    raising: Move
    calling: Move
    folding: float


def scored_chances(turn: Turn, weights: Weights) -> tuple[float, float]:
    """The chances of raising and of not folding, from an even draw among the best plans."""
    raising, raises = _scored(turn.raising, weights)
    calling, calls = _scored(turn.calling, weights)
    if raising - _TIE > max(calling, turn.folding):  # Ties are rare, and this is the faster way.
        return 1.0, 1.0
    if calling - _TIE > max(raising, turn.folding):
        return 0.0, 1.0
    least = max(raising, max(calling, turn.folding)) - _TIE
    raises, calls = raises * (raising >= least), calls * (calling >= least)
    best = raises + calls + (turn.folding >= least)
    return raises / best, (raises + calls) / best


def _scored(move: Move, weights: Weights) -> tuple[float, int]:
    """The move's score, and how many of its plans survive the later turn."""
    if not move.plan_count:
        return -math.inf, 0
    lead = _sum(move.call_over_fold, weights)
    calling, folding = _sum(move.if_calling, weights), _sum(move.if_folding, weights)
    score = max(calling if lead >= -_TIE else -math.inf, folding if lead <= _TIE else -math.inf)
    return score, move.plan_count if abs(lead) <= _TIE else 1


def _sum(terms: Array[float], weights: Weights) -> float:
    return (terms[0] * weights[0] + terms[1] * weights[1]) + (terms[2] * weights[2] + terms[3] * weights[3])


@cache
def listed_turns(game: str, deck: int, hope: str) -> Span[Turn]:
    """Every turn, by `turn_number`. `hope` is the field of a plan's summary that is set against its worst.

    A turn at which the cards leave no doubt has no plans.
    """
    turns: Any = (Turn * turn_number(deck, 0, 0))()
    for seat in (1, 2):
        priors = np.eye(len(REPLIES)).tolist()
        sure = [kuhn_tree(deck=deck, seat=seat, game=game, prior=row) for row in priors]
        terms = dict(_terms_by_decision(sure, hope))
        for (card, *history), moves in terms.items():
            turn = turns[turn_number(rank_names(deck).index(card), len(history), history.count("raise"))]
            turn.folding = moves["fold"][0, 0]
            for name in moves.keys() - {"fold"}:
                move, rows = turn.raising if name == "raise" else turn.calling, moves[name]
                move.plan_count, move.if_calling[:], move.if_folding[:] = len(rows), rows[0], rows[-1]
                if later := terms.get((card, *history, name, "raise")):
                    move.call_over_fold[:] = later["call"][0] - later["fold"][0]
    return turns


def _terms_by_decision(sure: list[Tree], hope: str) -> Iterator[tuple[TreePath, dict[str, np.ndarray]]]:
    """For each move, a row of terms for each plan. In each of the trees, one of the REPLIES is certain."""
    for same in zip(*map(walk, sure), strict=True):
        nodes = [node for _, node in same if isinstance(node, Decision)]
        if nodes:
            yield same[0][0], {move: _terms(nodes, move, hope) for move in nodes[0].branches}


def _terms(nodes: list[Decision], move: str, hope: str) -> np.ndarray:
    by_reply = [
        plans.summaries(node.branches[move], (move,), plans.leaf_summaries(node, ()), every=True)
        for node in nodes
    ]
    rows = zip(*by_reply, strict=True)
    return np.array([[plan[0].worst, *(getattr(each, hope) for each in plan)] for plan in rows], float)
