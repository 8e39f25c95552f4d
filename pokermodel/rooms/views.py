"""What each browser is shown of a room, as plain data. Nothing else of a room leaves the server.

A strategy goes only to its own student until the teacher reveals it. The teacher's screen is on the
projector, so it is no exception. Seeds and the digests of browsers go to nobody.
"""

from statistics import fmean
from typing import Any

import pandas as pd

from pokermodel.base import limits
from pokermodel.charts.theme import strategy_colours
from pokermodel.files.writing import table_bytes
from pokermodel.rooms.playing import scenario_of, strategy_text, teacher_options, trial_bots
from pokermodel.rooms.records import Contestant, Generation, Rival, RoomState, Student, Vote
from pokermodel.rooms.room import SHOW_SECONDS, Room

Plain = dict[str, Any]
_COLOURS = list(strategy_colours(map(str, range(limits.ROOM_STUDENTS.most))).values())
_BOT_GREYS = ("#7d8783", "#a9b1ad", "#5f6965", "#c2c8c4")


def revision_of(room: Room) -> str:
    """While this stays the same, so does every view. It is empty while they change by the moment."""
    return "" if room.progress is not None or room.seconds_to_show() else str(room.revision)


def teacher_view(room: Room, browser: str) -> Plain:
    room.check_teacher(browser)
    with room.lock:
        state = room.state
        students = [
            _student(state, number, one) | {"entered": bool(one.entry)}
            for number, one in state.students.items()
        ]
        return _common(room) | {
            "students": students,
            "options": teacher_options(state.terms),
            "problem": room.problem,
            "progress": room.progress,
            "unmeasured": sum(generation.unmeasured for generation in room.generations()),
            "show": {"seconds": SHOW_SECONDS, "left": room.seconds_to_show()},
            "history": [_summary(generation) for generation in _shown(room)],
            "strategies": _revealed(room),
            "vote": state.vote and _vote(state.vote),
        }


def generation_view(room: Room, browser: str, number: int) -> Plain:
    """The frames that the projector plays. A student's name is in `teacher_view`, since it may change."""
    room.check_teacher(browser)
    generation = room.generation(number)
    players = [
        player.model_dump(include={"student", "bot", "shares", "deaths", "places", "hands", "won", "average"})
        | {"colour": _colour_of(player, at)}
        | _standing(player, generation)
        for at, player in enumerate(generation.players)
    ]
    terms = generation.terms.model_dump()
    return {"number": number, "terms": terms, "rounds": generation.rounds, "players": players}


def student_view(room: Room, browser: str) -> Plain:
    """A browser that has not joined learns only that the room exists, is locked, or has removed it."""
    with room.lock:
        state, number = room.state, room.find_student(browser)
        if number is None:
            door = {"code": state.code, "locked": state.locked, "removed": browser in state.removed}
            return {"revision": revision_of(room), "me": None, **door}
        me, shown = state.students[number], _shown(room)
        entry = me.entry and me.entry.model_dump()
        played = [(one, own) for one in shown if (own := _player_of(number, one))]
        return _common(room) | {
            "me": _student(state, number, me) | {"entry": entry},
            "bots": trial_bots(state.terms.game),
            "playing": _live(room, number),
            "result": _result(room, *played[-1]) if played else None,
            "history": [
                {"number": one.number} | _standing(own, one) | _measured(own) | _method(one)
                for one, own in played
            ],
            "strategies": _revealed(room),
            "vote": state.vote and _vote(state.vote) | {"mine": state.vote.ballots.get(number)},
        }


def _common(room: Room) -> Plain:
    shared = room.state.model_dump(include={"code", "locked", "terms", "generations", "revealed"})
    return {"revision": revision_of(room), **shared}


def _student(state: RoomState, number: int, student: Student) -> Plain:
    """One who is `ready` has handed in since the last generation."""
    ready = bool(student.entry) and student.handed_in_after >= state.generations
    return {"id": number, "name": student.nickname, "colour": _colour(number), "ready": ready}


def _standing(player: Contestant, generation: Generation) -> Plain:
    sharing = sum(other.place == player.place for other in generation.players) - 1
    return {"place": player.place, "sharing": sharing, "of": len(generation.players)}


def _best_first(generation: Generation) -> list[Contestant]:
    return sorted(generation.players, key=lambda one: (one.place, one.average and -one.average.rate))


def _shown(room: Room) -> list[Generation]:
    """Those whose end the projector has reached."""
    return room.generations()[: -1 if room.seconds_to_show() else None]


def _player_of(student: int, generation: Generation) -> Contestant | None:
    return next((player for player in generation.players if player.student == student), None)


def _live(room: Room, student: int) -> Plain | None:
    if room.progress is not None:
        return {"number": room.state.generations + 1}
    if not (left := room.seconds_to_show()):
        return None
    generation = room.generation(room.state.generations)
    frame = int((1 - left / SHOW_SECONDS) * (len(generation.rounds) - 1))
    live = {"number": generation.number, "round": generation.rounds[frame], "of": len(generation.players)}
    own = _player_of(student, generation)
    return live | ({"place": own.places[frame], "share": own.shares[frame]} if own else {})


def _result(room: Room, generation: Generation, own: Contestant) -> Plain:
    names = [room.name_of(player) for player in generation.players]

    def rival(other: Rival) -> Plain:
        colour = _colour_of(generation.players[other.player], other.player)
        return {"name": names[other.player], "colour": colour} | other.model_dump(exclude={"player"})

    seated = ["Another of your agents" if each is own else room.name_of(each) for each in generation.players]
    costly = own.costly and own.costly.model_dump() | {
        "seats": [{"name": seated[player], "cards": cards} for player, cards in own.costly.seats]
    }
    return _standing(own, generation) | {
        "number": generation.number,
        "average": own.average and own.average.model_dump(),
        "place_in_run": own.places[-1],
        "share": own.shares[-1],
        "deaths": own.deaths[-1],
        "won": own.won,
        "hands": own.hands,
        "prey": list(map(rival, own.prey)),
        "predators": list(map(rival, own.predators)),
        "costly": costly,
    }


def _method(generation: Generation) -> Plain:
    """Exploitabilities compare only between generations that agree in this."""
    return {"measured_in": f"{generation.terms.game} with {generation.terms.big_blinds} big blinds"}


def _measured(player: Contestant) -> Plain:
    return {"exploitability": player.exploitability, "exact": player.exact}


def _summary(generation: Generation) -> Plain:
    """Exploitabilities are sorted, so that they say nothing of any one student."""
    students = [player for player in generation.players if player.entry]
    found = sorted(player.exploitability for player in students if player.exploitability is not None)
    return {
        "number": generation.number,
        "places": {player.student or player.bot: player.place for player in generation.players},
        "exploitabilities": found,
        "mean": fmean(found) if len(found) == len(students) else None,
        "exact": all(player.exact for player in students),
        "entries": len(students),
        **_method(generation),
    }


def _revealed(room: Room) -> list[Plain]:
    if not room.state.revealed or room.seconds_to_show():
        return []
    generation = room.generation(room.state.generations)
    return [
        {"name": room.name_of(player), "colour": _colour(player.student)}
        | _standing(player, generation)
        | player.entry.model_dump()
        | _measured(player)
        for player in _best_first(generation)
        if player.entry and player.student in room.state.students
    ]


def _vote(vote: Vote) -> Plain:
    """The count waits for the close, so that nobody follows the crowd."""
    cast = list(vote.ballots.values())
    return vote.model_dump(include={"lesson", "title", "question", "choices", "closed"}) | {
        "cast": len(cast),
        "counts": [cast.count(at) for at in range(len(vote.choices))] if vote.closed else None,
        "answer": vote.answer if vote.explained else None,
    }


def _colour(student: int) -> str:
    return _COLOURS[(student - 1) % len(_COLOURS)]


def _colour_of(player: Contestant, place: int) -> str:
    return _BOT_GREYS[place % len(_BOT_GREYS)] if player.student is None else _colour(player.student)


def results_csv(room: Room, browser: str) -> bytes:
    """A row for each student and bot in each generation. Its first bytes tell Excel that it is UTF-8.

    It waits for any exploitabilities that are still being measured.
    """
    room.check_teacher(browser)
    room.generation(1)
    room.measure_rest()
    rows = [
        {
            "generation": generation.number,
            "place": player.place,
            "nickname": room.name_of(player),
            "bot": bool(player.bot),
            "average_bb_per_hand": player.average and player.average.rate,
            "average_margin": player.average and player.average.margin,
            "place_in_run": player.places[-1],
            "share": player.shares[-1],
            "deaths": player.deaths[-1],
            "hands": player.hands,
            "bb_per_hand": player.won / player.hands if player.hands else None,
            "exploitability": player.exploitability,
            "exact": None if player.exploitability is None else player.exact,
            **generation.terms.model_dump(exclude={"bots"}),
            "seed": generation.seed,
            "strategy": strategy_text(player.entry) if player.entry else player.bot,
        }
        for generation in room.generations()
        for player in _best_first(generation)
    ]
    return "\ufeff".encode() + table_bytes(pd.DataFrame(rows), ".csv")


def scenario_file(room: Room, browser: str, number: int) -> str:
    """The text of a file that plays exactly as the room played that generation."""
    room.check_teacher(browser)
    generation = room.generation(number)
    names = [room.name_of(player) for player in generation.players]
    scenario = scenario_of(generation.terms, generation.players, names, generation.seed)
    how = f"# Generation {number} of room {room.state.code}. `pokermodel run FILE --runs 1` repeats it."
    return f"{how}\n{scenario._to_toml()}"
