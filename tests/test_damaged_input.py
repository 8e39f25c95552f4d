"""Good input with a few words changed: each parser gives a usable value, or a short InputError."""

import re
from urllib.parse import unquote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel import InputError, Scenario
from pokermodel.cards.ranges import parse_range, parse_ranges, split_hands
from pokermodel.dashboard.widgets.address import linked_scenario, live_link, read_query
from pokermodel.experiments.sweeps.grid import open_grid
from tests.conftest import ROOT
from tests.dashboard.test_page_addresses import PAGES, SAMPLES

pytestmark = pytest.mark.filterwarnings("ignore:.* has no effect")  # Damage can leave a setting unread.

POPULATION = "threshold(push=0.7, call=0) as stealer=60; best-reply(to=bluffer(probability=1/3))=1,000"
JUNK = [
    *(
        "",
        "0",
        "-1",
        "0.5",
        "1e999",
        "1e-999999999",
        "9" * 19,
        "9" * 5000,
        "nan",
        "inf",
        "1/0",
        "5%",
        "1.000",
    ),
    *("1.000", "none", " as ", "\n", "\0", "²", "٣", "İ", "\u202e", "😀", *" ,;:=()[]{}\"'#&%+-/."),
]


@st.composite
def damaged(draw, text):
    words = re.findall(r"[\d.]+|[^\W\d]+|.", text, re.DOTALL)
    for _ in range(draw(st.integers(1, 2))):
        words[draw(st.integers(0, len(words) - 1))] = draw(st.sampled_from(JUNK + words))
    return "".join(words)


def read_or_none(read, text):
    try:
        return read(text)
    except InputError as error:
        assert len(str(error)) < 500
        return None


@settings(max_examples=200)
@given(damaged("AhKh vs 22+,A2s+,KTo-K8o; 77:0.5, 5%-20%:50% vs random"))
def test_a_range_that_is_read_has_a_name_that_means_the_same(text):
    for hand in read_or_none(lambda text: parse_ranges(split_hands(text)), text) or ():
        assert (parse_range(hand.name).weights == hand.weights).all()


@pytest.mark.parametrize(
    ("setting", "text"),
    [
        ("population", POPULATION),
        ("learning", "q-learning(rate=0.1, temperature=2)"),
        ("evolve", "threshold.push, stealer.call"),
        ("arrivals", "300: stealer=5, 600: stealer=10"),
        ("blind_schedule", "100: 2/4, 200: 5/10/1"),
        ("prizes", "70 %, 30%"),
    ],
)
@settings(max_examples=100)
@given(data=st.data())
def test_a_setting_that_is_read_comes_back_from_its_link(setting, text, data):
    base = Scenario(population=POPULATION, on_broke="replace", table_hands="freeze-out")
    assert base.replace(**{setting: text})
    if scenario := read_or_none(lambda text: base.replace(**{setting: text}), data.draw(damaged(text))):
        assert linked_scenario(read_query(live_link(scenario).partition("?")[2]), Scenario()) == scenario


@settings(max_examples=200)
@given(data=st.data())
def test_a_link_that_is_read_is_written_as_one_that_opens_the_same(data):
    path, _, search = data.draw(st.sampled_from([link for link in SAMPLES if "?" in link])).partition("?")
    page, first = PAGES[path.rpartition("/")[2]]

    def opened(query):
        return page.from_query({name: str(value) for name, value in query.items()}, first)

    if shown := read_or_none(lambda text: opened(read_query(text)), data.draw(damaged(unquote_plus(search)))):
        assert page.to_query(opened(page.to_query(shown))) == page.to_query(shown)


@settings(max_examples=100)
@given(text=damaged((ROOT / "tests/samples/points.csv").read_text()))
def test_points_that_are_read_come_back_from_their_sweep_file(tmp_path, text):
    (file := tmp_path / "points.csv").write_bytes(text.encode())

    def read(file):
        grid = open_grid(Scenario(), points=file)
        return grid.size() and grid

    if grid := read_or_none(read, file):
        (saved := tmp_path / "sweep.toml").write_text(grid.dumps(), encoding="utf-8")
        assert open_grid(saved) == grid


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rake,stack\n" + "1," * 1000 + "1\n" + "1\n" * 1000, "Too many cells"),
        ("rake," + "9" * 5000 + "\n0,1\n", "a column is headed 9{20}\\. "),
    ],
    ids=["one long row", "a long heading"],
)
def test_odd_tables_of_points_are_refused_briefly(tmp_path, text, message):
    (file := tmp_path / "points.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        open_grid(Scenario(), points=file)
