"""One match of a tournament. The usual table deals it, and asks each entry's process for its decisions."""

import ctypes
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

from pokermodel._compile import copy_bytes
from pokermodel.base import limits
from pokermodel.cards.preflop import rank_name
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.matches.result import MatchResult
from pokermodel.experiments.tournaments import relay
from pokermodel.experiments.tournaments.process import EntryProcess, Failed
from pokermodel.experiments.tournaments.records import Fault, Pairing, Side, Terms, add_fault, count_faults
from pokermodel.game.actions import CALL, FOLD, Kind
from pokermodel.game.betting import nearest_legal
from pokermodel.game.deck import card_face
from pokermodel.game.rules import Rules
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View
from pokermodel.table.lineup import Lineup

_VERBS = {Kind.FOLD: "fold", Kind.CHECK: "check", Kind.CALL: "call", Kind.RAISE: "raise to {}"}
_MOVES_TOLD = 12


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
        self._relay = relay.Relay(line=process.line, key=terms.key("chance", side.name, opponent))
        self._most_faults = max(10, terms.hands * limits.ENTRY_FAULT_PERCENT.most // 100)

    def sit(self, lineup: Lineup, place: int) -> None:
        hooks, state = lineup.table.strategies[place], relay.RelayState(relay=self._relay)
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
            methods = self._process.load(self._relay.key)[0]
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
        action = self._process.line.reply.action
        legal = nearest_legal(View.from_address(view)._hand, action)
        became = f"a raise to {legal:,}" if legal > CALL else "a call"
        self._side.first_corrected = f"{self._describe(view)} A raise to {action:,} became {became}."

    def _note(self, fault: Fault, view: int) -> None:
        faults, fault.hand = self._side.faults, self._describe(view)
        self._relay.failed, self._relay.loaded = True, self._process.running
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
    for name in "deal", "act", "observe":
        hook = getattr(lineup.table.strategies[place], name)
        lineup.hooks.bind(hook, getattr(relay, name), relay.RelayState, View, answers=name == "act")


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
