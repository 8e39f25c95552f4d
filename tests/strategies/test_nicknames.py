"""A nickname changes what results say, and nothing that is played."""

import pickle
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel import PokerModel, Scenario, league, match, simulate
from pokermodel.analysis import analyze
from pokermodel.base.errors import InputError
from pokermodel.dashboard.widgets.address import linked_scenario, live_link
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.game.actions import CALL
from pokermodel.game.histories.writer import hand_text
from pokermodel.population.scenario.lists import parse_population, population_text
from pokermodel.strategies import Strategy
from pokermodel.strategies.registry import parse_strategy

SLY, MIX = "bluffer(probability=0.3)", "bluffer(probability=0.3) as sly=6, rational=4"


def test_a_population_plays_the_same_under_a_nickname():
    named, plain = (simulate(population=mix, rounds=30, seed=1) for mix in (MIX, f"{SLY}=6, rational=4"))
    assert named.equals(plain.replace({SLY: "sly"}))
    model = PokerModel(population=MIX, seed=1)
    model.step()
    assert "share_sly" in model.datacollector.model_vars
    assert {agent.strategy for agent in pickle.loads(pickle.dumps(model)).agents} == {"sly", "rational"}


def test_files_and_links_keep_it(tmp_path):
    scenario = Scenario(population=f"{SLY} AS  Zoë's 3-bet+ =6, rational as a=2, rational as b=2", seed=1)
    assert scenario._labels == ["Zoë's 3-bet+", "a", "b"]
    scenario.save(tmp_path / "a.toml")
    assert Scenario.load(tmp_path / "a.toml") == scenario
    assert linked_scenario(dict(parse_qsl(live_link(scenario).partition("?")[2])), Scenario()) == scenario


def test_matches_leagues_and_their_hands_use_it():
    named, plain = (match(first, "rational", hands=20, seed=1) for first in (f"{SLY} as sly", SLY))
    assert named.players.equals(plain.players.rename(index={SLY: "sly"}))
    assert '"sly"' in hand_text(next(named.records()))
    names = league("rational as a", "bluffer as a", "rational", hands=20, seed=1).payoffs.index
    assert list(names) == ["a", "a #2", "rational"]


def test_an_analysis_seats_the_strategies_behind_its_nicknames():
    analysis = analyze(f"{SLY} as sly", "rational", hands=200, seed=1)
    assert analysis.strategies == ["sly", "rational"]
    assert list(analysis.scenario(start="sly=1, rational=1").population) == [f"{SLY} as sly", "rational"]


@pytest.mark.parametrize("owner", ["sly", "Sly", "bluffer", SLY, f"{SLY} as sly"])
def test_a_sweep_varies_a_nicknamed_strategy(owner):
    over = {f"{owner}.probability": [0.5], f"population.{owner}": [9]}
    grid = SweepGrid.parse({"population": MIX, "sweep": over})
    cell = SweepGrid.parse(grid.to_dict()).cell(0)
    assert cell.scenario.population == {"bluffer(probability=0.5) as sly": 9, "rational": 4}
    assert cell.strategies == ["sly", "rational"]


def test_a_sweep_tells_versions_apart_by_their_nicknames():
    table = {"population": "bluffer as a=2, bluffer as b=2"}
    cell = SweepGrid.parse(table | {"sweep": {"b.probability": [0.5]}}).cell(0)
    assert list(cell.scenario.population) == ["bluffer as a", "bluffer(probability=0.5) as b"]
    with pytest.raises(InputError, match="could mean a or b"):
        SweepGrid.parse(table | {"sweep": {"bluffer.probability": [0.5]}}).cell(0)


@pytest.mark.parametrize(
    ("mix", "words"),
    [
        ("rational as =2", "must follow"),
        ("rational as a as b=2", "one nickname"),
        ("rational as <b>=2", "Cannot use the nickname"),
        ("rational as -1+1=2", "Start with a letter"),
        ("rational as a #2=2", "Cannot use the nickname"),
        (f"rational as {'a' * 61}=2", "limit is 60"),
        ("rational=2, bluffer as rational=2", "called rational"),
    ],
)
def test_a_bad_nickname_is_refused(mix, words):
    with pytest.raises(InputError, match=words):
        Scenario(population=mix)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.sampled_from("as AS=,;()#.'é1-\n"), max_size=8))
def test_whatever_is_accepted_survives_being_written(nickname):
    try:
        counts = parse_population({f"{SLY} as {nickname}": 2})
    except InputError:
        return
    assert parse_population(population_text(counts)) == counts


def test_a_name_that_holds_as_is_no_nickname():
    class PlayAsUsual(Strategy):
        def act(self, view):
            return CALL

    assert repr(parse_strategy("Play as usual")) == "play-as-usual"
    assert repr(parse_strategy(parse_strategy("play-as-usual as dull"))) == "play-as-usual as dull"


def test_a_preset_may_give_nicknames():
    assert Scenario.preset("lattice")._labels == ["stealer", "caller", "maniac"]
