"""What passes between the dealer and an entry's process. Nothing that an entry sends is unpickled."""

import struct
from enum import IntEnum

# A request is its kind, a seat, two cards, a key for `view.random()`, and the size of what follows.
REQUEST = struct.Struct("<Bbbbqi")
# A reply is an action, and the size of the JSON that follows, if there is more to say.
REPLY = struct.Struct("<qI")
LONGEST_REPLY = 2**20
# Files in the process's scratch folder, which outlast a crash.
PRINTED, TRACE = "printed.txt", "trace.txt"


class Request(IntEnum):
    """The first three are methods of a strategy, and are followed by the public state of the hand."""

    DEAL = 0
    ACT = 1
    OBSERVE = 2
    WARM_UP = 3
    LOAD = 4
    APPLY = 5
