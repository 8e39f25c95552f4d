"""A room outlives its server."""

import errno
import json
import os
import shutil
import time

import pytest

from pokermodel.rooms import views
from pokermodel.rooms.records import RoomFolder, RoomTakenError, stored
from pokermodel.rooms.room import Lobby, NoRoomError, Room
from tests.conftest import ROOT
from tests.rooms.conftest import TEACHER, play

SAMPLES = ROOT / "tests/samples"


def restarted(room):
    return Lobby(room.folder.path.parent)


def test_a_restart_changes_nothing_that_anyone_sees(lobby, room):
    def seen(room):
        both = views.teacher_view(room, TEACHER), views.student_view(room, "of Ann")
        return [view | {"revision": None} for view in both], views.results_csv(room, TEACHER)

    play(room)
    room.set_locked(TEACHER, True)
    lobby.shut_down()
    again = restarted(room).find(f" {room.state.code.lower()} ")
    assert seen(again) == seen(room)
    assert play(again).number == 2


def test_measures_that_a_restart_cut_short_are_finished(room):
    generation = play(room)
    measured, generation.players[1].exploitability = generation.players[1].exploitability, None
    room.save(generation)
    room.folder.release()
    folder = RoomFolder(room.folder.path)
    Room(folder.load(), folder).measure_rest()
    assert RoomFolder(folder.path).generation(1).players[1].exploitability == measured


def test_the_sample_of_format_2_is_what_we_write():
    folder = RoomFolder(SAMPLES / "room-folder-v2")
    for name, record in {"room.json": folder.load(), "generation-1.json": folder.generation(1)}.items():
        assert stored(record) == json.loads((folder.path / name).read_bytes())


def test_a_room_of_format_1_keeps_its_results_and_plays_on(tmp_path):
    shutil.copytree(SAMPLES / "room-folder-v1", tmp_path / "KZKX")
    room = Lobby(tmp_path).find("KZKX")
    assert play(room).players[1].average.margin == 0
    old, new = views.student_view(room, "of Zoë")["history"]
    assert (old["place"], old["of"], old["exploitability"]) == (2, 4, pytest.approx(1.248914))
    assert room.generation(1).players[1].predators[0].rate == -32 / 15
    assert new["number"] == RoomFolder(tmp_path / "KZKX").load().generations == 2
    assert "1,2,Zoë,False,,,2,0.25,0,50,0.83," in views.results_csv(room, TEACHER).decode()


def test_format_1_loses_only_the_exploitability_of_another_game(tmp_path):
    text = (SAMPLES / "room-folder-v1/generation-1.json").read_text()
    (tmp_path / "generation-1.json").write_text(text.replace("push-fold", "limit"))
    assert {player.exploitability for player in RoomFolder(tmp_path).generation(1).players} == {None}


@pytest.mark.parametrize("content", ['{"format": 3}', '{"format": 1, "code"', "[]"])
def test_an_unreadable_room_is_skipped_and_left_alone(room, capsys, content):
    (file := room.folder.path / "room.json").write_text(content)
    assert restarted(room).rooms_of(TEACHER) == []
    assert str(file) in capsys.readouterr().err and file.read_text() == content


@pytest.mark.parametrize("at_shutdown", [False, True])
def test_a_class_goes_on_with_a_full_disk_and_is_saved_later(lobby, room, monkeypatch, at_shutdown):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr("pokermodel.rooms.room._RETRY_SECONDS", 60 if at_shutdown else 0.01)
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        room.join("new", "Late")
        room.play(TEACHER).join()
        assert (
            "will not outlast a restart" in room.problem and RoomFolder(room.folder.path).load().joined == 3
        )
    if at_shutdown:
        lobby.shut_down()
    while room.problem and room.retry.is_alive():
        room.retry.join()
    folder = RoomFolder(room.folder.path)
    assert (room.problem, folder.load(), folder.generation(1)) == ("", room.state, room.generation(1))


def test_a_second_server_gets_a_room_only_after_the_first_and_as_it_was_left(lobby, room):
    second, code = restarted(room), room.state.code
    room.join("new", "Late")
    with pytest.raises(RoomTakenError, match="another pokermodel server"):
        second.find(code)
    lobby.shut_down()
    second.find(code).join("newer", "Later")
    room.join("newest", "Latest")
    assert [one.nickname for one in room.folder.load().students.values()][3:] == ["Late", "Later"]
    room.retry.cancel()


def test_an_unused_room_expires_but_not_one_that_another_server_uses(lobby, room):
    room.state.used = long_ago = time.time() - 31 * 24 * 3600
    assert lobby.find(room.state.code) is room
    os.utime(room.folder.path / "room.json", (long_ago, long_ago))
    with pytest.raises(NoRoomError):
        lobby.find(room.state.code)
    assert not room.folder.path.exists()
