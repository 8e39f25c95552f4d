"""A room outlives its server."""

import json
import os
import shutil
import time

import pytest

from pokermodel.rooms import views
from pokermodel.rooms.lobby import Lobby, NoRoomError, resume
from pokermodel.rooms.records import RoomFolder, stored
from pokermodel.rooms.room import Room
from tests.conftest import ROOT
from tests.rooms.conftest import TEACHER, play

SAMPLE = ROOT / "tests/samples/room-folder-v1"


def restarted(room):
    return Lobby(room.folder.path.parent)


def test_a_restart_changes_nothing_that_anyone_sees(room):
    def seen(room):
        both = views.teacher_view(room, TEACHER), views.student_view(room, "of Ann")
        return [view | {"revision": None} for view in both], views.results_csv(room, TEACHER)

    play(room)
    room.set_locked(TEACHER, True)
    again = restarted(room).find(f" {room.state.code.lower()} ")
    assert seen(again) == seen(room)
    assert play(again).number == 2


def test_measures_that_a_restart_cut_short_are_finished(room):
    generation = play(room)
    measured, generation.players[1].exploitability = generation.players[1].exploitability, None
    room.folder.save_generation(generation)
    folder = RoomFolder(room.folder.path)
    resume(Room(folder.load(), folder)).join()
    assert RoomFolder(folder.path).generation(1).players[1].exploitability == measured


def test_the_sample_of_format_1_opens_and_is_what_we_write():
    folder = RoomFolder(SAMPLE)
    room = Room(folder.load(), folder)
    assert views.student_view(room, "of Zoë")["result"]["of"] == 4
    for name, record in {"room.json": room.state, "generation-1.json": room.generation(1)}.items():
        assert stored(record) == json.loads((SAMPLE / name).read_bytes())


@pytest.mark.parametrize("content", ['{"format": 2}', '{"format": 1, "code"', "[]"])
def test_an_unreadable_room_is_skipped_and_left_alone(room, capsys, content):
    (file := room.folder.path / "room.json").write_text(content)
    assert restarted(room).rooms_of(TEACHER) == []
    assert str(file) in capsys.readouterr().err and file.read_text() == content


def test_a_class_goes_on_when_its_room_cannot_be_saved(room):
    shutil.rmtree(room.folder.path)
    room.folder.path.write_text("in the way")
    room.join("new", "Late")
    assert len(room.state.students) == 4 and "will not outlast a restart" in room.problem
    room.folder.path.unlink()
    room.join("newer", "Later")
    assert room.problem == "" and len(restarted(room).find(room.state.code).state.students) == 5


def test_an_unused_room_expires_but_not_one_that_another_server_uses(lobby, room):
    room.state.used = long_ago = time.time() - 31 * 24 * 3600
    assert lobby.find(room.state.code) is room
    os.utime(room.folder.path / "room.json", (long_ago, long_ago))
    with pytest.raises(NoRoomError):
        lobby.find(room.state.code)
    assert not room.folder.path.exists()
