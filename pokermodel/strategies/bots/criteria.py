"""The seven decision criteria as Kuhn players, after Vieira da Costa Cunha (thesis, LMU Munich, 2022).

Each solves the game's tree for either seat before play, and then draws evenly among its best plans.

Where parameters evolve, a turn is scored in compiled code. A plan's score is a weighted sum of its worst
reward and of what it hopes for against each reply. Only the weights vary, so the rest is listed once.
"""

import math
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any, ClassVar, TypeAlias

import numpy as np

from pokermodel._compile import Array, Span, Struct, array
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parameter, spell
from pokermodel.decisions.poker_trees import REPLIES, criterion_policy, kuhn_tree, prior_from_counts
from pokermodel.decisions.trees import Decision, leaf_summaries, summaries, walk
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.deck import rank_names
from pokermodel.game.rules import KUHN, Rules
from pokermodel.solving.policy import Policy
from pokermodel.solving.summaries import LEAST_RAISE
from pokermodel.strategies.policy_player import Mix, _PolicyPlayer
from pokermodel.strategies.strategy import compilable, is_built_in
from pokermodel.strategies.view import View

Weights: TypeAlias = tuple[float, float, float, float]  # Of the worst reward, and of each of the REPLIES.
_TIE = 1e-13  # Scores that are equal as fractions are this close as floats.


class _ScoredMove(Struct):
    """A move, with a plan for each answer to a later raise. With no such choice, the two are the same."""

    plan_count: int
    if_calling: Array[float] = array(4)
    if_folding: Array[float] = array(4)
    call_over_fold: Array[float] = array(4)  # At that later turn.


class _ScoredTurn(Struct):
    raising: _ScoredMove
    calling: _ScoredMove
    folding: float


def turn_number(card: int, moves: int, raises: int) -> int:
    """A turn follows 0, 1 or 2 moves, of which 0, 1 or 2 were raises. That tells the turns apart."""
    return (card * 3 + moves) * 3 + raises


def scored_chances(turn: _ScoredTurn, weights: Weights) -> tuple[float, float]:
    """The chances of raising and of not folding, from an even draw among the best plans."""
    raising, raises = _scored(turn.raising, weights)
    calling, calls = _scored(turn.calling, weights)
    least = max(raising, max(calling, turn.folding)) - _TIE
    raises, calls = raises * (raising >= least), calls * (calling >= least)
    best = raises + calls + (turn.folding >= least)
    return raises / best, (raises + calls) / best


def _scored(move: _ScoredMove, weights: Weights) -> tuple[float, int]:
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
def listed_turns(game: str, deck: int, hope: str) -> Span[_ScoredTurn]:
    """Every turn, by `turn_number`. `hope` is the field of a plan's summary that is set against its worst.

    A turn at which the cards leave no doubt has no plans.
    """
    turns: Any = (_ScoredTurn * turn_number(deck, 0, 0))()
    for seat in (1, 2):
        priors = np.eye(len(REPLIES)).tolist()
        sure = [kuhn_tree(deck=deck, seat=seat, game=game, prior=row) for row in priors]
        terms = {}
        for same in zip(*map(walk, sure), strict=True):
            if nodes := [node for _, node in same if isinstance(node, Decision)]:
                terms[same[0][0]] = {move: _terms(nodes, move, hope) for move in nodes[0].branches}
        for (card, *history), moves in terms.items():
            turn = turns[turn_number(rank_names(deck).index(card), len(history), history.count("raise"))]
            turn.folding = moves["fold"][0, 0]
            for name in moves.keys() - {"fold"}:
                move, rows = turn.raising if name == "raise" else turn.calling, moves[name]
                move.plan_count, move.if_calling[:], move.if_folding[:] = len(rows), rows[0], rows[-1]
                if later := terms.get((card, *history, name, "raise")):
                    move.call_over_fold[:] = later["call"][0] - later["fold"][0]
    return turns


def _terms(nodes: list[Decision], move: str, hope: str) -> np.ndarray:
    """A row of terms for each plan that starts with a move. At each node, one of the REPLIES is certain."""
    by_reply = [
        summaries(node.branches[move], (move,), leaf_summaries(node, ()), every=True) for node in nodes
    ]
    rows = zip(*by_reply, strict=True)
    return np.array([[plan[0].worst, *(getattr(each, hope) for each in plan)] for plan in rows], float)


class TreeForm(IntEnum):
    NORMAL = 0
    EXTENSIVE = 1


@lru_cache(maxsize=256)
def _solved(criterion: str, game: str, deck: int, counts: tuple[float, ...], **options: Any) -> Policy:
    return criterion_policy(criterion, game, deck, prior=prior_from_counts(counts), **options)


class _CriterionPlayer(_PolicyPlayer):
    games = KUHN
    form: TreeForm = parameter(
        TreeForm.EXTENSIVE, "How it solves the tree. The normal form needs a small deck."
    )

    def prepare(self, rules: Rules) -> None:
        counts = tuple(getattr(self, reply, 1) for reply in ("raises", "checks", "folds"))
        counts = counts if any(counts) else (1, 1, 1)  # Values that evolve may all reach 0.
        weights = {"alpha": getattr(self, "alpha", 0), "lambda_": getattr(self, "lambda", 0)}
        built_in: Any = next(kind for kind in type(self).__mro__ if kind.__module__ == __name__)
        criterion, form = built_in.name, spell(self.form)
        self._source = f"{criterion} in the {form} form"
        self.follow(_solved(criterion, rules.game.name, rules.deck, counts, form=form, **weights))

    def act(self, view: View) -> Action:
        return self.policy_action(view)


class _WeighingPlayer(_CriterionPlayer):
    """One that has numeric parameters. Where they evolve, it scores each turn as it comes to it."""

    _hope: ClassVar[str]
    evolves: bool = False
    turns: Span[_ScoredTurn]

    def _prepare_for_any_values(self, rules: Rules) -> bool:
        self.evolves = self.form == TreeForm.EXTENSIVE and is_built_in(type(self))
        if self.evolves:
            self.turns = listed_turns(str(rules.game), rules.deck, self._hope)
        return self.evolves

    def act(self, view: View) -> Action:
        if not (self.evolves and self._turn(view).calling.plan_count):
            return self.policy_action(view)
        raises, stays = scored_chances(self._turn(view), self._weights())
        draw = view.random()
        return LEAST_RAISE if draw < raises else CALL if draw < stays else FOLD

    def mix(self, view: View) -> Mix:
        if not (self.evolves and self._turn(view).calling.plan_count):
            return super().mix(view)
        raises, stays = scored_chances(self._turn(view), self._weights())
        return [(LEAST_RAISE, raises), (CALL, stays - raises), (FOLD, 1 - stays)]

    def _turn(self, view: View) -> _ScoredTurn:
        return self.turns[turn_number(view.cards[0], len(view.moves), view.raises)]

    def _weights(self) -> Weights:
        raise NotImplementedError


class _PlayerWithPrior(_WeighingPlayer):
    _hope = "expected"
    raises: float = parameter(1.0, "Its prior: the weight or count of the opponent's raises.", minimum=0)
    checks: float = parameter(1.0, "Its prior: the weight or count of checks and calls.", minimum=0)
    folds: float = parameter(1.0, "Its prior: the weight or count of folds.", minimum=0)

    def _check(self) -> None:
        if self.raises + self.checks + self.folds == 0:
            raise InputError("raises, checks and folds are all 0. Give at least one a weight.")

    def _trusting(self, trust: float) -> Weights:
        total = self.raises + self.checks + self.folds
        if total == 0:
            return 1 - trust, trust / 3, trust / 3, trust / 3
        share = trust / total
        return 1 - trust, share * self.raises, share * self.checks, share * self.folds


@compilable
class Maximax(_CriterionPlayer):
    """Plays the Kuhn plans whose best case is best."""


@compilable
class Maximin(_CriterionPlayer):
    """Plays the Kuhn plans whose worst case is best."""


@compilable
class Laplace(_CriterionPlayer):
    """Plays the Kuhn plans with the best mean over all states."""


@compilable
class Hurwicz(_WeighingPlayer):
    """Plays the Kuhn plans with the best blend of their worst and best cases."""

    _hope = "best"
    alpha: float = parameter(0.5, "The weight of the worst case.", minimum=0, maximum=1)

    def _weights(self) -> Weights:
        return self.alpha, 1 - self.alpha, 0.0, 0.0  # The best reward is the same under any prior.


@compilable
class MinimaxRegret(_CriterionPlayer):
    """Plays the Kuhn plans whose largest regret is least."""


@compilable
class Bernoulli(_PlayerWithPrior):
    """Plays the Kuhn plans that gain the most under its prior about the opponent."""

    def _weights(self) -> Weights:
        return self._trusting(1.0)


@compilable
class HodgesLehmann(_PlayerWithPrior):
    """Plays the Kuhn plans with the best blend of their expected gain and their worst case."""

    # Its usual name is one of Python's keywords.
    vars()["lambda"] = parameter(0.5, "Its trust in the prior, against the worst case.", minimum=0, maximum=1)

    def _weights(self) -> Weights:
        return self._trusting(getattr(self, "lambda"))
