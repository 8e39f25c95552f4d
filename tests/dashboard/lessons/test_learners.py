"""The lesson on learners, and what the main page keeps and measures of them."""

import gc
import threading
import time
import weakref

import pytest
from pytest import approx

from pokermodel import PokerModel, Scenario
from pokermodel.analysis import solve
from pokermodel.analysis.heads_up import Measure, chart_at
from pokermodel.dashboard.pages.lessons.texts import LESSONS
from pokermodel.dashboard.pages.population import history
from pokermodel.dashboard.pages.population.learners import learners_frame, learners_setup, seated_against
from pokermodel.dashboard.pages.population.page import screen_figures
from pokermodel.game.actions import CALL, FOLD, raise_to
from pokermodel.strategies import Strategy
from pokermodel.strategies.registry import strategy_classes
from tests.dashboard.lessons.test_own_seeds import percents, played

LESSON, BET = LESSONS["learners"], raise_to(1)


def settled(session):
    while (frame := learners_frame(session, {}, paused=True))["behind"]:
        time.sleep(0.01)
    return frame


def learned(**changes):
    model = PokerModel(Scenario.preset(LESSON.preset), **changes)
    model.run_model()
    return model.policy()


def bluffs(policy):
    return chart_at(policy, [CALL], "kuhn").chances.get(BET, {"J": 0})["J"]


def test_they_bluff_a_third_of_the_time_but_not_among_callers():
    solid, dashed = learned(seed=2024), learned(seed=2024, **LESSON.against)
    assert bluffs(solid) == approx(1 / 3, abs=0.07) and bluffs(dashed) < 0.03
    assert solve("kuhn", strategy=solid).exploitability < 0.03
    assert solve("kuhn", strategy=dashed).exploitability > 0.15


class _Honest(Strategy):
    games = "kuhn"

    def act(self, view):
        return BET if view.cards[0] == 2 else FOLD if view.call else CALL


@pytest.mark.parametrize(("rivals", "queen_calls"), [(_Honest, 0), ("always-raise", 1)])
def test_queens_learn_to_call_only_where_there_is_bluffing(rivals, queen_calls):
    policy = learned(population={"learner": 4, rivals: 36}, rounds=1500)
    assert chart_at(policy, [BET], "kuhn").chances[CALL]["Q"] == approx(queen_calls, abs=0.1)


def test_the_screen_shows_the_run_and_explain_quotes_it():
    session = played("lesson=learners")
    live, policy = settled(session)["live"], session.history.run.policy()
    assert live["bluffing"][-1] == (20_000, approx(bluffs(policy)))
    assert live["exploitability"][-1] == (20_000, approx(solve("kuhn", strategy=policy).exploitability), True)
    assert live["cells"][3]["note"] == f"bet {bluffs(policy):.0%}"
    assert percents(screen_figures(session, LESSON)) == [approx(100 / 3, abs=4), 0]
    assert learners_setup(session.scenario)["equilibrium"][1] == approx(1 / 3)


@pytest.mark.parametrize(
    ("settings", "cells", "reason"),
    [
        ("population=learner=6&game=leduc", 12, ""),
        ("population=learner=6&game=no-limit&seats=6", 169, "only heads-up"),
        ("population=learner=0,always-call=2&game=kuhn", 0, "No living agent"),
        ("population=learner=2&game=kuhn&buy_in_bb=1", 0, "nobody has a decision"),
    ],
)
def test_what_cannot_be_drawn_has_its_reason(settings, cells, reason):
    live = settled(played(f"{settings}&rounds=2&seed=1"))["live"]
    assert len(live["cells"]) == cells and reason in live["uncharted"] + live["unmeasured"]


def test_play_goes_on_during_a_slow_measure(monkeypatch):
    done = threading.Event()
    monkeypatch.setattr(history, "exploitability", lambda *_, **__: done.wait(60) and Measure(1, False))
    session = played("preset=learners&rounds=10")
    learners_frame(session, {}, paused=True)
    session.advance(10, 60)
    live = learners_frame(session, {}, paused=True)["live"]
    assert (live["bluffing"][-1][0], live["exploitability"]) == (20, [])
    done.set()
    assert settled(session)["live"]["exploitability"] == [(10, 1, False), (20, 1, False)]


def test_a_visitors_policy_is_not_listed_and_goes_with_its_game():
    listed, policy = set(strategy_classes()), learned(rounds=10)
    game, kept = seated_against(policy, LESSON.scenario), weakref.ref(policy.chances)
    assert game.human_game.names == ["You", "learner"] and set(strategy_classes()) == listed
    del policy, game
    gc.collect()
    assert kept() is None
