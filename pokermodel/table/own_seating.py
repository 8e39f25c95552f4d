"""The compiled hooks that give a strategy, as it is seated, its agent's own values of some parameters."""

import ctypes

from pokermodel._compile import call, part
from pokermodel.table.dealer import OwnValues, Seat
from pokermodel.table.prepared_records import copy_words, keep, recall

_SEAT_WORDS = ctypes.sizeof(Seat) // 8
STATE_WORD = Seat._layout["state"].offset // 8


def write_own_values(own: OwnValues, seat: Seat) -> None:
    """Overwrite the parameters in the strategy's record."""
    row, first = agent_in(seat) * own.columns, seat.player_view.seat * _SEAT_WORDS
    for parameter in own.parameters:
        value = own.values[row + parameter.column]
        if parameter.whole:
            own.seat_integers[first + parameter.word] = int(value)
        else:
            own.seat_floats[first + parameter.word] = value


def write_prepared_record(own: OwnValues, seat: Seat) -> None:
    """Overwrite the whole record with one prepared for these values. Only new values need preparing."""
    kept = own.prepared
    values = part(
        kept.value_bits, agent_in(seat) * own.columns + own.parameters[0].column, len(own.parameters)
    )
    record = part(own.seat_integers, seat.player_view.seat * _SEAT_WORDS + STATE_WORD, len(kept.unprepared))
    if recall(kept, values, record):
        return
    if kept.compiled_prepare.address:
        copy_words(record, kept.unprepared)
        write_own_values(own, seat)
        kept.preparing, kept.agent = True, agent_in(seat)
        call(kept.compiled_prepare, seat.state, seat.player_view._hand.rules)
        kept.preparing = False
    if kept.trials or not kept.compiled_prepare.address:
        call(kept.python_prepare, own, seat)
    keep(kept, values, record)


def agent_in(seat: Seat) -> int:
    view = seat.player_view
    return view._hand.players[view.seat].agent
