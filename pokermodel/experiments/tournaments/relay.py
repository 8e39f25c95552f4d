"""The compiled hooks that pass each decision to an entry's process.

They hold no lock, so every core can deal a match of its own. Whatever is unusual, they leave to Python.
"""

import ctypes

from pokermodel._compile import Array, Hook, Ref, Struct, array, call, copy_bytes, pipes
from pokermodel._compile.entry import compiling_is_off
from pokermodel.base.rng import subkey
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.experiments.tournaments.messages import HEADER_BYTES, REPLY_BYTES, Reply, Request, Task
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.betting import nearest_legal
from pokermodel.game.hand import Hand, Move
from pokermodel.strategies.view import View
from pokermodel.table.dealer import SelfReport

_BEFORE_MOVES, _MOVE_BYTES = Hand._layout["moves"].offset, ctypes.sizeof(Move)


class Line(Struct):
    """The two pipes of an entry's process, and how far the present exchange has come."""

    direct: bool  # Whether compiled code can use them.
    requests: int  # File descriptors.
    replies: int
    turn: int  # It goes up with each request and each reply, so it is odd while a reply is awaited.
    sent: int
    heard: int
    request_address: int
    reply_address: int
    reply: Reply
    request: Request


class Relay(Struct):
    """An entry's side of one match."""

    line: Ref[Line]
    load: Hook  # Python's part: running the entry's file,
    finish: Hook  # ending an exchange that gave no plain action,
    note_correction: Hook  # and describing the first raise that was not allowed.
    key: int
    hands: int
    loaded: bool
    deals: bool  # Whether the entry has these methods.
    observes: bool
    failed: bool  # After a fault the entry hears no more of the hand, and folds at its turn.
    corrected: int
    # By the rank of its cards in hold'em, and otherwise by its card: the hands held, and the chips won.
    held: Array[int] = array(CLASS_COUNT + 1)
    won: Array[int] = array(CLASS_COUNT + 1)


class RelayState(SelfReport):
    """What stands in a seat in place of a strategy's `self`."""

    relay: Ref[Relay]


def new_line() -> Line:
    line = Line(direct=not compiling_is_off())
    line.request_address, line.reply_address = ctypes.addressof(line.request), ctypes.addressof(line.reply)
    return line


def deal(state: RelayState, view: View) -> None:
    relay = state.relay
    relay.hands += 1
    relay.failed = False
    if not relay.loaded:
        call(relay.load, state, view)
    request = relay.line.request
    request.seat, request.key = view.seat, subkey(relay.key, relay.hands)
    request.cards[0], request.cards[1] = view.cards[0], view.cards[1]
    if relay.deals:
        _ask(state, view, Task.DEAL)


def act(state: RelayState, view: View) -> int:
    relay, action = state.relay, _ask(state, view, Task.ACT)
    if action > CALL and nearest_legal(view._hand, action) != action:
        relay.corrected += 1
        if relay.corrected == 1:
            call(relay.note_correction, state, view)
    return action


def observe(state: RelayState, view: View) -> None:
    relay = state.relay
    if relay.observes:
        _ask(state, view, Task.OBSERVE)
    holding = view.rank if view.rules.holdem else view.cards[0]
    relay.held[holding] += 1
    relay.won[holding] += view.players[view.seat].gain


def _ask(state: RelayState, view: View, task: Task) -> int:
    if state.relay.failed:
        return FOLD
    line, size = state.relay.line, _BEFORE_MOVES + view._hand.move_count * _MOVE_BYTES
    request = line.request
    request.size, request.task = HEADER_BYTES + size, task
    copy_bytes(request.hand, view._hand, size)
    line.turn += 1
    line.sent = pipes.write(line.requests, line.request_address, request.size) if line.direct else 0
    line.heard = pipes.read(line.replies, line.reply_address, REPLY_BYTES) if line.sent == request.size else 0
    if line.heard < REPLY_BYTES or line.reply.more:
        return call(state.relay.finish, state, view)
    line.turn += 1
    return line.reply.action
