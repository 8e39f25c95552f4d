"""Parameters that each agent carries, and passes on with mutation."""

import copy

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pokermodel import InputError, PokerModel, Scenario, load_results, round_records, simulate, sweep
from pokermodel.strategies import CALL, FOLD, Strategy, compilable, parameter

PUSH_FOLD = {"game": "push-fold", "buy_in_bb": 10, "learning": "imitation", "reset_stacks": True, "seed": 1}
BOTH = "threshold.push, threshold.call"


def values(model, name):
    return np.array([agent.parameters[name] for agent in model.agents if agent.parameters])


def test_thresholds_settle_where_separate_code_found_them():
    """Three runs of it gave push 0.61 to 0.64 and call 0.43 to 0.45, wandering by 0.03 to 0.07."""
    frame = simulate(
        population="threshold(push=0.1, call=0.9)=2000",
        evolve=BOTH,
        selection=0.2,
        rounds=6000,
        every=20,
        runs=3,
        **PUSH_FOLD,
    )
    late = frame[frame["round"] >= 3000].groupby("run")[["mean_push", "mean_call"]]
    assert late.mean().mean().tolist() == pytest.approx([0.625, 0.44], abs=0.03)
    assert 0.03 < late.std().to_numpy().mean() < 0.07


def test_with_no_mutation_the_results_are_the_usual_ones_with_the_starting_values():
    given = PUSH_FOLD | {"population": "rational=9,threshold(push=0.1)=9", "rounds": 9}
    frame, usual = simulate(evolve=BOTH, evolve_rate=0, **given), simulate(**given)
    pd.testing.assert_frame_equal(frame[usual.columns], usual)
    assert list(frame.columns[7:]) == ["mean_push", "sd_push", "mean_call", "sd_call"]
    assert frame.dropna().index.equals(frame.query("strategy != 'rational' and alive > 0").index)
    assert frame.dropna().iloc[:, 7:].drop_duplicates().to_numpy().tolist() == [[0.1, 0, 0.4, 0]]


def users_strategy(how):
    class Picky(Strategy):
        ranks: int = parameter(20, minimum=1, maximum=169)

        def act(self, view):
            return CALL if view.rank <= self.ranks else FOLD

    class Prepared(Picky):
        worst: int = 0

        def prepare(self, rules):
            self.worst = self.ranks

        def act(self, view):
            return CALL if view.rank <= self.worst else FOLD

    kind = Prepared if "prepared" in how else Picky
    return compilable(kind) if "compiled" in how else kind


@pytest.mark.parametrize("how", ["compiled", "plain", "compiled, prepared", "plain, prepared"])
def test_an_agent_plays_by_its_own_value(how):
    kind, given = users_strategy(how), {"learning": "imitation", "selection": 0, "seed": 1}
    model = PokerModel(population={kind: 60}, evolve=f"{kind.name}.ranks", evolve_rate=0, **given)
    for agent in model.agents:
        agent.parameters["ranks"] = 2 * agent.unique_id
    model.step()
    acted = [agent for agent in model.agents if agent.last_action]
    assert all((agent.last_action == "fold") == (agent.rank > 2 * agent.unique_id) for agent in acted)
    assert len({agent.last_action for agent in acted}) == 3 and model._run.all_compiled == (how == "compiled")
    assert set(values(model, "ranks")) < set(range(2, 121, 2))  # Imitators have taken others' values.


def test_a_mutation_is_a_normal_step_of_a_share_of_the_range_and_whole_numbers_stay_whole():
    model = PokerModel(
        population="threshold(push=0.5, call=1)=2000, bluffer(aggression=80)=2000",
        evolve=[BOTH, "bluffer.aggression"],
        evolve_rate=0.3,
        evolve_step=0.1,
        **PUSH_FOLD,
    )
    model.step()
    held = pd.DataFrame(model.agents.get("parameters"))
    pushes, ranks = held.push.dropna(), held.aggression.dropna()
    assert stats.binomtest((pushes != 0.5).sum(), len(pushes), 0.3).pvalue > 0.001
    assert stats.kstest(pushes[pushes != 0.5], stats.norm(0.5, 0.1).cdf).pvalue > 0.001
    assert held.call.max() == 1 > held.call.min() and (ranks % 1 == 0).all()
    assert ranks.std() == pytest.approx(16.8 * 0.3**0.5, rel=0.1)
    row = model.datacollector.get_model_vars_dataframe().iloc[-1].filter(regex="_push_")
    assert row.tolist() == pytest.approx([pushes.mean(), pushes.std(ddof=0)])


def test_a_newborn_inherits_its_parents_values():
    given = {"stack": 10, "learning": "none", "on_broke": "replace", "evolve_rate": 0, "seed": 1}
    model = PokerModel(population="threshold as pusher=40", evolve="pusher.push", agent_data=True, **given)
    for agent in model.agents:
        agent.parameters = {"push": agent.unique_id / 40}
    model.step()
    newborn = [agent for agent in model.agents if agent.parent]
    assert newborn and all(agent.parameters == {"push": agent.parent.unique_id / 40} for agent in newborn)
    assert model.datacollector.get_agent_vars_dataframe().push[1].tolist() == values(model, "push").tolist()
    with pytest.raises(InputError, match="push must be at most 1"):
        newborn[0].parameters["push"] = 2


def test_a_seed_gives_one_result_however_it_is_run(tmp_path):
    given = {
        "stack": 20,
        "learning": "imitation",
        "on_broke": "replace",
        "mutation": 0.1,
        "rounds": 12,
        "seed": 1,
    }
    Scenario(population="threshold=8,rational=4", evolve=BOTH, evolve_rate=0.5, **given).save(
        tmp_path / "s.toml"
    )
    scenario = Scenario.load(tmp_path / "s.toml")
    frame = simulate(scenario, runs=3, workers=2)
    pd.testing.assert_frame_equal(simulate(scenario, runs=3, compiled=False), frame)
    model = PokerModel(scenario, run=2)
    model.step()
    (twin := copy.deepcopy(model)).run_model()
    expected = frame.query("run == 2 and strategy == 'threshold'").sd_call
    np.testing.assert_array_equal(twin.datacollector.model_vars["sd_call_threshold"], expected)
    assert expected.max() > 0 and len(round_records(twin)) == 6


def test_a_sweep_keeps_and_summarises_the_values(inline, tmp_path):
    scenario = Scenario(
        population="threshold=20,rational=0", evolve_rate=0.5, evolve=BOTH, rounds=5, **PUSH_FOLD
    )
    folder = sweep(scenario, tmp_path, over={"evolve": ["none", "threshold.push"]}, runs=3, workers=1)
    last = simulate(scenario.replace(evolve="threshold.push"), runs=3).query("round == 5").mean_push
    np.testing.assert_array_equal(load_results(folder, last_round=True).mean_push, [np.nan] * 6 + list(last))
    means = pd.read_csv(tmp_path / "summary.csv").mean_push
    np.testing.assert_allclose(means, [np.nan, np.nan, last.mean(), np.nan])


def test_the_command_prints_the_values(cli):
    flags = [
        "--population",
        "threshold=9,rational=0",
        "--evolve",
        "threshold.push",
        "--rounds",
        0,
        "--runs",
        1,
    ]
    done = cli("run", *flags, "--learning", "imitation")
    assert done.out.splitlines()[-1].split() == ["threshold.push", "0.600", "0.000"]


@pytest.mark.parametrize(
    ("evolve", "message"),
    [
        ("push", "Write it like threshold.push"),
        ("threshold.push threshold.call", "Write it like threshold.push, threshold.call.$"),
        ("treshold.push", "Did you mean 'threshold'"),
        ("threshold.psh", "Did you mean 'push'"),
        ("utility.learn", "is not a number"),
        (3, "evolve must be text"),
        ("threshold.push," * 2000, "Too many evolving parameters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_name_is_explained(evolve, message):
    with pytest.raises(InputError, match=message):
        Scenario(population="threshold=2,utility=2", learning="imitation", evolve=evolve)


def test_evolving_where_nobody_inherits_gets_a_warning():
    with pytest.warns(UserWarning, match="evolve has no effect: only imitators and newborns inherit"):
        Scenario(population="threshold=2", evolve=BOTH)
