"""Playing a room's next generation in the background, while its browsers go on being answered.

A generation is dealt at full speed, and the projector then plays it back over `SHOW_SECONDS`.
"""

import threading
import time

from pokermodel.base import limits
from pokermodel.base.errors import InputError, StrategyError
from pokermodel.base.rng import draw_seed
from pokermodel.rooms.playing import measure, play_generation
from pokermodel.rooms.records import Entry, Terms
from pokermodel.rooms.room import Room

SHOW_SECONDS = 15.0
_ONE_MEASURE = threading.Lock()  # Measuring is plain Python, so more threads would only hold up the phones.


class _StoppedError(Exception):
    """The teacher stopped the deal, or closed the room."""


def play(room: Room, browser: str) -> threading.Thread:
    """Start a generation with the entries as they stand. It closes any vote."""
    with room.controlling(browser) as state:
        if room.progress is not None or seconds_to_show(room):
            raise InputError("A generation is being played. Wait for it to end.")
        limits.ROOM_GENERATIONS.check(state.generations + 1, advice="Open a new room.")
        entries = {number: one.entry for number, one in state.students.items() if one.entry}
        if not entries:
            raise InputError("Nobody has handed in a strategy yet.")
        if len(entries) + len(state.terms.bots) < 2:
            raise InputError("One strategy has nobody to play. Add a bot, or wait for another student.")
        if state.vote:
            state.vote = None if state.vote.closed else state.vote.model_copy(update={"closed": True})
        room.progress, room.problem, room.stopping = 0.0, "", False
        thread = threading.Thread(target=_play, args=(room, state.terms, entries), daemon=True)
        thread.start()
    return thread


def skip(room: Room, browser: str) -> None:
    """Go to the end of the playback or, if the generation is still being dealt, give it up."""
    with room.controlling(browser):
        room.show_ends, room.stopping = 0.0, True


def seconds_to_show(room: Room) -> float:
    return max(0.0, room.show_ends - time.monotonic())


def _play(room: Room, terms: Terms, entries: dict[int, Entry]) -> None:
    def progress(share: float) -> None:
        if room.stopping or room.folder.deleted:
            raise _StoppedError
        room.progress = share

    try:
        generation = play_generation(room.state.generations + 1, terms, entries, draw_seed(), progress)
        with room.saving():
            room.folder.save_generation(generation)
        with room.changing() as state:
            state.generations, state.revealed = generation.number, False
            room.progress, room.show_ends = None, time.monotonic() + SHOW_SECONDS
    except Exception as error:
        with room.lock:
            room.progress = None
            room.report("" if isinstance(error, _StoppedError) else f"The generation failed. {error}")
        if not isinstance(error, _StoppedError | InputError | StrategyError):
            raise
    else:
        _measure_rest(room)


def resume(room: Room) -> threading.Thread:
    """Measure whatever a restart of the server left unmeasured."""
    thread = threading.Thread(target=_measure_rest, args=(room,), daemon=True)
    thread.start()
    return thread


def _measure_rest(room: Room) -> None:
    for generation in reversed(room.generations()):
        if all(player.exploitability is not None for player in generation.players if player.entry):
            continue
        for player in generation.players:
            with _ONE_MEASURE:
                if player.entry and player.exploitability is None and not room.folder.deleted:
                    found = measure(player.entry, generation.terms)
                    with room.lock:
                        player.exploitability, player.exact = found.exploitability, found.exact
                        room.revision += 1
        with room.saving():
            room.folder.save_generation(generation)
