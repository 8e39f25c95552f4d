"""Mesa's own tools, used on the model with no helper. CI runs these on both Mesa lines."""

import copy
import pickle

import ipyvuetify
import mesa
import pytest
import solara
from mesa.visualization import SolaraViz, make_plot_component

from pokermodel import InputError, PokerAgent, PokerModel, Scenario, simulate
from pokermodel.strategies import CALL, FOLD


def stacks_after(model, rounds=5):
    for _ in range(rounds):
        model.step()
    return model.agents.get("stack")


def test_each_run_has_its_own_random_and_rng_and_run_0_has_mesas():
    def draws(model):
        return model.random.random(), model.rng.random()

    runs = [draws(PokerModel(seed=seed, run=run)) for seed in (1, 2) for run in range(4)]
    assert len({draw for pair in runs for draw in pair}) == 16
    assert runs[0] == draws(mesa.Model(rng=1)) and runs[2] == draws(PokerModel(seed=1, run=2))


def test_under_simulate_agents_draw_and_tell_the_time_as_in_that_runs_model():
    seen = []

    class Diarist(PokerAgent):
        def act(self, view):
            return CALL if self.random.random() < 0.5 else FOLD

        def step(self):
            seen.append((self.model.steps, self.rng.random()))

    scenario = Scenario(population={Diarist: 2}, rounds=3, seed=1)
    simulate(scenario, runs=2)
    simulated, seen[:] = seen[:], []
    for run in range(2):
        PokerModel(scenario, run=run).run_model()
    assert simulated == seen and len(set(seen)) == 12


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(("method", "generator"), [("reset_rng", "rng"), ("reset_randomizer", "random")])
def test_a_new_seed_decides_the_play_from_then_on(method, generator):
    model, expected = PokerModel(seed=1, run=3), PokerModel(seed=2, run=3)
    getattr(model, method)(2)
    assert getattr(model, generator).random() == getattr(expected, generator).random()
    assert stacks_after(copy.deepcopy(model)) == stacks_after(model) == stacks_after(expected)
    getattr(model, method)(3)
    assert stacks_after(model) != stacks_after(expected)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("run", [0, 3])
@pytest.mark.parametrize(("method", "name"), [("reset_rng", "rng"), ("reset_randomizer", "random")])
def test_a_reset_goes_back_to_the_last_seed(run, method, name):
    model = PokerModel(seed=11, run=run)
    for seed in (11, 12):
        first, fresh = getattr(model, name).random(), PokerModel(seed=seed, run=run)
        getattr(model, method)()
        assert getattr(model, name).random() == first == getattr(fresh, name).random()
        getattr(model, method)(12)


@pytest.mark.parametrize("clone", [lambda model: model, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_plain_agent_has_its_own_id_and_changes_no_play(clone):
    settings = {"stack": 20, "on_broke": "replace", "rounds": 20, "seed": 1}
    model, plain = clone(PokerModel(**settings)), PokerModel(**settings)
    others = []
    while model.running:
        others.append(mesa.Agent(model))
        model.step()
    plain.run_model()
    assert len(set(model.agents.get("unique_id"))) == 120 and others[0].unique_id == 101
    assert model.datacollector.model_vars == plain.datacollector.model_vars
    model.remove_all_agents()
    assert not model.agents and model.ledger["entered"] == model.ledger["left"]


def test_reporters_add_columns_from_round_0():
    model = PokerModel(
        population="rational=4",
        model_reporters={"richest": lambda model: max(model.agents.get("stack", "default", 0))},
        agent_reporters={"gain": lambda agent: agent.gain, "cards": "hand"},
        seed=1,
    )
    mesa.Agent(model)
    model.step()
    richest = model.datacollector.get_model_vars_dataframe()["richest"]
    agents = model.datacollector.get_agent_vars_dataframe()
    assert richest.tolist() == [1000, 1000 + agents["gain"].max()] and richest[1] > 1000
    assert list(agents) == ["gain", "cards"] and agents["gain"].isna().tolist() == [False] * 8 + [True]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"model_reporters": {"alive": "round"}}, "already have a column 'alive'"),
        ({"model_reporters": "gini"}, "put the dict in a list"),
        ({"agent_reporters": {"stack": 3}}, "must be a function or a name"),
        ({"agent_clas": PokerAgent}, "Did you mean 'agent_class'"),
        ({"agent_class": mesa.Agent}, "must be a subclass of PokerAgent"),
    ],
)
def test_a_wrong_option_is_named(given, message):
    with pytest.raises(InputError, match=message):
        PokerModel(**given)


@pytest.mark.parametrize(("rounds", "max_steps"), [(9, 1000), (9, 9), (10, 9), (50, 9)])
@pytest.mark.parametrize("period", [-1, 1, 3])
def test_batch_run_ends_on_the_last_round(rounds, max_steps, period):
    settings = {"population": "rational=5,bluffer=5", "rounds": rounds, "seed": 1}
    options = {"max_steps": max_steps, "data_collection_period": period, "display_progress": False}
    rows = mesa.batch_run(PokerModel, settings | {"run": range(2)}, **options)
    expected = simulate(runs=2, **settings).query("strategy == 'bluffer'").set_index(["run", "round"])
    assert [row["round"] for row in rows] == 2 * ([9] if period < 0 else list(range(0, 10, period)))
    for row in rows:
        assert (
            row["Step"] == row["round"] and row["chips_bluffer"] == expected.chips[row["run"], row["round"]]
        )


def test_batch_run_shows_the_end_of_a_run_that_ends_early():
    parameters = {"population": "rational=1,bluffer=1", "stack": 20, "seed": 1}
    (row,) = mesa.batch_run(PokerModel, parameters, display_progress=False)
    assert row["alive"] == 1 and row["Step"] == row["round"] < 500


@pytest.mark.parametrize("backend", ["matplotlib", "altair"])
def test_solara_viz_steps_and_resets_with_mesas_own_plots(backend):
    model = solara.reactive(PokerModel())
    page = SolaraViz(
        model,
        components=[make_plot_component(["share_rational", "share_bluffer"], backend=backend)],
        model_params={"stack": 300, "learning": {"type": "Select", "value": "none", "values": ["none"]}},
    )
    _, context = solara.render(solara.AppLayout(children=[page]), handle_error=False)
    context.find(ipyvuetify.Btn, children=["Step"]).widget.click()
    assert model.value.round == 1
    context.find(ipyvuetify.Btn, children=["Reset"]).widget.click()
    assert (model.value.round, model.value.settings.stack, model.value.settings.learning) == (0, 300, "none")
    context.close()
