from fractions import Fraction as F

import pytest

from pokermodel import InputError
from pokermodel.decisions import CRITERIA, counted_prior, decide, kuhn_tree, river_tree, tabulate
from pokermodel.decisions.deciding import FORMS
from pokermodel.decisions.poker_trees import ANSWERS, OPPONENTS, PLAN_NUMBERS


@pytest.mark.parametrize("opponent", OPPONENTS)
@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_thesis_s_answers(criterion, opponent):
    tree = kuhn_tree(prior=OPPONENTS[opponent])
    found = [sorted(PLAN_NUMBERS[plan] for plan in decide(tree, criterion, form=form).best) for form in FORMS]
    assert tuple(found) == ANSWERS[criterion]


@pytest.mark.parametrize("form", FORMS)
def test_bernoulli_s_best_values(form):
    values = [decide(kuhn_tree(prior=prior), "bernoulli", form=form).value for prior in OPPONENTS.values()]
    assert values == [F(2, 3), F(2, 3), F(9, 10)]


def test_the_normal_form_has_45_plans_over_11_states():
    table = tabulate(kuhn_tree())
    assert (len(table.acts), len(table.states), sum(table.prior)) == (45, 11, 1)
    assert table.acts["K:raise Q:raise/call J:raise"] == (3, 2, 1, -3, 3, -2, 2, 1, -2, -2, 1)
    assert table.acts["K:fold Q:raise/fold J:check"] == (-1, -1, -1, -2, -2, -2, 2, 1, -1, -1, 1)


def test_one_bet_means_that_a_raise_is_only_called():
    assert tabulate(kuhn_tree(game="kuhn")).acts["K:raise Q:fold J:fold"][:3] == (2, 2, 1)


def test_the_second_seat_answers_the_opening_move():
    tree = kuhn_tree(seat=2, prior={"raise": 0.5, "call": 0.5, "fold": 0})
    solution = decide(tree, "bernoulli", form="extensive")
    # Against a player who never folds: 2.5 with the king, 0 with the queen, and -1 with the jack.
    assert solution.value == F(1, 2)
    assert solution.kept["K", "raise", "raise"] == solution.kept["J", "raise", "fold"] == 1
    assert tree.plan_count == 9**3


@pytest.mark.parametrize("seat", [1, 2])
def test_13_cards_need_the_extensive_form(seat):
    tree = kuhn_tree(deck=13, seat=seat)
    assert "".join(tree.branches) == "AKQJT98765432"
    with pytest.raises(InputError, match="extensive form"):
        decide(tree, "laplace")
    assert all(decide(tree, criterion, form="extensive").count for criterion in CRITERIA)


def test_a_river_s_last_chance_node_counts_every_holding():
    showdown = river_tree("AdQc", "3h4cJh8s2d", pot=11, bet=4).branches["raise"].branches["check"]
    assert showdown.branches == {"win": F(19, 2), "tie": 0, "lose": F(-19, 2)}
    assert showdown.prior["tie"] == F(9, 990)  # Three aces with three queens.


def test_the_nuts_and_a_board_that_plays():
    assert decide(river_tree("AsKs", "QsJsTs2d3c"), "laplace").scores == {
        "raise": 2,
        "check": F(4, 3),
        "fold": -1,
    }
    assert decide(river_tree("2d3c", "AsKsQsJsTs"), "maximin").best == ("raise", "check")


def test_a_prior_is_counted_from_hands():
    hands = ["raise"] * 2 + [["check", "fold"], ["Check", "call"], "call", []] + ["fold"] * 2
    prior = counted_prior(hands)
    assert list(prior.values()) == [F(2, 7), F(3, 7), F(2, 7), F(1, 2), F(1, 2)]
    assert kuhn_tree(prior=prior) == kuhn_tree(prior="2/7 3/7 2/7")


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: kuhn_tree(deck=14), "from 3 to 13"),
        (lambda: kuhn_tree(seat=0), "Give 1 to act first"),
        (lambda: kuhn_tree(game="limit"), "Unknown Kuhn game"),
        (lambda: kuhn_tree(prior=[0.5, 0.5]), "has 2 numbers. Give 3"),
        (lambda: kuhn_tree(prior="rase=1,check=0,fold=0"), "Did you mean 'raise'"),
        (lambda: river_tree("AsKs", "As2d3c4h5h"), "appears twice"),
        (lambda: river_tree("AsKs", "2d3c4h"), "not 2 and 3"),
        (lambda: counted_prior([]), "nothing to count"),
    ],
)
def test_faults_are_named(build, message):
    with pytest.raises(InputError, match=message):
        build()
