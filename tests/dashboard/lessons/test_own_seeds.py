"""Each lesson as the class sees it: its own seed gives its answer, and Explain quotes that very run."""

import re
from urllib.parse import parse_qsl

import pytest

from pokermodel import league, simulate
from pokermodel.dashboard.pages.lessons.texts import LESSONS
from pokermodel.dashboard.pages.population.page import many_runs, open_address, screen_figures
from pokermodel.dashboard.pages.population.session import LiveSession


def played(search):
    session = LiveSession()
    open_address(session, search)
    session.advance(session.scenario.rounds, 600)
    return session


def shares(scenario):
    return simulate(scenario, runs=1).pivot(index="round", columns="strategy", values="share")


def leaders(run):
    """Who leads at every 50th round, without repeats."""
    lead = run.iloc[::50].idxmax(axis=1)
    return list(lead[lead != lead.shift()])


# The strategy whose share each lesson quotes, and what its answer claims of the solid and dashed runs.
CLAIMS = {
    "death-alone": ("rational", lambda run, _: 0.3 < run["rational"].iloc[-1] < 0.5),
    "urns": ("bluffer", lambda run, _: run["bluffer"].iloc[-1] > 0.5),
    "information": (
        "rational",
        lambda run, dashed: run["rational"].max() < 0.5 < dashed["rational"].iloc[-1],
    ),
    "blinds": ("rational", lambda run, dashed: run["rational"].iloc[-1] > 2 * dashed["rational"].iloc[-1]),
    "luck": ("rational", lambda run, _: run.iloc[-1].max() == 1),
    "cycle": ("stealer", lambda run, _: leaders(run) == ["stealer", "maniac", "caller", "stealer"]),
    "rational": (
        "best reply",
        lambda run, dashed: (
            min(run["rational"][200], run["best reply"].iloc[-1]) > 0.95 and dashed["equilibrium"].min() > 0.8
        ),
    ),
    "skill-or-luck": (
        "rational",
        lambda run, dashed: dashed["rational"].iloc[-1] == 0 < 0.95 < run["rational"].iloc[-1],
    ),
    "lattice": (
        "stealer",
        lambda run, dashed: run["stealer"].iloc[-1] < 0.02 < 0.3 < dashed["stealer"].iloc[-1],
    ),
}


TESTED_APART = ("evolving-thresholds", "learners")


def percents(text):
    return [int(figure) for figure in re.findall(r"(\d+)%", text)]


def near(share):
    return pytest.approx(100 * share, abs=0.51)


@pytest.mark.parametrize(
    "name", [name for name in LESSONS if LESSONS[name].preset and name not in TESTED_APART]
)
def test_the_run_on_the_screen_bears_out_the_answer_and_is_quoted(name):
    lesson, (strategy, claim) = LESSONS[name], CLAIMS[name]
    session = played(
        f"lesson={name}" + "&seed=1" * (name == "luck")
    )  # That one draws a seed for each student.
    run, dashed = (
        shares(session.scenario),
        session.backdrop.pinned_scenario and shares(session.backdrop.pinned_scenario),
    )
    assert claim(run, dashed)
    assert not percents(lesson.explanation), "A share must come from the screen."

    session.backdrop.show_luck(many_runs(session.scenario, 4, lesson, lambda *_: None))
    parts = re.split(r"\*\*.*?\*\*", screen_figures(session, lesson))[1:]
    assert len(parts) == 2 + bool(lesson.against)
    for part, shown in zip(parts, [run, dashed] if lesson.against else [run], strict=False):
        assert near(shown[strategy].iloc[-1]) in percents(part)
        for share, round in re.findall(r"(\d+)% in round (\d+)", part):
            peaks = [shown[label] for label in shown if shown[label].idxmax() == int(round)]
            assert int(share) in [near(peak.max()) for peak in peaks]
    ends = simulate(session.scenario, runs=4).query("strategy == @strategy").groupby("run")["share"].last()
    if name == "luck":
        assert f"rational leads in {(ends > 0.5).sum()}," in parts[-1]
    else:
        assert percents(parts[-1])[0] == near(ends.mean())


def test_the_urns_lesson_quotes_what_bluffing_lost():
    session = played("lesson=urns")
    lost = -simulate(session.scenario, runs=1, profit=True).query("strategy == 'bluffer'")["profit"].iloc[-1]
    assert f"as bluffer have lost {lost:,.0f} chips" in screen_figures(session, LESSONS["urns"])


def test_other_settings_are_pointed_out_and_other_strategies_are_not_spoken_of():
    lesson = LESSONS["urns"]
    assert screen_figures(played("lesson=urns&stack=500"), lesson).startswith("You have changed")
    assert "%" not in screen_figures(played("lesson=urns&population=rational=4"), lesson)


def test_the_league_on_the_screen_bears_out_the_answer_and_is_quoted():
    lesson = LESSONS["deception"]
    players = dict(parse_qsl(lesson.page.partition("?")[2]))["players"].split(";")
    result = league(*players, game="limit", hands=10_000, seed=1, workers=1)
    assert list(result.players.index) == ["calculating", "honest", "fixed rules"]
    figures = [float(figure) for figure in re.findall(r"[+-]\d\.\d+", lesson.of_league(result))]
    assert figures == pytest.approx(list(result.payoffs["honest"][["fixed rules", "calculating"]]), abs=5e-4)
    assert lesson.of_league(league("rational", "bluffer", hands=2)) == ""
