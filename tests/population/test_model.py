"""The model as a Mesa user meets it."""

import copy
import gc
import inspect
import pickle
import weakref

import mesa
import pandas as pd
import pytest

from pokermodel import ConfidenceAgent, InputError, PokerModel, Scenario, TableScheduler, UrnAgent, simulate
from pokermodel.cards.cards import parse_cards
from pokermodel.cards.preflop import hand_rank, preflop_equity


def data(model):
    return model.datacollector.get_model_vars_dataframe()


def test_it_is_made_of_mesa_objects_and_collects_round_zero():
    model = PokerModel(rounds=3, seed=1)
    assert isinstance(model, mesa.Model) and isinstance(model.datacollector, mesa.DataCollector)
    assert isinstance(model.scheduler, TableScheduler) and model.scheduler.tables == []
    assert all(isinstance(agent, ConfidenceAgent) and agent.hand is None for agent in model.agents)
    model.run_model()
    assert data(model)["round"].tolist() == [0, 1, 2, 3] and model.steps == 3
    assert data(model).filter(like="share_").iloc[0].tolist() == [0.2] * 5


def test_agents_show_their_last_hand():
    model = PokerModel(
        population={"rational": 30, "bluffer(aggression=2)": 30}, learning="urn-complete", seed=1
    )
    model.step()
    for agent in model.agents:
        cards = parse_cards(agent.hand)
        assert isinstance(agent, UrnAgent) and sum(agent.urn.values()) == 1 + (agent.stack != 1000)
        assert (agent.previous_stack, agent.hands_survived, agent.rank) == (1000, 1, hand_rank(*cards))
        assert agent.stack >= 1000 or agent.chips_in_pot == 1000 - agent.stack
        assert agent.last_action in ("fold", "check", "call", "raise")
        assert agent.bluffing == (agent.strategy_used != "rational")
        assert agent.represented_hand == ("KK" if agent.bluffing else agent.hand)
        assert agent.perceived_equity == pytest.approx(
            0.823957 if agent.bluffing else preflop_equity(*cards, 2), abs=1e-6
        )


def test_agent_data_is_collected_only_on_request():
    model = PokerModel(rounds=2, agent_data=True, seed=1)
    model.run_model()
    assert (
        model.datacollector.get_agent_vars_dataframe().groupby("Step")["stack"].sum().tolist()
        == [100_000] * 3
    )
    assert not PokerModel().datacollector.agent_reporters


def test_a_drawn_seed_and_changed_blinds_are_kept_so_the_run_repeats():
    model = PokerModel(stack=100, rounds=30)
    for _ in range(10):
        model.step()
    model.set_blinds(10, 20)
    with pytest.raises(InputError, match="above big_blind"):
        model.set_blinds(30, 20)
    model.run_model()
    again = PokerModel(model.settings)
    again.run_model()
    assert model.settings.blind_schedule == ((11, 10, 20, None),)
    pd.testing.assert_frame_equal(data(again), data(model))
    drawn = simulate(rounds=5)
    pd.testing.assert_frame_equal(simulate(rounds=5, seed=drawn.attrs["seed"]), drawn)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_goes_on_as_the_original_does(clone):
    model = PokerModel(
        stack=100, on_broke="replace", seating="lattice", blind_schedule="2: 2/4", rounds=9, seed=1
    )
    for _ in range(3):
        model.step()
    twin = clone(model)
    model.run_model()
    assert twin.round == 3
    twin.run_model()
    pd.testing.assert_frame_equal(data(twin), data(model))
    assert twin.agents.get("stack") == model.agents.get("stack")


def test_a_removed_agent_plays_no_more():
    model = PokerModel(population="rational=5", seed=1)
    gone = next(iter(model.agents))
    gone.remove()
    model.step()
    assert not gone.alive and gone.hand is None and data(model).iloc[-1]["chips_rational"] == 4000


def test_a_finished_model_is_freed():
    model = weakref.ref(PokerModel())
    gc.collect()
    assert model() is None


def test_batch_run_repeats_simulate():
    parameters = {"population": ["rational=5,bluffer=5", "rational=4,bluffer=2"], "learning": "urn-complete"}
    if "rng" in inspect.signature(mesa.batch_run).parameters:
        rows = mesa.batch_run(PokerModel, parameters, rng=[1, 2], max_steps=9, display_progress=False)
    else:
        rows = mesa.batch_run(PokerModel, parameters | {"rng": [1, 2]}, max_steps=9, display_progress=False)
    assert len({row["chips_rational"] for row in rows}) == 4
    for row in rows:
        frame = simulate(
            Scenario(population=row["population"], learning="urn-complete", seed=row["rng"], rounds=9)
        )
        assert row["round"] == 9 and row["chips_rational"] == frame.chips.iloc[-2]


@pytest.mark.parametrize("workers", [1, 2])
def test_progress_is_reported_and_can_cancel(workers):
    reports = []
    simulate(rounds=5, runs=6, workers=workers, progress=lambda *report: reports.append(report))
    assert reports[0] == (0, 6) and reports[-1] == (6, 6)

    def cancel(done, total):
        reports.append(None)
        if reports.count(None) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        simulate(rounds=10**9, every=10**9, reset_stacks=True, runs=2, workers=workers, progress=cancel)


def test_results_are_written_though_the_pipe_is_closed(cli, tmp_path, monkeypatch):
    def closed(*_):
        raise SystemExit(1)  # As Rich does.

    monkeypatch.setattr("pokermodel.cli.run.print_blocks", closed)
    assert cli("run", "--rounds", 2, "--runs", 1, "--out", tmp_path / "runs.csv").code == 1
    assert (tmp_path / "runs.csv").read_text().startswith("run,round,")


def test_a_read_only_folder_is_refused_before_the_runs(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("os.access", lambda *_, **__: False)  # Permissions do not bind root.
    finished = cli("run", "--out", tmp_path / "runs.csv")
    assert (finished.code, finished.out) == (2, "")
    assert "read-only" in finished.err
