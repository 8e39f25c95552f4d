"""The parts of the dashboard page that need no browser."""

import itertools
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel import InputError
from pokermodel._compile import Stopped, stop_when
from pokermodel.dashboard.pages.decisions.page import answer
from pokermodel.dashboard.pages.decisions.question import (
    DecisionQuestion,
    after_edit,
    parsed_problem,
    saved,
    uploaded,
    with_chance,
)
from pokermodel.decisions import Table, decide, kuhn_tree

SHARED_NAMES = """# Two ways to go.
do drill
  if oil [0.9] = 10
  if dry [0.1] = 0  # Unlikely.
do dig
  if oil [0.4] = 20
  if dry [0.6] = 0
"""


def opened(name, content):
    return DecisionQuestion().with_text(*uploaded(name, content))


def moved(question, place, chance):
    """With one set's first slider moved."""
    each = parsed_problem(question).sets[place]
    return question.moving({each.key: with_chance(each.chances, next(iter(each.chances)), chance)})


@given(st.lists(st.integers(0, 9), min_size=2, max_size=8).filter(any), st.integers(0, 100), st.data())
def test_moving_one_chance_leaves_a_prior(weights, percent, data):
    chances = {str(at): F(weight, sum(weights)) for at, weight in enumerate(weights)}
    earlier = data.draw(st.lists(st.sampled_from(list(chances)), unique=True))
    new = with_chance(chances, "0", F(percent, 100), earlier)
    assert (new["0"], sum(new.values()), min(new.values()) >= 0) == (F(percent, 100), 1, True)


@given(st.lists(st.integers(0, 100), min_size=1, max_size=6), st.data())
def test_setting_each_chance_in_turn_gives_what_was_set(cuts, data):
    ends = [0, *sorted(cuts), 100]
    wanted = {str(at): F(ends[at + 1] - ends[at], 100) for at in range(len(cuts) + 1)}
    chances, earlier = dict.fromkeys(wanted, F(1, len(wanted))), []
    for event in data.draw(st.permutations(list(wanted))):
        chances, earlier = with_chance(chances, event, wanted[event], earlier), [event, *earlier]
    assert chances == wanted


def test_a_slider_moves_only_the_nodes_that_it_shows():
    question = DecisionQuestion(kind="tree", tree=SHARED_NAMES)
    assert [each.paths for each in parsed_problem(question).sets] == [[("drill",)], [("dig",)]]
    solution = decide(parsed_problem(moved(question, 0, F(89, 100))).problem, "bernoulli")
    assert solution.scores == {"drill": F(89, 10), "dig": 8}


@pytest.mark.parametrize(
    ("kind", "text", "chances"),
    [
        ("table", "act,wet,y\na,1,5\nb,2,3", [{"wet": 7, "y": 93}]),
        ("table", "act,y,z\na,1,5\nb,2,3", [{"y": 93, "z": 7}]),
        ("table", "act,wet,dry\na,9,0\nb,0,4", [{"wet": 50, "dry": 50}]),
        ("table", "act,x,y\na,1,5\nb,2,3\nprior,0.2,0.8", [{"x": 20, "y": 80}]),
        ("tree", SHARED_NAMES.replace("oil", "gas"), [{"gas": 7, "dry": 93}, {"gas": 40, "dry": 60}]),
    ],
)
def test_the_sliders_prior_follows_a_new_name_but_not_a_new_problem(kind, text, chances):
    first = DecisionQuestion(kind=kind, table="act,x,y\na,1,5\nb,2,3", tree=SHARED_NAMES)
    question = moved(first, 0, F(7, 100))
    sets = parsed_problem(after_edit(question, text)).sets
    assert [{name: 100 * chance for name, chance in each.chances.items()} for each in sets] == chances


@pytest.mark.parametrize("kind", ["table", "tree", "kuhn", "river"])
def test_a_saved_problem_opens_with_the_sliders_prior(kind):
    question = moved(DecisionQuestion(kind=kind, tree=SHARED_NAMES), 0, F(7, 100))
    text = saved(question)
    assert parsed_problem(opened("saved", text.encode())).problem == parsed_problem(question).problem
    assert kind != "tree" or text.startswith("# Two ways to go.\n# Unlikely.\n")


def test_an_upload_comes_back_from_the_editor_unchanged():
    table = parsed_problem(opened("t.csv", b';10;20\n"-a, b";1/3;1,125\n=c;0;2')).problem
    assert table == Table({"-a, b": ["1/3", 1.125], "=c": [0, 2]}, states=["10", "20"], prior=[0.5, 0.5])


def test_notes_on_how_a_table_was_read_reach_the_page():
    text = "act,x,y\na,1,5\nb,2,3\nmaximum,2,5"
    assert "is skipped" in parsed_problem(DecisionQuestion(table=text)).notes[0]
    question = opened("t.csv", text.encode())
    assert "is skipped" in question.table
    assert (
        parsed_problem(opened("t.csv", saved(question).encode())).problem == parsed_problem(question).problem
    )


def test_a_huge_table_is_refused_before_its_numbers_are_read():
    with pytest.raises(InputError, match="Too many"):
        uploaded("t.csv", b"act,x,y\n" + b"twin,1,2\n" * 5000)


def test_solving_stops_in_the_middle_of_a_criterion():
    lines = (f"do d{act}\n  if a{act % 14} = 1\n  if b{act % 14} = {act}" for act in range(280))
    question, started = DecisionQuestion(kind="tree", tree="\n".join(lines)), []
    asked = itertools.count()  # The third criterion takes seconds. Let it begin.
    with pytest.raises(Stopped), stop_when(lambda: len(started) > 2 and next(asked) > 0):
        answer(parsed_problem(question).problem, question, lambda done, _: started.append(done))
    assert len(started) == 3


def test_the_lesson_s_claims():
    tree = kuhn_tree()
    normal, extensive = (decide(tree, "maximin", form=form) for form in ("normal", "extensive"))
    assert (normal.count, normal.kept["K", "fold"], normal.value) == (12, F(4, 12), -1)
    assert ("K", "fold") not in extensive.kept
    assert extensive.steps[0].scores == {"raise": 1, "check": 1, "fold": -1}
    assert decide(tree, "bernoulli").best == decide(tree, "bernoulli", form="extensive").best
