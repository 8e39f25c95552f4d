"""What passes between the dealer and an entry's process. Nothing that an entry sends is unpickled."""

import ctypes
from enum import IntEnum

from pokermodel._compile import Array, Struct, array
from pokermodel.game.hand import Hand

LONGEST_REPLY = 2**20
NO_STRATEGY = "no strategy"  # The kind of fault of a file that runs well, and may be a helper.
# Files in the process's scratch folder, which outlast a crash.
PRINTED, TRACE = "printed.txt", "trace.txt"


class Task(IntEnum):
    """The first three are methods of a strategy. The others have pickled arguments in place of the hand."""

    DEAL = 0
    ACT = 1
    OBSERVE = 2
    WARM_UP = 3
    LOAD = 4
    APPLY = 5


class Request(Struct):
    """Only its first `size` bytes are sent, which leaves out the unused room for moves."""

    size: int
    task: Task
    seat: int
    key: int  # For `view.random()`. Each hand has its own.
    cards: Array[int] = array(2)
    hand: Hand


class Reply(Struct):
    action: int
    more: int  # The size of the JSON that follows, if there is more to say.


HEADER_BYTES, REPLY_BYTES = Request._layout["hand"].offset, ctypes.sizeof(Reply)
