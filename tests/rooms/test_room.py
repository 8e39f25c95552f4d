"""Who may do what in a room, and what each browser is told."""

import csv
import json
import tomllib

import pytest

from pokermodel import Scenario
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.dashboard.server.room_routes import RateLimiter, TooOftenError
from pokermodel.rooms import views
from pokermodel.rooms.records import Vote
from pokermodel.rooms.room import NotAllowedError
from tests.rooms.conftest import ENTRIES, TEACHER, play
from tests.rooms.entries import entry


def told(room, name):
    return views.student_view(room, f"of {name}")


def projected(room):
    return [views.teacher_view(room, TEACHER), views.generation_view(room, TEACHER, room.state.generations)]


def charts_in(view):
    return {name for name, handed in ENTRIES.items() if handed["chart"] in json.dumps(view)}


def test_strategies_are_secret_until_revealed_and_revisions_stay_so(room):
    generation = play(room)
    assert (charts_in(told(room, "Ann")), charts_in(projected(room))) == ({"Ann"}, set())
    everything = json.dumps([told(room, "Ann"), projected(room)])
    assert str(generation.seed) not in everything and '"bluff": 0.37' not in everything
    assert "of Ann" not in everything and TEACHER not in everything

    room.hand_in("of Zoë", revised := entry(7, 7))
    room.set_revealed(TEACHER, True)
    assert charts_in(told(room, "Ann")) == charts_in(projected(room)) == set(ENTRIES)
    assert revised["chart"] not in json.dumps([told(room, "Ann"), projected(room)])
    assert set(told(room, "a stranger")) == {"revision", "code", "locked", "removed", "me"}

    play(room)
    assert told(room, "Ann")["strategies"] == []


def test_a_costly_hand_never_names_its_reader_as_an_opponent(room):
    play(room)
    own = room.generation(1).players[0]
    own.costly.seats = [(0, cards) for _, cards in own.costly.seats]
    seats = told(room, "Ann")["result"]["costly"]["seats"]
    assert {seat["name"] for seat in seats} == {"Another of your agents"}


def test_phones_learn_the_result_only_when_the_projector_reaches_it(room):
    room.play(TEACHER).join()
    assert told(room, "Ann")["result"] is None and told(room, "Ann")["playing"]["of"] == 4
    with pytest.raises(InputError, match="being played"):
        room.play(TEACHER)
    room.skip(TEACHER)
    assert told(room, "Ann")["result"]["place"] == room.generation(1).players[0].average.place


def test_a_student_changes_only_their_own_entry(room):
    room.hand_in("of Ann", entry(1))
    assert [one.entry.model_dump() for one in room.state.students.values()] == [
        entry(1),
        ENTRIES["Zoë"],
        ENTRIES["O'Neil"],
    ]
    with pytest.raises(NotAllowedError):
        room.hand_in(TEACHER, entry(1))


@pytest.mark.parametrize(
    "wrong",
    [{"chart": "4" * 169}, {"chart": "0" * 169 + "\n"}, {"size": float("nan")}, {"bluff": 2}, {"x": 1}],
)
def test_a_wrong_entry_loses_nothing(room, wrong):
    with pytest.raises(InputError, match=f"Cannot use that {next(iter(wrong))}"):
        room.hand_in("of Ann", entry(1) | wrong)
    assert told(room, "Ann")["me"]["entry"] == ENTRIES["Ann"]


@pytest.mark.parametrize(
    "name", ["", None, "ann", "Ａｎｎ", "rational", "removed 2", "=1+1", "@x", "<b>x</b>", "a,b", "x" * 21]
)
def test_a_nickname_must_be_plain_and_free(room, name):
    with pytest.raises(InputError, match="nickname"):
        room.join("new", name)
    with pytest.raises(InputError, match="nickname"):
        room.rename(TEACHER, 2, name)


@pytest.mark.parametrize("name", ["O’Neil", "A\u200dnn", "Ann\ufe0f", "\u3164", "\u2800", "a\u202eb"])
def test_a_nickname_cannot_be_unseen_or_pass_for_another(room, name):
    with pytest.raises(InputError, match="nickname"):
        room.join("new", name)


def test_nicknames_that_students_type_reach_both_downloads(room):
    scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    names = [
        "🔥Max🔥",
        "👩🏽\u200d🎓",
        "♠\ufe0f Ace",
        "🇧🇷",
        scotland,
        "\U0001fa77",
        "Who?!",
        "阿里·李",
        "علی\u200cرضا",
    ]
    for name in names:
        room.join(name, name)
        room.hand_in(name, ENTRIES["Ann"])
    play(room)
    results = csv.DictReader(views.results_csv(room, TEACHER).decode().splitlines())
    assert {row["nickname"] for row in results} == {*names, *ENTRIES, "rational"}
    saved = tomllib.loads(views.scenario_file(room, TEACHER, 1))["population"]
    assert [text.partition(" as ")[2] for text in Scenario(population=saved).population][3:-1] == names


def test_each_exploitability_names_the_game_in_which_it_was_measured(room):
    play(room)
    room.set_terms(TEACHER, {"big_blinds": 5})
    play(room)
    for view in told(room, "Ann"), views.teacher_view(room, TEACHER):
        ways = [generation["measured_in"] for generation in view["history"]]
        assert ways == ["push-fold with 20 big blinds", "push-fold with 5 big blinds"]


def test_a_locked_room_keeps_its_students_and_takes_no_more(room):
    room.set_locked(TEACHER, True)
    room.join("of Ann", "Another")
    room.hand_in("of Ann", entry(5))
    assert told(room, "Ann")["me"]["name"] == "Ann"
    with pytest.raises(NotAllowedError, match="locked"):
        room.join("new", "Late")


def test_a_nickname_that_was_taken_away_is_shown_nowhere(room):
    play(room)
    room.set_revealed(TEACHER, True)
    room.rename(TEACHER, 3, "Neil")
    room.remove(TEACHER, 2)
    shown = json.dumps([told(room, "Ann"), projected(room)], ensure_ascii=False)
    shown += views.results_csv(room, TEACHER).decode() + views.scenario_file(room, TEACHER, 1)
    assert "Zoë" not in shown and "O'Neil" not in shown and "removed 2" in shown
    assert told(room, "Zoë")["me"] is None
    assert told(room, "Zoë")["removed"] and not told(room, "a stranger")["removed"]
    assert [player.student for player in play(room).players] == [1, 3, None]


def test_handing_in_counts_for_one_generation(room):
    def ready():
        return [student["ready"] for student in views.teacher_view(room, TEACHER)["students"]]

    assert ready() == [True, True, True]
    play(room)
    room.hand_in("of Zoë", ENTRIES["Zoë"])
    assert ready() == [False, True, False]


def test_the_results_wait_for_exploitabilities(room):
    ann = play(room).players[0]
    measured, ann.exploitability = ann.exploitability, None
    assert views.teacher_view(room, TEACHER)["unmeasured"] == 1
    assert str(measured) in views.results_csv(room, TEACHER).decode()


def test_a_vote_is_counted_once_each_and_hidden_until_play_closes_it(room):
    room.ask(TEACHER, Vote(lesson="l", title="t", question="q", choices=["yes", "no"], answer="no"))
    for name, choice in [("Ann", "yes"), ("Ann", "no"), ("Zoë", "no")]:
        room.vote(f"of {name}", choice)
    vote = told(room, "Ann")["vote"]
    assert (vote["cast"], vote["mine"], vote["counts"], vote["answer"]) == (2, 1, None, None)
    play(room)
    with pytest.raises(InputError, match="closed"):
        room.vote("of O'Neil", "yes")
    assert (told(room, "Ann")["vote"]["counts"], told(room, "Ann")["vote"]["answer"]) == ([0, 2], None)
    room.close_vote(TEACHER, explain=True)
    assert told(room, "Ann")["vote"]["answer"] == "no"


@pytest.mark.parametrize(
    "wrong", [{"game": "kuhn"}, {"bots": ["os:system"]}, {"learning": "x"}, {"rounds": 10**9}, {"seats": 6}]
)
def test_wrong_terms_change_nothing(room, wrong):
    before = room.state.terms
    with pytest.raises(InputError):
        room.set_terms(TEACHER, wrong)
    assert room.state.terms == before


def test_rooms_and_students_are_limited(lobby, room):
    for _ in range(limits.TEACHER_ROOMS.most - 1):
        lobby.open(TEACHER)
    with pytest.raises(InputError, match="Close one first"):
        lobby.open(TEACHER)
    room.folder.delete()  # Spares the disk.
    for number in range(limits.ROOM_STUDENTS.most - len(ENTRIES)):
        room.join(str(number), f"s{number}")
    with pytest.raises(InputError, match="students in a room"):
        room.join("last", "Last")


def test_a_rate_holds_for_one_browser_and_one_minute(monkeypatch):
    monkeypatch.setattr("pokermodel.dashboard.server.room_routes.monotonic", lambda: 0)
    counter = RateLimiter()
    for _ in range(limits.ROOM_TRIALS.most):
        counter.count(limits.ROOM_TRIALS, "Ann")
    with pytest.raises(TooOftenError):
        counter.count(limits.ROOM_TRIALS, "Ann")
    counter.count(limits.ROOM_TRIALS, "Zoë")
    monkeypatch.setattr("pokermodel.dashboard.server.room_routes.monotonic", lambda: 60)
    counter.count(limits.ROOM_TRIALS, "Ann")
