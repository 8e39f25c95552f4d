"""Files that could be read in two ways give the meant numbers or a message, and never others in silence."""

import io
import re
import zipfile
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel import InputError, Scenario
from pokermodel.analysis import analyze
from pokermodel.base.errors import InputWarning
from pokermodel.decisions import decide
from pokermodel.decisions.reading import parse_problem
from pokermodel.experiments.sweeps.grid import open_grid
from pokermodel.experiments.sweeps.points import read_points
from pokermodel.files.grids import parse_grid
from tests.files.test_grids import workbook

pytestmark = pytest.mark.filterwarnings("error::pokermodel.base.errors.InputWarning")
HAWK_DOVE = [[(0, 0), (3, 1)], [(1, 3), (2, 2)]]
CROPS = "act,wet,dry\nrice,9,-3\nwheat,2,3\n"


def game_text(pairs, form, delimiter):
    rows = [[name, *(form.format(*pair) for pair in row)] for name, row in zip("ab", pairs, strict=True)]
    return "\n".join(delimiter.join(row) for row in [["s", "a", "b"], *rows])


def table(text, encoding="utf-8"):
    return parse_problem(text.encode(encoding), "t.csv")


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "form",
    ['"{},{}"', '"{}, {}"', "({},{})", "({}, {})", '"({};{})"', '"[{}, {}]"', "{}/{}", "{} {}", '"{}|{}"'],
)
def test_mirrored_pairs_give_the_rows_payoffs(form, delimiter):
    grid = parse_grid(game_text(HAWK_DOVE, form, delimiter).encode(), "t", is_game=True)
    assert grid.cells == ((0, 3), (1, 2))
    assert "read as pairs" in grid.notes[0]


@given(
    st.lists(st.integers(-2000, 2000).map(lambda n: n / 4 if n % 2 else n), min_size=4, max_size=4),
    st.sampled_from(['"{},{}"', "({}, {})", '"{}; {}"']),
    st.sampled_from(",;\t"),
)
def test_any_symmetric_game_reads_back(payoffs, form, delimiter):
    a, b, c, d = payoffs
    text = game_text([[(a, a), (b, c)], [(c, b), (d, d)]], form, delimiter)
    assert parse_grid(text.encode(), "t", is_game=True).cells == ((a, b), (c, d))


def test_the_command_says_that_it_read_pairs(cli, tmp_path):
    (file := tmp_path / "game.tsv").write_text(game_text(HAWK_DOVE, "({},{})", "\t"))
    finished = cli("analyze", "--matrix", file)
    assert (finished.code, finished.err.count("\n")) == (0, 1)
    assert finished.err.startswith(f"Warning: {file}: Cells like '(3,1)' are read as pairs")


@pytest.mark.parametrize(
    "matrix", [HAWK_DOVE, pd.DataFrame([["3,1", "0,0"], ["2,2", "1,3"]], ["a", "b"], ["b", "a"])]
)
def test_pairs_from_python(matrix):
    with pytest.warns(InputWarning, match="read as pairs"):
        shares = [list(point.shares.values()) for point in analyze(matrix=matrix).equilibria]
    assert shares == [[0.5, 0.5]]


@pytest.mark.parametrize(
    ("form", "delimiter", "words"),
    [('"{},{}"', ",", "decimal commas"), ("{},{}", "\t", "decimal commas"), ("({},{})", ";", "are pairs")],
)
def test_other_pairs_are_refused(form, delimiter, words):
    text = game_text([[(3, 2), (0, 0)], [(0, 0), (2, 3)]], form, delimiter)
    with pytest.raises(InputError, match=f"{words}.*Only symmetric games"):
        parse_grid(text.encode(), "t", is_game=True)


@pytest.mark.parametrize(
    "text",
    [
        "s a b\na 0,0 3,1\nb 1,3 2,2",
        "      a       b\na     0, 0    3, 1\nb     1, 3    2, 2",
        "  Game   a       b\n  a   (0, 0)  (3, 1)\n  b   (1, 3)  (2, 2)",
        ',,Column,\n,,a,b\nRow,a,"0,0","3,1"\n,b,"1,3","2,2"',
        "A game\n\t\tColumn\n\t\ta\tb\n\ta\t0\t3\nRow\tb\t1\t2",
    ],
)
def test_a_game_as_textbooks_lay_it_out(text):
    assert parse_grid(text.encode(), "t", is_game=True)[:3] == (("a", "b"), ("a", "b"), ((0, 3), (1, 2)))


@pytest.mark.parametrize("form", ["{},{}", "({},{})", "{}, {}", "[{} {}]"])
@pytest.mark.parametrize(
    ("pair", "slip"), [((2, 2), "2.2"), ((2, 2), "(2.2)"), ((2, 2), "22"), ((1, 3), "1.3")]
)
def test_a_mistyped_pair_is_named(form, pair, slip):
    text = game_text(HAWK_DOVE, form, ";").replace(form.format(*pair), slip)
    with pytest.raises(InputError, match=f"row 'b', column '.': '{re.escape(slip)}' is not a pair"):
        parse_grid(text.encode(), "t", is_game=True)


def test_gambits_format_is_named():
    with pytest.raises(InputError, match="Gambit's format"):
        parse_grid(b'NFG 1 R "A game" { "Row" "Column" } { 2 2 }\n\n0 0 1 3 3 1 2 2', "t", is_game=True)


@pytest.mark.parametrize("name", ["Best payoff", "Column maxima", "Max. per state", "Highest"])
def test_a_row_of_maxima_is_no_act(name):
    with pytest.warns(InputWarning, match="is skipped"):
        assert table(f"{CROPS}{name},9,3") == table(CROPS)
    assert len(table(f"{CROPS}{name} (act),9,3").acts) == 3
    with pytest.raises(InputError, match="named as a summary, but is not one"):
        table(f"{CROPS}{name},9,4")


def test_an_act_that_is_named_like_a_summary_is_never_dropped():
    bets = "act,worst,best\nMin bet,1,1\nHalf pot,2,3\n"
    assert len(table(bets + "Max bet,0,5").acts) == len(table(bets + "Max bet (act),2,3").acts) == 3
    with pytest.raises(InputError, match=r"'Max bet' may be an act or a summary.*\(act\)"):
        table(bets + "Max bet,2,3")


def test_maxima_under_any_other_name_are_questioned():
    with pytest.warns(InputWarning, match="'Ideaal' holds the best of the others"):
        table(CROPS + "Ideaal,9,3")


def test_remarks_beside_points_are_skipped(tmp_path):
    (file := tmp_path / "p.csv").write_text("stack,Remarks,rake\n800,checked,0\n900,,0.1")
    assert read_points(file).columns == [("stack", [800, 900]), ("rake", [0, 0.1])]


def test_a_title_with_commas_is_skipped_above_an_empty_corner():
    assert table("Crops, by weather, in the north\n" + CROPS.removeprefix("act")) == table(CROPS)


def test_rows_of_unequal_length_are_refused():
    with pytest.raises(InputError, match="differ in length"):
        analyze(matrix=[[1, 2], [3]])


def test_decimals_and_fractions_are_not_pairs():
    assert parse_grid(b"s;a;b\na;(1,5);0,5\nb;2,5;1,0", "t", is_game=True).cells[0] == (-1.5, 0.5)
    grid = parse_grid(b"s;a;b\na;1,5;0,5\nb;2,5;1,0", "t", is_game=True)
    assert grid.cells == ((1.5, 0.5), (2.5, 1))
    assert "decimal commas" in grid.notes[0]
    grid = parse_grid(b"s,a,b\na,1/2,1/4\nb,3/4,1/2", "t", is_game=True)
    assert (grid.cells, grid.notes) == (((0.5, 0.25), (0.75, 0.5)), ())


@pytest.mark.parametrize(
    "text",
    [
        "act,wet,dry,Total\nrice,9,-3,6\nwheat,2,3,5",
        CROPS + "prior,0.5,0.5\nTotal,11.5,0.5",
        "act,wet,dry,Sum:\nrice,9,-3,6\nwheat,2,3,5\nTOTAL,11,0,11",
        "act,wet,dry,Total\nrice,9,-3,6\nwheat,2,3,5\nGrand total,11,0,\nprior,1/2,1/2,",
        "act,wet,dry,Total\nprior,50%,50%,100%\nrice,9,-3,6\nwheat,2,3,5\nTotal,11,0,11",
    ],
)
def test_totals_are_skipped(text):
    assert table(text).acts == table(CROPS).acts
    assert decide(table(text), "laplace").scores["rice"] == 3


def test_other_summaries_are_skipped_with_a_word_and_namesakes_are_kept():
    with pytest.warns(InputWarning, match="is skipped"):
        assert table("act,wet,dry,Average,Min\nrice,9,-3,3,-3\nwheat,2,3,2.5,2\nMax,9,3,3,2") == table(CROPS)
    assert table("act,good,poor,average\nrice,9,-3,1\nwheat,2,3,2").states[-1] == "average"
    with pytest.raises(InputError, match="'Total' is not a last row that sums"):
        table(CROPS + "Total,1,1")


@pytest.mark.parametrize("name", ["P(state)", "Pr(s)", "Prob.", "Probability of state", "Prior (%)"])
def test_the_prior_has_many_names(name):
    assert table(f"{CROPS}{name},40%,60%") == table(CROPS).with_prior([0.4, 0.6])


def test_a_row_that_may_be_the_prior_is_pointed_out():
    with pytest.warns(InputWarning, match="read as the prior"):
        assert table(CROPS + "p,0.4,0.6").prior == (F(2, 5), F(3, 5))
    with pytest.raises(InputError, match=r"if it is an act, 'hedge \(act\)'"):
        table(CROPS + "hedge,0.5,0.5")
    assert table(CROPS + "hedge (act),0.5,0.5").prior is None
    assert table(CROPS + "P,4,6").prior is None


@pytest.mark.parametrize("row", ["belief,40%,50%", "odds,2,3", "p,0.4,0.5", "frequency,12,30"])
def test_a_prior_with_the_wrong_sum_is_not_an_act_in_silence(row):
    with pytest.raises(InputError, match="looks like the prior"):
        table(CROPS + row)


def test_worked_results_are_not_states_or_acts():
    for text in ("act,wet,dry,Worst,Best\nrice,9,-3,-3,9\nwheat,2,3,2,3", CROPS + "Best,9,3"):
        with pytest.warns(InputWarning, match="is skipped"):
            assert table(text) == table(CROPS)
    assert len(table("act,best,likely,worst\nrice,9,4,-3\nwheat,3,2,1").states) == 3
    for name in ("Max regret", "Laplace", "Hurwicz (0.5)"):
        with pytest.raises(InputError, match="looks like a result"):
            table(f"act,wet,dry,{name}\nrice,9,-3,6\nwheat,2,3,7")


@pytest.mark.parametrize(
    "text",
    [
        "act wet dry\nrice $1,500 $900\nwheat $200,000 -$3,000",
        "crop,wet,dry\nrice,$1,500,$900\nwheat,$200,000,-$3,000",
        "act;wet;dry\nrice;$1,500;$900\nwheat;$200,000;-$3,000",
        "act\twet\tdry\nrice\t$1,500\t$900\nwheat\t$200,000\t($3,000)",
        'act,wet,dry\nrice,"£1,500",£900\nwheat,"£200,000","-£3,000"',
    ],
)
def test_dollars_have_thousands(text):
    assert table(text).acts == {"rice": (1500, 900), "wheat": (200_000, -3000)}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CROPS + "Kans,40%,60%", "'Kans' looks like the prior"),
        (CROPS + "P(state),40%,50%", "sums to 0.9"),
        ("state,rice,wheat,P(state)\nwet,9,2,0.4\ndry,-3,3,0.6", "The prior is a column"),
        ("act,wet,dry,EMV\nrice,9,-3,1.8\nwheat,2,3,2.6", "'EMV' looks like a result"),
        ("act;wet;dry\nrice;1,500;900", "could be 1.5 or 1500"),
        ("act,wet,dry\nrice,€1.500,€900", "could be 1.5 or 1500"),
        (game_text(HAWK_DOVE, "({},{})", "\t"), "pairs of payoffs"),
        (game_text(HAWK_DOVE, '"{},{}"', ","), "pairs of payoffs"),
        ("act,wet,dry\n,$,$\nrice,9,-3", "line 2: this looks like a row of units"),
        ("act,wet,dry\n,(kg),(t)\nrice,9,-3", "row of units"),
        ("act,wet,dry\nUnits,sacks,bales\nrice,9,-3", "row of units"),
    ],
)
def test_doubtful_tables_get_the_cause(text, words):
    with pytest.raises(InputError, match=words):
        table(text)


@pytest.mark.parametrize("name", ["größe", "à l’été", "ação", "Þórður", "päällä", "¿año?", "m³ – 5 €"])
def test_western_names_are_read(name):
    assert table(CROPS.replace("wet", name), "cp1252").states[0] == name


def saved_with(value, *, is_stale):
    """A workbook whose one formula has this saved value."""
    source = zipfile.ZipFile(io.BytesIO(workbook([["act", "wet", "dry"], ["rice", 9, "=B2-9"]])))
    with zipfile.ZipFile(data := io.BytesIO(), "w") as book:
        for name in source.namelist():
            text = source.read(name).decode().replace("<v></v>", "<v />").replace("<v/>", "<v />")
            text = text.replace("<v />", f"<v>{value}</v>")
            book.writestr(name, text if is_stale else text.replace('fullCalcOnLoad="1"', ""))
    return data.getvalue()


def test_a_formula_needs_a_saved_value():
    assert parse_grid(saved_with(0, is_stale=False), "t").cells == ((9, 0),)
    for placeholder in ("", 0):
        with pytest.raises(InputError, match="column 'dry': the formula '=B2-9' has no saved value"):
            parse_grid(saved_with(placeholder, is_stale=True), "t")


def test_moran_allows_a_fitness_of_zero():
    analysis = analyze(matrix={"a": [3, 0], "b": [5, 1]}, process="moran", selection=1, agents=10)
    ratios = [F(3 * (9 - k), 5 * (10 - k) + k - 1) for k in range(1, 10)]
    assert analysis.fixation.loc["b", "a"] == pytest.approx(float(1 / (1 + np.cumprod(ratios).sum())))
    assert analysis.fixation.loc["b", "a"] == pytest.approx(0.49096, abs=5e-6)
    assert analysis.fixation.loc["a", "b"] == 0
    assert list(analysis.long_run["share"]) == [0, 1]
    neither = analyze(matrix=[[1, 0], [0, 1]], process="moran", selection=1, agents=10)
    assert neither.fixation.loc["s1", "s2"] == 0
    assert list(neither.long_run["share"]) == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("text", ["1,000", "1 000", "1'000", "1_000", "1e3", "1000.0"])
def test_whole_numbers_may_have_thousands(text):
    assert Scenario(rounds=text).rounds == 1000
    assert Scenario(population=f"rational={text},bluffer=200").population["rational"] == 1000


@pytest.mark.parametrize("load", [Scenario.load, open_grid])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('stack = "5.000"', "could be 5 or 5000"),
        ("stack = 5.000", "could be 5 or 5000"),
        ("stack = 5,000", "Write 5,000 with no thousands separator"),
        ("[population]\nrational = 5\nrounds = 9", r"rounds is below \[population\]"),
    ],
)
def test_slips_in_settings_get_the_cause(tmp_path, load, text, words):
    (file := tmp_path / "s.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        load(file)


def test_three_decimals_are_kept_and_thousands_in_a_list_are_refused(tmp_path):
    (file := tmp_path / "s.toml").write_text('learning = "imitation"\nselection = 1.250')
    assert Scenario.load(file).selection == 1.25
    file.write_text("[sweep]\nstack = [800, 2,500]")
    with pytest.raises(InputError, match="can be read in two ways"):
        open_grid(file)
