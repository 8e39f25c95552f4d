"""The main page's exploitability, and dropping a best reply into its run."""

import re

import pytest
from vl_convert import vegalite_to_svg

from pokermodel import Scenario, simulate
from pokermodel.analysis.heads_up import Measure
from pokermodel.base.errors import InputError
from pokermodel.charts.live import live_exploitability_chart
from pokermodel.charts.theme import chart_spec
from pokermodel.dashboard.pages.population.best_replies import (
    Exploitabilities,
    caption,
    measure_runs,
    plan_invasion,
)
from pokermodel.dashboard.pages.population.page import address_of
from tests.dashboard.lessons.test_own_seeds import played

RUN = "population=always-call as caller=30,always-fold=10&game=leduc&rounds=20&seed=1"


def drop(session, agents=5):
    invasion = plan_invasion(session, "caller", agents)(lambda *_: None)
    session.go_on_with(invasion.history)
    return invasion.loss


def test_a_dropped_reply_joins_the_run_as_it_stands_and_is_repeated():
    session = played(f"{RUN}&learning=none")
    before = session.history.present["chips"].tolist()
    assert not drop(session)
    assert (session.round, session.history.present["chips"].tolist()) == (20, [*before, 0])
    session.advance(10, 60)
    drop(session, 2)
    assert not session.waiting
    session.advance(1000, 60)
    shown = session.history.table()
    assert shown.query("strategy == 'best-reply(to=always-call)'")["alive"].iloc[[20, 21, 31]].tolist() == [
        0,
        5,
        7,
    ]

    saved = Scenario._from_toml(session.scenario._to_toml(), "saved")
    linked = played(address_of(session, "").partition("?")[2])
    for again in (simulate(saved, runs=1), linked.history.table()):
        assert again["chips"].tolist() == shown["chips"].tolist()


def test_a_drop_that_would_change_the_past_has_a_loss_to_accept():
    assert "20 rounds that you have seen would be" in drop(played(f"{RUN}&learning=roth-erev-wins"))


def test_a_drop_that_cannot_be_made_leaves_the_run():
    session = played(RUN)
    session.set("stack", 500)
    with pytest.raises(InputError, match="Reset"):
        drop(session)
    assert session.round == 20


def test_the_caption_says_where_the_figures_fall_short():
    measured = Exploitabilities({"a": Measure(1, True), "b": Measure(2, False)}, "Too deep.")
    words = caption(Scenario(rake=0.1, blind_schedule="5: 2/4"), measured)
    assert all(
        part in words
        for part in ("big blinds, at the first", "before rake", "while anyone plays b:", "Too deep.")
    )


def test_a_bound_is_shaded_upwards_and_is_no_line():
    rows = [{"round": at, "value": None, "least": 1} for at in (0, 1)]
    spec = chart_spec(live_exploitability_chart()) | {"datasets": {"live": rows, "now": [], "pinned": []}}
    spec |= {
        "width": 100,
        "height": 100,
        "params": [{"name": n, "value": 4} for n in ("horizon", "top", "focus")],
    }
    drawn = re.findall(r'class="mark-(area|line) [^>]*><path[^>]* d="([^"]*)"', vegalite_to_svg(spec))
    assert drawn == [("area", "M0,75L25,75L25,0L0,0Z")]


def test_a_pinned_run_that_cannot_be_measured_leaves_the_live_one_drawn():
    live = Scenario(population="always-fold=6")
    measured = measure_runs(live, live.replace(seats=3), lambda *_: None)
    assert (
        measured.live == {"always-fold": pytest.approx((0.75, True, False, 0))}
        and "heads-up" in measured.pinned
    )
