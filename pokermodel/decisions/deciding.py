"""The seven criteria, applied to a table, or to a tree in its normal or its extensive form."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose, normalise
from pokermodel.decisions import trees
from pokermodel.decisions.tables import ActSummary, Table
from pokermodel.decisions.trees import Chance, Decision, Tree, TreePath, count_plans, walk, with_shared_priors
from pokermodel.files.exact import Number, exact

Problem: TypeAlias = Table | Tree
HALF = Fraction(1, 2)
FORMS = ("normal", "extensive")


class ScoringRule(NamedTuple):
    meaning: str
    score: Callable[[ActSummary, "Criterion"], Fraction]
    needs_prior: bool = False
    needs_states: bool = False  # In a tree, the others can do without listing the joint states.


RULES = {
    "maximax": ScoringRule("its best utility", lambda act, _: act.best),
    "maximin": ScoringRule("its worst utility", lambda act, _: act.worst),
    "laplace": ScoringRule("its mean utility", lambda act, _: act.mean, needs_states=True),
    "hurwicz": ScoringRule(
        "α × worst + (1 − α) × best",
        lambda act, given: given.alpha * act.worst + (1 - given.alpha) * act.best,
    ),
    "minimax-regret": ScoringRule("minus its largest regret", lambda act, _: -act.regret, needs_states=True),
    "bernoulli": ScoringRule("its expected utility", lambda act, _: act.expected, needs_prior=True),
    "hodges-lehmann": ScoringRule(
        "λ × expected + (1 − λ) × worst",
        lambda act, given: given.lambda_ * act.expected + (1 - given.lambda_) * act.worst,
        needs_prior=True,
    ),
}
CRITERIA = tuple(RULES)


class Criterion:
    """A scoring rule, chosen by name, with its parameters α and λ."""

    def __init__(self, name: str, alpha: Number, lambda_: Number) -> None:
        if normalise(str(name)) == "minimax":  # The nearest spelling, maximax, is the opposite of both.
            raise InputError("The criterion 'minimax' has two meanings. Choose maximin or minimax-regret.")
        self.name = choose(name, RULES, "criterion")
        self.rule = RULES[self.name]
        self.alpha: Fraction = _weight(alpha, "alpha")
        self.lambda_: Fraction = _weight(lambda_, "lambda")

    def score(self, act: ActSummary) -> Fraction:
        return self.rule.score(act, self)


def _weight(value: Number, name: str) -> Fraction:
    if not 0 <= (weight := exact(value, name)) <= 1:
        raise InputError(f"{name} is {quote(value)}. Give a number from 0 to 1.")
    return weight


@dataclass(frozen=True)
class Step:
    """One decision node in backward induction.

    Each action has the score of the best plan that starts with it.
    """

    path: TreePath
    scores: dict[str, Fraction]
    kept: tuple[str, ...]


@dataclass(frozen=True)
class Solution:
    """What a criterion chooses, and the working.

    `value` is the highest score, over the whole problem, of a best act or plan. `count` is how many are
    best. `scores` has every act or plan, except in the extensive form, whose working is in `steps`. `kept`
    maps the path of each action that a best plan takes to the share of the best plans at that node that do.
    """

    criterion: str
    form: str
    value: Fraction
    count: int
    scores: dict[str, Fraction] = field(repr=False)
    kept: dict[TreePath, Fraction] = field(repr=False)
    steps: tuple[Step, ...] = field(default=(), repr=False)
    _trees: tuple[Tree, Tree] | None = field(default=None, repr=False)

    @cached_property
    def best(self) -> tuple[str, ...]:
        """Every best act or plan, or only the first ones where `count` is past the limits on plans."""
        return self._first(limits.PLANS.most if self._trees else self.count)

    def _first(self, most: int) -> tuple[str, ...]:
        if self._trees is None:
            return _highest(self.scores)[:most]
        return tuple(plan.name for plan in trees.plans(*self._trees, most))


def decide(
    problem: Problem, criterion: str, *, form: str = "normal", alpha: Number = HALF, lambda_: Number = HALF
) -> Solution:
    """The best acts of a table, or the best plans of a tree, with every tie.

    `alpha` is the weight that hurwicz gives the worst case, and `lambda_` the trust that hodges-lehmann
    puts in the prior. For a table the two forms are one.

    >>> decide(Table({"umbrella": [1, 1], "none": [-3, 2]}), "hurwicz", alpha=0.2).best
    ('umbrella', 'none')
    """
    chosen, form = Criterion(criterion, alpha, lambda_), choose(form, FORMS, "form")
    if isinstance(problem, Tree):
        problem = with_shared_priors(problem)
    elif not isinstance(problem, Table):
        raise InputError(f"Give a Table, a Decision or a Chance, not {quote(problem)}.")
    if chosen.rule.needs_prior and not problem.has_prior:
        raise InputError(f"{chosen.name} needs a prior. {_missing_prior(problem)}")
    if isinstance(problem, Table):
        scores = {act: chosen.score(summary) for act, summary in problem._summaries.items()}
        best = _highest(scores)
        kept: dict[TreePath, Fraction] = {(act,): Fraction(1, len(best)) for act in best}
        return Solution(chosen.name, form, scores[best[0]], len(best), scores, kept)
    return _normal_form(problem, chosen) if form == "normal" else _extensive_form(problem, chosen)


def disagreements(normal: Solution, extensive: Solution) -> dict[TreePath, str]:
    """The actions that only one of the two forms takes, each with the name of that form."""
    pairs = ((normal, extensive), (extensive, normal))
    return {path: one.form for one, other in pairs for path in one.kept if path not in other.kept}


def _missing_prior(problem: Problem) -> str:
    if isinstance(problem, Table):
        return "Give one, or add a row named prior."
    bare = next(node for _, node in walk(problem) if isinstance(node, Chance) and not node.prior)
    return f"Give the chances of {quote(', '.join(bare.branches))}, each in brackets: [40%]."


def _highest(scores: dict[str, Fraction]) -> tuple[str, ...]:
    top = max(scores.values())
    return tuple(name for name, score in scores.items() if score == top)


def _states(tree: Tree, criterion: Criterion) -> Sequence[trees.JointState]:
    return trees.joint_states(tree) if criterion.rule.needs_states else ()


def _normal_form(tree: Tree, criterion: Criterion) -> Solution:
    plans = trees.every_plan(tree)
    parts = trees.leaf_summaries(tree, _states(tree, criterion))
    found = map(criterion.score, trees.summaries(tree, (), parts, every=True))
    scores = dict(zip(plans, found, strict=True))
    best = _highest(scores)
    taken = Counter(path for name in best for path in plans[name])
    return Solution(criterion.name, "normal", max(scores.values()), len(best), scores, _shares(taken))


def _extensive_form(tree: Tree, criterion: Criterion) -> Solution:
    steps: list[Step] = []
    left = _pruned(tree, (), criterion, steps)
    parts = trees.leaf_summaries(tree, _states(tree, criterion))
    value = max(map(criterion.score, trees.summaries(left, (), parts, every=False)))
    taken = {
        (*path, action): count_plans(below)
        for path, node in walk(left)
        if isinstance(node, Decision)
        for action, below in node.branches.items()
    }
    shares = _shares(taken)
    return Solution(criterion.name, "extensive", value, left.plan_count, {}, shares, (*steps,), (left, tree))


def _pruned(tree: Tree, path: TreePath, criterion: Criterion, steps: list[Step]) -> Tree:
    """The tree with only the actions that backward induction keeps. Each decision is appended to `steps`."""
    branches = {
        name: _pruned(below, (*path, name), criterion, steps) if isinstance(below, Tree) else below
        for name, below in tree.branches.items()
    }
    if isinstance(tree, Chance):
        return Chance(branches, prior=tree.prior)
    parts = trees.leaf_summaries(Decision(branches), _states(tree, criterion))
    scores = {
        action: max(map(criterion.score, trees.summaries(below, (action,), parts, every=False)))
        for action, below in branches.items()
    }
    steps.append(Step(path, scores, _highest(scores)))
    return Decision({action: branches[action] for action in steps[-1].kept})


def _shares(taken: dict[TreePath, int]) -> dict[TreePath, Fraction]:
    at_node: Counter[TreePath] = Counter()
    for path, times in taken.items():
        at_node[path[:-1]] += times
    return {path: Fraction(times, at_node[path[:-1]]) for path, times in taken.items()}
