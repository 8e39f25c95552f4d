"""A generation's figures, against the hands themselves and against its scenario file."""

import io

import numpy as np
import pandas as pd
import pytest

from pokermodel import simulate
from pokermodel.analysis.heads_up import exploitability
from pokermodel.cards.cards import CLASS_NAMES, hand_class
from pokermodel.population.replay import Replay
from pokermodel.population.run import Run
from pokermodel.rooms import views
from pokermodel.rooms.playing import measure, play_generation, scenario_of, strategy_text, try_entry
from pokermodel.rooms.records import RoomTerms, StudentEntry
from tests.rooms.conftest import TEACHER, play
from tests.rooms.entries import entry, random_entry


def test_the_scenario_file_of_a_class_of_sixty_repeats_the_run(room, cli, tmp_path):
    for number in range(57):
        room.join(str(number), str(number) if number else "as")
        room.hand_in(str(number), random_entry(number % 9) | ({} if number else {"chart": "0123" * 42 + "1"}))
    generation = play(room)
    room.rename(TEACHER, 1, "Anne")
    (file := tmp_path / "room.toml").write_text(views.scenario_file(room, TEACHER, 1), encoding="utf-8")
    assert cli("run", file, "--runs", 1, "--out", tmp_path / "again.csv").code == 0
    again = pd.read_csv(tmp_path / "again.csv").query("round == 60").set_index("strategy")
    results = pd.read_csv(io.BytesIO(views.results_csv(room, TEACHER))).set_index("nickname")
    assert len(again) == len(results) == 61 and results["deaths"].sum() > 0
    assert again["share"][results.index].tolist() == pytest.approx(results["share"].tolist(), abs=1e-6)
    assert again["deaths"][results.index].tolist() == results["deaths"].tolist()
    assert results["place"].is_monotonic_increasing and results["average_bb_per_hand"].is_monotonic_decreasing
    assert results["place_in_run"].tolist() == results["share"].rank(method="min", ascending=False).tolist()
    assert results["place_in_run"].duplicated().any()
    assert {player.shares[0] for player in generation.players} == {round(1 / 61, 6)}
    assert results.query("not bot")["exploitability"].gt(0).all()


@pytest.mark.parametrize("seats", [2, 4])
def test_winnings_and_costly_hands_agree_with_the_hand_histories(seats):
    terms = RoomTerms(seats=seats, learning="imitation", agents=5, rounds=40, bots=[])
    generation = play_generation(1, terms, {at: StudentEntry(**random_entry(at)) for at in (1, 2, 3)}, seed=7)
    replay = Replay(Run(scenario_of(terms, generation.players, "abc", seed=7)))
    by_class = np.zeros((3, 169))
    for round in range(1, 41):
        for hand in replay.hands(round):
            used = ["abc".index(player.strategy) for player in hand.players]
            for at, player in enumerate(hand.players):
                by_class[used[at], hand_class(*player.cards)] += player.gain / 2
    for at, player in enumerate(generation.players):
        assert player.won == by_class[at].sum()
        costly = player.costly
        assert (costly.name, -costly.lost) == (CLASS_NAMES[by_class[at].argmin()], by_class[at].min())
        assert costly.seats[costly.seat][0] == at and costly.loss > 0
        folded = {seat for seat, _, move in costly.moves if move == "folded"} - {costly.seat}
        assert all(costly.seats[seat][1] == ["??", "??"] for seat in folded)


def test_a_population_that_dies_out_early_keeps_its_last_standing():
    terms = RoomTerms(agents=2, big_blinds=2, rounds=2000, bots=["always-call"])
    generation = play_generation(1, terms, {1: StudentEntry(**entry(169, size=1000))}, seed=1)
    last = simulate(scenario_of(terms, generation.players, "ab", seed=1)).tail(2)
    assert [player.deaths[-1] for player in generation.players] == last["deaths"].tolist()
    assert last["deaths"].sum() == 3


def test_exploitability_in_four_streets_is_a_bound_in_that_game():
    caller = StudentEntry(**entry(0, 169))
    bound = measure(caller, RoomTerms(game="limit"))
    played = exploitability(strategy_text(caller), "limit", stack_bb=20, quick=True)
    assert not bound.exact and 0 < bound.exploitability < played.exploitability


def test_a_trial_of_folding_everything_loses_the_blinds():
    trial = try_entry(StudentEntry(**entry(0)), "bluffer", RoomTerms())
    assert trial["won"] == pytest.approx(-0.75)
