from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel import InputError
from pokermodel.decisions import CRITERIA, Chance, Decision, decide, read_problem, tabulate
from pokermodel.decisions.deciding import FORMS
from pokermodel.decisions.reading import parse_problem
from pokermodel.decisions.tables import Table
from pokermodel.decisions.trees import walk
from tests.conftest import ROOT

SAMPLE = ROOT / "tests" / "samples" / "tree-v1.tree"
PARTY = read_problem(SAMPLE)


def test_the_party_tree_gives_table_3_2():
    table = tabulate(PARTY)
    assert table.states[:2] == ("first floor, good music", "first floor, bad music")
    assert table.prior == (F(3, 10), F(3, 10), F(1, 5), F(1, 5))
    assert table.acts["party/(first floor:area 2, second floor:area 1)"] == (8, 12, 6, 2)
    assert table.acts["home/radio 3"] == (14, 3, 14, 3)
    assert len(table.acts) == PARTY.plan_count == 7


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("criterion", "value"), [("maximin", 9), ("bernoulli", F(19, 2))])
def test_staying_home_with_radio_2_is_best(form, criterion, value):
    solution = decide(PARTY, criterion, form=form)
    assert (solution.best, solution.value) == (("home/radio 2",), value)


def test_a_step_shows_table_3_5():
    step = decide(PARTY, "maximin", form="extensive").steps[0]
    assert (step.path, step.kept) == (("party", "first floor"), ("area 1",))
    assert step.scores == {"area 1": 10, "area 2": 8}
    assert tabulate(PARTY.branches["party"].branches["first floor"]).acts == {
        "area 1": (10, 11),
        "area 2": (8, 12),
    }


def test_a_new_prior_reaches_every_node_with_those_events():
    solution = decide(PARTY.with_prior("Good Music=1,bad music=0"), "bernoulli")
    assert (solution.best, solution.value) == (("home/radio 3",), 14)
    with pytest.raises(InputError, match="leaves out 'bad music'"):
        PARTY.with_prior({"good music": 1})


def test_chances_may_depend_on_the_action():
    lotteries = {"rest": [0.5, 0.5], "train": [0.9, 0.1]}
    tree = Decision({act: Chance({"win": 10, "lose": 0}, prior=prior) for act, prior in lotteries.items()})
    assert decide(tree, "bernoulli").scores == {"rest": 5, "train": 9}
    assert tabulate(tree).prior is None
    later = Chance({"dry": tree.branches["train"], "wet": 0}, prior=[0.5, 0.5])
    assert tabulate(Decision({"rest": tree.branches["rest"], "wait": later})).prior is None


@st.composite
def trees(draw, depth=4, unused="pqr"):
    kind = draw(st.sampled_from(["decision", "chance", "reward"][: 2 if depth == 4 else 3]))
    if depth == 0 or kind == "reward":
        return draw(st.integers(-3, 3))
    if kind == "decision" or not unused:
        return Decision({action: draw(trees(depth - 1, unused)) for action in "ab"})
    letter = draw(st.sampled_from(unused))
    events = {letter + side: draw(trees(depth - 1, unused.replace(letter, ""))) for side in "12"}
    return Chance(events, prior={"p": [0.5, 0.5], "q": [0.2, 0.8], "r": [0, 1]}[letter])


def mirrored(node):
    if isinstance(node, F):
        return node
    branches = {name: mirrored(below) for name, below in reversed(node.branches.items())}
    return Chance(branches, prior=node.prior) if isinstance(node, Chance) else Decision(branches)


def pruned(node, path, kept):
    if isinstance(node, F):
        return node
    names = kept.get(path, node.branches)
    branches = {name: pruned(node.branches[name], (*path, name), kept) for name in names}
    return Chance(branches, prior=node.prior) if isinstance(node, Chance) else Decision(branches)


@given(trees())
def test_the_two_forms_have_one_best_value_under_bernoulli(tree):
    normal, extensive = (decide(tree, "bernoulli", form=form) for form in FORMS)
    assert normal.value == extensive.value
    assert set(extensive.best) <= set(normal.best)


@given(trees(), st.sampled_from(CRITERIA))
def test_both_forms_agree_with_tables_written_out_in_full(tree, criterion):
    written = decide(tabulate(tree), criterion).scores
    assert decide(tree, criterion).scores == written
    extensive = decide(tree, criterion, form="extensive")
    assert extensive.value == max(written[plan] for plan in extensive.best)
    assert extensive.count == len(extensive.best)
    nodes, kept = dict(walk(tree)), {step.path: step.kept for step in extensive.steps}
    for path in kept:
        node = nodes[path]
        left = Decision({name: pruned(below, (*path, name), kept) for name, below in node.branches.items()})
        whole = tabulate(node).acts
        table = Table({plan: whole[plan] for plan in tabulate(left).acts}, prior=tabulate(node).prior)
        assert set(kept[path]) == {plan[0] for plan in decide(table, criterion).best}


@given(trees(), st.sampled_from(CRITERIA), st.sampled_from(FORMS))
def test_reordering_branches_changes_nothing(tree, criterion, form):
    one, other = (decide(each, criterion, form=form) for each in (tree, mirrored(tree)))
    assert (one.value, one.count, one.kept) == (other.value, other.count, other.kept)


def test_too_many_plans_are_refused_and_the_extensive_form_counts_them():
    tree = Chance({f"e{at}": Decision({"a": 1, "b": 1}) for at in range(40)})
    with pytest.raises(InputError, match=r"Too many plans.*extensive form"):
        decide(tree, "maximin")
    assert decide(Decision({"play": tree, "leave": 0}), "laplace", form="extensive").count == 2**40


def test_depth_has_a_limit_and_everything_works_up_to_it():
    tree = 1
    for _ in range(100):
        tree = Decision({"on": tree, "stop": 0})
    assert all(decide(tree, "laplace", form=form).best == ("/".join(["on"] * 100),) for form in FORMS)
    with pytest.raises(InputError, match="Too many levels"):
        Decision({"on": tree})


def test_a_file_as_windows_saves_it():
    text = SAMPLE.read_text().replace("  ", "\t").replace("do ", "DO  ").replace("\n", " \r\n\r\n")
    text = text.replace("if bad music = 4", "If Bad Music=4 # a remark").replace("[0.6]", "[ 0,6 ]")
    assert parse_problem(text.encode("utf-16"), "party.txt") == PARTY


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version 2\ndo a = 1", "line 1: unknown version '2'"),
        ("# nothing", "there is no tree"),
        ("do a = 1\ndoo b = 2", "line 2: cannot read 'doo b = 2'"),
        ("do a = one", "line 1: 'one' is not a number"),
        ("do a\ndo b = 2", "line 1: 'a' leads nowhere"),
        ("do a = 1\n  do b = 2", "line 2: 'b' is under 'a', which has a reward"),
        ("do a\n    do b = 1\n  do c = 2", "line 3: 'c' is not lined up"),
        ("do a = 1\nif b = 2", "line 2: 'b' is beside 'do' lines"),
        ("do a = 1\ndo a = 2", "line 2: two branches"),
        ("do a [1] = 1", "Only an 'if' line"),
        ("if a [1] = 1\nif b = 2", "must both have a chance"),
        ("if a [0.5] = 1\nif b [0.4] = 2", "line 1: The prior sums to 0.9"),
        ("if a\n if a = 1\n if b = 2\nif b = 2", "come twice on one path"),
        ("do x\n if a = 1\n if b = 2\ndo y\n if a = 1\n if c = 2", "both name 'a', but only one names 'b'"),
        pytest.param("".join(" " * at + "do a\n" for at in range(2000)), "line 101: Too many", id="deep"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        decide(parse_problem(text.encode(), "t.tree"), "laplace")
