"""What the Decisions, Analysis, Sweep and Hands pages write in their addresses, and read from them."""

from fractions import Fraction as F
from pathlib import Path

import pytest

from pokermodel import InputError
from pokermodel.analysis.analysis import EvolutionOptions
from pokermodel.dashboard.pages.analysis import page as analysis
from pokermodel.dashboard.pages.analysis.page import EXAMPLES, FIRST_VIEW, AnalysisQuestion, AnalysisView
from pokermodel.dashboard.pages.decisions import question as decisions
from pokermodel.dashboard.pages.decisions.question import DecisionQuestion
from pokermodel.dashboard.pages.hands import page as hands
from pokermodel.dashboard.pages.sweep import page as sweep
from pokermodel.dashboard.pages.sweep.page import Swept, first_form
from pokermodel.dashboard.widgets import link
from pokermodel.dashboard.widgets.address import read_query

PAGES = {
    "decisions": (decisions, DecisionQuestion()),
    "analysis": (analysis, FIRST_VIEW),
    "sweep": (sweep, first_form()),
    "hands": (hands, hands.HandsQuestion()),
}
MIX = {"rational": 30, "bluffer(probability=0.3) as liar": 10}
SHOWN = [
    ("decisions", DecisionQuestion(kind="kuhn", criterion="maximin")),
    ("decisions", DecisionQuestion(kind="river", hand="2c2d", pot=9, seat=2, game="kuhn", lambda_=0.25)),
    (
        "decisions",
        DecisionQuestion(table="act,é,y\na&b,1,2", drop_dominated=True).moving(
            {"y,é": {"é": F(1, 5), "y": F(4, 5)}}
        ),
    ),
    (
        "analysis",
        AnalysisView(AnalysisQuestion(hands=2000).with_settings(rake=0.05), EvolutionOptions(0.1), "1, 2, 3"),
    ),
    (
        "sweep",
        first_form()
        .with_settings({**first_form().settings, "population": MIX, "learning": "imitation"})
        ._replace(second=Swept("population.rational", "5, 10"), runs=3, outcome="chips"),
    ),
    ("hands", hands.HandsQuestion(3, "AA KK", "2s 3s 4s", 7.5)),
]
SAMPLES = (Path(__file__).parents[1] / "samples/page-links-v1.txt").read_text().split()


def opened(address):
    path, _, search = address.partition("?")
    module, first = PAGES[path.rpartition("/")[2]]
    return module.from_query(read_query(search), first) if search else first


@pytest.mark.parametrize(("page", "shown"), [*SHOWN, *((page, first) for page, (_, first) in PAGES.items())])
def test_an_address_opens_what_was_shown(page, shown):
    assert opened(link(f"/{page}", **PAGES[page][0].to_query(shown))) == shown


def test_links_of_version_1_open():
    assert list(map(opened, SAMPLES)) == [shown for _, shown in SHOWN]


@pytest.mark.parametrize("question", EXAMPLES.values())
def test_an_example_s_address_opens_it(question):
    query = analysis.to_query(AnalysisView(question))
    assert opened(link("/analysis", **query)).question.in_use == question.in_use


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("/decisions?alpha=2", "alpha must be at most 1"),
        ("/decisions?deck=4", "deck does not apply to problem=table"),
        ("/decisions?prior=[1]", "not one that this page wrote"),
        ('/decisions?prior={"k":{"a":"1","b":"1"}}', "sums to 2"),
        ("/analysis?matrix=1&hands=5000", "hands does not apply"),
        ("/analysis?hands=1e12", "hands must be at most"),
        ("/sweep?vary=nothing", "swept name"),
        ("/sweep?runs=0", "runs must be at least 1"),
        ("/hands?format=2", "newer pokermodel"),
        ("/hands?stack=nan", "stack must be a number"),
    ],
)
def test_a_bad_link_says_what_is_wrong(address, message):
    with pytest.raises(InputError, match=message):
        opened(address)
