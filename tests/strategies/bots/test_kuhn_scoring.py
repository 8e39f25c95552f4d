"""Scoring a turn in floats, against backward induction in exact fractions."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pokermodel.decisions.poker_trees import criterion_policy, prior_from_counts
from pokermodel.game.rules import KUHN
from pokermodel.solving.kuhn import kuhn_rules, named_chances
from pokermodel.strategies.bots.criteria import scored_chances, turn_number
from pokermodel.strategies.registry import parse_strategy

WEIGHT = st.integers(0, 60).map(lambda sixtieths: sixtieths / 60)  # Round values make ties.
COUNTS = st.tuples(*[st.integers(0, 6)] * 3)


@pytest.mark.parametrize("criterion", ["hurwicz", "bernoulli", "hodges-lehmann"])
@settings(max_examples=40, deadline=None, derandomize=True)
@given(game=st.sampled_from(list(KUHN)), deck=st.sampled_from([3, 4, 5]), weight=WEIGHT, counts=COUNTS)
@example(game="kuhn-two-raises", deck=13, weight=0.5, counts=(0, 0, 0))
def test_the_chances_are_those_of_the_exact_solution(criterion, game, deck, weight, counts):
    player = parse_strategy(criterion)
    vars(player).update(
        zip(("alpha", "lambda", "raises", "checks", "folds"), (weight, weight, *counts), strict=True)
    )
    assert player._prepare_for_any_values(kuhn_rules(game, deck))
    prior = prior_from_counts(counts if any(counts) else (1, 1, 1))
    exact = criterion_policy(
        criterion, game, deck, form="extensive", prior=prior, alpha=weight, lambda_=weight
    )
    compared, exact = 0, named_chances(exact)
    for (card, history), chances in exact.items():
        turn = player.turns[turn_number(card, len(history), history.count("raise"))]
        if turn.calling.plan_count and (not history[1:] or exact[card, ()][history[0]]):
            wanted = float(chances.get("raise", 0)), float(1 - chances["fold"])
            assert scored_chances(turn, player._weights()) == wanted
            compared += 1
    assert compared >= 3 * deck
