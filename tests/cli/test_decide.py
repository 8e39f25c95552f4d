import json
from importlib.resources import files

import pandas as pd
import pytest

EXAMPLES = files("pokermodel.decisions") / "examples"
TABLE, TREE = EXAMPLES / "thesis.csv", EXAMPLES / "party.tree"


def answer(cli, *arguments):
    finished = cli("decide", *arguments, "--json")
    assert finished.code == 0, finished.err
    return json.loads(finished.out)


def test_kuhn_alone_is_the_thesis_s_problem(cli):
    report = answer(cli, "kuhn", "--criterion", "Bernoulli", "--prior", "0.1,0.1,0.8")
    assert report["best"] == ["K:raise Q:raise/call J:check", "K:raise Q:check/call J:check"]
    assert (report["form"], report["value"], report["exact_value"]) == ("normal", 0.9, "9/10")
    assert answer(cli, "kuhn", "--criterion", "bernoulli", "--counts", "1,1,8") == report


def test_a_prior_is_counted_from_hands_played(cli):
    # A player who always raises never folds, whether it acts first or second.
    for seat in (1, 2):
        arguments = ("kuhn", "--criterion", "bernoulli", "--seat", seat)
        played = answer(cli, *arguments, "--against", "always-raise", "--hands", 50)
        assert played == answer(cli, *arguments, "--prior", "1,0,0")


def test_a_river_s_prior_is_counted_from_a_hand_history(cli, tmp_path):
    start = """variant = 'NT'
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [100, 100]
players = ['Ann', 'Bob']
actions = ['d dh p1 AsAh', 'd dh p2 KsKh', 'p2 cc', 'p1 cc', 'd db 2c3d7h', 'p1 cc', 'p2 cc',
'd db 9s', 'p1 cc', 'p2 cc', 'd db Jc', """
    rivers = ["'p1 cbr 2', 'p2 f'"] * 2 + ["'p1 cc', 'p2 cbr 2', 'p1 f'"]
    (path := tmp_path / "h.phhs").write_text(
        "".join(f"[{n}]\n{start}{r}]\n" for n, r in enumerate(rivers, 1))
    )
    river = ("decide", "river", "--hand", "AdQc", "--board", "Qh9c5h4s2d", "--history", path)
    assert "3 rivers: raise 1/3, check 0, fold 2/3." in cli(*river, "--against", "bob").err
    second = cli(*river, "--against", "Ann", "--seat", 2).err
    assert "raise 2/3, check 1/3, fold 0, then call 0, then fold 1." in second
    assert "nothing to count" in cli(*river, "--against", "Ann").err


def test_a_table_shows_seven_criteria_and_the_working(cli):
    out = cli("decide", TABLE).out
    assert all(text in out for text in ("hodges-lehmann", "* 20.05", "Regrets", "strongly dominated by"))
    assert answer(cli, TABLE, "--criterion", "hurwicz", "--drop-dominated")["best"] == ["a1", "a3"]
    assert answer(cli, TABLE, "--criterion", "hurwicz", "--alpha", "60%")["best"] == ["a3"]


def test_a_tree_shows_where_the_forms_disagree(cli):
    assert "K › fold" in cli("decide", "kuhn", "--criterion", "maximin").out.split("disagree")[1]
    assert "party › first floor" in cli("decide", TREE, "--working").out
    assert answer(cli, TREE, "--criterion", "maximin", "--form", "extensive")["best"] == ["home/radio 2"]


def test_what_cannot_be_solved_is_said_and_the_rest_is_shown(cli, tmp_path):
    (path := tmp_path / "t.csv").write_text("act,x,y\na,1,2")
    code, out, err = cli("decide", path)
    assert (code, "laplace" in out, "bernoulli needs a prior" in err) == (0, True, True)
    report = answer(cli, "kuhn", "--deck", 13, "--criterion", "minimax-regret")
    assert (report["form"], report["unsolved"][0]["form"]) == ("extensive", "normal")


def test_names_stay_text_in_files(cli, tmp_path):
    (path := tmp_path / "t.csv").write_text("act,x,y\n=1+1,1,2\n[red]<b>,0,0")
    finished = cli("decide", path, "--out", tmp_path / "out.csv", "--plot", tmp_path / "out.svg")
    assert "[red]<b>" in finished.out
    assert list(pd.read_csv(tmp_path / "out.csv").choice[:2]) == ["'=1+1", "[red]<b>"]
    assert "[red]&lt;b&gt;" in (tmp_path / "out.svg").read_text()


def test_a_tree_is_drawn_in_both_forms(cli, tmp_path):
    assert cli("decide", "kuhn", "--criterion", "hurwicz", "--plot", tmp_path / "tree.svg").code == 0
    drawn = (tmp_path / "tree.svg").read_text()
    assert all(text in drawn for text in ("normal form", "extensive form", "against K"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["kuhn", "--deck", 13, "--form", "normal"], "Use the extensive form"),
        (["kuhn", "--prior", "0.5,0.4,0.2"], "sums to 1.1"),
        (["kuhn", "--form", "extensve"], "Did you mean 'extensive'"),
        (["kuhn", "--lambda", "-1"], "from 0 to 1"),
        (["kuhn", "--against", "bluffer"], "bluffer cannot play kuhn-two-raises"),
        (["kuhn", "--hands", 5], "goes with --against"),
        (["river"], "needs cards"),
        ([TABLE, "--deck", 5], "--deck is only for"),
        ([TREE, "--drop-dominated"], "is for tables"),
        (["nowhere.csv"], "Cannot read nowhere.csv"),
    ],
)
def test_bad_input_exits_2(cli, arguments, message):
    code, out, err = cli("decide", *arguments)
    assert (code, out) == (2, "")
    assert message in err


def test_the_scores_never_replace_the_table_that_they_come_from(cli, tmp_path):
    table = tmp_path / "mine.csv"
    table.write_bytes(TABLE.read_bytes())
    finished = cli("decide", table, "--out", tmp_path / ".." / tmp_path.name / "mine.csv")
    assert (finished.code, table.read_bytes()) == (2, TABLE.read_bytes())
    assert "being read" in finished.err


def test_every_criterion_that_is_named_is_solved(cli):
    report = answer(cli, TABLE, "--criterion", "maximin", "--criterion", "laplace")
    assert [solution["criterion"] for solution in report["solutions"]] == ["maximin", "laplace"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("decide kuhn --criterion minimax", "maximin or minimax-regret"),
        ("decide khun", "kuhn or river"),
        ("decide kuhn --deck five", "deck must be a whole number, not 'five'"),
        ("equity AA --samples 10,00", "without a comma"),
        ("solve push-fold --stack-bb 7,5", "without a comma"),
        ("solve kuhn --stack-bb 10", "is not for kuhn"),
        ("analyze hawks.csv", "--matrix"),
        ("match rational,bluffer", "an argument of its own"),
    ],
)
def test_a_common_slip_is_named_in_one_line(cli, command, words):
    finished = cli(*command.split())
    assert (finished.code, finished.out, finished.err.count("\n")) == (2, "", 1)
    assert words in finished.err
