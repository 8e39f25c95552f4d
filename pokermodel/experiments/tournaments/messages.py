"""What passes between the dealer and an entry's process. Nothing that an entry sends is unpickled."""

import ctypes
from enum import IntEnum

from pokermodel._compile import Array, Struct, array
from pokermodel._compile.entry import compiling_is_off
from pokermodel.game.hand import Hand

LONGEST_REPLY = 2**20
LONGEST_ORDER = 2**16  # To the process that hosts are copied from.
NO_STRATEGY = "no strategy"  # The kind of fault of a file that runs well, and may be a helper.
TOO_SLOW = "It took more than {:g} s of processor time."
# Files in the process's scratch folder, which outlast a crash.
PRINTED, TRACE = "printed.txt", "trace.txt"


class Task(IntEnum):
    """The first three are methods of a strategy. The last has a pickled call in place of the hand."""

    DEAL = 0
    ACT = 1
    OBSERVE = 2
    CALL = 3


class Request(Struct):
    """Only its first `size` bytes are sent, which leaves out the unused room for moves."""

    size: int
    task: Task
    seat: int
    key: int  # For `view.random()`. Each hand has its own.
    cards: Array[int] = array(2)
    hand: Hand


class Answer(Struct):
    action: int
    more: int  # The size of the JSON that follows, if there is more to say.


HEADER_BYTES, REPLY_BYTES = Request._layout["hand"].offset, ctypes.sizeof(Answer)


class Channel(Struct):
    """The two pipes of an entry's process, and how far the present exchange has come."""

    direct: bool  # Whether compiled code can use them.
    requests: int  # File descriptors.
    replies: int
    turn: int  # It goes up with each request and each reply, so it is odd while a reply is awaited.
    sent: int
    heard: int
    request_address: int
    reply_address: int
    reply: Answer
    request: Request


def new_channel() -> Channel:
    channel = Channel(direct=not compiling_is_off())
    channel.request_address = ctypes.addressof(channel.request)
    channel.reply_address = ctypes.addressof(channel.reply)
    return channel
