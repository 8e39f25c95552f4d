"""The main page's state, without a browser."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel import InputError, PokerAgent, PokerModel, Scenario, simulate
from pokermodel.base import limits
from pokermodel.dashboard.pages.population.agent import agent_history
from pokermodel.dashboard.pages.population.best_replies import check_invadable
from pokermodel.dashboard.pages.population.history import RunHistory
from pokermodel.dashboard.pages.population.page import address_of, open_address, python_code
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.pages.population.stage import agent_markers, seating_plan
from pokermodel.dashboard.widgets.address import check_watchable, live_link
from pokermodel.population.scenario.scenario import SETTINGS, preset_descriptions
from pokermodel.rooms.playing import bots_for, scenario_of
from pokermodel.rooms.records import Contestant, RoomTerms, StudentEntry
from pokermodel.strategies import CALL
from tests.conftest import ROOT
from tests.rooms.entries import random_entry

SAMPLES = ROOT / "tests" / "samples"
PATIENT = 600  # Seconds for a frame, so that it always reaches its round.


def opened(search):
    session = LiveSession()
    open_address(session, search)
    return session


def test_the_largest_class_of_a_room_can_be_watched():
    terms = RoomTerms(bots=bots_for("push-fold", 2)[: limits.ROOM_BOTS.most], game="push-fold")
    players = [Contestant(entry=StudentEntry(**random_entry(at))) for at in range(limits.ROOM_STUDENTS.most)]
    players += [Contestant(bot=bot) for bot in terms.bots]
    scenario = scenario_of(terms, players, [f"student {at}" for at in range(len(players))], seed=1)
    check_watchable(scenario)
    with pytest.raises(InputError, match="strategies in a population on the dashboard: 129"):
        check_watchable(scenario.replace(population={**scenario.population, "rational as more": 2}))


def test_the_python_repeats_a_run_whose_blinds_changed():
    session = opened("seed=3&rounds=60&population=bluffer(probability=0.3)=9,rational=8")
    session.advance(20, PATIENT)
    session.set("small_blind", 10)
    assert session.problem["small_blind"].startswith("The small blind (10) is above the big blind (2).")
    session.set("big_blind", 20)
    session.set("stack", 500)
    assert (session.problem, session.waiting) == ({}, ["stack"])
    session.advance(99, PATIENT)
    assert session.scenario.blind_schedule == ((21, 10, 20, None),)
    exec(python_code(session.scenario), program := {})
    shown = session.history.table()
    pd.testing.assert_frame_equal(shown, program["frame"].head(len(shown)))

    session.reset()
    assert (session.round, session.scenario.stack, session.shown("big_blind")) == (0, 500, 2)
    assert session.scenario.blind_schedule == ((21, 10, 20, None),)


def test_a_long_run_is_thinned_and_the_browser_is_sent_only_what_it_lacks():
    scenario = Scenario(population="rational=3,bluffer=3", on_broke="rebuy", rounds=9001, seed=1)
    history, seen, drawn = RunHistory(scenario), None, []
    truth = simulate(scenario).set_index(["round", "strategy"])
    for goal in [0, 1, 2, 128, 129, 130, 2048, 2049, 2050, 8999, 9000, 9001]:
        history.advance(goal, PATIENT)
        points = history.new_points(seen)
        seen, drawn = (
            points["seen"],
            drawn[: points["keep"]] + list(zip(points["rounds"], points["chips"], strict=True)),
        )
        assert len(drawn) <= 129
        assert [round for round, _ in drawn] == [*range(0, goal, seen[1]), goal]
        assert all(chips == list(truth["chips"][round]) for round, chips in drawn)
    assert len(points["rounds"]) == 1
    kept = history.table().set_index(["round", "strategy"])
    assert len(kept) == 2 * (9000 // 8 + 2)
    pd.testing.assert_frame_equal(kept, truth.loc[kept.index])


def living(model):
    return sorted((agent.unique_id, agent.stack, agent.strategy, agent.hand) for agent in model.agents)


@pytest.mark.parametrize("on_broke", ["die", "rebuy", "replace"])
@pytest.mark.parametrize("frames", [[0, 1, 2, 30, 500], [40, 500]])
def test_after_each_frame_the_page_has_the_model_that_stepping_gives(on_broke, frames):
    session = opened(f"seed=1&stack=20&rounds=300&learning=urn-complete&on_broke={on_broke}")
    shown, stepped = session.history.model, PokerModel(session.scenario)
    assert isinstance(shown, PokerModel)
    for rounds in frames:
        session.advance(rounds, PATIENT)
        for _ in range(rounds):
            if stepped.running:
                stepped.step()
        assert (shown.round, shown.steps, shown.running) == (stepped.round, stepped.steps, stepped.running)
        assert living(shown) == living(stepped) and shown.agent_types == stepped.agent_types
    assert not shown.running and shown._run.now.busts


def test_agents_of_a_users_class_are_stepped_in_every_round_of_a_frame():
    class Counter(PokerAgent):
        rounds = 0

        def act(self, view):
            return CALL

        def step(self):
            self.rounds += 1

    history = RunHistory(Scenario(population={Counter: 4}, reset_stacks=True))
    history.advance(25, PATIENT)
    assert history.model.agents.get("rounds") == [25] * 4


def test_play_past_the_last_round_lengthens_the_run():
    session = opened("rounds=70&seed=1")
    session.advance(1000, PATIENT)
    assert session.round == 70
    session.advance(1, PATIENT)
    assert (session.round, session.scenario.rounds, session.waiting) == (71, 140, [])


def test_a_pinned_run_keeps_pace_on_the_same_seed():
    session = LiveSession()
    session.advance(5, PATIENT)
    session.pin()
    session.set("learning", "none")
    session.advance(30, PATIENT)
    assert session.backdrop.pinned_scenario == session.scenario.replace(learning="weighted-complete")
    pd.testing.assert_frame_equal(
        session.backdrop.pinned.table(), simulate(session.backdrop.pinned_scenario, rounds=30)
    )


def test_back_and_forward_bring_back_the_runs_that_a_lesson_replaced():
    session = opened("seed=1&stack=300&pinned.stack=500")
    session.advance(5, PATIENT)
    session.set("stack", 88)
    mine = address_of(session, "").partition("?")[2]
    open_address(session, "lesson=information")
    session.advance(3, PATIENT)
    lessons = address_of(session, "information").partition("?")[2]
    open_address(session, mine)
    assert (session.round, session.typed["stack"], session.backdrop.pinned.round) == (5, 88, 5)
    session.advance(5, PATIENT)
    pd.testing.assert_frame_equal(session.history.table(), simulate(session.scenario, rounds=10))
    open_address(session, lessons)
    assert (session.round, session.backdrop.pin_is_a_lessons) == (3, True)
    open_address(session, f"{mine}&play=1")
    assert session.round == 0


@pytest.mark.filterwarnings("ignore:evolve has no effect")
def test_notes_on_evolving_name_the_fields_to_change():
    session = opened("seed=1&evolve=bluffer.probability")
    assert "or “When broke” set to replace" in session.ignored["evolve"]
    with pytest.raises(InputError, match="set Evolve to none"):
        check_invadable(session)


def test_the_address_opens_the_pinned_run_too():
    session = opened("seed=1&blind_schedule=5:2/4")
    session.pin()
    for name, value in {"population": {"rational as a": 4}, "blind_schedule": (), "buy_in_bb": None}.items():
        session.set(name, value)
    other = opened(address_of(session, "").partition("?")[2])
    assert (other.scenario, other.backdrop.pinned_scenario) == (
        session.scenario,
        session.backdrop.pinned_scenario,
    )


@pytest.mark.parametrize("rounds", [0, 5])
def test_reset_keeps_the_changes_that_can_run_and_drops_the_rest(rounds):
    session = opened("seed=1")
    session.advance(rounds, PATIENT)
    session.set("stack", 500)
    session.set("population", {"rational": 50_000})
    session.set("big_blind", 4)
    with pytest.raises(InputError, match="the limit is 40,000"):
        session.check()
    session.reset()
    assert (session.problem, session.scenario.stack, session.typed) == ({}, 500, dict(session.scenario))
    assert session.scenario._agents == 100


def test_a_preset_ends_a_lessons_pin_but_not_the_visitors_and_can_be_undone():
    session = opened("lesson=information")
    session.set("stack", 77)
    session.open_other(Scenario.preset("urns"))
    assert (session.backdrop.pinned_scenario, session.replaced.stack) == (None, 77)
    session.pin()
    session.open_other(Scenario.preset("cycle"))
    assert session.backdrop.pinned_scenario == Scenario.preset("urns")


@pytest.mark.parametrize("on_broke", ["die", "replace"])
def test_an_agents_history_matches_what_happened(on_broke):
    history = RunHistory(Scenario(learning="urn-complete", stack=60, on_broke=on_broke, seed=1))
    run = history.run
    past = [run.rows.copy()]
    for round in range(1, 41):
        history.advance(round, PATIENT)
        past.append(run.rows.copy())
    assert run.now.busts
    for agent in range(0, 100, 9):
        life, row = agent_history(history, agent, lambda *_: None), run.rows[agent]
        own = {
            round: rows[agent]
            for round, rows in enumerate(past)
            if rows[agent]["unique_id"] == row["unique_id"]
        }
        assert life.stacks == {
            round: then["stack"] for round, then in own.items() if round <= max(life.stacks)
        }
        if life.last:
            assert life.last.own(-1).cards == tuple(row["cards"])


@pytest.mark.parametrize("seating", ["small-world", "scale-free"])
@pytest.mark.parametrize("agents", [2, 30, 500])
def test_a_network_gives_each_agent_a_place_of_its_own(seating, agents):
    run = RunHistory(Scenario(population={"rational": agents}, seating=seating, seed=1)).run
    plan = seating_plan(run)
    assert len(set(map(tuple, plan["places"]))) == agents == len(agent_markers(run)) // 2
    assert plan["edges"] == run.edges.tolist()


@pytest.mark.parametrize("name", preset_descriptions())
def test_a_link_carries_the_whole_scenario(name):
    scenario = Scenario.preset(name).replace(seed=7, buy_in_bb=None)
    assert repr(opened(live_link(scenario).partition("?")[2]).scenario) == repr(scenario)


def test_a_link_keeps_the_order_of_the_default_strategies():
    backwards = dict(reversed(Scenario().population.items()))
    assert list(opened(live_link(Scenario(population=backwards))[2:]).scenario.population) == list(backwards)


def test_a_link_of_format_1_still_opens():
    scenario = opened((SAMPLES / "link-v1.txt").read_text().strip().partition("?")[2]).scenario
    mix = {"rational": 50, "bluffer(probability=0.3, aggression=10)": 50}
    assert scenario == Scenario(population=mix, learning="urn-complete", blind_schedule="100: 2/4", seed=7)


@pytest.mark.parametrize(
    ("search", "message"),
    [
        ("lerning=none", "Unknown setting 'lerning'. Did you mean 'learning'"),
        ("seed=1&seed=2", "'seed' is given twice"),
        ("format=4", "newer pokermodel"),
        ("population=rational=40001", "the limit is 40,000"),
        ("rounds=1000001", "the limit is 1,000,000"),
        ("preset=../default", "Unknown preset"),
        ("plugin=mine.py", "Unknown setting 'plugin'"),
    ],
)
def test_a_bad_link_is_refused_and_changes_nothing(search, message):
    session = opened("seed=5&utm_source=mail")
    with pytest.raises(InputError, match=message):
        open_address(session, search)
    assert session.scenario == Scenario(seed=5)


@given(
    st.dictionaries(st.sampled_from([*SETTINGS, "format", "preset", "play", "lesson"]), st.text(), max_size=3)
)
def test_any_link_opens_or_is_refused_in_words(query):
    try:
        assert opened("&".join(f"{name}={value}" for name, value in query.items())).round == 0
    except InputError as error:
        assert 0 < len(str(error)) < 400


@pytest.mark.filterwarnings("ignore:deck has no effect")
def test_a_setting_with_no_effect_is_noted():
    session = LiveSession()
    assert not session.ignored
    session.set("deck", 9)
    assert session.ignored == {"deck": "Deck has no effect: the game preflop does not use it."}
