"""The record beside a downloaded table makes that table again."""

import json
from types import SimpleNamespace

import pandas as pd
import pytest

from pokermodel import Scenario, __version__, match, simulate
from pokermodel.analysis import analyze
from pokermodel.dashboard.pages.analysis.page import results_of
from pokermodel.dashboard.pages.decisions import page as decision_results
from pokermodel.dashboard.pages.decisions.question import DecisionQuestion, parsed_problem
from pokermodel.dashboard.pages.population import page
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets import buttons
from pokermodel.dashboard.widgets.match_setup import MatchSetup
from pokermodel.experiments.sweeps.grid import SweepGrid


@pytest.fixture
def saved(monkeypatch):
    """Each record that a page offers, by the name of its file."""
    records = {}

    def press(label, on_click, **_):
        if label == "How it was made":
            on_click()

    monkeypatch.setattr(buttons, "Button", press)
    monkeypatch.setattr(buttons, "save_file", lambda name, text: records.update({name: json.loads(text)}))
    return records


def test_a_run_with_a_change_of_blinds(saved, monkeypatch):
    monkeypatch.setattr(page.ui, "refusals", lambda: SimpleNamespace(value={}))  # Kept by a browser tab.
    session = LiveSession()
    session.advance(3, 600)
    session.set("big_blind", 10)
    session.advance(3, 600)
    page.Share(session, "", lambda: None)
    record = saved["run.csv.json"]
    assert record["versions"]["pokermodel"] == __version__
    pd.testing.assert_frame_equal(session.history.table(), simulate(Scenario(**record["scenario"]), rounds=6))


def test_a_sweep(saved):
    grid = SweepGrid.parse({"rounds": 2, "runs": 2, "sweep": {"rake": [0, 0.1]}}).seeded()
    buttons.TableDownload("Results", "summary.csv", pd.DataFrame, {"settings": grid.to_dict()})
    assert SweepGrid.parse(saved["summary.csv.json"]["settings"]).to_dict() == grid.to_dict()


def test_a_match():
    setup = MatchSetup(("rational", "bluffer"), {"seed": 4, "hands": 50, "ante": 1})
    result = match(*setup.players, **setup.given)
    record = json.loads(json.dumps(setup.made_by(seed=result.seed)))
    assert match(*record["strategies"], **record["settings"]).players.equals(result.players)


def test_a_decision(saved):
    question = DecisionQuestion(alpha=0.25)
    decision_results.panels(
        decision_results.answer(parsed_problem(question).problem, question, lambda *_: None)
    )
    assert DecisionQuestion(**saved["scores.csv.json"]["settings"]) == question


def test_an_analysis_holds_its_own_record(saved):
    buttons.save_record("a", results_of(analyze("rational", "bluffer", hands=100, seed=1, ante=1)).made_by)
    found = saved["a"]
    assert (found["settings"]["ante"], found["seed"], found["versions"]["pokermodel"]) == (1, 1, __version__)
