import pytest

from pokermodel.rooms.room import Lobby
from tests.rooms.entries import entry

TEACHER = "teacher"
ENTRIES = {"Ann": entry(20, 30, size=2), "Zoë": entry(169, size=1000), "O'Neil": entry(3, 0, 9, bluff=0.37)}


@pytest.fixture(autouse=True)
def fewest_hands(monkeypatch):
    monkeypatch.setattr("pokermodel.rooms.playing.MOST_HANDS", 1)


@pytest.fixture
def lobby(tmp_path):
    yield (lobby := Lobby(tmp_path / "rooms"))
    lobby.shut_down()


@pytest.fixture
def room(lobby):
    """Three students have handed in. Each one's browser is `of` and their nickname."""
    room = lobby.open(TEACHER)
    room.set_terms(
        TEACHER, {"game": "push-fold", "learning": "weighted-complete", "rounds": 60, "agents": 10}
    )
    for name, handed in ENTRIES.items():
        room.join(f"of {name}", name)
        room.hand_in(f"of {name}", handed)
    return room


def play(room):
    """Play a generation to its end, with its measures."""
    room.play(TEACHER).join()
    room.skip(TEACHER)
    assert room.problem == ""
    return room.generations()[-1]
