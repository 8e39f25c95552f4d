"""The seven decision criteria as Kuhn players, after Vieira da Costa Cunha (thesis, LMU Munich, 2022).

Each solves the game's tree for either seat before play, and then draws evenly among its best plans.
"""

from enum import IntEnum
from functools import lru_cache
from typing import Any, ClassVar

from pokermodel._compile import Span
from pokermodel.base.errors import InputError
from pokermodel.base.settings import parameter, spell
from pokermodel.decisions.kuhn_play import criterion_policy
from pokermodel.decisions.poker_trees import prior_from_counts
from pokermodel.game.actions import Action
from pokermodel.game.rules import KUHN_GAMES, Rules, game_of
from pokermodel.strategies.bots.kuhn_play import (
    chance_table,
    kuhn_action,
    kuhn_chances,
    kuhn_explanation,
    turn_number,
)
from pokermodel.strategies.bots.kuhn_scoring import Turn, Weights, listed_turns, scored_chances
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, is_built_in
from pokermodel.strategies.view import View


class Form(IntEnum):
    NORMAL = 0
    EXTENSIVE = 1


@lru_cache(maxsize=256)
def _solved(criterion: str, game: str, deck: int, counts: tuple[float, ...], **options: Any) -> Any:
    return chance_table(criterion_policy(criterion, game, deck, prior=prior_from_counts(counts), **options))


class _CriterionPlayer(Strategy):
    games = KUHN_GAMES
    _criterion: ClassVar[str]
    form: Form = parameter(Form.EXTENSIVE, "How it solves the tree. The normal form needs a small deck.")
    chances: Span[float]

    def prepare(self, rules: Rules) -> None:
        counts = tuple(getattr(self, reply, 1) for reply in ("raises", "checks", "folds"))
        counts = counts if any(counts) else (1, 1, 1)  # Values that evolve may all reach 0.
        weights = {"alpha": getattr(self, "alpha", 0), "lambda_": getattr(self, "lambda", 0)}
        game = game_of(rules)
        self.chances = _solved(self._criterion, game, rules.deck, counts, form=spell(self.form), **weights)

    def act(self, view: View) -> Action:
        return kuhn_action(self._chances(view), view)

    def explain(self, view: View, action: Action) -> Explanation:
        return kuhn_explanation(
            self._chances(view), view, f"{self._criterion} in the {spell(self.form)} form"
        )

    def _chances(self, view: View) -> tuple[float, float]:
        return kuhn_chances(self.chances, view)


class _WeighingPlayer(_CriterionPlayer):
    """One that has numeric parameters. Where they evolve, it scores each turn as it comes to it."""

    _hope: ClassVar[str]
    evolves: bool = False
    turns: Span[Turn]

    def _prepare_for_any_values(self, rules: Rules) -> bool:
        self.evolves = self.form == Form.EXTENSIVE and is_built_in(type(self))
        if self.evolves:
            self.turns = listed_turns(game_of(rules), rules.deck, self._hope)
        return self.evolves

    def _chances(self, view: View) -> tuple[float, float]:
        if self.evolves:
            turn = self.turns[turn_number(view.cards[0], len(view.moves), view.raises)]
            if turn.calling.plan_count:
                return scored_chances(turn, self._weights())
        return kuhn_chances(self.chances, view)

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

    _criterion = "maximax"


@compilable
class Maximin(_CriterionPlayer):
    """Plays the Kuhn plans whose worst case is best."""

    _criterion = "maximin"


@compilable
class Laplace(_CriterionPlayer):
    """Plays the Kuhn plans with the best mean over all states."""

    _criterion = "laplace"


@compilable
class Hurwicz(_WeighingPlayer):
    """Plays the Kuhn plans with the best blend of their worst and best cases."""

    _criterion, _hope = "hurwicz", "best"
    alpha: float = parameter(0.5, "The weight of the worst case.", minimum=0, maximum=1)

    def _weights(self) -> Weights:
        return self.alpha, 1 - self.alpha, 0.0, 0.0  # The best reward is the same under any prior.


@compilable
class MinimaxRegret(_CriterionPlayer):
    """Plays the Kuhn plans whose largest regret is least."""

    _criterion = "minimax-regret"


@compilable
class Bernoulli(_PlayerWithPrior):
    """Plays the Kuhn plans that gain the most under its prior about the opponent."""

    _criterion = "bernoulli"

    def _weights(self) -> Weights:
        return self._trusting(1.0)


@compilable
class HodgesLehmann(_PlayerWithPrior):
    """Plays the Kuhn plans with the best blend of their expected gain and their worst case."""

    _criterion = "hodges-lehmann"
    # Its usual name is one of Python's keywords.
    vars()["lambda"] = parameter(0.5, "Its trust in the prior, against the worst case.", minimum=0, maximum=1)

    def _weights(self) -> Weights:
        return self._trusting(getattr(self, "lambda"))
