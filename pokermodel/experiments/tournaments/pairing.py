"""One match of a tournament. The usual table deals it, and asks each entry's process for its decisions.

Compiled hooks do the asking. They hold no lock, so every core can deal a match of its own. Whatever is
unusual, they leave to Python.
"""

import ctypes
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

from pokermodel._compile import Array, Hook, Ref, Struct, array, call, copy_bytes, pipes
from pokermodel.base import limits
from pokermodel.base.rng import subkey
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.cards.preflop import rank_name
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.matches.result import MatchResult
from pokermodel.experiments.tournaments.process import (
    HEADER_BYTES,
    REPLY_BYTES,
    Channel,
    EntryProcess,
    Failed,
    Task,
)
from pokermodel.experiments.tournaments.records import Fault, Pairing, Side, Terms, add_fault, count_faults
from pokermodel.game.actions import CALL, FOLD, Kind
from pokermodel.game.betting import nearest_legal
from pokermodel.game.deck import card_face
from pokermodel.game.hand import used_bytes
from pokermodel.game.rules import Rules
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View
from pokermodel.table.dealer import SelfReport
from pokermodel.table.lineup import Lineup

_VERBS = {Kind.FOLD: "fold", Kind.CHECK: "check", Kind.CALL: "call", Kind.RAISE: "raise to {}"}
_MOVES_TOLD = 12


class _Relay(Struct):
    """An entry's side of one match."""

    channel: Ref[Channel]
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


class _RelayState(SelfReport):
    """What stands in a seat in place of a strategy's `self`."""

    relay: Ref[_Relay]


def _deal(state: _RelayState, view: View) -> None:
    relay = state.relay
    relay.hands += 1
    relay.failed = False
    if not relay.loaded:
        call(relay.load, state, view)
    request = relay.channel.request
    request.seat, request.key = view.seat, subkey(relay.key, relay.hands)
    request.cards[0], request.cards[1] = view.cards[0], view.cards[1]
    if relay.deals:
        _ask(state, view, Task.DEAL)


def _act(state: _RelayState, view: View) -> int:
    relay, action = state.relay, _ask(state, view, Task.ACT)
    if action > CALL and nearest_legal(view._hand, action) != action:
        relay.corrected += 1
        if relay.corrected == 1:
            call(relay.note_correction, state, view)
    return action


def _observe(state: _RelayState, view: View) -> None:
    relay = state.relay
    if relay.observes:
        _ask(state, view, Task.OBSERVE)
    holding = view.rank if view.rules.holdem else view.cards[0]
    relay.held[holding] += 1
    relay.won[holding] += view.players[view.seat].gain


def _ask(state: _RelayState, view: View, task: Task) -> int:
    if state.relay.failed:
        return FOLD
    channel = state.relay.channel
    request, size = channel.request, used_bytes(view._hand) + HEADER_BYTES
    request.size, request.task = size, task
    copy_bytes(request.hand, view._hand, size - HEADER_BYTES)
    channel.turn += 1
    channel.sent = pipes.write(channel.requests, channel.request_address, size) if channel.direct else 0
    channel.heard = (
        pipes.read(channel.replies, channel.reply_address, REPLY_BYTES) if channel.sent == size else 0
    )
    if channel.heard < REPLY_BYTES or channel.reply.more:
        return call(state.relay.finish, state, view)
    channel.turn += 1
    return channel.reply.action


class _Withdrawn(BaseException):
    """Ends the match. The table would blame a strategy for an `Exception`."""


class _StandIn(Strategy):
    """Holds an entry's place in the lineup. Its name is told when Ctrl-C finds the entry at work."""

    def __init__(self, entry: str = "") -> None:
        self._nickname = entry

    def __repr__(self) -> str:
        return self._nickname


class _RemotePlayer:
    """Takes a place at the table for an entry, and keeps its side of the match."""

    def __init__(self, side: Side, opponent: str, process: EntryProcess, terms: Terms) -> None:
        self._side, self._opponent, self._process = side, opponent, process
        self._relay = _Relay(channel=process.channel, key=terms.key("chance", side.name, opponent))
        self._most_faults = max(10, terms.hands * limits.ENTRY_FAULT_PERCENT.most // 100)

    def sit(self, lineup: Lineup, place: int) -> None:
        hooks, state = lineup.table.strategies[place], _RelayState(relay=self._relay)
        hooks.memory_kind, hooks.size, lineup.table.anyone_observes = id(self), ctypes.sizeof(state), True
        copy_bytes(hooks.initial_state, state, hooks.size)
        _point_at_relay(lineup, place)
        lineup.hooks.bind_python(self._relay.load, self._load)
        lineup.hooks.bind_python(self._relay.finish, self._finish)
        lineup.hooks.bind_python(self._relay.note_correction, self._note_correction)

    def leave(self, rules: Rules) -> None:
        """Complete its side of the match."""
        self._side.corrected, self._side.printed = self._relay.corrected, self._process.take_printed()
        self._side.classes = {
            rank_name(holding) if rules.holdem else card_face(holding, rules): (hands, chips)
            for holding, (hands, chips) in enumerate(zip(self._relay.held, self._relay.won, strict=True))
            if hands
        }

    def _load(self, _: int, view: int) -> None:
        try:
            methods = self._process.load(self._relay.key)["methods"]
        except Failed as failed:
            self._note(failed.fault, view)
            self._withdraw("Its file loaded at first, but not for a later match or after a fault.")
        self._relay.loaded, self._relay.deals = True, "deal" in methods
        self._relay.observes = "observe" in methods

    def _finish(self, _: int, view: int) -> int:
        try:
            return self._process.finish()[0]
        except Failed as failed:
            self._note(failed.fault, view)
            return FOLD

    def _note_correction(self, _: int, view: int) -> None:
        action = self._process.channel.reply.action
        legal = nearest_legal(View.from_address(view)._hand, action)
        told = f"A raise to {action:,} became a raise to {legal:,}."
        told = told if legal > CALL else "view.can_raise was false, so its raise became a call."
        self._side.first_corrected = f"{self._describe(view)} {told}"

    def _note(self, fault: Fault, view: int) -> None:
        faults, fault.hand = self._side.faults, self._describe(view)
        self._relay.failed, self._relay.loaded = True, bool(self._process.pid)
        add_fault(faults, fault)
        if (count := count_faults(faults, costly=True)) > limits.ENTRY_MATCH_STALLS.most:
            self._withdraw(f"It crashed, or ran out of time or memory, {count} times in one match.")
        if (count := count_faults(faults)) > self._most_faults:
            self._withdraw(f"It failed in {count:,} of the first {self._relay.hands:,} hands of one match.")

    def _withdraw(self, reason: str) -> NoReturn:
        self._side.withdrawn = reason
        raise _Withdrawn

    def _describe(self, address: int) -> str:
        """The hand so far, as the entry saw it."""
        view, number = View.from_address(address), self._relay.hands
        cards = " ".join(map(view._face, list(view.cards)[: view.rules.hole_cards]))
        board = f", on a board of {' '.join(map(view._face, view.board))}" if len(view.board) else ""
        moves = [
            f"{'you' if move.seat == view.seat else 'they'} {_VERBS[move.kind].format(move.bet)}"
            for move in view.moves
        ]
        told = ", ".join(["…"] * (len(moves) > _MOVES_TOLD) + moves[-_MOVES_TOLD:]) or "no moves yet"
        return f"Hand {number:,} against {self._opponent}, with {cards} in seat {view.seat}{board}: {told}."


def compile_relay(plan: MatchPlan) -> None:
    """Compile all that a match needs, in the thread that hears Ctrl-C."""
    _point_at_relay(Dealer(plan).lineups[0], 0)


def _point_at_relay(lineup: Lineup, place: int) -> None:
    hooks = lineup.table.strategies[place]
    for hook, function in (hooks.deal, _deal), (hooks.act, _act), (hooks.observe, _observe):
        lineup.hooks.bind(hook, function, _RelayState, View, answers=function is _act)


def play_pairing(players: Mapping[str, EntryProcess | Strategy], plan: MatchPlan, terms: Terms) -> Pairing:
    """The plan gives the game. The cards follow from the seed and the two names, and never repeat."""
    first, second = players
    seated = (p if isinstance(p, Strategy) else _StandIn(name) for name, p in players.items())
    plan = replace(plan, strategies=tuple(seated), seed=terms.key("cards", first, second))
    dealer, sides = Dealer(plan), (Side(name=first), Side(name=second))
    remote = {
        place: _RemotePlayer(sides[place], sides[1 - place].name, player, terms)
        for place, player in enumerate(players.values())
        if isinstance(player, EntryProcess)
    }
    for place, each in remote.items():
        each.sit(dealer.lineups[0], place)
    with suppress(_Withdrawn):
        result, scores = MatchResult(plan), dealer.play(0)
        result._add_session(scores)
        for side, chips, stderr in zip(sides, scores[-1]["chips"], result._stderr()[-1], strict=True):
            side.bb_per_hand, side.stderr = int(chips) / (plan.hands * plan.rules.unit), float(stderr)
    for each in remote.values():
        each.leave(plan.rules)
    return Pairing(sides=sides)
