import pickle
from collections import Counter

import pandas as pd
import pytest

from pokermodel import InputError, PokerModel, Scenario, load_results, round_records, simulate, sweep
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.reports.sweep import SweepSummary
from tests.experiments.sweeps.conftest import SAMPLES

POOR = Scenario(population="rational=6, bluffer=6", stack=20, rounds=40, rake=0.05, on_broke="rebuy", seed=3)


@pytest.mark.parametrize(
    "settings",
    [{}, {"on_broke": "replace", "evolve": "bluffer.probability"}, {"on_broke": "die", "reset_stacks": True}],
)
def test_profit_is_the_sum_of_the_gains_in_the_recorded_hands(settings):
    scenario = POOR.replace(learning="urn-complete", **settings)
    gains, model = Counter(), PokerModel(scenario)
    for _ in range(10):
        model.step()
        for hand in round_records(model):
            for player in hand.players:
                gains[player.strategy.partition("(")[0]] += player.gain
    frame = simulate(scenario, 2, rounds=10, profit=True, workers=1).query("run == 0 and round == 10")
    assert dict(zip(frame["strategy"], frame["profit"], strict=True)) == gains


def test_profit_leaves_out_rebuys_and_adds_up_to_the_rake():
    model = PokerModel(POOR, learning="none", run=1)
    model.step()
    model = pickle.loads(pickle.dumps(model))
    model.run_model()
    last = simulate(POOR, 2, learning="none", profit=True, workers=1).tail(2).set_index("strategy")
    assert model.profit == last["profit"].to_dict()
    assert sum(model.profit.values()) == -model.ledger["raked"] < 0
    assert last["deaths"].sum() > 0
    brought = POOR.stack * (6 + last["deaths"])
    assert (last["profit"] - (last["chips"] - brought)).sum() == model.ledger["left"]


def test_a_sweep_and_the_command_give_it_only_on_request(inline, cli, tmp_path):
    frame = simulate(POOR, 2, profit=True)
    usual = list(frame.drop(columns="profit"))
    assert list(simulate(POOR)) == usual == list(load_results(sweep(POOR, tmp_path, runs=2)))
    assert load_results(tmp_path, profit=True)["profit"].tolist() == frame["profit"].tolist()
    with pytest.raises(InputError, match="before profit was recorded"):
        load_results(SAMPLES / "sweep-folder-v1", profit=True)
    assert "profit" in cli("run", "--rounds", 5, "--profit", "--plot", tmp_path / "a.svg").out
    assert "net of rebuys" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_a_sweeps_summary_has_it_unless_some_runs_lack_it(inline, tmp_path):
    last = simulate(POOR, 3, profit=True).query("round == 40")
    written = pd.read_csv(sweep(POOR, tmp_path, runs=3) / "summary.csv")
    assert written["profit"].tolist() == pytest.approx(
        last.groupby("strategy", sort=False)["profit"].mean().tolist()
    )
    summary = SweepSummary(SweepGrid.parse({}))
    summary.add(0, last.drop(columns="profit"))
    summary.add(0, last)
    assert list(summary.table()) == list(written)[:-3]
