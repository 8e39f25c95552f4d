"""The learner, against the equilibrium of Kuhn poker, best replies, and figures from separate code."""

import copy

import numpy as np
import pytest

from pokermodel import (
    Game,
    InputError,
    PokerModel,
    Scenario,
    StrategyError,
    load_results,
    match,
    simulate,
    sweep,
)
from pokermodel.analysis import solve
from pokermodel.analysis.heads_up import chart_at, exploitability
from pokermodel.charts.runs import run_chart, summarise
from pokermodel.game.actions import CALL
from pokermodel.population.run import Run
from pokermodel.solving.behaviour import Known, gains_by_hand
from pokermodel.solving.deals import deals_of
from pokermodel.solving.kuhn import kuhn_start
from pokermodel.strategies import strategy_class


def after(rounds, population="learner=100", game="kuhn", compiled=True, **settings):
    settings = {"reset_stacks": True, "learning": "none", "seed": 1} | settings
    run = Run(
        Scenario(population=population, game=game, rounds=max(rounds, 1), **settings), compiled=compiled
    )
    run.play_to([rounds])
    return run


def bluffs(policy):
    """How often it bets the jack after a check."""
    return chart_at(policy, [CALL], "kuhn").chances[1]["J"]


@pytest.mark.parametrize(("game", "even"), [("kuhn", 0.458333), ("leduc", 2.373611)])
def test_it_starts_at_open_spiel_s_figure_for_an_even_choice(game, even):
    assert exploitability(after(0, game=game).policy(), game).exploitability == pytest.approx(even, abs=1e-6)


@pytest.mark.parametrize("learner", ["learner", "learner(shared=true)"])
def test_it_discovers_bluffing(learner):
    policy = after(20_000, {learner: 100}).policy()
    assert exploitability(policy, "kuhn").exploitability < 0.03
    assert bluffs(policy) == pytest.approx(1 / 3, abs=0.06)


def test_urns_reach_what_separate_code_found():
    policy = after(20_000, "learner(rule=urn)=100").policy()
    assert exploitability(policy, "kuhn").exploitability == pytest.approx(0.107, abs=0.015)


def test_it_learns_leduc_and_preflop():
    assert exploitability(after(30_000, game="leduc").policy(), "leduc").exploitability < 0.4
    found = exploitability(after(20_000, "learner(shared=true)=100", "preflop").policy())
    assert found.exact and found.exploitability < 0.75


def test_among_callers_it_stops_bluffing_and_wins_nearly_what_a_best_reply_does():
    policy = after(5_000, "learner=2, always-call=98").policy()
    won = match(policy, "always-call", game="kuhn", hands=200_000, seed=1).players["bb_per_hand"].iloc[0]
    assert bluffs(policy) < 0.02
    assert won == pytest.approx(1 / 3, abs=0.01)


def test_the_population_s_policy_earns_the_mean_of_its_agents():
    """That holds against every rival only if each agent counts by its chance of coming to a situation."""
    run, start = after(300, "learner=6", "kuhn-two-raises"), kuhn_start("kuhn-two-raises")

    def earned(policy):
        own, rival = (Known(start, deals_of(start.hand.rules), each.at) for each in (policy, run.policy(0)))
        return gains_by_hand(own, rival, 0).sum()

    assert earned(run.policy()) == pytest.approx(np.mean([earned(run.policy(row)) for row in range(6)]))


@pytest.mark.parametrize(("game", "seats"), [("leduc", 2), ("preflop", 3)])
def test_plain_python_learns_the_same(game, seats):
    one, other = (after(30, "learner=6", game, compiled, seats=seats) for compiled in (True, False))
    assert np.array_equal(one.policy().chances, other.policy().chances)


def test_a_newborn_has_its_parent_s_table_and_a_mutant_none():
    for mutation in (0, 1):
        model = PokerModel(
            population="learner=10", game="kuhn", stack=4, on_broke="replace", mutation=mutation, seed=2
        )
        while not (born := [agent for agent in model.agents if agent.unique_id > 10]):
            model.step()
        lost = solve("kuhn", strategy=born[0].policy()).exploitability
        assert (lost == pytest.approx(11 / 24)) == mutation
        assert mutation or np.array_equal(born[0].policy().chances, born[0].parent.policy().chances)


def test_a_copy_of_a_model_goes_on_learning_alike():
    model = PokerModel(population="learner=10", game="leduc", seed=1)
    for _ in range(20):
        model.step()
    for each in (twin := copy.deepcopy(model), model):
        each.step()
    assert np.array_equal(twin.policy().chances, model.policy().chances)


def test_it_learns_games_of_ones_own_however_large():
    small = Game("small", ranks=4, suits=2, board=(0, 0, 1), bets=(1, 1, 2))
    start, end = (solve(small, strategy=after(n, game=small).policy()).exploitability for n in (0, 10_000))
    assert end < start / 2
    large = Game("large", ranks=4, suits=2, board=(0, 1, 1, 1), bets=(1, 1, 2, 2), cap=8)
    policy = after(2_000, "learner(shared=true)=100", large).policy()
    won = match(policy, "always-call", game=large, hands=20_000, seed=1).players.iloc[0]
    assert policy.summarised and won["bb_per_hand"] > 3 * won["stderr"]


def test_a_run_too_large_is_refused_and_so_is_a_policy_with_no_learner():
    with pytest.raises(InputError, match="bytes"):
        Scenario(population="learner=100000", game="no-limit")
    with pytest.raises(InputError, match="No living agent plays `learner`"):
        PokerModel(seed=1).policy()


def test_results_record_their_exploitability_and_measuring_changes_no_play(inline, tmp_path):
    settings = {"population": "learner=20, always-call=2", "game": "kuhn", "reset_stacks": True, "seed": 1}
    settings |= {"learning": "none", "rounds": 250}
    frame = simulate(**settings, every=40, measure_every=100)
    measured = frame.dropna().set_index("round")
    assert list(measured.index) == [0, 120, 200, 250] and set(measured["strategy"]) == {"learner"}
    for round, found in measured["exploitability"].items():
        policy = after(round, settings["population"]).policy()
        assert found == pytest.approx(solve("kuhn", strategy=policy).exploitability)
    assert frame.drop(columns="exploitability").equals(simulate(**settings, every=40))
    scenario = Scenario(**settings, measure_every=100)
    swept = load_results(sweep(scenario, tmp_path, over={"stack": [1000]}, runs=1, every=40, workers=1))
    assert swept["exploitability"].dropna().tolist() == measured["exploitability"].tolist()


def test_a_model_a_chart_and_a_report_show_what_was_measured(inline, tmp_path):
    settings = {"population": "learner=20, always-call=2", "game": "kuhn", "reset_stacks": True, "seed": 1}
    scenario = Scenario(**settings, learning="none", rounds=950, measure_every=301)
    frame = simulate(scenario)
    measured = frame.dropna().set_index("round")["exploitability"].to_dict()
    assert list(measured) == [0, 301, 602, 903, 950]

    (model := PokerModel(scenario)).run_model()
    collected = model.datacollector.get_model_vars_dataframe().set_index("round")
    assert collected["exploitability_learner"].dropna().to_dict() == measured
    assert summarise(frame, "exploitability").set_index("round")["value"].to_dict() == measured
    assert run_chart(frame, measures="exploitability").title.text == "Exploitability of the learners"
    report = (sweep(scenario, tmp_path, runs=1, workers=1) / "report.html").read_text(encoding="utf-8")
    assert f">{measured[950]:.3f}<" in report and ">nan<" not in report


def test_measuring_is_refused_by_name_in_a_game_that_cannot_be_solved():
    with pytest.raises(InputError, match="measure_every needs a game that can be solved"):
        Scenario(population="learner=2", game="limit", measure_every=5)


def test_an_update_that_gives_no_number_is_an_error():
    class _Broken(strategy_class("learner")):
        def update(self, value, visits, gain):
            return float("nan")

    with pytest.raises(StrategyError, match="finite number"):
        after(1, {_Broken: 2})
