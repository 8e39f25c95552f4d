import datetime
import io
import zipfile
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel import InputError
from pokermodel.files.exact import exact, show
from pokermodel.files.grids import NumberGrid, parse_grid

CLEAN = NumberGrid(("café", "b"), ("wet", "dry"), ((F(3, 2), F(-2)), (F(1, 4), F(1200))))
TEXT = "act,wet,dry\ncafé,1.5,-2\nb,0.25,1200\n"


def workbook(*sheets):
    book = openpyxl.Workbook()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet() if index else book.active
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(encoding):
    assert parse_grid(TEXT.replace("\n", "\r\n").encode(encoding), "t") == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        ";wet;dry\ncafé;1,5;-2\nb;0,25;1.200",
        "sep=;\nact;wet;dry\ncafé;3/2;−2\nb;25 %;1 200,00 €",
        'act,wet,dry\ncafé,"1,5",(2)\nb,¼,1.2e3',
        'act,wet,dry\ncafé,1½,-$2\nb,.25,"1,200"',
        "My table, 2024\n\nact\twet\tdry\n\ncafé\t1.5\t-2\n\t\t\nb\t0.25\t1200\n\nSource: us",
        "Profits,,,\n,,,\n,,Weather,\n,act, wet , dry,\n, café ,1 1/2,-2,\n,b,0.25,1200,",
        "Year,2024\nA title, with, commas\n\n" + TEXT,
        "```csv\nact,wet,dry,Notes\ncafé,1.5,-2,cosy\nb,0.25,1200,\n```",
        "# a comment, with, commas\n" + TEXT + "Total,1.75,1198",
        "| | wet | dry |\n|---|---|---|\n| café | 1.5 | -2 |\n| b | 0.25 | 1200 |",
        '"wet" "dry"\n"café" 1.5 -2\n"b" 0.25 1200',
    ],
)
def test_tables_as_people_save_them(text):
    assert parse_grid(text.encode(), "t") == CLEAN


def test_a_workbook_with_notes_first():
    rows = [["Title"], [], [None, None, "wet", "dry"], [None, "café", 1.5, -2], [None, "b", "1/4", 1200]]
    assert parse_grid(workbook([["Notes"]], rows), "t") == CLEAN


@pytest.mark.parametrize("corner", ["", "order\\demand", "Act", "order"])
def test_numbers_can_be_names(corner):
    grid = parse_grid(f"Title\n{corner},10,20\n10,5,5\n20,0,10".encode(), "t")
    assert grid == NumberGrid(("10", "20"), ("10", "20"), ((5, 5), (0, 10)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("act,x,y\na,,2\nb,3,4", "line 2, row 'a', column 'x': the cell is empty"),
        ("act,x,y\na,1,2\nb,3", "row 'b', column 'y': the cell is empty"),
        ("act,x,y\na,1,2\nb,,", "row 'b', column 'x': the cell is empty"),
        ("act,x,y\n\na,1,2\n\nb,,", "row 'b', column 'x': the cell is empty"),
        ("act,x,y\na,,\nb,1,2", "row 'a', column 'x': the cell is empty"),
        (",x,y\na,one,two\nb,3,4", "'one' is not a number"),
        ("act,x,y\na,1,2\nb,nan,1/0", "'nan' is not a number"),
        ("act,x,y\na,1,5,2\nb,3,4", "has 3 values"),
        ("act,x,\na,1,2\nb,3,4", "has 2 values"),
        ("act,,y\na,1,2\nb,3,4", "name of column 1 is empty"),
        ("act,x,y\n,1,2\nb,3,4", "name of row 1 is empty"),
        ("act,x,y\na,1,2\na,3,4", "two rows are named 'a'"),
        ("a,1,2\nb,3,4", "where the header should be"),
        ('act,x,y\na,"1,234",2', "could be 1.234 or 1234"),
        ("act;x;y\na;1.234;2", "could be 1.234 or 1234"),
        ("act,x\na,1e999999999", "Too many digits"),
        ("act,x\na," + "9" * 5000, "Too many digits"),
        pytest.param("act,x\na,1" + "," * 300_000, "Too many cells", id="wide"),
        ("", "found no numbers"),
        ("PK\x03\x04 broken", "cannot be read as a workbook"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_grid(text.encode(), "t")


def test_a_fraction_that_excel_made_a_date_is_named():
    with pytest.raises(InputError, match="holds a date"):
        parse_grid(workbook([["", "x", "y"], ["a", 1, datetime.date(2024, 1, 3)]]), "t")


def test_a_workbook_is_measured_before_it_is_unpacked():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(33 * 2**20))
    with pytest.raises(InputError, match="unpacked"):
        parse_grid(data.getvalue(), "t")


@pytest.mark.parametrize(
    ("value", "number"),
    [(0.1 + 0.2, F(3, 10)), (1 / 3, F(1, 3)), (1e22, 10**22), (Decimal("1.250"), F(5, 4)), (np.int8(7), 7)],
)
def test_python_values_mean_what_was_typed(value, number):
    assert exact(value, "x") == number


@given(st.fractions(max_denominator=10**6, min_value=-(10**9), max_value=10**9))
def test_shown_numbers_read_back(number):
    assert exact(show(number), "x") == number


@given(st.text(alphabet='ab1.,;"\n\t-/%# ', max_size=40))
def test_any_text_gives_a_full_grid_or_a_message(text):
    try:
        grid = parse_grid(text.encode(), "t")
    except InputError as error:
        assert str(error).startswith("t")
    else:
        assert [len(row) for row in grid.cells] == [len(grid.columns)] * len(grid.rows)
